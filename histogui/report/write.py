"""From a project's case to one PDF file. The heatmaps need torch."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from histogui.catalog.library import all_models, model_in_use
from histogui.domain.drawing import Points
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Reader
from histogui.domain.progress import Progress, Report, silent
from histogui.files import written_whole
from histogui.project import identity
from histogui.project.cases import find_case
from histogui.project.store import Project
from histogui.report import front
from histogui.report.disclosure import note_as_seen
from histogui.report.findings import model_output
from histogui.report.groups import adequacy_part, pictured_groups
from histogui.report.key_items import KeyItem, key_items
from histogui.report.layout import write_pdf
from histogui.report.lettering import text, unprintable
from histogui.report.models import models_part
from histogui.report.overviews import overviews
from histogui.report.readings import Readings, read_readings
from histogui.report.survey import Survey, survey_case
from histogui.report.votes import listed_ballots, votes_part
from histogui.results.request import Request

_UNPRINTABLE = (
    "Some characters are not in the report’s fonts, and are printed as their Unicode numbers."
)


def write_report(
    project: Path,
    case: str,
    out: Path,
    *,
    reader: Reader | str | None = None,
    blind: bool = False,
    with_labels: bool = False,
    report: Report = silent,
) -> list[str]:
    """Write the report whole or not at all, and return what the user should know, as sentences.

    `case` is a name or an id. The project is only read, so it may be open elsewhere.
    What the report shows is noted as seen by `reader`; with none, by every reader of the project.
    A `blind` report holds the work of `reader` alone, and nothing of the model's.
    """
    if out.suffix.lower() != ".pdf":
        raise HistoGUIError(f"{out} is not a name for a PDF file; end it with .pdf.")
    if blind and reader is None:
        raise HistoGUIError("A blind report is one reader’s; name that reader with --reader.")
    with Project.read(project) as opened:
        chosen = find_case(opened, case)
        if reader is not None:
            opened.read_as(
                identity.find_reader(opened, reader) if isinstance(reader, str) else reader
            )
        tasks = () if blind else dict.fromkeys(model.card.task.name for model in all_models())
        models = [model for task in tasks if (model := model_in_use(task))]
        survey = survey_case(opened, chosen, models, _classify, report)
        readings = read_readings(opened, survey, own_only=blind)

        keys: list[KeyItem] = []
        outputs = []
        for card, findings in survey.by_model():
            if card.task.labels:
                own = key_items(findings, len(keys) + 1)
                outputs += model_output(survey, findings, own, report)
                keys += own
        groups = pictured_groups(survey, readings)
        listed = {task: listed_ballots(task, cast, keys) for task, cast in readings.ballots.items()}
        made = f"Made {datetime.now():%Y-%m-%d %H:%M}"
        notes = [_UNPRINTABLE] * any(map(unprintable, _typed(survey, readings)))
        story = [
            *front.title(survey, f"{made} by {opened.reader.name}" if reader else made, blind),
            *(text(note, "called") for note in notes),
            *front.conclusions(survey, readings),
            *adequacy_part(survey, readings, groups),
            *([] if blind else front.not_examined(survey)),
            *overviews(survey, keys, groups, with_labels, report),
            *outputs,
            *votes_part(opened, survey, readings, listed),
            *models_part(survey),
        ]
        audience = [r for r in identity.readers(opened) if reader is None or r.id == readings.me]

    with written_whole(out) as draft:
        write_pdf(draft, story, chosen.name, made)
        report(Progress("Saving the report", 1, 1))  # the last chance to cancel
        note_as_seen(audience, survey, readings, keys, listed)  # before anyone can open it
    return [f"{s.entry.name}: {s.problem}" for s in survey.slides if s.problem] + notes


def _classify(request: Request, drawn: Sequence[Points]) -> None:
    from histogui.analysis.explain import classify  # only now is torch worth its seconds

    classify(request, drawn)


def _typed(survey: Survey, readings: Readings) -> list[str]:
    """Whatever users wrote that the report prints."""
    voters = [reader for cast in readings.ballots.values() for b in cast for reader in b.votes]
    readers = {readings.me, *readings.groups, *voters, *(each[0] for each in readings.conclusions)}
    entries = [slide.entry for slide in survey.slides]
    return [
        survey.case.name,
        survey.case.stain,
        *(entry.name for entry in entries),
        *(entry.scale.source for entry in entries if entry.scale),
        *(readings.names[reader] for reader in readers),
        *(conclusion.comment for _, conclusion, _ in readings.conclusions),
    ]
