"""Code that every Python process of a test runs first, its workers too."""

import os

CRASHING_DECODER = """
import ctypes, openslide

sound = openslide.OpenSlide.read_region

def read_region(slide, corner, level, size):
    if "crashing" in str(slide._filename) and level == 0 and max(corner) < 256:
        ctypes.string_at(0)
    return sound(slide, corner, level, size)

openslide.OpenSlide.read_region = read_region
"""
"""The first tile of a slide with "crashing" in its name ends the process in native code."""

SOCKET_WATCHER = """
import os, sys

def note(line):
    with open(os.environ["SOCKETS_SEEN"], "a") as seen:
        print(os.getpid(), line, file=seen)

def watch(event, values):
    sends = event in ("socket.connect", "socket.sendto", "socket.sendmsg")
    looks_up = event.startswith(("socket.getaddrinfo", "socket.gethostby", "socket.getnameinfo"))
    if looks_up or (sends and values[0].family.name != "AF_UNIX"):
        note(event)

note("watched")
sys.addaudithook(watch)
"""
"""Notes each look-up, connection and datagram in Python."""


def run_first(code, folder, monkeypatch):
    (folder / "startup").mkdir()
    (folder / "startup" / "sitecustomize.py").write_text(code, "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(folder / "startup"), prepend=os.pathsep)
