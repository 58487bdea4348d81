"""From the payload to one file to run. Its packages are compressed already, and are only stored."""

import shutil
import tarfile
from pathlib import Path

from histogui import __version__
from installer.recipe import ASSOCIATED, GLIBC_MINOR, HERE, MACOS_MAJOR, Target
from installer.tools import run

_NSIS_LIMIT_BYTES = 1_900_000_000


def shell_installer(target: Target, payload: Path, stem: Path) -> Path:
    """install.sh and its system's part, followed by the payload as a tar archive."""
    installer = Path(f"{stem}.sh")
    fields = {
        "SYSTEM_PART": (HERE / f"{target.system_name}.sh").read_text("utf-8"),
        "VERSION": __version__,
        "FLAVOUR": target.flavour,
        "SUFFIXES": " ".join(ASSOCIATED),
        "GLIBC_MINOR": GLIBC_MINOR,
        "MACOS_MAJOR": MACOS_MAJOR,
    }
    script = (HERE / "install.sh").read_text("utf-8")
    for name, value in fields.items():
        script = script.replace(f"@{name}@", str(value))
    script = script.replace("@LINES@", str(script.count("\n")))
    with installer.open("wb") as file:
        file.write(script.encode())
        with tarfile.open(fileobj=file, mode="w|") as archive:
            archive.add(payload, ".", filter=_of_nobody)
    installer.chmod(0o755)
    return installer


def windows_installer(target: Target, payload: Path, stem: Path) -> Path:
    """NSIS cannot hold 2 GB, so past that the packages go into a folder beside the installer."""
    installer, packages = Path(f"{stem}.exe"), payload / "packages"
    fields = {
        "VERSION": __version__,
        "FLAVOUR": target.flavour,
        "PAYLOAD": payload,
        "INSTALLER": installer,
        "SUFFIXES": " ".join(ASSOCIATED),
    }
    if sum(path.stat().st_size for path in packages.iterdir()) > _NSIS_LIMIT_BYTES:
        beside = Path(f"{stem}-packages")
        shutil.rmtree(beside, ignore_errors=True)
        shutil.move(packages, beside)
        fields["BESIDE"] = beside.name
    defined = (f"-D{name}={value}" for name, value in fields.items())
    run("makensis", "-V2", "-WX", *defined, HERE / "windows.nsi")
    return installer


def _of_nobody(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member
