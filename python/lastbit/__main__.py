"""The `lastbit` command of an installed package."""
import os
import signal
import sys

from ._session import find_program


def main() -> None:
    """Becomes the program, for every command but the survey."""
    if sys.argv[1:2] == ["survey"]:
        from ._survey import survey
        sys.exit(survey(sys.argv[2:]))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it
    os.execv(find_program(), ["lastbit", *sys.argv[1:]])


if __name__ == "__main__":
    main()
