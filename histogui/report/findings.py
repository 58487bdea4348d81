"""A model's output: its counts, its map and fragments, and its key items."""

from collections.abc import Sequence

import numpy as np
from reportlab.lib.units import mm
from reportlab.platypus import Spacer

from histogui.catalog.card import ModelCard
from histogui.domain.progress import Progress, Report
from histogui.domain.task import Label
from histogui.report import counts, layout
from histogui.report.cards import card_of
from histogui.report.figures import (
    Figure,
    Mark,
    Pin,
    bar,
    blended,
    downsample_for,
    paint,
    swatch,
    view,
)
from histogui.report.key_items import KeyItem
from histogui.report.layout import MODEL, Cell, Story, beside, table
from histogui.report.lettering import narrowest, text
from histogui.report.overviews import BESIDE_PICTURE, PICTURE, hatchings
from histogui.report.survey import Finding, Survey, fragments_of
from histogui.results import wording
from histogui.results.fragments import gravest_first
from histogui.results.pooling import pooled
from histogui.results.summary import Summary, Tally
from histogui.results.tinting import draw_map, tinting
from histogui.slides import open_slide

_MOST_FRAGMENTS = 12
_MAP_OPACITY = 0.5
_UNFAMILIAR = (
    "No counts and no calls: this material is unlike what the model learnt from. "
    "That is not a negative result."
)
_HEAT = (
    "The heatmap (Grad-CAM) shows what most raised the named probability, from blue to orange. "
    "An orange bar is a call; a mark on a bar is the probability from which the model calls."
)


def model_output(
    survey: Survey, findings: Sequence[Finding], keys: Sequence[KeyItem], report: Report
) -> Story:
    """Of one model that classifies."""
    card, whole = findings[0].results.card, pooled([each.summary for each in findings])
    story = layout.part(f"Model output · {card.task.title}", MODEL, room=70 * mm)
    story.append(text(f"Model {card.version}. {wording.calibration(card)}", "lead"))
    story += [text(alarm, "strong") for alarm in wording.alarms(whole.not_applicable, card)]
    story += _counts(survey, findings, whole)
    tiled = card.task.unit == "tile"
    if tiled and whole.assessed:
        story += _fragments(findings, card)
        for finding in () if survey.case.pooled else findings:
            story += _map(finding, [key for key in keys if key.finding is finding])
    if keys:
        columns, cards = 2 if tiled else 3, []
        for done, key in enumerate(keys):
            report(Progress("Drawing the heatmaps", done, len(keys)))
            cards.append(card_of(key, layout.column_width(columns)))
        chosen = (
            "The strongest regions of the gravest fragments."
            if tiled
            else "The likeliest example of each feature that is called, then the highest overall."
        )
        story.append(text("Key regions" if tiled else "Key nuclei", "heading"))
        story += [text(f"{chosen} {_HEAT}", "lead"), *layout.grid(cards, columns)]
    return story


def _counts(survey: Survey, findings: Sequence[Finding], whole: Summary) -> Story:
    card, tallies = findings[0].results.card, counts.tallies(whole)
    story: Story = [text(_scope(survey, findings, whole))]
    if not whole.assessed:
        unfamiliar = whole.count > sum(whole.not_applicable.values())
        return story + [text(_UNFAMILIAR, "strong")] * unfamiliar
    header = ["Feature" if card.task.multi_label else "Class"]
    header += [cell for title in tallies for cell in (title, "", "")]
    rows = [
        [label.title, *(cell for tally in tallies.values() for cell in _share(tally, label))]
        for label in counts.counted_labels(card)
    ]
    shares = (46, *(28, 11, 25) * len(tallies))
    story.append(table(header, rows, shares, figures_from=1) if rows else Spacer(0, 0))
    if doubted := [label.title for label in card.task.labels if label.key in card.not_validated]:
        story.append(text(f"Not validated, so not counted: {', '.join(doubted)}.", "note"))
    if len(findings) > 1 and rows:
        story.append(text(f"By {survey.noun}", "heading"))
        for each in (tables := counts.by_slide(findings)):
            widths = [12 * mm, *(max(narrowest(title) + 9, 16 * mm) for title in each.header[2:])]
            widths.insert(0, max(layout.WIDTH - sum(widths), 25 * mm))
            made = table(each.header, each.rows, widths, figures_from=1, total=True, small=True)
            story += [made, Spacer(0, 2 * mm)]
        notes = [counts.NO_COUNT_MEANS] * any(each.has_dash for each in tables)
        notes += ["Where photographs overlap, what they share counts twice."] * survey.case.pooled
        story.append(text(" ".join(notes), "note"))
    return story


