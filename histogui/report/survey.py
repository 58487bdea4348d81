"""All that is known of a case's slides, with the readers' work laid over it. No torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from histogui.analysis.listed import open_entry, request_on
from histogui.catalog.card import ModelCard
from histogui.catalog.model import Model
from histogui.domain.drawing import Points
from histogui.domain.lab import Case
from histogui.domain.progress import Progress, Report, silent
from histogui.project import cases
from histogui.project.cases import SlideEntry
from histogui.project.store import Project
from histogui.results.fragments import Fragment, gravest_first
from histogui.results.human import human_work, read_overlaid
from histogui.results.request import Request
from histogui.results.results import Results
from histogui.results.summary import Summary, summarise
from histogui.slides import ScaleNeeded, SlideInfo, TooCoarse

type Classify = Callable[[Request, Sequence[Points]], None]

MISSING = "Missing: the file was not found, or is no longer the same slide."
NOT_ANALYSED = "Not analysed with any model that is in use."
_OBSTACLES: dict[type, str] = {
    ScaleNeeded: "Not analysed: its scale is not known.",
    TooCoarse: "Not analysed: it is too coarse for the models.",
}


@dataclass(frozen=True, eq=False)
class Finding:
    """What one model found on one slide."""

    slide: str
    """By name."""
    results: Results
    summary: Summary


@dataclass(frozen=True, eq=False)
class SurveyedSlide:
    entry: SlideEntry
    info: SlideInfo | None
    """None if it is missing."""
    findings: tuple[Finding, ...]
    problem: str
    """Why there are no findings, as a sentence. None is looked for without models."""

    @property
    def mpp(self) -> float | None:
        """Across."""
        scale = self.info and self.info.scale
        return self.entry.scale.mpp if self.entry.scale else scale.mpp_x if scale else None


@dataclass(frozen=True, eq=False)
class Survey:
    case: Case
    slides: tuple[SurveyedSlide, ...]

    @property
    def noun(self) -> str:
        return "photograph" if self.case.pooled else "slide"

    def by_model(self) -> list[tuple[ModelCard, list[Finding]]]:
        found: dict[str, list[Finding]] = {}
        for finding in (finding for slide in self.slides for finding in slide.findings):
            found.setdefault(finding.results.card.task.name, []).append(finding)
        return [(findings[0].results.card, findings) for findings in found.values()]


def fragments_of(findings: Sequence[Finding]) -> list[tuple[Finding, Fragment]]:
    """Of one model of tiles, on all the slides: the gravest first."""
    owners = {id(part): each for each in findings for part in each.summary.fragments or ()}
    parts = (part for each in findings for part in each.summary.fragments or ())
    return [(owners[id(part)], part) for part in gravest_first(parts, findings[0].results.card)]


def survey_case(
    project: Project,
    case: Case,
    models: Sequence[Model],
    classify: Classify | None = None,
    report: Report = silent,
) -> Survey:
    """Nothing is analysed. Without `classify`, a drawn nucleus that awaits it is not counted."""
    entries = [entry for entry in cases.slides(project) if entry.case == case.id]
    slides = []
    for done, entry in enumerate(entries):
        report(Progress("Reading the results", done, len(entries)))
        info, findings, problem = None, list[Finding](), MISSING
        if slide := open_entry(entry):
            with slide:
                info = slide.info
            findings, problem = _findings(project, entry, info, models, classify)
        slides.append(SurveyedSlide(entry, info, tuple(findings), problem))
    return Survey(case, tuple(slides))


def _findings(
    project: Project,
    entry: SlideEntry,
    info: SlideInfo,
    models: Sequence[Model],
    classify: Classify | None,
) -> tuple[list[Finding], str]:
    if info.not_examined_note:
        return [], info.not_examined_note
    findings: list[Finding] = []
    problems = []
    # A model that only outlines comes last, as it adds nothing to one that classifies nuclei.
    for model in sorted(models, key=lambda model: not model.card.task.labels):
        task = model.card.task
        if task.mpp is None or (not task.labels and any(f.summary.nuclei for f in findings)):
            continue
        try:
            request = request_on(info, entry, model, models)
        except (ScaleNeeded, TooCoarse) as error:
            problems.append(_OBSTACLES[type(error)])
            continue
        if results := _corrected(project, request, classify):
            findings.append(Finding(entry.name, results, summarise(results)))
        problems.append(NOT_ANALYSED)
    if findings or not problems:
        return findings, ""
    return [], NOT_ANALYSED if NOT_ANALYSED in problems else problems[0]


def _corrected(project: Project, request: Request, classify: Classify | None) -> Results | None:
    read = partial(read_overlaid, request, partial(human_work, project, request))
    reading = read()
    if reading and reading.results.awaiting and classify:
        classify(request, reading.results.awaiting)
        reading = read(reading)
    return reading.results if reading else None
