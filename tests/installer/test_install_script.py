"""The real script, around programs that only pretend. check_linux.sh tries a real payload."""

import os
import platform
import subprocess

import pytest

from installer.recipe import Target
from installer.wrapping import shell_installer

pytestmark = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="an installer for Linux"
)

MICROMAMBA = """#!/bin/sh
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" && cp python "$2/bin"
"""


def program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def run(tmp_path):
    """As an ordinary user, so that even a test run by root stays within its folder."""
    program(tmp_path / "bin" / "id", "#!/bin/sh\necho 1000\n")
    user = {"HOME": str(tmp_path / "home"), "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}

    def run(*command, typed=""):
        return subprocess.run(command, env=user, input=typed, capture_output=True, text=True)

    return run


@pytest.fixture
def built(tmp_path):
    def built(name, exit_code=0):
        payload = tmp_path / name
        program(payload / "micromamba", MICROMAMBA)
        program(payload / "python", f'#!/bin/sh\necho {name} "$@"\nexit {exit_code}\n')
        for other in ("THIRD-PARTY-NOTICES.txt", "histogui.png"):
            (payload / other).touch()
        return shell_installer(Target("linux", "cpu"), payload, payload)

    return built


def test_an_upgrade_is_whole_or_not_at_all_and_uninstalling_spares_other_files(
    run, built, tmp_path
):
    prefix, command = tmp_path / "l'Hôpital [Nord]", tmp_path / "home/.local/bin/histogui"
    assert run("sh", built("first"), typed=f"{prefix}\n").returncode == 0
    (prefix / "votes").write_text("kept")

    failed = run("sh", built("broken", exit_code=1), "--silent", "--prefix", prefix)
    assert (failed.returncode, "what was there is kept" in failed.stderr) == (1, True)
    assert run(command, "a slide").stdout == "first -I -m histogui a slide\n"

    (prefix / "runtime").rename(prefix / "runtime.old")  # as a power cut would leave it
    assert run("sh", built("second"), "--silent", f"--prefix={prefix}/").returncode == 0
    assert run(command).stdout.startswith("second")

    assert run(prefix / "uninstall").returncode == 0
    assert [path.name for path in prefix.glob("[!.]*")] == ["votes"]
    assert not list((tmp_path / "home").rglob("histogui*"))


@pytest.mark.parametrize("name", ["a$b", 'a"b', "100%", "a:b", "bin"])
def test_an_unfit_folder_is_refused_untouched(run, built, tmp_path, name):
    installer = built("first")
    before = set(tmp_path.rglob("*"))
    refused = run("sh", installer, "--silent", "--prefix", tmp_path / name)
    assert (refused.returncode, name in refused.stderr) == (1, True)
    assert set(tmp_path.rglob("*")) == before


def test_uninstalling_an_earlier_copy_leaves_the_menu_entry_of_a_later_one(run, built, tmp_path):
    for name in ("first", "second"):
        run("sh", built(name), "--silent", "--prefix", tmp_path / f"{name} copy")
    run(tmp_path / "first copy" / "uninstall")
    assert not (tmp_path / "first copy").exists()
    entry = tmp_path / "home/.local/share/applications/histogui.desktop"
    assert f'Exec="{tmp_path}/second copy/histogui" %F' in entry.read_text()
