"""Adequacy: the groups that readers have confirmed, against the rule of six."""

from string import ascii_uppercase

from histogui.domain.adequacy import GROUPS_NEEDED, NUCLEI_NEEDED, GroupVerdict, rule_of_six
from histogui.domain.drawing import bounds
from histogui.report.figures import Figure, Ring, square_on, view
from histogui.report.layout import READERS, Story, column_width, grid, part
from histogui.report.lettering import shortened, text
from histogui.report.readings import Readings
from histogui.report.survey import Survey, SurveyedSlide
from histogui.results import adequacy, wording
from histogui.slides import open_slide

_RULE = (
    f"A smear is adequate with {GROUPS_NEEDED} groups of {NUCLEI_NEEDED} well-seen "
    "follicular cells. The program proposes groups, and a reader judges each."
)


def pictured_groups(survey: Survey, readings: Readings) -> dict[str, GroupVerdict]:
    """By letter: the largest that were confirmed by the first reader who confirmed any."""
    present = {slide.entry.fingerprint for slide in survey.slides if slide.info}
    for judged in readings.groups.values():
        if confirmed := [each for each in judged if each.confirmed and each.slide in present]:
            confirmed.sort(key=lambda each: -each.nuclei)
            return dict(zip(ascii_uppercase[:GROUPS_NEEDED], confirmed, strict=False))
    return {}


def adequacy_part(survey: Survey, readings: Readings, pictured: dict[str, GroupVerdict]) -> Story:
    """Nothing for a case that is no smear."""
    smears = [
        finding.results
        for card, findings in survey.by_model()
        for finding in findings
        if adequacy.applies_to(card.task)
    ]
    if not (smears or readings.groups):
        return []

    def unjudged(judged: list[GroupVerdict]) -> int:
        return sum(
            len(adequacy.candidates(r, [v for v in judged if v.slide == r.request.fingerprint]))
            for r in smears
        )

    story = [*part("Adequacy", READERS), text(_RULE, "lead")]
    for reader, judged in readings.groups.items():
        confirmed = sum(each.confirmed for each in judged)
        rest = {"Rejected": len(judged) - confirmed, "Not judged": unjudged(judged)}
        counts = "".join(f" {what}: {count:,}." for what, count in rest.items() if count)
        story.append(text(f"{readings.names[reader]}: {rule_of_six(confirmed)}{counts}"))
    if not readings.groups:
        proposed = wording.counted(unjudged([]), "candidate group")
        story.append(text(f"Not assessed: no reader has judged a group. Found: {proposed}."))
    slides = {slide.entry.fingerprint: slide for slide in survey.slides}
    cells = [_cell(letter, each, slides[each.slide]) for letter, each in pictured.items()]
    return story + grid(cells, GROUPS_NEEDED)


def _cell(letter: str, group: GroupVerdict, surveyed: SurveyedSlide) -> Story:
    assert surveyed.info is not None
    box, room = bounds(group.outline), (column_width(GROUPS_NEEDED),) * 2
    with open_slide(surveyed.info.path) as slide:
        region = square_on(slide, *box.centre, 1.1 * max(box.width, box.height))
        figure = Figure(
            view(slide, region, room), region, room, [Ring(group.outline)], surveyed.mpp
        )
    nuclei = wording.nuclei(group.nuclei)
    return [
        figure,
        text(f"{letter} · {nuclei}", "small"),
        text(shortened(surveyed.entry.name, 18), "faint"),
    ]
