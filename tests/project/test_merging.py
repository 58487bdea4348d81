import sqlite3
import tempfile
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from histogui.domain.errors import HistoGUIError
from histogui.domain.task import THYROID
from histogui.domain.vote import Vote
from histogui.project import cases, erasing, history, identity
from histogui.project.ballots import ballots
from histogui.project.merging import export_work, merge_work, synchronise
from histogui.project.placement import draw_side, placements
from histogui.project.store import Project
from tests.project.work import vote


@pytest.fixture
def other(tmp_path):
    with Project.open(tmp_path / "other") as other:
        other.read_as("Reader B")
        yield other


def send(source, target):
    export_work(source, source.folder / "work.histowork")
    return merge_work(target, source.folder / "work.histowork")


def state(project):
    return (
        ballots(project, THYROID), cases.cases(project), cases.slides(project),
        placements(project), history.conflicts(project), identity.namesakes(project),
    )  # fmt: skip


STEPS = st.tuples(
    st.integers(0, 2), st.sampled_from(["vote", "scale", "case", "undo", "send"]), st.integers(0, 3)
)


@settings(max_examples=12)
@given(st.lists(STEPS, min_size=5, max_size=20), st.permutations(range(3)))
def test_merging_is_idempotent_and_order_does_not_matter(steps, order):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        *sites, one, two = (stack.enter_context(Project.open(Path(folder, n))) for n in "abcde")
        for site, act, n in steps:
            project = sites[site]
            if act == "vote":
                vote(project, 100 + 4 * n, grooves=("present", "absent")[n % 2])
            elif act == "scale":
                cases.record_scale(project, ["s"], 1 + n)
            elif act == "case":
                cases.add_case(project, f"Case {n}", slides={"s": Path(folder, "s")})
            elif act == "send":
                send(project, sites[n % 3])
                sites[n % 3].forget_undo()
            else:
                project.undo()
        for site, shuffled in zip(sites, order, strict=True):
            send(site, one)
            send(sites[shuffled], two)
        assert state(one) == state(two)
        assert not send(one, two).taken
        assert one.database.record_ids() == set().union(*(s.database.record_ids() for s in sites))


def test_namesakes_are_a_question_and_then_one_reader(project, other):
    vote(project)
    vote(other, reader="reader a", grooves="absent")
    assert send(other, project).taken["Vote"] == 1
    assert len(ballots(project, THYROID)[0].votes) == 2

    [question] = identity.namesakes(project)
    identity.answer_namesakes(project, question, same=True)
    [joined] = ballots(project, THYROID)[0].votes.values()
    assert (joined.answers, joined.blind) == ({"grooves": "absent"}, {"grooves": "present"})
    assert identity.namesakes(project) == []
    identity.rename_reader(project, "Reader C")
    assert [reader.name for reader in identity.readers(project)] == ["Reader C"]


def test_conflicting_revisions_are_shown_until_one_is_chosen(project, other):
    case = cases.add_case(project, "C")
    send(project, other)
    cases.change_case(project, replace(case, stain="Giemsa"))
    cases.change_case(other, replace(case, stain="Pap"))
    send(other, project)
    [conflict] = history.conflicts(project)
    assert [revision.reader for revision in conflict.revisions] == ["Reader A", "Reader B"]

    history.resolve(project, conflict, conflict.revisions[0])
    send(project, other)
    assert history.conflicts(other) == []
    assert cases.cases(other)[0].stain == "Giemsa"


def test_a_test_case_stays_one_when_renamed_or_joined(project, other, tmp_path):
    names = {draw_side(f"Case {n}"): f"Case {n}" for n in range(50)}
    case = cases.add_case(project, names["test"], slides={"s": tmp_path})
    cases.add_case(other, names["train"], slides={"t": tmp_path})
    vote(project, slide="s")
    vote(other, slide="t")
    cases.change_case(project, replace(case, name=names["train"]))
    send(other, project)
    identity.answer_namesakes(project, identity.namesakes(project)[0], same=True)
    assert {(p.group, p.side) for p in placements(project).values()} == {("t", "test")}


def test_an_erased_case_leaves_no_trace_and_does_not_come_back(project, other, tmp_path):
    shared = tmp_path / "shared"
    shared.mkdir()
    case = cases.add_case(project, "Secret-17", slides={"s": tmp_path / "Secret.svs"})
    vote(project)
    kept = vote(project, slide="t")
    synchronise(project, shared)
    synchronise(other, shared)
    cases.add_case(other, "Secret-17", slides={"later": tmp_path / "Secret2.svs"})
    vote(other, slide="later")

    erasing.erase_case(project, case)
    send(other, project)
    synchronise(project, shared)
    assert project.all(Vote) == [kept]
    project.backups.wait()
    for path in (*project.folder.rglob("*.sqlite"), *shared.iterdir()):
        assert b"Secret" not in path.read_bytes()

    synchronise(other, shared)
    [asked] = erasing.erased_elsewhere(other)
    assert (asked.by, len(other.all(Vote))) == ("Reader A", 3)
    erasing.erase(other, asked.cases, asked.slides)
    assert other.all(Vote) == [kept]


def test_a_shared_folder_passes_over_a_half_copied_file(project, other, tmp_path):
    saved = vote(project)
    synchronise(project, tmp_path)
    (tmp_path / "half.histowork").write_bytes(
        next(tmp_path.glob("*.histowork")).read_bytes()[:5000]
    )
    merged = synchronise(other, tmp_path)
    assert (other.all(Vote), merged.sent, len(merged.failures)) == ([saved], 0, 1)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE records SET body = '{}' WHERE kind = 'Vote'",
        "UPDATE records SET at = 'yesterday'",
        "UPDATE records SET scope = '' WHERE kind = 'Vote'",
        "UPDATE pictures SET png = x'00'",
        "DROP TABLE pictures",
        "ALTER TABLE pictures ADD COLUMN more AS (zeroblob(900000000))",
        "CREATE VIEW more AS SELECT 1",
        "UPDATE records SET body = json_set(body, '$.mpp', 1e9) WHERE kind = 'Item'",
        "UPDATE records SET body = json_set(body, '$.patch.width', 0) WHERE kind = 'Item'",
        "PRAGMA user_version=99",
    ],
)
def test_nothing_is_taken_from_damaged_work(project, other, tmp_path, damage):
    vote(other)
    export_work(other, tmp_path / "work")
    with closing(sqlite3.connect(tmp_path / "work", isolation_level=None)) as file:
        file.execute(damage)
    with pytest.raises(HistoGUIError, match="work "):
        merge_work(project, tmp_path / "work")
    assert project.database.records() == []
