"""The wardrobe's page, where gems buy things to wear. The goat tries on whatever is pointed at."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..config.wording import counted
from ..ui.canvas import ACCENT, Canvas
from ..ui.menu import Item, Menu
from ..ui.screens import Page
from ..view.goat.wardrobe import WARDROBE
from .closet import Closet

STALL_SWITCH = "wardrobe"
"""In the hub, the page opens when this switch goes on."""
_WIDTH = 400


class Shop:
    def __init__(self, closet: Closet, play_sound: Callable[[str, float], object], back: Item) -> None:
        self._closet, self._play_sound, self._back = closet, play_sound, back
        self._gems = closet.to_spend
        self.page = Page("Wardrobe", Menu(self._items), _WIDTH, 36, self._draw_purse, 36, aside=True, explains=True)

    @property
    def outfit(self) -> list[str]:
        """A prize isn't shown before it is won, and nor is a thing that has just been taken off."""
        tried = list(WARDROBE)[self.page.menu.focus :][:1]
        return self._closet.worn + [name for name in tried if WARDROBE[name].price and not self._closet.owns(name)]

    def _items(self) -> list[Item]:
        return [*map(self._item, WARDROBE), self._back]

    def _item(self, name: str) -> Item:
        closet, (title, _, price, _) = self._closet, WARDROBE[name]
        deny = partial(self._play_sound, "deny", 0.4)
        if closet.owns(name):
            on = name in closet.worn
            help = "Take it off." if on else "It is yours. Put it on."
            return Item(title, partial(closet.wear, name, on=not on), "Yours", help=help, tag="wearing" * on)
        if not price:
            return Item("? ? ?", deny, "Not for sale", help="Win every star, and go where the hub leads you.", dim=True)
        if price > self._gems:
            help = (
                f"Find {counted(price - self._gems, 'more gem')} to buy it. Each course has some, and so has the hub."
            )
            return Item(title, deny, counted(price, "gem"), help=help, dim=True)
        return Item(title, partial(self._buy, name), counted(price, "gem"), help=f"Buy it for {counted(price, 'gem')}.")

    def _buy(self, name: str) -> None:
        self._closet.wear(name)
        self._gems = self._closet.to_spend
        self._play_sound("buy", 0.5)

    def _draw_purse(self, canvas: Canvas, left: float, top: float) -> None:
        words = f"{counted(self._gems, 'gem')} to spend"
        x = left + (_WIDTH - canvas.measure(words, 20)[0] + 26) / 2
        canvas.diamond(x - 16, top + 8, 14, ACCENT)
        canvas.text(x, top + 8, words, 20, ACCENT)
