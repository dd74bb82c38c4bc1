# Sourced by the scripts beside it, with $root set to the checkout: keeps .venv installed.

venv=$root/.venv

die() {
    echo "savescum: $1" >&2
    exit 1
}

# is_current STAMP: nothing that is built or installed has changed since STAMP was written.
# Shell built-ins only, because this runs before every command.
is_current() {
    [ -e "$1" ] && [ -x "$venv/bin/python" ] || return 1
    # A virtual environment holds its own path, so it does not survive a move.
    read -r installed_at <"$1" && [ "$installed_at" -ef "$root" ] || return 1
    for built in engine/_native runs/check/_outside harness/backends/_repeatable binary/_preload; do
        [ -e "$root/src/savescum/$built.abi3.so" ] || return 1
    done
    for source in "$root/pyproject.toml" "$root/setup.py" \
        "$root"/native/* "$root"/native/*/* "$root"/native/*/*/*; do
        if [ "$source" -nt "$1" ]; then return 1; fi
    done
}

# is_supported PYTHON: nle has a wheel for it. pyproject.toml has the same range.
is_supported() {
    "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null
}

find_python() {
    for name in python3 python3.13 python3.12 python3.11; do
        python=$(command -v "$name") && is_supported "$python" && return
    done
    die "needs Python 3.11, 3.12 or 3.13 on PATH: nle has no wheel for a later one"
}

check_machine() {
    [ "$(uname -sm)" = "Linux x86_64" ] ||
        die "needs x86-64 Linux, not $(uname -sm): other builds of nle play different games"
    find_python
    compiler=${CC:-cc}
    command -v "${compiler%% *}" >/dev/null || die "needs a C compiler, as $compiler"
}

# Debian's Python cannot put pip in a new environment without one more package, so the
# system's pip is used from outside where there is one.
pip_install() {
    # An nle built from source would play other games.
    set -- --quiet --disable-pip-version-check --only-binary nle "$@"
    if "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        "$venv/bin/python" -m pip install "$@"
    else
        "$python" -m pip --python "$venv/bin/python" install "$@"
    fi
}

create_venv() {
    "$python" -m venv --clear "$venv" >/dev/null 2>&1 && return
    "$python" -m pip --version >/dev/null 2>&1 || die "needs pip, for $python"
    "$python" -m venv --clear --without-pip "$venv" || die "could not create $venv"
}

# Point $venv at a new environment in $scratch, a folder that goes when the script ends.
use_scratch_venv() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 130' INT TERM
    venv=$scratch/venv
    create_venv
}

# ensure_installed [EXTRA]: install the checkout, editable, unless that is already done.
ensure_installed() {
    stamp=$venv/installed${1:+-$1}
    is_current "$stamp" && return
    check_machine
    echo "savescum: installing into $venv" >&2
    if ! is_supported "$venv/bin/python" || ! grep -qsF "$venv" "$venv/bin/activate"; then
        create_venv
    fi
    pip_install --editable "$root${1:+[$1]}" </dev/null >&2 || die "the install failed: see above"
    echo "$root" >"$venv/installed"
    echo "$root" >"$stamp"
}
