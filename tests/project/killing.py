"""Kills a process that votes and merges, and looks for what it had acknowledged."""

import random
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from histogui.domain.vote import Item, Vote
from histogui.project.merging import export_work, merge_work
from histogui.project.patches import load_picture
from histogui.project.store import Project
from tests.project.work import vote

BATCH = 40


def work_until_killed(folder, slide):
    with Project.open(folder / "project") as project:
        print("ready", flush=True)
        for number in count():
            print(vote(project, 30 * number, slide=slide).id, flush=True)
            if number == 3:
                merge_work(project, folder / "theirs.histowork")
                print("merged", flush=True)


def kill_repeatedly(folder, kills, seed=0):
    """Fails on any loss. Returns the votes acknowledged, and the kills that fell in a merge."""
    chance, acknowledged, in_merge = random.Random(seed), set(), 0
    for number in range(kills):
        with Project.open(folder / f"other-{number}") as other:
            theirs = {vote(other, 30 * i, slide=f"theirs-{number}").id for i in range(BATCH)}
            export_work(other, folder / "theirs.histowork")
        command = [sys.executable, "-m", "tests.project.killing", folder, f"ours-{number}"]
        root = Path(__file__).parents[2]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as worker:
            lines = [worker.stdout.readline() for _ in range(chance.choice([1, 5, 5, 6]))]
            time.sleep(chance.uniform(0, 0.02))
            worker.kill()
            said = "".join([*lines, worker.stdout.read()]).split("\n")[:-1]
        assert said[0] == "ready"
        ours = set(said) - {"ready", "merged"}
        in_merge += len(ours) == 4 and "merged" not in said
        acknowledged |= ours | (theirs if "merged" in said else set())
        opening = Project.open if number % 2 else Project.read
        with opening(folder / "project") as project:
            found = {one.id for one in project.all(Vote)}
            assert acknowledged <= found
            assert len(theirs & found) in (0, BATCH)
            assert project.database.query("PRAGMA integrity_check") == [("ok",)]
            for item in project.all(Item, f"ours-{number}"):
                assert load_picture(project, item.picture).shape == (16, 16, 3)
    return len(acknowledged), in_merge


if __name__ == "__main__":
    work_until_killed(Path(sys.argv[1]), sys.argv[2])
