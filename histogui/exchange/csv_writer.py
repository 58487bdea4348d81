"""CSV in which no text can act as a spreadsheet's formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from histogui.files import written_whole

_SIGNS = ("=", "+", "-", "@")
# Where decimals have commas, a spreadsheet cuts at semicolons, and may then ignore the quotes.
_LATER_SIGN = re.compile(r'(?<=[;\t\r\n])(?=[ "]*[=+@-])')


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, excel: bool = True
) -> int:
    """Stream UTF-8, for `excel` with the byte-order mark by which it knows that; count the rows.

    Pass numbers as numbers: a text that starts with a sign gets an apostrophe before it.
    """
    encoding = "utf-8-sig" if excel else "utf-8"
    with written_whole(path) as draft, draft.open("w", encoding=encoding, newline="") as out:
        writer = csv.writer(out)
        writer.writerow(map(_inert, header))
        count = 0
        for row in rows:
            writer.writerow(map(_inert, row))
            count += 1
    return count


def _inert(cell: object) -> object:
    if isinstance(cell, str):
        return "'" * cell.lstrip().startswith(_SIGNS) + _LATER_SIGN.sub("'", cell)
    return int(cell) if isinstance(cell, bool) else cell
