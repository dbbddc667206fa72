"""Surefoot. `python main.py` plays; `python main.py --help` lists the rest."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036  The rest would fail with a traceback.
    sys.exit(f"Surefoot needs Python 3.11 or later, and this is Python {sys.version.split()[0]}.")

from game.cli import main

if __name__ == "__main__":
    sys.exit(main())
