"""The licences of all that an installer holds, and the credits of its models, as one text."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from email import message_from_string
from pathlib import Path
from zipfile import ZipFile

from installer.conda import CondaPackage
from installer.recipe import HERE, ROOT

_LICENCE_FILE = re.compile(r"(^|/)[^/]*(licen[cs]e|copying|notice)", re.IGNORECASE)
_CODE = (".py", ".pyi", ".h", ".hpp", ".json")
_PREFACE = """\
Third-party notices

HistoGUI's installer holds the software below, each under its own licence. Where its source code is
open, the address given leads to it. Qt and OpenSlide are used unchanged, under the GNU Lesser
General Public License: they are separate libraries in the folder `runtime`, which you may replace.
"""


@dataclass(frozen=True)
class Notice:
    title: str
    facts: Sequence[str]
    texts: Sequence[str] = ()


def notices(packages: Iterable[CondaPackage], wheels: Iterable[Path]) -> str:
    software = [*map(_of_conda_package, packages), *map(_of_wheel, wheels)]
    every = [
        *_of_models(),
        Notice("The report's fonts", [], _texts(ROOT / "resources" / "fonts")),
        *sorted(software, key=lambda notice: notice.title.lower()),
        # Qt's wheels carry no copy of their licence.
        Notice("The GNU licences, version 3", [], _texts(HERE / "licence-texts")),
    ]
    parts = [_PREFACE]
    for notice in every:
        parts.append("\n".join(["=" * 100, notice.title, *filter(None, notice.facts)]))
        parts += dict.fromkeys(notice.texts)
    return "\n\n".join(parts)


def _texts(folder: Path) -> list[str]:
    return [path.read_text("utf-8") for path in sorted(folder.glob("*.txt"))]


def _of_models() -> Iterator[Notice]:
    for path in sorted((ROOT / "models").glob("*/card.json")):
        credits = json.loads(path.read_bytes())["credits"]
        yield Notice(f"The model {path.parent.name} was made from", credits)


def _of_conda_package(package: CondaPackage) -> Notice:
    info = package.unpacked / "info"
    about = json.loads((info / "about.json").read_bytes())
    files = sorted(path for path in (info / "licenses").rglob("*") if path.is_file())
    return Notice(
        f"{package.name} {package.version}",
        [package.licence, about.get("dev_url") or about.get("home")],
        [path.read_text("utf-8", "replace") for path in files],
    )


def _of_wheel(path: Path) -> Notice:
    with ZipFile(path) as wheel:
        names = [name for name in wheel.namelist() if not name.endswith(("/", *_CODE))]
        own = next(name for name in names if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
        fields = message_from_string(wheel.read(own).decode())
        texts = [
            wheel.read(n).decode(errors="replace") for n in filter(_LICENCE_FILE.search, names)
        ]
    classed = [c for c in fields.get_all("Classifier", []) if c.startswith("License ::")]
    licence = fields["License-Expression"] or fields["License"] or ", ".join(classed)
    addresses = [fields["Home-page"], *fields.get_all("Project-URL", [])]
    return Notice(f"{fields['Name']} {fields['Version']}", [licence, *addresses], texts)
