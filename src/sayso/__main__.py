"""The `sayso` program."""

import sys


def main() -> None:
    from sayso.cli.main import main as command_line

    sys.exit(command_line(sys.argv[1:]))


if __name__ == "__main__":
    main()
