import csv

from hypothesis import example, given
from hypothesis import strategies as st

from histogui.domain.task import THYROID
from histogui.exchange.csv_writer import write_csv
from histogui.exchange.votes_out import export_votes
from histogui.project import cases
from tests.project.work import vote


@given(text=st.text('=+-@;,"\t\r\n a1', max_size=8))
@example(text="a;=1+1")
def test_no_cell_is_a_formula_whichever_separator_a_spreadsheet_expects(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "inert.csv"
    write_csv(path, ["name", "name"], [["a", text], [text, "a"]], excel=False)
    for separator in ",;\t":
        with path.open(encoding="utf-8", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)


def test_a_name_that_looks_like_sql_or_a_formula_stays_a_name(project, tmp_path):
    name = "=1'); DROP TABLE records; --"
    cases.move_slides(project, ["s"], cases.add_case(project, name))
    vote(project, reader=name)
    assert cases.find_case(project, name).name == name
    export_votes(project, THYROID, tmp_path / "votes.csv")
    (row,) = csv.DictReader((tmp_path / "votes.csv").read_text("utf-8-sig").splitlines())
    assert row["case"] == row["reader"]
    assert row["case"].startswith("'=1'); DROP TABLE records;")
