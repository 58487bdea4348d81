"""Zip archives, whose members are read within limits and never unpacked by their own names."""

import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from shutil import copyfileobj
from typing import IO

from histogui.domain.errors import HistoGUIError

MAX_MEMBERS = 100_000
MAX_RATIO = 200
"""Of unpacked to packed size. A worksheet has about 10, and a bomb 1,000."""
_ANY_RATIO_BELOW_BYTES = 16 * 2**20
# zipfile cannot bound what one step of the other methods unpacks.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError)


class Archive:
    """`path` is what refusals name. The archive itself is there, or else in `stream`."""

    def __init__(self, path: Path, max_bytes: int, stream: IO[bytes] | None = None) -> None:
        self._path = path
        with self._explained():
            self._zip = zipfile.ZipFile(stream or path)
        members = self._zip.infolist()
        packed_bytes = stream.seek(0, os.SEEK_END) if stream else path.stat().st_size
        if objection := _objection(members, packed_bytes, max_bytes):
            self.close()
            raise HistoGUIError(f"{path} {objection}.")
        self.sizes = {member.filename: member.file_size for member in members}
        """Of each member by its name, in bytes."""

    def read(self, name: str) -> bytes:
        with self._explained(), self._zip.open(name) as member:
            return member.read(self.sizes[name])  # without a size, it would unpack past it

    def copy(self, name: str, target: IO[bytes]) -> None:
        with self._explained(), self._zip.open(name) as member:
            copyfileobj(member, target)

    def close(self) -> None:
        self._zip.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise HistoGUIError(
                f"{self._path} is damaged, protected by a password or not what its name says; "
                "save or copy it again."
            ) from error


def _objection(members: list[zipfile.ZipInfo], packed_bytes: int, max_bytes: int) -> str | None:
    if len(members) > MAX_MEMBERS:
        return f"holds over {MAX_MEMBERS:,} files; unpack it yourself if you trust it"
    for member in members:
        place = PureWindowsPath(member.filename)  # which splits at both kinds of slash
        if place.anchor or ".." in place.parts:
            return "names a file outside itself; do not use it, but ask for another"
        if member.compress_type not in _METHODS or member.header_offset < 0:
            return "is damaged or packed in an unusual way; save it again as an ordinary zip file"
    unpacked = sum(member.file_size for member in members)
    if unpacked > max_bytes:
        return f"unpacks to over {max_bytes >> 20:,} MB; split it, or make it smaller"
    if unpacked > max(MAX_RATIO * packed_bytes, _ANY_RATIO_BELOW_BYTES):
        return f"unpacks to over {MAX_RATIO} times its size; do not use it, but ask for another"
    return None
