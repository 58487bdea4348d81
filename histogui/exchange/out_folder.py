"""Which files in a folder of exports are a slide's own, and whether they are up to date."""

import json
from collections.abc import Collection
from itertools import chain, count
from pathlib import Path

from histogui.exchange.machine import export_paths, provenance
from histogui.results.area import Status
from histogui.results.request import Request


def free_stem(folder: Path, request: Request, taken: Collection[str] = ()) -> str:
    """The slide's stem, numbered if it is `taken` or names files that are not from this slide."""
    own = request.slide.name if request.slide.is_dir() else request.slide.stem
    used = {stem.casefold() for stem in taken}
    return next(
        stem
        for stem in chain([own], (f"{own}-{number}" for number in count(2)))
        if stem.casefold() not in used
        and (
            _summary(folder, stem).get("fingerprint") == request.fingerprint
            or not any(path.exists() for path in export_paths(folder, stem))
        )
    )


def is_finished(folder: Path, stem: str, request: Request) -> bool:
    """Whether the files answer this very request, with no gap that another try might fill."""
    summary = _summary(folder, stem)
    gaps = summary.get("not_examined_mm2")
    return (
        all(path.exists() for path in export_paths(folder, stem))
        and all(summary.get(name) == value for name, value in provenance(request).items())
        and isinstance(gaps, dict)
        and gaps.keys().isdisjoint({Status.UNREADABLE, Status.NOT_ANALYSED})
    )


def _summary(folder: Path, stem: str) -> dict[str, object]:
    try:
        fields = json.loads(export_paths(folder, stem)[-1].read_bytes())
    except OSError, ValueError, RecursionError:
        return {}
    return fields if isinstance(fields, dict) else {}
