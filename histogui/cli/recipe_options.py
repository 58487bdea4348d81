"""Each setting of a recipe is an option, so that the settings are declared once."""

import inspect
from collections.abc import Callable
from typing import Annotated

import typer
from pydantic import ValidationError

from histogui.domain.errors import HistoGUIError
from histogui.training.recipe import PRESETS, Recipe

PresetOption = Annotated[
    str | None, typer.Option(help=f"A paper's own settings: {' or '.join(PRESETS)}.")
]


def takes_recipe(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer an option per setting, in place of the command's last parameter, `**settings`."""
    signature = inspect.signature(command)
    *parameters, _ = signature.parameters.values()
    for name, field in Recipe.model_fields.items():
        flags = ["--from"] if name == "start" else []
        shown = False if field.default is None else str(field.default).lower()
        option = typer.Option(None, *flags, help=field.description, show_default=shown)
        kind = Recipe.__annotations__[name]
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option, annotation=kind)
        )
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return command


def recipe_of(preset: str | None, settings: dict[str, object]) -> Recipe:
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
