import os
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from histogui.domain.errors import HistoGUIError
from histogui.domain.vote import Vote
from histogui.project import backups, database, history
from histogui.project.lock import ProjectInUse, login_name
from histogui.project.store import Project
from tests.project.killing import kill_repeatedly
from tests.project.work import vote


def test_no_acknowledged_vote_is_lost_to_a_kill(tmp_path):
    votes, _ = kill_repeatedly(tmp_path, 20)
    assert votes > 20


def test_a_second_writer_is_told_who_has_it_and_a_reader_is_let_in(project):
    saved = vote(project)
    with pytest.raises(ProjectInUse, match=f"in use by {login_name()} on"):
        Project.open(project.folder)
    with Project.read(project.folder) as reading:
        assert reading.all(Vote) == [saved]


def test_on_a_full_disk_a_vote_is_refused_whole(project):
    saved = [vote(project)]
    project.backups.wait()
    project.database.query("PRAGMA max_page_count=1")

    def go_on():
        for x in range(200, 9000, 30):
            saved.append(vote(project, x))

    with pytest.raises(HistoGUIError, match="disk that is full"):
        go_on()
    assert project.all(Vote) == saved
    assert project.next_undo.changes[0].after == saved[-1]
    project.database.query("PRAGMA max_page_count=100000")
    assert vote(project, 9999) in project.all(Vote)


@contextmanager
def read_only(folder):
    root = os.geteuid() == 0  # Permissions do not hold for root.
    folder.chmod(0o555)
    if root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if root:
            os.seteuid(0)
        folder.chmod(0o755)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_read_only_folder_takes_no_vote_but_can_be_read():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Project.open(folder) as project:
            saved = vote(project)
            project.backups.wait()
            with read_only(folder), pytest.raises(HistoGUIError, match="permissions"):
                vote(project, 200)
        with read_only(folder), Project.read(folder) as project:
            assert project.all(Vote) == [saved]
        with read_only(folder), pytest.raises(HistoGUIError, match="cannot be written to"):
            Project.open(folder / "new")


def test_readers_undo_only_their_own_edits_and_the_trail_keeps_all(project):
    first = vote(project)
    second = vote(project, reader="Reader B")
    project.read_as("reader a")
    assert project.undo().action == "vote"
    assert project.undo() is None
    assert project.all(Vote) == [second]
    project.redo()
    assert project.all(Vote) == [second, first]
    trail = [
        (r.reader, r.action, r.model) for r in history.audit_trail(project) if r.kind == "Vote"
    ]
    assert trail == [
        ("Reader A", "redo vote", "v1"),
        ("Reader A", "undo vote", "v1"),
        ("Reader B", "vote", "v1"),
        ("Reader A", "vote", "v1"),
    ]


def test_a_backup_is_restored_into_a_new_folder_only(project, tmp_path):
    saved = vote(project)
    project.backups.wait()
    [backup] = backups.list_backups(project.folder)
    with pytest.raises(HistoGUIError, match="not empty"):
        backups.restore(backup, project.folder)
    backups.restore(backup, tmp_path / "restored")
    with Project.open(tmp_path / "restored") as restored:
        assert restored.all(Vote) == [saved]


def test_a_migration_is_backed_up_and_an_older_release_leaves_it_alone(tmp_path, monkeypatch):
    with Project.open(tmp_path) as project:
        saved = vote(project)
    with monkeypatch.context() as later:
        later.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, ("CREATE TABLE more (x)",)))
        with Project.open(tmp_path) as project:
            assert project.all(Vote) == [saved]
    with closing(sqlite3.connect(tmp_path / "backups/before-upgrade-from-1.sqlite")) as backup:
        assert backup.execute("PRAGMA user_version").fetchone() == (1,)

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    with pytest.raises(HistoGUIError, match="newer HistoGUI"):
        Project.open(tmp_path)
    assert contents() == before


def test_a_damaged_project_is_named(tmp_path):
    (tmp_path / "project.sqlite").write_text("not a database" * 100)
    with pytest.raises(HistoGUIError, match="restore a backup"):
        Project.open(tmp_path)
