"""Recognising a slide by its content, without reading gigabytes."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

_READ_WHOLE_BYTES = 64 * 2**20
_END_BYTES = 2**20
_SAMPLES = 64
_SAMPLE_BYTES = 2**15


def fingerprint(files: Iterable[Path], identity: str) -> str:
    """Projects store it, so it must never change for the same content."""
    digests = sorted(_digest(file) for file in files)
    return hashlib.sha256(b"".join(digests) + identity.encode()).hexdigest()[:32]


def _digest(path: Path) -> bytes:
    """Of a large file: its size, both ends (its tables of tiles), and samples in between."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if size <= _READ_WHOLE_BYTES:
            return hashlib.file_digest(file, "sha256").digest()
        digest = hashlib.sha256(str(size).encode())
        between = [(size * index // _SAMPLES, _SAMPLE_BYTES) for index in range(1, _SAMPLES)]
        for start, length in [(0, _END_BYTES), *between, (size - _END_BYTES, _END_BYTES)]:
            file.seek(start)
            digest.update(file.read(length))
        return digest.digest()
