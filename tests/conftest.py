import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("HISTOGUI_DEBUG", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test, and the workers that it starts, out of the user's own folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HISTOGUI_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets; tests that ask for it are skipped without it."""
    folder = os.environ.get("HISTOGUI_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("HISTOGUI_TEST_DATA does not name the public data sets")
    return Path(folder).resolve()


@pytest.fixture
def histogui(capsys):
    """Runs the command line in this process, and returns (exit code, stdout, stderr)."""
    from histogui.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run
