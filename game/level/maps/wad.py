"""Textures in WAD files: Quake's WAD2, and Half-Life's WAD3."""

from __future__ import annotations

from io import BytesIO
from struct import error as StructError
from struct import iter_unpack, unpack_from

import numpy as np

from .. import limits

PALETTE_BYTES = 768
_TEXTURE_LUMPS = (b"C", b"D")
_CLEAR = 255  # the index that is see-through, in a texture whose name begins with {
_LIT = bytes(round(255 * (value / 255) ** 0.54) for value in range(256))
"""Quake's textures are painted dark, for light that doubles them. This brightens them about as much."""
_RAMPS = """
    000000 4b4b4b 9b9b9b ebebeb   0f0b07 372b17 634b1f 8f6f23   0b0b0f 37374b 63638b 8b8bcb
    000000 232300 474707 6b6b0f   070000 2f0000 570000 7f0000   131300 433700 77530f af6723
    231307 632f1f af632f fff31b   0b0700 533723 9b6b53 e3b397   ab8ba3 775363 43272f 0f0707
    bb739f 7f4b5f 47232b 0f0707   dbc3bb 977b6f 533f33 0f0b07   6f837b 475b4f 233327 070b07
    fff31b ab970b 5b4700 0b0700   0000ff 2b2baf 2f2f5f 0b0b0f   2b0000 7f1707 cf632b f7d38b
    a77b3b e7e357   7fbfff d7ffff   670000 ff0000   fff393 ffffff   9f5b53
"""
_STOPS = (
    *(row + step for row in range(0, 240, 16) for step in (0, 5, 10, 15)),
    240,
    243,
    244,
    246,
    247,
    251,
    252,
    254,
    255,
)


def usual_palette() -> bytes:
    """A WAD2 file seldom holds its palette. Quake's is a row of colour ramps, which these stops follow closely."""
    colors = np.frombuffer(bytes.fromhex("".join(_RAMPS.split())), np.uint8).reshape(-1, 3)
    return np.stack([np.interp(range(256), _STOPS, band) for band in colors.T], 1).round().astype(np.uint8).tobytes()


class Wad:
    """Raises ValueError for a file or a texture that is damaged."""

    def __init__(self, data: bytes, palette: bytes) -> None:
        """`palette` is for textures that the file gives none."""
        self._data, self._palette = data, palette
        self._places: dict[str, int] = {}
        try:
            kind, count, start = unpack_from("<4sII", data)
            lumps = list(iter_unpack("<III c ? 2x 16s", data[start : start + 32 * min(count, limits.WAD_LUMPS)]))
        except StructError:
            raise ValueError("the file is cut short") from None
        if kind not in (b"WAD2", b"WAD3") or len(lumps) < count:
            raise ValueError("it is not a whole WAD2 or WAD3 file")
        self._has_own_palettes = kind == b"WAD3"
        for place, size, _, lump, _, raw_name in lumps:
            name = raw_name.partition(b"\0")[0].decode("ascii", "replace").lower()
            if lump in _TEXTURE_LUMPS:
                self._places.setdefault(name, place)
            elif name == "palette" and size == PALETTE_BYTES:
                self._palette = data[place : place + size]

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def png(self, name: str) -> bytes:
        import PIL.Image

        place, file = self._places[name], BytesIO()
        try:
            width, height, largest, _, _, smallest = unpack_from("<16x6I", self._data, place)
        except StructError:
            raise ValueError("the texture is cut short") from None
        if not 0 < min(width, height) <= max(width, height) <= limits.TEXTURE_SIDE:
            raise ValueError("the texture has an impossible size")
        picture = PIL.Image.frombytes(
            "P", (width, height), self._data[place + largest : place + largest + width * height]
        )
        own = place + smallest + width * height // 64 + 2
        palette = self._data[own : own + PALETTE_BYTES] if self._has_own_palettes else self._palette.translate(_LIT)
        picture.putpalette(palette)
        picture.save(file, "PNG", compress_level=0, **({"transparency": _CLEAR} if name.startswith("{") else {}))
        return file.getvalue()
