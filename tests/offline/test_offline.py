"""Nothing leaves the workstation."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.faults.startup import SOCKET_WATCHER, run_first

UNSHARE = ["unshare", "--map-root-user", "--net"]


def can_isolate():
    tried = shutil.which("unshare") and subprocess.run([*UNSHARE, "true"], capture_output=True)
    return bool(tried) and tried.returncode == 0


@pytest.fixture(scope="module")
def seen(tmp_path_factory, pytestconfig):
    folder, command = tmp_path_factory.mktemp("loop"), [sys.executable, "-m", "tests.offline.loop"]
    command = [*UNSHARE, *command, folder, "isolated"] if can_isolate() else [*command, folder]
    with pytest.MonkeyPatch.context() as monkeypatch:
        run_first(SOCKET_WATCHER, folder, monkeypatch)
        monkeypatch.setenv("SOCKETS_SEEN", str(folder / "seen.txt"))
        monkeypatch.setenv("HISTOGUI_HOME", str(folder / "home"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert (folder / "C.pdf").read_bytes().startswith(b"%PDF")
    return json.loads(run.stdout)


def test_the_whole_loop_uses_no_socket_in_any_process(seen):
    assert (seen["nuclei"], seen["votes"]) == (2, 13)
    assert seen["parent"].startswith("thyroid-")
    assert f"{seen['worker']} watched" in seen["loop"]["python"]
    assert all(line.endswith(" watched") for line in seen["loop"]["python"])
    assert f"{seen['worker']} socket.connect" in seen["proof"]["python"]


def test_it_needs_no_network_and_no_native_code_tries_one(seen):
    if seen["loop"]["kernel"] is None:
        pytest.skip("this system gives a test no network namespace")
    assert seen["loop"]["kernel"] == 0 < seen["proof"]["kernel"]