def _scope(survey: Survey, findings: Sequence[Finding], whole: Summary) -> str:
    card, every = findings[0].results.card, wording.counted(len(survey.slides), survey.noun)
    where = every if len(findings) == len(survey.slides) else f"{len(findings)} of {every}"
    told = f"{wording.items(whole.count, card)} on {where}"
    aside = {"not applicable": sum(whole.not_applicable.values())}
    aside["unfamiliar"] = whole.count - whole.assessed - aside["not applicable"]
    if nuclei := whole.nuclei:
        groups = wording.counted(nuclei.groups, "group")
        told += f": {nuclei.grouped.count:,} in {groups}, and {nuclei.loose.count:,} loose"
    elif not card.task.multi_label:
        aside["indeterminate"] = whole.assessed - sum(whole.calls.values())
    if no_call := ", ".join(f"{count:,} {why}" for why, count in aside.items() if count):
        told += f". No call on {no_call}"
    if nuclei and nuclei.not_target:
        told += f". Set aside as not target cells: {nuclei.not_target:,} more"
    drawn = sum(len(each.results.drawn) for each in findings)
    return f"{told}." + f" Readers drew or redrew {drawn:,} of the outlines." * bool(drawn)


def _share(tally: Tally, label: Label) -> list[Cell]:
    if label.key not in tally.calls:
        return [counts.NO_COUNT, "", ""]
    share = tally.calls[label.key] / tally.assessed
    percent = f"{share:.0%}" if share in (0, 1) else wording.percent(share)
    return [counts.called(tally, label), percent, bar(share, 23 * mm, MODEL)]


def _fragments(findings: Sequence[Finding], card: ModelCard) -> Story:
    every = fragments_of(findings)
    rows = []
    for finding, part in every[:_MOST_FRAGMENTS]:
        led = [each.probability for each in part.strongest if each.label == part.leading][:1]
        name, surest = f"F{part.number} · {finding.slide}", "".join(map(wording.percent, led))
        rows.append([name, part.leading_title(card), surest, part.counts_in_words(card)])
    lead = "The gravest first. A percentage is the strongest tile’s, never a fragment’s."
    if len(rows) < len(every):
        lead += f" These are {len(rows)} of {len(every):,}."
    header = "Fragment", "Led by", "Tile", "Calls"
    return [text("Fragments", "heading"), text(lead, "lead"), table(header, rows, (40, 46, 12, 76))]


def _map(finding: Finding, keys: Sequence[KeyItem]) -> Story:
    results, whole = finding.results, finding.results.grid.bounds
    tint = tinting(results, None)
    colours = draw_map(results, tint, whole, downsample_for(whole, PICTURE))
    if colours is None:
        return []
    with open_slide(results.request.slide) as slide:
        pixels = view(slide, whole, PICTURE)
    pixels = blended(pixels, colours[..., :3], colours[..., 3] * (_MAP_OPACITY / 255))
    pins = [Pin(str(key.number), key.centre, MODEL) for key in keys]
    for part in gravest_first(finding.summary.fragments or (), results.card)[:_MOST_FRAGMENTS]:
        x, y = results.shapes.centres[np.argmax(results.groups == part.number)].tolist()
        pins.append(Pin(f"F{part.number}", (x, y), layout.PLAIN))
    marks: list[Mark] = [*hatchings(results.coverage()), *pins]
    legend: list[list[Cell]] = [
        [swatch(paint(rgb)), text(title, "cell")] for title, rgb in tint.legend if rgb
    ]
    notes: Story = [text(finding.slide, "strong"), text("The call on each tile", "header")]
    notes += [beside(legend, (11, BESIDE_PICTURE - 11))] if legend else []
    notes.append(text("F marks a fragment, and a number a key region.", "note"))
    figure = Figure(pixels, whole, PICTURE, marks, results.grid.mpp_x)
    return [Spacer(0, 4 * mm), layout.annotated(figure, notes)]
