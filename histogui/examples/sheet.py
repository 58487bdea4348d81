"""The rows of a CSV file or workbook, as labs really save them."""

import csv
import io
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from histogui.domain.errors import HistoGUIError

MAX_BYTES = 256 * 2**20
_LINES_ABOVE_HEADER = 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class Row:
    path: Path
    number: int
    cells: dict[str, str]
    """By folded column name."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(fold(column), "")

    def fault(self, cause_and_remedy: str) -> HistoGUIError:
        return HistoGUIError(f"{self.path}, row {self.number}: {cause_and_remedy}.")


@dataclass(frozen=True)
class Sheet:
    path: Path
    columns: tuple[str, ...]
    rows: tuple[Row, ...]

    def has(self, column: str) -> bool:
        return fold(column) in map(fold, self.columns)


def fold(text: str) -> str:
    """The form in which names are compared: case, spacing and a closing stop do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold().rstrip(".:\0")


def read_sheet(path: Path, key_columns: Collection[str]) -> Sheet:
    """The rows under the first line that names one of `key_columns`."""
    wanted = {fold(column) for column in key_columns}
    try:
        for candidate in _readings(path):
            lines = enumerate(([cell.strip() for cell in line] for line in candidate), start=1)
            for _, header in islice(lines, _LINES_ABOVE_HEADER):
                if wanted & set(map(fold, header)):
                    return _sheet(path, header, lines)
    except (csv.Error, zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise HistoGUIError(
            f"{path} cannot be read as a table ({error}); save it again as CSV or .xlsx."
        ) from error
    raise HistoGUIError(
        f"{path} has no column called {next(iter(key_columns))}; "
        "name the columns in a row above the data."
    )


def _readings(path: Path) -> Iterator[Iterable[list[str]]]:
    """Each way in which the file may hold a table: its worksheets, or its separators."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from openpyxl import load_workbook

        with zipfile.ZipFile(path) as archive:
            _refuse_oversize(path, sum(member.file_size for member in archive.infolist()))
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        for page in book.worksheets:
            yield (["" if cell is None else str(cell) for cell in row] for row in page.values)
    else:
        _refuse_oversize(path, path.stat().st_size)
        text = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=1).best()
        for separator in ",;\t|":
            lines = io.StringIO(str(text or ""), newline="")
            yield csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def _refuse_oversize(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise HistoGUIError(
            f"{path} holds over {MAX_BYTES >> 20} MB; split it into several tables."
        )


def _sheet(path: Path, header: list[str], lines: Iterator[tuple[int, list[str]]]) -> Sheet:
    names = [fold(name) for name in header]
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise HistoGUIError(f"{path} has two columns called {twice}; rename or remove one.")
    rows = []
    for number, line in lines:
        if not any(line) or [fold(cell) for cell in line] == names:
            continue
        row = Row(path, number, dict(zip(names, line, strict=False)))
        if any(line[len(names) :]):
            raise row.fault("it has more cells than the header; quote values that hold a comma")
        rows.append(row)
    return Sheet(path, tuple(name for name in header if name), tuple(rows))
