"""What a TIFF says of its pages, checked before tifffile takes its word."""

import math
import struct
from pathlib import Path, PureWindowsPath

from defusedxml import ElementTree
from tifffile import TiffFile

from histogui.slides.errors import UnreadableSlide, damaged

MAX_PAGES = 20_000


def check_ome(path: Path, tiff: TiffFile) -> None:
    """tifffile makes room for every plane that the metadata names, and opens every file."""
    try:
        root = ElementTree.fromstring(tiff.ome_metadata or "")
    except ElementTree.ParseError:  # tifffile then goes by the pages
        return
    page_px = max(math.prod(page.aspage().shaped[2:4]) for page in tiff.pages)
    pages = 0
    for element in root.iter():
        x, y, z, c, t = (abs(int(element.get(f"Size{axis}", 1))) or 1 for axis in "XYZCT")
        pages += max(1, x * y // page_px) * z * c * t - 1
        counts = (abs(int(element.get(name, 0))) for name in ("IFD", "PlaneCount", "NumPlanes"))
        if max(pages, *counts) > MAX_PAGES:
            raise _too_many(path)
        # On Windows, such a name can lead to another computer.
        if element.text != root.get("UUID") and PureWindowsPath(element.get("FileName", "")).anchor:
            raise UnreadableSlide(f"{path} names a file in another place; save it as one TIFF.")


def check_chain(path: Path) -> None:
    """Each page names the next, and tifffile would follow a loop for ever."""
    size, seen = path.stat().st_size, set[int]()
    with path.open("rb") as file:
        start = file.read(4)
        order, big = "<" if start.startswith(b"II") else ">", b"+" in start
        if not big and size >= 2**32:  # an NDPI file, whose offsets have more bits elsewhere
            return
        count, link = (struct.Struct(order + code) for code in ("QQ" if big else "HI"))

        def number(kind: struct.Struct, at: int) -> int:
            if at + kind.size > size:
                return 0
            file.seek(at)
            return int(kind.unpack(file.read(kind.size))[0])

        page, tag_bytes = number(link, link.size), 20 if big else 12
        while page:
            if page in seen:
                raise damaged(path)
            if len(seen) == MAX_PAGES:
                raise _too_many(path)
            seen.add(page)
            page = number(link, page + count.size + tag_bytes * number(count, page))


def _too_many(path: Path) -> UnreadableSlide:
    return UnreadableSlide(f"{path} has over {MAX_PAGES:,} pages; save the one that you need.")
