"""Each slide as a whole, with its scale, its gaps, and where the report's pictures are from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from reportlab.lib.units import mm
from reportlab.platypus import Spacer

from histogui.domain.adequacy import GroupVerdict
from histogui.domain.drawing import bounds
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report
from histogui.domain.region import Region
from histogui.report import layout
from histogui.report.figures import Figure, Hatching, Mark, Pin, extent, paint, swatch, view
from histogui.report.key_items import KeyItem
from histogui.report.layout import GAP, MODEL, PLAIN, READERS, WIDTH, Story, beside
from histogui.report.lettering import shortened, text
from histogui.report.survey import Survey, SurveyedSlide
from histogui.results import wording
from histogui.results.area import Status
from histogui.results.colours import GAP_COLOURS
from histogui.results.summary import NOT_EXAMINED
from histogui.sample import is_sample
from histogui.slides import SlideInfo, open_slide
from histogui.slides.labels import label_images

PICTURE = 112 * mm, 78 * mm
BESIDE_PICTURE = WIDTH - PICTURE[0] - GAP

_THUMBNAIL = 60 * mm, 36 * mm
_SYNTHETIC = "Synthetic: drawn by HistoGUI, and no patient’s."
_ACROSS = 3


def overviews(
    survey: Survey,
    keys: Sequence[KeyItem],
    groups: Mapping[str, GroupVerdict],
    with_labels: bool,
    report: Report,
) -> Story:
    if not survey.slides:
        return []
    pins: dict[str, list[Mark]] = defaultdict(list)
    for letter, group in groups.items():
        pins[group.slide].append(Pin(letter, bounds(group.outline).centre, READERS))
    for key in keys:
        pins[key.results.request.fingerprint].append(Pin(str(key.number), key.centre, MODEL))
    small = survey.case.pooled and len(survey.slides) > 1
    room = (layout.column_width(_ACROSS),) * 2 if small else PICTURE
    cells = []
    for done, slide in enumerate(survey.slides):
        report(Progress("Drawing the overviews", done, len(survey.slides)))
        facts = _facts(slide, room[0] if small else BESIDE_PICTURE, brief=small)
        facts += _labels(slide.info) if with_labels and slide.info else []
        own_room = _THUMBNAIL if slide.problem and not small else room
        cells.append((_picture(slide, pins[slide.entry.fingerprint], own_room), facts))

    story = layout.part(
        f"{survey.noun.capitalize()}s",
        PLAIN,
        room=max((p.height for p in cells[0][0]), default=0) + 20 * mm,
    )
    meanings = ["Letters mark the confirmed groups."] * bool(groups)
    meanings += ["Numbers mark the model’s key findings, which follow."] * bool(keys)
    story += [text(" ".join(meanings), "lead")] if meanings else []
    if small:
        return story + layout.grid([picture + facts for picture, facts in cells], _ACROSS)
    for picture, facts in cells:
        story += [layout.annotated(picture[0], facts)] if picture else facts
        story.append(Spacer(0, 3 * mm))
    return story[:-1]


def hatchings(coverage: Sequence[tuple[Region, Status]]) -> list[Hatching]:
    gaps: dict[str, list[Region]] = defaultdict(list)
    for piece, status in coverage:
        if status in NOT_EXAMINED:
            gaps[status].append(piece)
    return [Hatching(pieces, paint(GAP_COLOURS[reason])) for reason, pieces in gaps.items()]


def _picture(surveyed: SurveyedSlide, pins: list[Mark], room: tuple[float, float]) -> Story:
    if surveyed.info is None:
        return []
    whole = surveyed.info.bounds
    gaps = hatchings([piece for each in surveyed.findings for piece in each.results.coverage()])
    with open_slide(surveyed.info.path) as slide:
        return [Figure(view(slide, whole, room), whole, room, [*gaps, *pins], surveyed.mpp)]


def _facts(slide: SurveyedSlide, width: float, brief: bool) -> Story:
    role = "small" if brief else "cell"
    facts: Story = [text(slide.entry.name, "strong")]
    facts += [text(f"Scale: {_scale(slide, slide.info)}", role)] if slide.info else []
    facts += [text(_SYNTHETIC, "called")] if slide.info and is_sample(slide.info.path) else []
    facts += [text(slide.problem, "called")] if slide.problem else []
    for finding in slide.findings:
        summary, card = finding.summary, finding.results.card
        if not brief:
            facts += [Spacer(0, 5), text(card.task.title, "header")]
        found = (
            f"{wording.items(summary.count, card)}; {wording.area(summary.examined_mm2)} examined"
        )
        glass = f", and {wording.area(summary.glass_mm2)} of bare glass" * bool(summary.glass_mm2)
        facts.append(text(f"{found}{glass}.", role))
        legend: list[list[layout.Cell]] = [
            [
                swatch(paint(GAP_COLOURS[why]), hatched=True),
                text(f"{NOT_EXAMINED[why]}: {wording.area(mm2)}", role),
            ]
            for why, mm2 in summary.not_examined_mm2.items()
        ]
        facts += [beside(legend, (11, width - 11))] if legend else []
    return facts


def _scale(slide: SurveyedSlide, info: SlideInfo) -> str:
    if given := slide.entry.scale:
        overruled = f" The file says {info.mpp:.4g}." if info.mpp and info.mpp != given.mpp else ""
        return f"{given.mpp:.4g} µm/px, {shortened(given.source, 80)}.{overruled}"
    if scale := info.scale:
        sides = " × ".join(dict.fromkeys(f"{mpp:.4g}" for mpp in (scale.mpp_x, scale.mpp_y)))
        return f"{sides} µm/px, from the file ({scale.origin})."
    return f"not known, as the file {info.scale_problem}."


def _labels(info: SlideInfo) -> Story:
    try:
        images = label_images(info.path)
    except HistoGUIError:
        return [text("Its label and macro images cannot be read.", "note")]
    story: Story = []
    for name, pixels in images.items():
        story += [text(name, "note"), Figure(pixels, extent(pixels), (BESIDE_PICTURE, 24 * mm))]
    return story or [text("The file holds no label or macro image.", "note")]
