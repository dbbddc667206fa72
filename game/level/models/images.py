"""Finding and checking a model's images, and decoding them. One that can't be used only gets a warning."""

from __future__ import annotations

import os
import warnings
from io import BytesIO
from pathlib import Path
from struct import unpack
from typing import TYPE_CHECKING

from ...errors import BadInput
from ...files import find_file, read_bytes
from .. import limits
from ..art import Image
from .scene import Scene

if TYPE_CHECKING:
    import PIL.Image

DAMAGED = "These images are damaged or are not PNG, JPEG, WebP, TGA or BMP, so their materials are plain"
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA")
_ENCODINGS = ("utf-8", "cp1252", "cp932", "gbk", "cp1251", "big5", "cp949", "cp1250")
_DEEPEST_PATH = 8


def find_beside(folder: Path, name: str) -> Path:
    """A file that a model names, as an exporter on another computer may have written it. It need not exist.

    Where the whole path leads nowhere, its folders are dropped one by one from the front.
    """
    raw = name.encode("utf-8", "surrogateescape" if _has_raw_bytes(name) else "replace")
    spellings = dict.fromkeys(raw.decode(encoding, "replace") for encoding in _ENCODINGS)
    tries = []
    for spelling in [*spellings, name] if _has_raw_bytes(name) else [raw.decode()]:
        parts = spelling.replace("\0", "").replace("\\", "/").strip('"').split("/")
        tries += ["/".join(parts[start:]) for start in (0, *range(max(1, len(parts) - _DEEPEST_PATH), len(parts)))]
        tries.append(f"textures/{parts[-1]}")
    # A path to another computer is never followed, since Windows would connect to it.
    paths = [find_file(folder, attempt) for attempt in tries if not attempt.startswith("//")]
    return next((path for path in paths if os.path.isfile(path)), paths[0])


def _has_raw_bytes(name: str) -> bool:
    surrogates = [letter for letter in name if "\ud800" <= letter <= "\udfff"]
    return bool(surrogates) and all("\udc80" <= letter <= "\udcff" for letter in surrogates)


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
        size = unpack(">II", data[16:24]) if data.startswith(b"\x89PNG") else (limits.TEXTURE_SIDE + 1, 1)
    except Exception:  # Pillow meets a damaged file with whatever exception comes first.
        scene.note(DAMAGED, name)
        return None
    if max(size) > limits.TEXTURE_SIDE:
        scene.fail(f"the image {name[:80]} is past the limit of {limits.TEXTURE_SIDE:,} pixels each way. Shrink it.")
    scene.pixels += max(size[0] * size[1], len(data))
    if scene.pixels > limits.TEXTURE_PIXELS:
        scene.fail(f"its images are past the limit of {limits.TEXTURE_PIXELS:,} pixels in all. Shrink them.")
    return Image(name, data, size, alpha)


def _open(data: bytes) -> PIL.Image.Image:
    import PIL.Image

    return PIL.Image.open(BytesIO(data), formats=_FORMATS)


def decoded(image: Image, side: int) -> PIL.Image.Image | None:
    """The image in RGBA, shrunk by a whole factor to at most `side` each way. None if it is damaged."""
    try:
        picture = _open(image.data)
        picture.draft("RGB", (side, side))
        if picture.mode.startswith("I"):  # Converting would clip 16-bit greys, and not scale them.
            picture = picture.point(lambda value: value / 257)
        picture = picture.convert("RGBA")
        if (factor := -(-max(picture.size) // side)) > 1:
            picture = picture.reduce(factor)
        mask = image.mask and decoded(image.mask, side)
        if mask and image.mask:
            picture.putalpha((mask.getchannel("A") if image.mask.has_alpha else mask.convert("L")).resize(picture.size))
    except Exception:  # As above.
        return None
    return picture


warnings.filterwarnings("ignore", module="PIL")  # Its remarks on odd files and large sizes are no use to a designer.
