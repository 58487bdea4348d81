"""One window per user's folder: a second launch hands its files to the first."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from PySide6.QtWidgets import QWidget

from histogui import files

_WAIT_MS = 2000


def hand_over(paths: Sequence[Path], sample: bool) -> bool:
    """Whether a running window has been told what to open."""
    socket = QLocalSocket()
    socket.connectToServer(_address())
    if not socket.waitForConnected(_WAIT_MS):
        return False
    wish = {"paths": [str(path.absolute()) for path in paths], "sample": sample}
    socket.write(json.dumps(wish).encode() + b"\n")
    socket.waitForBytesWritten(_WAIT_MS)
    return True


def listen(window: QWidget, serve: Callable[[list[Path], bool], object]) -> None:
    server = QLocalServer(window)
    server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
    QLocalServer.removeServer(_address())  # what a crash left behind
    server.listen(_address())

    def accept() -> None:
        socket = server.nextPendingConnection()
        while not socket.canReadLine() and socket.waitForReadyRead(_WAIT_MS):
            pass
        if socket.canReadLine():
            wish = json.loads(bytes(socket.readLine().data()))
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.raise_()
            window.activateWindow()
            serve([Path(path) for path in wish["paths"]], wish["sample"])
        socket.deleteLater()

    server.newConnection.connect(accept)


def stop_listening(window: QWidget) -> None:
    """So that the next launch opens a window of its own."""
    for server in window.findChildren(QLocalServer):
        server.close()


def _address() -> str:
    return f"histogui-{hashlib.sha256(bytes(files.home().absolute())).hexdigest()[:16]}"
