import re
import tomllib
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from histogui.slides.finding import SUFFIXES
from installer import recipe
from installer.notices import notices
from installer.recipe import Target

LOCKS = sorted((recipe.HERE / "locks").iterdir())


@pytest.mark.parametrize(
    ("system", "flavour", "from_conda"),
    [("linux", "cpu", 1), ("linux", "cuda", 0), ("windows", "cpu", 0), ("windows", "cuda", 1)],
)
def test_pytorch_comes_from_where_its_flavour_is(system, flavour, from_conda):
    specs = [spec for spec in Target(system, flavour).conda_specs if "torch" in spec]
    assert specs == [f"pytorch=*={flavour}*", f"torchvision=*={flavour}*"] * from_conda


def test_every_feature_is_bundled_but_no_developers_tool():
    names = {canonicalize_name(Requirement(line).name) for line in recipe.requirements()}
    project = tomllib.loads((recipe.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(project["dependencies"]) < set(recipe.requirements())
    assert not names & {"pytest", "mypy"}


@pytest.mark.parametrize("lock", LOCKS, ids=lambda lock: lock.name)
def test_locks_hold_nothing_but_pins(lock):
    assert all(re.fullmatch(r"[\w.-]+==?[\w.=!+]+", line) for line in lock.read_text().splitlines())


def test_associated_files_are_slides():
    assert {f".{suffix}" for suffix in recipe.ASSOCIATED} < set(SUFFIXES)


def test_windows_watches_a_library_that_an_older_installation_has_too():
    libraries = re.findall(r"python\d+\.dll", (recipe.HERE / "windows.nsi").read_text())
    assert set(libraries) == {"python3.dll"}


def test_notices_hold_each_licence_and_the_models_credits(tmp_path):
    with ZipFile(tmp_path / "part.whl", "w") as wheel:
        wheel.writestr("part-1.dist-info/METADATA", "Name: part\nVersion: 1\nLicense: MIT\n")
        wheel.writestr("part-1.dist-info/licenses/LICENSE", "Its own terms")
        wheel.writestr("part/vendored/COPYING.txt", "The terms of what it holds")
        wheel.writestr("part/license.py", "only code")
    text = notices([], [tmp_path / "part.whl"])
    for expected in ("part 1\nMIT", "Its own terms", "what it holds", "Huy, Do et al.", "LESSER"):
        assert expected in text
    assert "only code" not in text
