"""Whatever is written is written whole or not at all, and what was there before stays."""

import errno
from contextlib import contextmanager

import pytest

from histogui.catalog.archive import export_model
from histogui.catalog.library import find_model
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import THYROID
from histogui.domain.vote import Vote
from histogui.exchange.machine import export_results
from histogui.exchange.qupath_out import export_geojson
from histogui.exchange.table_out import export_table
from histogui.exchange.votes_out import export_consensus, export_votes
from histogui.files import written_whole
from histogui.log import explain
from histogui.project.merging import export_work
from histogui.project.store import Project
from tests.project.work import vote
from tests.results import planted

resource = pytest.importorskip("resource")


@contextmanager
def no_room():
    """No file can grow past a few bytes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def project(tmp_path):
    with Project.open(tmp_path / "project") as project:
        vote(project)
        project.backups.wait()
        yield project


def results():
    return planted.store(request := planted.request(), planted.area(request, 0, [(50, 50)]))


def plots(folder):
    from histogui.exchange.plots import write_plots

    card = find_model("nuclei").card.model_copy(update={"curves": {"fit": [{"loss": 1.0}]}})
    write_plots(card, card.figures, folder)


EXPORTS = {
    "results": lambda _, found, out: export_results(found, out),
    "annotations": lambda project, _, out: export_geojson(project, "s", out / "a.geojson"),
    "votes": lambda project, _, out: export_votes(project, THYROID, out / "a.csv"),
    "consensus": lambda project, _, out: export_consensus(project, THYROID, out / "a.csv"),
    "work": lambda project, _, out: export_work(project, out / "a.histowork"),
    "model": lambda _, __, out: export_model(find_model("nuclei"), out / "a.histomodel"),
    "plots": lambda _, __, out: plots(out),
    "table": lambda project, _, out: export_table(
        project.folder, THYROID, out / f"table-{len(list(out.glob('*')))}"
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_that_does_not_fit_changes_nothing(project, tmp_path, name):
    out, found = tmp_path / "out", results()

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in out.rglob("*")}

    EXPORTS[name](project, found, out)
    before = contents()
    with pytest.raises((HistoGUIError, OSError)) as caught, no_room():
        EXPORTS[name](project, found, out)
    assert contents() == before
    assert str(out) in explain(caught.value)
    assert "unfinished" not in explain(caught.value).replace(str(tmp_path), "")


def test_a_vote_that_does_not_fit_is_refused_and_the_next_is_kept(project):
    with pytest.raises(HistoGUIError, match="space"), no_room():
        vote(project, 200)
    vote(project, 300)
    assert len(project.all(Vote)) == 2


def test_results_that_do_not_fit_are_not_taken_for_damaged():
    request = results().request
    with pytest.raises(HistoGUIError, match="free space"), no_room():
        planted.store(request, planted.area(request, 1, [(1050, 50)]))
    assert len(planted.store(request).ids) == 1


def test_a_full_disk_is_named_with_the_file_that_the_user_chose(tmp_path):
    with pytest.raises(OSError, match="space") as caught, written_whole(tmp_path / "a.csv"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert explain(caught.value).startswith(
        f"{tmp_path / 'a.csv'} could not be written, since its disk is full"
    )
