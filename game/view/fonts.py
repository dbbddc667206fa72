"""The game's lettering. A font is crisp only at the size that it was rendered for."""

from __future__ import annotations

from functools import lru_cache

from panda3d.core import DynamicTextFont, Filename, SamplerState, TextNode, load_prc_file_data

from ..errors import printable
from ..paths import ASSETS
from .palette import rgba

# By default a page of glyphs has a clear white border. The core profile keeps the page's alpha in its red channel, so
# that border is opaque there, and shows as a bar beside each glyph at the page's edge.
load_prc_file_data("fonts", "text-wrap-mode clamp")


@lru_cache(48)
def font(pixels: int, *, heavy: bool = False, scaled: bool = False) -> DynamicTextFont:
    """A `scaled` font is for the 3D world, where it is seen at any size."""
    path = ASSETS / "fonts" / f"SourceSansPro-{'Black' if heavy else 'Semibold'}.ttf"
    face = DynamicTextFont(Filename.from_os_specific(str(path)))
    face.set_pixels_per_unit(pixels)
    face.set_scale_factor(1)
    side = 256 if pixels < 30 else 512 if pixels < 100 else 1024
    face.set_page_size(side, side)
    face.set_texture_margin(6 if scaled else 2)
    face.set_minfilter(SamplerState.FT_linear_mipmap_linear if scaled else SamplerState.FT_linear)
    face.set_line_height(1.2)
    return face


def lettering(
    text: str, face: DynamicTextFont, color: tuple[float, ...], align: str = "left", wrap: float = 0
) -> TextNode:
    """One unit high. `wrap` is in those units too."""
    node = TextNode("text")
    node.set_font(face)
    node.set_text_color(rgba(color))
    node.set_align(
        TextNode.A_center if align == "center" else TextNode.A_right if align == "right" else TextNode.A_left
    )
    if wrap:
        node.set_wordwrap(wrap)
    node.set_wtext(printable(text))
    return node
