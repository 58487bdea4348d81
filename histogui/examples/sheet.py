"""The rows of a CSV file or workbook, as labs really save them."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from histogui.domain.errors import HistoGUIError
from histogui.intake.text import read_text

MAX_BYTES = 256 * 2**20
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 2_000_000, 16_384, 50_000_000
_LINES_ABOVE_HEADER = 20
_SEPARATORS = ",;\t|"
_SPLIT_IT = "split it into several tables"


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
            lines = _numbered(path, candidate)
            for _, header in islice(lines, _LINES_ABOVE_HEADER):
                if wanted & set(map(fold, header)):
                    return _sheet(path, header, lines)
    except csv.Error as error:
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
        from histogui.examples.workbook import worksheets

        yield from worksheets(path, MAX_BYTES)
        return
    text = read_text(path, MAX_BYTES, _SPLIT_IT)
    # Counted here too, since one line may be all of the file.
    if max(map(text.count, "\r\n")) > MAX_ROWS or max(map(text.count, _SEPARATORS)) > MAX_CELLS:
        raise _too_large(path)
    for separator in _SEPARATORS:
        lines = io.StringIO(text, newline="")
        yield csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def _numbered(path: Path, lines: Iterable[list[str]]) -> Iterator[tuple[int, list[str]]]:
    cells = 0
    for number, line in enumerate(lines, start=1):
        cells += len(line)
        if number > MAX_ROWS or cells > MAX_CELLS or len(line) > MAX_COLUMNS:
            raise _too_large(path)
        yield number, [cell.strip() for cell in line]


def _too_large(path: Path) -> HistoGUIError:
    return HistoGUIError(
        f"{path} has over {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells; "
        f"{_SPLIT_IT}."
    )


def _sheet(path: Path, header: list[str], lines: Iterator[tuple[int, list[str]]]) -> Sheet:
    names = [fold(name) for name in header]
    if twice := next((name for name, count in Counter(names).items() if name and count > 1), None):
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
