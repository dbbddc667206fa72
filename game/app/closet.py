"""What the goat owns and wears. It is kept in the user's data folder."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from .. import files
from ..errors import BadInput
from ..table import Table
from ..view.goat.wardrobe import WARDROBE

FORMAT = 1
_OWNED, _WORN = "owned", "worn"


class Closet:
    """Gems are never taken from the records. What is left to spend follows from what has been found and bought."""

    def __init__(self, folder: Path, gems_found: Callable[[], int], tell: Callable[[str], object]) -> None:
        self._path, self._gems_found, self._tell = folder / "wardrobe.toml", gems_found, tell
        self._garments: dict[str, str] = {}  # Names that this release doesn't know are kept as they are.
        self._read()

    def _read(self) -> bool:
        """Returns whether the file may be written. One that can't be read is never replaced."""
        try:
            if self._path.exists():
                table = Table.read(self._path, files.MEGABYTE)
                table.check_format(FORMAT)
                garments = table.allow("format", "garments").table("garments")
                self._garments = {name: garments.choice(name, (_OWNED, _WORN)) for name in garments.values}
        except BadInput as error:
            self._tell(f"{error}\nUntil that is mended, the wardrobe isn't saved.")
            return False
        return True

    def owns(self, name: str) -> bool:
        return name in self._garments

    @property
    def worn(self) -> list[str]:
        return [name for name, state in self._garments.items() if state == _WORN]

    @property
    def to_spend(self) -> int:
        spent = sum(garment.price or 0 for name, garment in WARDROBE.items() if self.owns(name))
        return max(0, self._gems_found() - spent)

    def for_sale(self) -> list[str]:
        """What can be bought now."""
        gems = self.to_spend
        return [name for name, (_, _, price, _) in WARDROBE.items() if price and price <= gems and not self.owns(name)]

    def wear(self, name: str, *, on: bool = True) -> None:
        """It is owned from now on, and takes the place of whatever was in its slot."""
        writable = self._read()  # Another window may have bought something since.
        rivals = [other for other in self.worn if other in WARDROBE and WARDROBE[other].slot == WARDROBE[name].slot]
        self._garments |= dict.fromkeys(rivals, _OWNED) | {name: _WORN if on else _OWNED}
        lines = [f"{files.toml_value(name)} = {files.toml_value(state)}\n" for name, state in self._garments.items()]
        try:
            if writable:
                files.save(self._path, "".join([f"format = {FORMAT}\n\n[garments]\n", *lines]))
        except BadInput as error:
            self._tell(str(error))
