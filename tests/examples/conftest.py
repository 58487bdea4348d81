from tests.project.conftest import project  # noqa: F401
