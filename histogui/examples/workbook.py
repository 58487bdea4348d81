"""The worksheets of an .xlsx file, as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from defusedxml import DefusedXmlException
from openpyxl import load_workbook

from histogui.domain.errors import HistoGUIError
from histogui.intake.archive import Archive


def worksheets(path: Path, max_bytes: int) -> Iterator[Iterator[list[str]]]:
    with _explained(path), warnings.catch_warnings(action="ignore"):  # of styles that it lacks
        unpacked = _unpacked(path, max_bytes)
        book = load_workbook(unpacked, read_only=True, data_only=True, keep_links=False)
    for page in book.worksheets:
        page.reset_dimensions()  # what a file claims may cut its rows short, or pad them
        yield _lines(path, page.values)


def _unpacked(path: Path, max_bytes: int) -> io.BytesIO:
    """The same archive without compression, so that openpyxl cannot read past its limits."""
    plain = io.BytesIO()
    with closing(Archive(path, max_bytes)) as archive, zipfile.ZipFile(plain, "w") as copy:
        for name in filter(None, archive.sizes):
            copy.writestr(name, archive.read(name))
    return plain


def _lines(path: Path, rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    with _explained(path):
        for row in rows:
            yield ["" if cell is None else str(cell) for cell in row]


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except HistoGUIError, MemoryError, PermissionError:
        raise
    except Exception as error:  # openpyxl raises every kind of error for a broken file
        entities = isinstance(error.__cause__ or error, DefusedXmlException)
        cause = "it declares XML entities" if entities else "it is damaged or is no workbook"
        raise HistoGUIError(
            f"{path} cannot be read as a table ({cause}); save it again as CSV or .xlsx."
        ) from error
