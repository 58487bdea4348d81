"""The bundled colorectal model's figures by case, as its card records them.

python -m tests.benchmarks.classes
"""

from histogui.catalog.library import find_model


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    card = find_model("colorectal").card
    biopsies, keys = card.figures_by_source["colorectal"], card.task.keys
    print(biopsies.material, biopsies.overall, f"indeterminate below {card.min_confidence}", "\n")
    row("truth ↓, likeliest →", *keys, "AUC")
    row(*["---"] * (len(keys) + 2))
    for key, counts in zip(keys, card.figures.confusion["all"], strict=True):
        row(key, *counts, f"{(card.figures.per_label[key] | biopsies.per_label[key])['auc']:.3f}")
    least, share, right = zip(*biopsies.coverage, strict=True)
    print()
    row("least confidence", *least)
    row(*["---"] * (len(least) + 1))
    row("called, %", *(f"{100 * each:.0f}" for each in share))
    row("of those right, %", *(f"{100 * each:.1f}" for each in right))
