"""What a report shows is noted as seen, so that a later vote on it is not taken for blind."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, get_args

from histogui.domain.drawing import bounds
from histogui.domain.lab import Reader
from histogui.domain.region import Region
from histogui.domain.task import Task, Unit
from histogui.project import glimpses
from histogui.project.glimpses import Sight
from histogui.report.key_items import KeyItem
from histogui.report.readings import Readings
from histogui.report.survey import Survey
from histogui.report.votes import Listed

_EVERYWHERE = Region(-1e9, -1e9, 2e9, 2e9)

_Shown = tuple[Literal["model", "others"], str, Unit, Region]


def note_as_seen(
    readers: Sequence[Reader],
    survey: Survey,
    readings: Readings,
    keys: Sequence[KeyItem],
    listed: Mapping[Task, Listed],
) -> None:
    of_the_model = list(_of_the_model(survey, keys))
    glimpses.record(
        (Sight(reader.name, slide, unit, whose), place)
        for reader in readers
        for whose, slide, unit, place in (
            *of_the_model,
            *_of_others(reader.id, survey, readings, listed),
        )
    )


def _of_the_model(survey: Survey, keys: Sequence[KeyItem]) -> Iterator[_Shown]:
    for key in keys:
        yield (
            "model",
            key.results.request.fingerprint,
            key.results.card.task.unit,
            bounds(key.outline),
        )
    # A map, or a fragment's calls, tells of every tile.
    for slide in survey.slides:
        if any(
            finding.summary.fragments and finding.summary.assessed for finding in slide.findings
        ):
            yield "model", slide.entry.fingerprint, "tile", _EVERYWHERE


def _of_others(
    reader: str, survey: Survey, readings: Readings, listed: Mapping[Task, Listed]
) -> Iterator[_Shown]:
    for task, ballots in listed.items():
        for ballot, _ in ballots:
            if ballot.adjudicated or ballot.votes.keys() - {reader}:
                yield "others", ballot.item.slide, task.unit, bounds(ballot.item.outline)
    # Another's diagnosis colours every vote on the case.
    if any(author != reader for author, _, _ in readings.conclusions):
        for slide in survey.slides:
            for unit in get_args(Unit):
                yield "others", slide.entry.fingerprint, unit, _EVERYWHERE
