"""A slide's results as three files: outlines for QuPath, a table and a summary."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import numpy as np
import shapely

from histogui import __version__, files
from histogui.domain.arrays import Floats, Ints
from histogui.domain.errors import HistoGUIError
from histogui.domain.geometry import polygons, rectangle
from histogui.domain.progress import Progress, Report, silent
from histogui.exchange.csv_writer import write_csv
from histogui.exchange.geojson_writer import Feature, write_geojson
from histogui.results.area import Status
from histogui.results.colours import COLOURS, GAP_COLOURS, GREY, colour_of
from histogui.results.fragments import INDETERMINATE
from histogui.results.ranking import MEASUREMENTS, measurement
from histogui.results.request import Request
from histogui.results.results import Results
from histogui.results.summary import NOT_EXAMINED, summarise

SUMMARY_FORMAT = 1
_BATCH = 5000


def export_paths(folder: Path, stem: str) -> tuple[Path, Path, Path]:
    return folder / f"{stem}.geojson", folder / f"{stem}.csv", folder / f"{stem}.json"


def export_results(
    results: Results, folder: Path, stem: str | None = None, report: Report = silent
) -> tuple[Path, Path, Path]:
    """Write the request's region under `stem`, else the slide's. The summary comes last."""
    if results.awaiting:
        raise HistoGUIError(
            f"Some corrected nuclei of {results.request.slide.name} have yet to be classified, so "
            "the export would lack them; try again when their outlines are no longer dashed."
        )
    paths = outlines, table, summary = export_paths(folder, stem or results.request.slide.stem)
    bounds = results.grid.bounds
    with files.written_whole(summary) as summary_draft, files.written_whole(table) as table_draft:
        _write_table(table_draft, results, report)
        fields = provenance(results.request) | asdict(summarise(results))
        summary_draft.write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")
        features = chain(_features(results, report), _gaps(results))
        write_geojson(outlines, features, (bounds.x, bounds.y))
    return paths


def provenance(request: Request) -> dict[str, object]:
    """The part of the summary that says what was asked, and of which models."""
    card, outliner, screener = request.model.card, request.outliner, request.screener
    return {
        "format": SUMMARY_FORMAT,
        "histogui": __version__,
        "slide": request.slide.name,
        "fingerprint": request.fingerprint,
        "key": request.key,
        "mpp": request.mpp,
        "region": asdict(request.region) if request.region else None,
        "stain": request.stain or None,
        "model": card.name,
        "model_version": card.version,
        "model_stain": card.stain,
        "segmenter": outliner.card.name if outliner else None,
        "segmenter_version": outliner.card.version if outliner else None,
        "screener": screener.card.name if screener else None,
        "screener_version": screener.card.version if screener else None,
        "unit": card.task.unit,
        "thresholds": card.thresholds,
        "not_validated": list(card.not_validated),
        "calibrated_on": card.calibration.material.model_dump() if card.calibration else None,
    }


def _write_table(path: Path, results: Results, report: Report) -> None:
    lines = (
        line
        for rows in _batches(results, "Writing the table", report)
        for line in zip(*_columns(results, rows).values(), strict=True)
    )
    write_csv(path, list(_columns(results, results.asked[:0])), lines, excel=False)


def _columns(results: Results, rows: Ints) -> dict[str, list[object]]:
    x, y = results.shapes.centres[rows].T
    numbers = _numbers(results, rows)
    columns: dict[str, list[object]] = {
        "id": results.ids[rows].tolist(),
        "x": _rounded(x, 2),
        "y": _rounded(y, 2),
        "area_um2": numbers.pop("area_um2"),
        "status": [*results.statuses(rows)],
        **numbers,
    }
    if results.card.task.kind == "single-label":
        called, keys = results.calls[rows], np.array(results.card.task.keys)
        classes = np.where(called.any(axis=1), keys[called.argmax(axis=1)], INDETERMINATE)
        columns["call"] = np.where(np.array(columns["status"], str) == "ok", classes, "").tolist()
    if results.request.screener:
        reasons = map(results.exclusion, rows.tolist())
        columns["screened_as"] = [reason.key if reason else "" for reason in reasons]
    return columns


def _numbers(results: Results, rows: Ints) -> dict[str, list[object]]:
    """The columns that the table and QuPath's measurements share; None where unknown."""
    nuclear = results.card.task.unit == "nucleus"
    numbers = {
        f"p_{label.key}": _rounded(column, 5)
        for label, column in zip(results.card.outputs, results.probabilities[rows].T, strict=True)
    }
    for name in MEASUREMENTS if nuclear else ["area_um2"]:
        numbers[name] = _rounded(measurement(results, name)[rows], 3)
    numbers["group" if nuclear else "fragment"] = results.groups[rows].tolist()
    return numbers


