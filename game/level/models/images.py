"""Finding and checking a model's images, and decoding them. One that can't be used only gets a warning."""

from __future__ import annotations

import os
import warnings
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from struct import unpack
from threading import Lock
from typing import TYPE_CHECKING

from ...errors import BadInput
from ...files import find_file, read_bytes
from .. import limits
from ..art import Image, Mask
from .scene import Scene

if TYPE_CHECKING:
    import PIL.Image

DAMAGED = "These images are damaged or are not PNG, JPEG, WebP, TGA or BMP, so their materials are plain"
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA")
_DEEPEST_PATH = 8
_PNG = b"\x89PNG\r\n\x1a\n"
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_OPENING = Lock()  # Images are decoded in threads, and `catch_warnings` must not be entered by two at once.


def find_beside(folder: Path, name: str) -> Path:
    """A file that a model names, as an exporter on another computer may have written it. It need not exist.

    Where the whole path leads nowhere, its folders are dropped one by one from the front.
    """
    parts = name.replace("\0", "").replace("\\", "/").strip('"').split("/")
    tries = ["/".join(parts[start:]) for start in (0, *range(max(1, len(parts) - _DEEPEST_PATH), len(parts)))]
    tries.append(f"textures/{parts[-1]}")
    # A path to another computer is never followed, since Windows would connect to it.
    paths = [find_file(folder, attempt) for attempt in tries if not attempt.startswith("//")]
    return next((path for path in paths if os.path.isfile(path)), paths[0])


def count_image(scene: Scene) -> None:
    """Call it before looking for each."""
    scene.images += 1
    if scene.images > limits.TEXTURES:
        scene.fail(f"it is past the limit of {limits.TEXTURES:,} images.")


def image_file(scene: Scene, path: Path) -> Image | None:
    scene.files.append(path)
    if not os.path.isfile(path):
        scene.note("These images are missing, so their materials are plain", path.name)
        return None
    try:
        data = read_bytes(path, limits.MESH_FILE)
    except BadInput as error:
        scene.note(f"An image can't be used, so its material is plain: {str(error).rstrip('.')}")
        return None
    return checked_image(scene, path.name, data)


def checked_image(scene: Scene, name: str, data: bytes) -> Image | None:
    """An image whose size is within the limits, or None if it is damaged.

    Only its header is read, so one that is too large is refused at once.
    """
    import PIL.Image

    alpha = False
    try:
        with _open(data) as picture:
            size, alpha = picture.size, picture.has_transparency_data
    except PIL.Image.DecompressionBombError:
        size = unpack(">II", data[16:24]) if data.startswith(_PNG) else (limits.TEXTURE_SIDE + 1, 1)
    except Exception:  # Pillow meets a damaged file with whatever exception comes first.
        scene.note(DAMAGED, name)
        return None
    if max(size) > limits.TEXTURE_SIDE:
        scene.fail(f"the image {name[:80]} is past the limit of {limits.TEXTURE_SIDE:,} pixels each way. Shrink it.")
    scene.pixels += max(size[0] * size[1], len(data))
    if scene.pixels > limits.TEXTURE_PIXELS:
        scene.fail(f"its images are past the limit of {limits.TEXTURE_PIXELS:,} pixels in all. Shrink them.")
    return Image(name, data, size, alpha)


def masked(scene: Scene, image: Image | None, mask: Mask, *, own_alpha: bool) -> Image:
    """An image, or plain white, with a mask on it. `own_alpha` says whether the image's own opacity counts too."""
    count_image(scene)
    image = image or Image(mask.image.name, b"", mask.image.size)
    return replace(image, mask=mask, has_alpha=image.has_alpha and own_alpha)


def _open(data: bytes) -> PIL.Image.Image:
    """Pillow's remarks on a header, such as a large size or odd EXIF data, are no use to a designer."""
    import PIL.Image

    with _OPENING, warnings.catch_warnings(action="ignore"):
        return PIL.Image.open(BytesIO(_without_metadata(data) if data.startswith(_PNG) else data), formats=_FORMATS)


def _without_metadata(png: bytes) -> bytes:
    """Pillow refuses a PNG with over a megabyte of text or colour profile, and Photoshop often writes more."""
    kept, at = [_PNG], len(_PNG)
    while at < len(png) and png[at + 4 : at + 8].isalpha():
        end = at + 12 + int.from_bytes(png[at : at + 4])
        if png[at + 4 : at + 8] in _PIXEL_CHUNKS:
            kept.append(png[at:end])
        at = end
    return b"".join(kept)


def decoded(image: Image, side: int) -> PIL.Image.Image | None:
    """The image in RGBA, shrunk by a whole factor to at most `side` each way. None if it is damaged."""
    import PIL.Image
    import PIL.ImageChops

    try:
        picture = _open(image.data) if image.data else PIL.Image.new("L", image.size, 255)
        picture.draft("RGB", (side, side))
        if picture.mode.startswith("I"):  # Converting would clip 16-bit greys, and not scale them.
            picture = picture.point(lambda value: value / 257)
        # Pillow would shrink an RGBA image premultiplied, which loses the colour wherever the alpha is 0.
        factor = -(-max(picture.size) // side)
        *colors, alpha = (band.reduce(factor) for band in picture.convert("RGBA").split())
    except Exception:  # As above.
        return None
    if not image.has_alpha:
        alpha = PIL.Image.new("L", alpha.size, 255)
    if image.mask and (mask := decoded(image.mask.image, side)):
        size, (low, high) = max(alpha.size, mask.size), image.mask.opacities
        band = mask.convert("L") if image.mask.channel == "L" else mask.getchannel(image.mask.channel)
        band = band.point([round(255 * low + value * (high - low)) for value in range(256)])
        colors = [color.resize(size) for color in colors]
        alpha = PIL.ImageChops.multiply(alpha.resize(size), band.resize(size))
    return PIL.Image.merge("RGBA", (*colors, alpha))
