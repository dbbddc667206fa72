"""Surefoot. `python main.py` plays; `python main.py --help` lists the rest."""

import sys

from game import console

if __name__ == "__main__":
    console.hold()

if sys.version_info < (3, 11):  # noqa: UP036  The rest would fail with a traceback.
    sys.exit(f"Surefoot needs Python 3.11 or later, and this is Python {sys.version.split()[0]}.")

try:
    from game.cli import main
except ModuleNotFoundError as error:
    sys.exit(f"Surefoot can't start: {error}. Install what it needs with: python -m pip install -r requirements.txt")

if __name__ == "__main__":
    sys.exit(main())
