"""Where things are: in a checkout, in an installed wheel, or beside a standalone build."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from . import files
from .errors import BadInput

STANDALONE = bool(getattr(sys, "frozen", False))
_PACKAGE = Path(sys.executable if STANDALONE else __file__).resolve().parent
INSTALLED = (_PACKAGE / "_data").is_dir()
ROOT = _PACKAGE if STANDALONE else _PACKAGE / "_data" if INSTALLED else _PACKAGE.parent
LEVELS = ROOT / "levels"
ASSETS = ROOT / "assets"


def user_folder(*, for_config: bool = False) -> Path:
    """Where records and bug reports go. SUREFOOT_HOME moves it, and an installed game's config too."""
    import platformdirs

    if home := os.environ.get("SUREFOOT_HOME"):
        return Path(home)
    return (platformdirs.user_config_path if for_config else platformdirs.user_data_path)("surefoot", appauthor=False)


def default_config() -> Path:
    """An installed game works on a copy of config.toml that the user can edit, and says where it put it."""
    shipped = ROOT / "config.toml"
    if not INSTALLED:
        return shipped
    own = user_folder(for_config=True) / "config.toml"
    if not own.exists():
        try:
            files.save(own, shipped.read_bytes())
        except BadInput as error:
            print(f"{error} Using the default settings.", file=sys.stderr)
            return shipped
        print(f"Your settings are in {own}", file=sys.stderr)
    return own
