"""Signing a macOS game's programs and libraries again, after build_apps has patched them.

A Mach-O file's signature holds a hash of each page of its code, and Apple silicon kills a process that loads a page
whose hash is wrong. An ad hoc signature has no certificate, so renewing it only means writing the right hashes.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from pathlib import Path
from struct import unpack_from
from typing import NamedTuple

from ..errors import BadInput

_UNIVERSAL = b"\xca\xfe\xba\xbe"  # starts a file with one program for each kind of processor
_MACH_O_64 = b"\xcf\xfa\xed\xfe"
_HEADER_SIZE = 32
_LC_CODE_SIGNATURE = 0x1D
_CODE_DIRECTORY = 0xFADE0C02
_AD_HOC = 0x2
_HASHES = {1: "sha1", 2: "sha256", 3: "sha256", 4: "sha384"}


class _WrongHash(NamedTuple):
    offset: int
    right: bytes
    ad_hoc: bool


def sign_again(game: Path) -> list[Path]:
    """Renew the signatures in this folder, check the saved files, and return those that needed it."""
    changed = []
    for path in sorted(filter(Path.is_file, game.iterdir())):
        data = bytearray(path.read_bytes())
        wrong = list(_wrong_hashes(data))
        if not wrong:
            continue
        if not all(page.ad_hoc for page in wrong):
            raise BadInput(f"{path.name} was changed after it was signed with a certificate.")
        for offset, right, _ in wrong:
            data[offset : offset + len(right)] = right
        path.write_bytes(data)
        if any(_wrong_hashes(bytearray(path.read_bytes()))):
            raise BadInput(f"{path.name} still has a wrong signature.")
        changed.append(path)
    return changed


def _wrong_hashes(data: bytearray) -> Iterator[_WrongHash]:
    for start in _programs(data):
        for directory in _code_directories(data, start):
            flags, table, _, _, pages, limit, size, kind, _, page_bits = unpack_from(">6I4B", data, directory + 12)
            for page in range(pages):
                code = data[start + (page << page_bits) : start + min(limit, (page + 1) << page_bits)]
                right = hashlib.new(_HASHES[kind], code).digest()[:size]
                offset = directory + table + page * size
                if data[offset : offset + size] != right:
                    yield _WrongHash(offset, right, bool(flags & _AD_HOC))


def _programs(data: bytearray) -> list[int]:
    """Where each 64-bit program in the file starts. Another kind of file has none."""
    starts = [0]
    if data.startswith(_UNIVERSAL):
        (count,) = unpack_from(">I", data, 4)
        starts = [unpack_from(">5I", data, 8 + 20 * k)[2] for k in range(count)]
    return [start for start in starts if data.startswith(_MACH_O_64, start)]


def _code_directories(data: bytearray, start: int) -> Iterator[int]:
    """Where the program's tables of hashes are. A signature has one for each hash function that it uses."""
    (commands,) = unpack_from("<I", data, start + 16)
    at = start + _HEADER_SIZE
    for _ in range(commands):
        command, size = unpack_from("<2I", data, at)
        if command == _LC_CODE_SIGNATURE:
            signature = start + unpack_from("<I", data, at + 8)[0]
            for k in range(unpack_from(">I", data, signature + 8)[0]):
                blob = signature + unpack_from(">2I", data, signature + 12 + 8 * k)[1]
                if unpack_from(">I", data, blob)[0] == _CODE_DIRECTORY:
                    yield blob
        at += size
