"""Whether two free texts name the same stain, as "Diff-Quik" and "May-Grünwald-Giemsa" do."""

import re
import unicodedata

_FAMILIES = {
    "Romanowsky": r"giemsa|romanowsk|diff.?qui|gr[uü]e?nwald|wright|leishman|ha?emacolor"
    r"|\b(mgg|dq)\b|吉姆萨|姬姆萨|瑞氏",
    "Papanicolaou": r"papanicol|\bpap\b|巴氏",
    "H&E": r"(?<![a-z])h\.? ?(&|\+|/|-|and|n)? ?e(?![a-z])|h[aäeé]+matox[iy]lin\W.*[eé]osin|苏木",
}
_NOT_STATED = {"", "unknown", "na", "none", "notstated"}


def differ(one: str | None, other: str | None) -> bool:
    """Both name a stain, and they have none in common. Either may list several."""
    ones, others = _stains(one or ""), _stains(other or "")
    return bool(ones and others) and ones.isdisjoint(others)


def _stains(text: str) -> set[str]:
    """The families that are named. A name of no known family stands for itself."""
    found = set()
    for part in re.split("[,;]", unicodedata.normalize("NFKC", text).casefold()):
        families = {name for name, pattern in _FAMILIES.items() if re.search(pattern, part)}
        found |= families or {re.sub(r"\W", "", part)}
    return found - _NOT_STATED
