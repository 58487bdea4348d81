"""`histogui train`"""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from histogui.catalog.library import find_model, model_in_use
from histogui.cli.console import progress_bar, say
from histogui.cli.data import read_data
from histogui.cli.recipe_options import PresetOption, recipe_of, takes_recipe
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import BUILT_IN, Task, Unit
from histogui.training.about import About, read_about
from histogui.training.recipe import SCRATCH, TIMM, Recipe


@takes_recipe
def command(
    data: Annotated[list[Path], typer.Argument(help="Tables, their folders, or a project.")],
    out: Annotated[Path, typer.Option(help="A new folder for the model.")],
    task: Annotated[str | None, typer.Option(help="Default: what the columns define.")] = None,
    preset: PresetOption = None,
    about: Annotated[Path | None, typer.Option(help="TOML: stain, credits, limits.")] = None,
    mpp: Annotated[
        float | None,
        typer.Option(min=0.02, max=50, help="The scale of images that have none, as MHIST's."),
    ] = None,
    unit: Annotated[
        Unit | None, typer.Option(help="What a new task's images show. Default: tiles.")
    ] = None,
    device: Annotated[str | None, typer.Option(help="cuda, mps or cpu.")] = None,
    **settings: object,
) -> None:
    """Train a model. A run that was stopped resumes when the command is given again."""
    recipe = recipe_of(preset, settings)
    examples = read_data(data, _task(task, recipe))
    own_task = replace(examples.task, mpp=mpp or examples.task.mpp, unit=unit or examples.task.unit)
    examples = replace(examples, task=own_task)
    from histogui.training.train import train

    with progress_bar() as report:
        described = read_about(about) if about else About()
        typed = shlex.join(["histogui", *sys.argv[1:]])
        card = train(examples, recipe, out, described, typed, device, report).card
    say(f"Trained {card.version} on {card.settings['device']}, into {out}.")
    if card.preprocessing and recipe.calibration and not card.calibration:
        say("It is not calibrated: there were too few labelled examples from unseen groups.")
    if card.figures:
        from histogui.cli.evaluate import show

        show(card.figures)


def _task(name: str | None, recipe: Recipe) -> Task | None:
    if name is None or name in BUILT_IN:
        return BUILT_IN.get(name or "")
    named_start = recipe.start and recipe.start != SCRATCH and not recipe.start.startswith(TIMM)
    model = find_model(recipe.start) if recipe.start and named_start else model_in_use(name)
    if model is None or model.card.task.name != name:
        raise HistoGUIError(
            f"There is no task {name}; give one of {', '.join(BUILT_IN)}, "
            "or leave --task out for the table's columns to define a new one."
        )
    return model.card.task
