import pytest

from tests.project.conftest import project  # noqa: F401
from tests.report.reading import text_of


@pytest.fixture
def out(tmp_path):
    return tmp_path / "reports" / "báo cáo 报告.pdf"


@pytest.fixture
def written(project, out):  # noqa: F811
    """Writes a case's report, and returns its text."""
    from histogui.report.write import write_report

    def written(case="C-1", **options):
        write_report(project.folder, case, out, **options)
        return text_of(out)

    return written
