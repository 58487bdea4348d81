"""Seeded ways to spoil a file. Each takes a `random.Random` and bytes, and returns bytes."""

import io
import json
import re
import zipfile

_BYTES = (b"\0", b"\xff", b"\x7f", b"\x80", b"\x01", b"\0\0\0\0", b"\xff\xff", b"\xff\xff\xff\x7f")
_WORDS = (
    "", "0", "-1", "1", "0.5", "1e308", "1e999", "1e-320", "nan", "NaN", "-Infinity", "9" * 30,
    "9" * 5000, "4294967296", "2000000000", "\0", "\\ud800", "..", "/", '"', "<", "&#0;", "é切",
    "x" * 300, "[]", "{}", "null", "true", "\n", ",", ";", "²", "XFD1048576",
)  # fmt: skip
_VALUES = (
    None, True, 0, -1, 0.5, 1e308, 10**30, 10**400, float("nan"), float("inf"), "", "x", "\ud800",
    "\0", "../x", "0001-01-01T00:00:00+23:00", "2025-01-01", [], {}, [[]], [None], [[0, 0]], [1, 2],
    {"x": 1},
)  # fmt: skip


def any_bytes(chance, data):
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 8))):
        # Headers and directories lie at the two ends.
        near = int(len(data) * chance.random() ** 3)
        at = chance.choice((near, len(data) - near))
        match chance.randrange(8):
            case 0:
                del data[at:]
            case 1:
                data[at:at] = data[at : at + chance.randrange(64)] * chance.choice((1, 100))
            case 2 | 3 | 4:
                data[at : at + 1] = chance.randbytes(1)
            case _:
                special = chance.choice(_BYTES)
                data[at : at + len(special)] = special
    return bytes(data)


def any_word(chance, data):
    """Puts an awkward word, or another of the file's own, in place of one."""
    for _ in range(chance.choice((1, 1, 3))):
        if not (words := list(re.finditer(rb"[\w.#-]+", data))):
            break
        values = [word for word in words if re.search(rb"\d", word[0])]
        old = chance.choice(chance.choice((words, values or words)))
        new = chance.choice(_WORDS).encode() if chance.random() < 0.8 else chance.choice(words)[0]
        data = data[: old.start()] + new + data[old.end() :]
    return data


def any_text(chance, data):
    return chance.choice((any_word, any_word, any_bytes))(chance, data)


def any_value(chance, data):
    """Of a JSON document, which stays one."""
    holder = [json.loads(data)]
    node, key = holder, 0
    while isinstance(child := node[key], dict | list) and child:
        if node is not holder and chance.random() < 0.2:
            break
        node, key = (
            child,
            chance.choice(list(child) if isinstance(child, dict) else range(len(child))),
        )
    if node is not holder and chance.random() < 0.2:
        del node[key]
    else:
        node[key] = chance.choice(_VALUES)
    return json.dumps(holder[0]).encode()


def any_json(chance, data):
    return chance.choice((any_value, any_value, any_text))(chance, data)


def any_member(chance, data):
    """Of a zip archive, which mostly stays one."""
    if chance.random() < 0.4:
        return any_bytes(chance, data)
    spoilt = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(spoilt, "w", 8) as new:
        names = old.namelist()
        victim = chance.choice([*names, *(n for n in names if "sheet1" in n or "csv" in n)] * 2)
        for name in names:
            content = old.read(name)
            new.writestr(name, any_text(chance, content) if name == victim else content)
    return spoilt.getvalue()
