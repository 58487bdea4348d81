"""A network namespace of Linux as a witness to any use of the network."""

import fcntl
import socket
import struct
from pathlib import Path

_COUNTED = {
    "Ip:": ("OutRequests", "OutNoRoutes"),
    "Tcp:": ("ActiveOpens",),
    "Udp:": ("OutDatagrams",),
}
_SET_FLAGS, _UP = 0x8914, 1


def leave_only_loopback():
    """Returns whether this is a namespace with no network. Its own loopback is switched on."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        return False
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    return True


def attempts():
    """To send anything, by native code too, in all of this network namespace."""
    lines = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    total = sum(
        int(value)
        for names, values in zip(lines[::2], lines[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
        if name in _COUNTED.get(names[0], ())
    )
    if (six := Path("/proc/net/snmp6")).exists():
        counts = dict(line.split() for line in six.read_text().splitlines())
        total += int(counts["Ip6OutRequests"]) + int(counts["Ip6OutNoRoutes"])
    return total
