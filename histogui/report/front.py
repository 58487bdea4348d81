"""What the report opens with: the case, the readers' conclusions, and what was not examined."""

from reportlab.platypus import Spacer

from histogui.report.layout import PLAIN, READERS, Story, box, part, table
from histogui.report.lettering import text
from histogui.report.readings import Readings
from histogui.report.survey import Finding, Survey, SurveyedSlide
from histogui.results import wording
from histogui.results.summary import NOT_EXAMINED, other_stain

_PURPOSE = "For research use: HistoGUI assists, and the pathologist diagnoses."
_BLIND = "This is a blind copy: it holds nothing of the model’s, nor of any other reader’s."
_NOT_BLIND = "Keep it from anyone who is still to read this case blind."


def title(survey: Survey, made: str, blind: bool) -> Story:
    case = survey.case
    facts = wording.counted(len(survey.slides), survey.noun), case.stain, made
    return [
        text("CASE REPORT", "header"),
        text(case.name, "title"),
        text("  ·  ".join(filter(None, facts)), "muted"),
        text(f"{_PURPOSE} {_BLIND if blind else _NOT_BLIND}", "faint"),
    ]


def conclusions(survey: Survey, readings: Readings) -> Story:
    story = part("Reader’s conclusion", READERS)
    for place, (reader, conclusion, at) in enumerate(readings.conclusions):
        lines: Story = [text(conclusion.category, "verdict")] if conclusion.category else []
        lines += [text(conclusion.comment)] if conclusion.comment else []
        lines.append(text(f"{readings.names[reader]}, {at:%Y-%m-%d %H:%M}", "note"))
        added = [
            s.entry.name for s in survey.slides if s.entry.fingerprint not in conclusion.slides
        ]
        if added:
            lines.append(text(f"Added to the case since then: {', '.join(added)}.", "called"))
        story += [Spacer(0, 4)] * bool(place) + [box(lines, READERS)]
    if not readings.conclusions:
        story.append(box([text("No conclusion has been recorded.", "muted")], READERS))
    return story


def not_examined(survey: Survey) -> Story:
    story = part("What was not examined", PLAIN, room=70)
    rows = [[slide.entry.name, "\n".join(told)] for slide in survey.slides if (told := gaps(slide))]
    if not survey.slides:
        return [*story, text("This case has no slides.")]
    if not rows:
        return [*story, text(f"Nothing: the model examined each {survey.noun} in full.")]
    lead = text("These parts are not negative. The model makes no call there.", "lead")
    return [*story, lead, table([survey.noun.capitalize(), "Not examined"], rows, (1, 2))]


def gaps(slide: SurveyedSlide) -> list[str]:
    """Sentences; none if all of it was examined."""
    told = [slide.problem, slide.info.planes_note if slide.info else None]
    for finding in slide.findings:
        whose = f"{finding.results.card.task.title}. " * (len(slide.findings) > 1)
        told.append(whose + areas if (areas := _areas(finding)) else None)
        told.append(other_stain(finding.results.request))
    return [sentence for sentence in dict.fromkeys(told) if sentence]


def _areas(finding: Finding) -> str:
    areas = finding.summary.not_examined_mm2.items()
    return " ".join(f"{NOT_EXAMINED[reason]}: {wording.area(mm2)}." for reason, mm2 in areas)
