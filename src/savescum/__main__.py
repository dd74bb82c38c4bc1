"""The entry point of `savescum` and of `python -m savescum`."""

import signal


def main() -> None:
    # Ctrl-C during the imports has nothing to save, and deserves no traceback.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from savescum import cli

    signal.signal(signal.SIGINT, handler)
    cli.main()


if __name__ == "__main__":
    main()
