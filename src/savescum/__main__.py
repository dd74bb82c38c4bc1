"""Run the command line as `python -m savescum`."""

from savescum.cli import main

if __name__ == "__main__":
    main()
