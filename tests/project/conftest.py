import pytest

from histogui.project.store import Project


@pytest.fixture
def project(tmp_path):
    with Project.open(tmp_path / "Dự án 一") as project:
        project.read_as("Reader A")
        yield project
