import subprocess
import sys

import pytest

from tests.fuzzing.targets import TARGETS


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
def test_no_spoilt_file_gives_a_traceback_or_hangs(pytestconfig):
    command = [sys.executable, "-m", "tests.fuzzing.run", "25"]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.count("refused") == len(TARGETS)
