"""Each model that had a part in the output: its version, held-out figures and limits."""

from histogui.catalog.card import Figures, ModelCard
from histogui.report.layout import PLAIN, WIDTH, Cell, Story, beside, part, table
from histogui.report.lettering import text
from histogui.report.survey import Survey
from histogui.results import held_out, wording

_COLUMNS = (
    "AUC is how well it tells present from absent, with a 95% interval: 0.5 is chance and 1 is "
    "perfect. Error is how far its probabilities are from the frequencies seen; in brackets is "
    "what chance alone gives on so many."
)


def models_part(survey: Survey) -> Story:
    requests = [finding.results.request for slide in survey.slides for finding in slide.findings]
    used = [r.model for r in requests] + [
        m for r in requests for m in (r.screener, r.outliner) if m
    ]
    cards = {model.card.version: model.card for model in used}.values()
    story = part("The models, and how far to trust them", PLAIN, room=380) if cards else []
    for card in cards:
        story.append(text(f"{card.task.title} · {card.version}", "heading"))
        made = f"Made {card.created:%Y-%m-%d}" + (f", for {card.stain}." if card.stain else ".")
        calibration = wording.calibration(card) if card.outputs else ""
        story.append(text(f"{made} {calibration} {_basis(card)}", "lead"))
        story += _scores(card, card.figures) if card.figures else []
        limits: list[list[Cell]] = [[text("•", "cell"), text(x, "cell")] for x in card.limits]
        story += [text("Limits", "strong"), beside(limits, (8, WIDTH - 8))] if limits else []
        story += [text(f"Credits: {' '.join(card.credits)}", "note")] if card.credits else []
    return story


def _basis(card: ModelCard) -> str:
    if card.figures is None:
        return "It has no held-out figures: it has not been measured."
    return f"Measured on {held_out.material(card.figures, card.task)}. {card.figures.method}."


def _scores(card: ModelCard, figures: Figures) -> Story:
    sources = {} if card.outputs else card.figures_by_source
    header, *rows = held_out.scores(card, {**sources, "all": figures})
    made = table(header, rows, (2, *[1] * (len(header) - 1)), figures_from=1, small=True)
    return [made, text(_COLUMNS if card.outputs else "", "note")]
