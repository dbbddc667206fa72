"""Which letters the game's font can draw."""

from __future__ import annotations

from collections.abc import Iterable

from panda3d.core import DynamicTextFont, Filename, TextNode

from ..paths import ASSETS


def missing_letters(texts: Iterable[str]) -> list[str]:
    unusual = [letter for letter in dict.fromkeys("".join(texts)) if not letter.isascii() and not letter.isspace()]
    if not unusual:
        return []
    text = TextNode("letters")
    text.set_font(DynamicTextFont(Filename.from_os_specific(str(ASSETS / "fonts" / "SourceSansPro-Semibold.ttf"))))
    return [letter for letter in unusual if not text.has_exact_character(letter)]  # type: ignore[arg-type]
