"""`histogui study`"""

from pathlib import Path
from typing import Annotated, get_args

import typer

from histogui.cli.console import progress_bar
from histogui.cli.data import read_data
from histogui.cli.recipe_options import PresetOption, recipe_of, takes_recipe
from histogui.stats.smoothing import Method


@takes_recipe
def command(
    data: Annotated[Path, typer.Argument(help="A table, an MHIST download, or a project.")],
    preset: PresetOption = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds per method.")] = 10,
    device: Annotated[str | None, typer.Option(help="cuda, mps or cpu.")] = None,
    **settings: object,
) -> None:
    """Redo Wei et al.'s two tables: AUC and ECE of each smoothing, before any calibration."""
    methods = [settings["smoothing"]] if settings["smoothing"] else get_args(Method)
    recipes = [
        recipe_of(preset, settings | {"smoothing": m, "calibration": False}) for m in methods
    ]
    examples = read_data([data], None)
    from histogui.training.study import repeat, spread

    print("| smoothing | AUC, % | ECE, % | ECE's floor, % |\n|---|---|---|---|")
    for recipe in recipes:
        with progress_bar() as report:
            runs = repeat(examples, recipe, range(recipe.seed, recipe.seed + seeds), device, report)
        cells = (
            spread([r.overall[name] for r in runs]) for name in ("macro_auc", "ece", "ece_floor")
        )
        print(f"| {recipe.smoothing} | {' | '.join(cells)} |", flush=True)
