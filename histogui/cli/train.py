"""`histogui train`"""

import inspect
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from histogui.catalog.library import find_model, model_in_use
from histogui.cli.console import progress_bar, say
from histogui.cli.data import read_data
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import BUILT_IN, Task
from histogui.training.about import About, read_about
from histogui.training.recipe import PRESETS, SCRATCH, TIMM, Recipe


def command(
    data: Annotated[list[Path], typer.Argument(help="Tables, their folders, or a project.")],
    out: Annotated[Path, typer.Option(help="A new folder for the model.")],
    task: Annotated[str | None, typer.Option(help="Default: what the columns define.")] = None,
    preset: Annotated[str | None, typer.Option(help=f"One of {', '.join(PRESETS)}.")] = None,
    about: Annotated[Path | None, typer.Option(help="TOML: stain, credits, limits.")] = None,
    device: Annotated[str | None, typer.Option(help="cuda, mps or cpu.")] = None,
    **settings: object,
) -> None:
    """Train a model. A run that was stopped resumes when the command is given again."""
    recipe = _recipe(preset, settings)
    examples = read_data(data, _task(task, recipe))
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


def _recipe(preset: str | None, settings: dict[str, object]) -> Recipe:
    if preset is not None and preset not in PRESETS:
        raise HistoGUIError(f"There is no preset {preset}; give one of {', '.join(PRESETS)}.")
    base = PRESETS[preset].model_dump() if preset else {}
    given = {name: value for name, value in settings.items() if value is not None}
    if "smoothing" in given:  # a preset's strength belongs to its own method
        base.pop("strength", None)
    try:
        return Recipe.model_validate(base | given)
    except ValidationError as error:
        fault = error.errors()[0]
        option = "".join(f"--{str(name).replace('_', '-')}: " for name in fault["loc"][:1])
        raise HistoGUIError(f"{option}{fault['msg'].removeprefix('Value error, ')}.") from error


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


def _with_recipe_options(signature: inspect.Signature) -> inspect.Signature:
    """Each setting of a recipe is an option, so that they are declared once."""
    options = []
    for name, field in Recipe.model_fields.items():
        flags = ["--from"] if name == "start" else []
        shown = False if field.default is None else str(field.default).lower()
        option = typer.Option(None, *flags, help=field.description, show_default=shown)
        kind = Recipe.__annotations__[name]
        options.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option, annotation=kind)
        )
    return signature.replace(parameters=[*list(signature.parameters.values())[:-1], *options])


command.__signature__ = _with_recipe_options(inspect.signature(command))  # type: ignore[attr-defined]
