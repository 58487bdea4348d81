"""python -m tests.benchmarks.kills [KILLS]: kill -9 during voting and merging."""

import sys
import tempfile
from pathlib import Path

from tests.project.killing import kill_repeatedly

if __name__ == "__main__":
    kills = int(sys.argv[1]) if sys.argv[1:] else 200
    with tempfile.TemporaryDirectory() as folder:
        votes, in_merge = kill_repeatedly(Path(folder), kills)
    print(f"{kills} kills, {in_merge} of them in a merge: all {votes} acknowledged votes are there")