def _features(results: Results, report: Report) -> Iterator[Feature]:
    card, uuid_start = results.card, _uuid_start(results.request)
    object_type = "tile" if card.task.unit == "tile" else "detection"
    for rows in _batches(results, "Writing the outlines", report):
        numbers = _numbers(results, rows)
        for item_id, shape, status, called, values in zip(
            results.ids[rows].tolist(),
            polygons(results.outlines(rows)),
            results.statuses(rows),
            results.calls[rows].tolist(),
            zip(*numbers.values(), strict=True),
            strict=True,
        ):
            keys = [label for label, call in zip(card.task.keys, called, strict=True) if call]
            properties = {
                "objectType": object_type,
                "classification": _classification(results, status, keys),
                "measurements": {
                    name: value
                    for name, value in zip(numbers, values, strict=True)
                    if value is not None
                },
                "metadata": {
                    "id": str(item_id),
                    "status": status,
                    "calls": ", ".join(keys),
                    "model": f"{card.name} {card.version}",
                    "outlined by": "reader" if item_id in results.drawn else "model",
                },
            }
            yield Feature(f"{uuid_start}-{item_id:012x}", shape, properties)


def _gaps(results: Results) -> Iterator[Feature]:
    """An annotation for each reason why there are no items somewhere."""
    boxes = defaultdict(list)
    for piece, status in results.coverage():
        if status in NOT_EXAMINED and status != Status.UNFAMILIAR:  # whose items say so themselves
            boxes[status].append(rectangle(piece))
    for status, parts in boxes.items():
        shape = shapely.simplify(shapely.union_all(parts, grid_size=0.01), 0)
        name = f"Not examined ({NOT_EXAMINED[status].lower()})"
        properties = {
            "objectType": "annotation",
            "isLocked": True,
            "classification": {"name": name, "color": GAP_COLOURS[status]},
            "measurements": {"area_um2": round(shape.area * results.request.mpp**2, 3)},
            "metadata": {"status": status.value},
        }
        number = list(Status).index(status)
        yield Feature(f"{_uuid_start(results.request)}-f{number:011x}", shape, properties)


def _uuid_start(request: Request) -> str:
    key = request.key
    return f"{key[:8]}-{key[8:12]}-8{key[13:16]}-8{key[17:20]}"  # version 8: free-form


def _classification(results: Results, status: str, called: list[str]) -> dict[str, object]:
    task = results.card.task
    if status != "ok":
        return {"name": status, "color": GREY}
    if task.kind != "single-label":
        return {"name": task.unit.capitalize(), "color": COLOURS[0]}
    if not called:
        return {"name": INDETERMINATE, "color": GREY}
    return {"name": called[0], "color": colour_of(task, called[0])}


def _batches(results: Results, stage: str, report: Report) -> Iterator[Ints]:
    for start in range(0, len(results.asked), _BATCH):
        report(Progress(stage, start, len(results.asked)))
        yield results.asked[start : start + _BATCH]


def _rounded(column: Floats, decimals: int) -> list[object]:
    values = column.astype(np.float64).round(decimals).tolist()
    return [None if math.isnan(value) else value for value in values]
