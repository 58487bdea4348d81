"""Every setting of a recipe as a field, so that the settings are declared once."""

from collections.abc import Callable
from contextlib import suppress
from itertools import batched
from typing import Literal, get_args, get_origin

from pydantic import ValidationError
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from histogui.domain.errors import HistoGUIError
from histogui.gui.plot import Plot
from histogui.gui.question import Question, form, text_field
from histogui.gui.state.observable import Value
from histogui.gui.widgets import button, column, label, row, tooltip
from histogui.gui.workbench import Workbench
from histogui.training.recipe import PRESETS, Recipe

type Field = QCheckBox | QComboBox | QLineEdit
_ROWS = 13  # as many as a small screen holds
_AUTOMATIC = "automatic"
_NOTE = (
    "Point at a setting to read what it does. A pretrained timm: backbone is downloaded from "
    "Hugging Face, unless it is a folder."
)


def summary(recipe: Recipe) -> str:
    """How it differs from the defaults; empty if it does not."""
    if preset := next((name for name, each in PRESETS.items() if each == recipe), None):
        return f"With the settings of {_paper(preset)}."
    changed = recipe.model_dump(exclude_defaults=True)
    listed = ", ".join(f"{_title(name).lower()} {value}" for name, value in changed.items())
    return listed and f"With {listed}."


class Advanced(Question):
    def __init__(self, bench: Workbench, recipe: Value[Recipe]) -> None:
        fields = {name: _field(name) for name in Recipe.model_fields}
        titled: list[tuple[str, QWidget]] = [(_title(name), w) for name, w in fields.items()]
        plot = Plot(bench, 250)
        plot.setFixedWidth(320)
        recipes = {"Defaults": Recipe()} | {_paper(name): each for name, each in PRESETS.items()}
        presets = [button(title, self._filler(each)) for title, each in recipes.items()]
        parts = batched(titled, _ROWS, strict=False)
        *forms, last = (column(form(dict(part)), None) for part in parts)
        last.addWidget(plot)
        last.addWidget(label(_NOTE, "small", wrap=True))
        super().__init__(
            bench.window,
            "Advanced settings",
            row(*presets, None),
            row(*forms, last, gap=24),
            confirm="Use these settings",
            answer=lambda: recipe.set(self.recipe()),
            width=1080,
        )
        self.fields, self.plot = fields, plot
        for field in fields.values():
            if isinstance(field, QComboBox):
                field.currentIndexChanged.connect(self._draw)
            elif isinstance(field, QLineEdit):
                field.textChanged.connect(self._draw)
        self._filler(recipe.value)()

    def recipe(self, *only: str) -> Recipe:
        try:
            return Recipe.model_validate({n: _read(n, self.fields[n]) for n in only or self.fields})
        except ValidationError as error:
            fault = error.errors()[0]
            setting = "".join(f"{_title(str(name))}: " for name in fault["loc"][:1])
            cause = fault["msg"].removeprefix("Value error, ").partition(", unable")[0]
            raise HistoGUIError(f"{setting}{cause[0].upper()}{cause[1:]}.") from error

    def _filler(self, recipe: Recipe) -> Callable[[], None]:
        def fill() -> None:
            for name, field in self.fields.items():
                _write(field, getattr(recipe, name))
            self._draw()

        return fill

    def _draw(self) -> None:
        with suppress(HistoGUIError):  # half typed; it is explained on confirming
            chosen = self.recipe("smoothing", "strength")
            plot = "histogui.exchange.plots:plot_smoothing"
            self.plot.draw(plot, method=chosen.smoothing, strength=chosen.strength)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _paper(preset: str) -> str:
    return preset.replace("-", " et al. ").capitalize()


def _field(name: str) -> Field:
    declared = Recipe.model_fields[name]
    kinds = (declared.annotation, *get_args(declared.annotation))
    options = [each for kind in kinds if get_origin(kind) is Literal for each in get_args(kind)]
    optional = declared.default is None
    field: Field
    if declared.annotation is bool:
        field = QCheckBox()
        field.setMinimumHeight(26)
    elif options or bool in kinds:
        field = QComboBox()
        field.addItems([_AUTOMATIC] * optional + (options or ["Yes", "No"]))
    else:
        field = text_field(example=_AUTOMATIC if optional else str(declared.default))
    field.setToolTip(tooltip(declared.description or ""))
    return field


def _write(field: Field, value: object) -> None:
    if isinstance(field, QCheckBox):
        field.setChecked(bool(value))
    elif isinstance(field, QComboBox):
        text = ("Yes" if value else "No") if isinstance(value, bool) else value
        field.setCurrentText(str(text or _AUTOMATIC))
    else:
        field.setText("" if value is None else str(value))


def _read(name: str, field: Field) -> object:
    if isinstance(field, QCheckBox):
        return field.isChecked()
    declared = Recipe.model_fields[name]
    text = field.currentText() if isinstance(field, QComboBox) else field.text().strip()
    if text in ("", _AUTOMATIC):
        return declared.default
    return text if str in get_args(declared.annotation) else text.replace(",", ".")
