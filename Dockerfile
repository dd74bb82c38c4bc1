# savescum for macOS and Windows. See docs/install.md.

# Only the x86-64 build of nle plays the right games, so an Arm machine must emulate one.
FROM --platform=linux/amd64 debian:bookworm-slim AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev python3-dev
COPY . /source
ARG EXTRAS=mcp,models,plot
RUN python3 -m venv /opt/savescum \
    && /opt/savescum/bin/pip install --no-cache-dir --only-binary nle "/source[$EXTRAS]"

FROM base
COPY --from=build /opt/savescum /opt/savescum
ENV PATH=/opt/savescum/bin:$PATH LANG=C.UTF-8
WORKDIR /data
ENTRYPOINT ["savescum"]
CMD ["--help"]
