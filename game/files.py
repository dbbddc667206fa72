"""Reading files as people really save them, and saving files so that nothing is ever half written."""

from __future__ import annotations

import codecs
import json
import os
import re
import shutil
import stat
import sys
import time
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from .errors import BadInput, warn

MEGABYTE = 1_000_000

_NOT_UNICODE = ("cp1252", "latin-1")  # The second has the five bytes that Windows-1252 lacks.
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # The library logs these as undecodable.
_warn_once = cache(warn)

_RETRY_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds
_LONGEST_SAVE = 60.0  # seconds; a draft that is older than this has been abandoned

_HINTS = (
    (r"[“”‘’„]", 'It has curly quotes; use straight ones, as in "text".'),
    (r"=\s*[-+]?\d+,\d", "It has a decimal comma; use a point, as in 1.5."),
    (r"=\s*(True|False|TRUE|FALSE|yes|no|on|off)\b", "Write true or false, in small letters."),
    (r"[\u2212\u2013\u2014]\d", "It has a dash for a minus sign; use -."),
    (r"[\u00a0\u200b\u202f\ufeff]", "It has an invisible or non-breaking space; retype its spaces."),
    (r"=\s*\"[^\"]*\\", "Write paths with / instead of \\."),
    (r"[=\[,]\s*-?\.\d", "Put a digit before the point, as in 0.5."),
    (r"=\s*[-\d.]+\s*[A-Za-z°%]", "Leave the unit out; write the number alone."),
    (r"=\s*(?!true|false)[A-Za-z]", 'Text needs quotes, as in "text".'),
    (r"^[^=]*$", "A line must be a key = value, a [heading] that appears once, or a # comment."),
)
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+[\w"'-]++[ \t]*+){32}""")  # tomllib needs quadratic memory for these


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise BadInput(f"{path}: this is a folder; a file is needed.")
        if status.st_size <= limit:
            with path.open("rb") as file:
                data = file.read(status.st_size + 1 if stat.S_ISREG(status.st_mode) else limit + 1)
            if len(data) <= limit:
                return data
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file.") from None
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: it can't be read: {getattr(error, 'strerror', None) or error}.") from None
    raise BadInput(f"{path}: the file is too large; the limit is {limit // MEGABYTE} MB.")


def find_file(folder: Path, name: str) -> Path:
    """A path from a folder, with either kind of slash and in any letter case. The file need not exist."""
    path = folder
    for part in Path(name.replace("\\", "/")).parts:
        try:
            twins = [] if (path / part).exists() else [p for p in path.iterdir() if p.name.lower() == part.lower()]
        except (OSError, ValueError):
            twins = []
        path = twins[0] if len(twins) == 1 else path / part
    return path


def _decoded(data: bytes) -> UnicodeDammit:
    """The first of these encodings that fits is taken. None is guessed from the language."""
    markup: Any = "" if data in _EMPTY else data
    return UnicodeDammit(markup, user_encodings=[json.detect_encoding(data), *_NOT_UNICODE])


def decode(data: bytes, path: Path) -> str:
    """Text with plain line ends. Where it may have been misread, standard error says so."""
    decoded = _decoded(data)
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise BadInput(f"{path}: this is not a text file, or it is damaged. Save it as UTF-8.")
    if decoded.original_encoding in _NOT_UNICODE:
        _warn_once(f"{path}: it is not UTF-8, so it was read as Windows-1252. If it is not that, save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def encode_like(text: str, data: bytes) -> bytes:
    """An edited text, with the encoding, the byte order mark and the line ends of the data that it came from."""
    decoded = _decoded(data)
    text = text.replace("\n", "\r\n") if "\r\n" in (decoded.unicode_markup or "") else text
    mark = data[: len(data) - len(decoded.markup)] if decoded.markup else b""
    return mark + text.encode(decoded.original_encoding or "utf-8")


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        if _ENDLESS_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise BadInput(f"{path}: tables or lists are nested far too deeply.") from None
    except ValueError as error:
        place = re.search(r" \(at (?:line (\d+).*|end of document)\)$", str(error))
        lines = text.rstrip("\n").split("\n")
        number = min(len(lines), int(place[1]) if place and place[1] else len(lines))
        line = lines[number - 1][:120]
        cause = str(error)[: place.start() if place else 120][:120].replace("Cannot overwrite a value", "Set twice")
        hint = next((hint for pattern, hint in _HINTS if re.search(pattern, line)), "")
        raise BadInput(f"{path}, line {number}: not valid TOML ({cause}). {hint}\n    {line.strip()}") from None


def toml_value(value: object) -> str:
    """Floats keep every digit, so that they read back exactly."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def save(path: Path, content: str | bytes) -> None:
    """Replace a file in one step. Whatever goes wrong, the old one stays whole."""
    save_all({path: content})


def save_all(contents: Mapping[Path, str | bytes]) -> None:
    """Write a draft of every file, and only then put each in its place, in order."""
    drafts: dict[Path, tuple[Path, Path]] = {}
    outcome = "Nothing was changed."
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))
            draft = target.parent / f".{target.name[:40]}-{len(drafts)}.{os.getpid()}.surefoot.tmp"
            drafts[path] = draft, target
            _write_draft(draft, target, content.encode() if isinstance(content, str) else content)
        for path in drafts:
            _replace(*drafts[path])
            outcome = "It is as it was."
    except OSError as error:
        raise BadInput(f"{path}: it can't be saved: {error.strerror or error}. {outcome}") from None
    finally:
        for draft, _ in drafts.values():
            with suppress(OSError):
                draft.unlink()
    for folder in {target.parent for _, target in drafts.values()}:
        _remove_abandoned_drafts(folder)


def _write_draft(draft: Path, target: Path, data: bytes) -> None:
    if target.exists() and not target.is_file():
        raise OSError("it is not a plain file")
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, draft)


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses for as long as a virus scanner or a sync tool has either file open."""
    for wait in _RETRY_WAITS:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(wait)
    return os.replace(draft, target)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A process that is killed while it saves leaves its draft behind."""
    for path in folder.glob(".*.surefoot.tmp"):
        with suppress(OSError):
            match = re.fullmatch(r"\..+\.(\d{1,9})\.surefoot\.tmp", path.name)
            if match and (time.time() - path.stat().st_mtime > _LONGEST_SAVE or _has_ended(int(match[1]))):
                path.unlink()


def _has_ended(process: int) -> bool:
    if sys.platform != "win32":  # There, os.kill sends a real signal whatever its number.
        try:
            os.kill(process, 0)
        except ProcessLookupError:
            return True
    return False
