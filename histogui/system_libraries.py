"""What Qt's wheels expect of a Linux system. Run as a module, it names what is missing.

It imports only the standard library, so that it serves before anything is installed.
"""

import ctypes
import shutil
import sys

# The library, and its package on Debian and on Fedora.
_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
}


def missing() -> list[str]:
    """The others are loaded by this, so Qt also finds those that an installer has brought along."""
    return [name for name in _LIBRARIES if not _loads(name)] if sys.platform == "linux" else []


def install_commands(libraries: list[str]) -> list[list[str]]:
    """To be run as root, in order."""
    debian, fedora = zip(*(_LIBRARIES[library] for library in libraries), strict=True)
    if shutil.which("dnf"):
        return [["dnf", "install", "-y", *sorted(set(fedora))]]
    return [["apt-get", "update"], ["apt-get", "install", "-y", *debian]]


def complaint(libraries: list[str]) -> str:
    line = " && ".join(" ".join(["sudo", *command]) for command in install_commands(libraries))
    return f"The window needs {', '.join(libraries)}, which this system lacks; install with: {line}"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(complaint(lacking) if (lacking := missing()) else 0)
