"""Where a classifier's training starts: an earlier model, or a timm backbone."""

from copy import deepcopy
from dataclasses import dataclass, replace

import torch

from histogui.catalog.card import Architecture, Preprocessing
from histogui.catalog.model import Model
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import Task
from histogui.examples.crop import example_view
from histogui.networks.backbones import architecture_of
from histogui.networks.classifier import ClassifierNetwork, load_classifier
from histogui.networks.weights import stored_state
from histogui.training.recipe import TIMM, Recipe

_USUAL_INPUT_PX, _TILE_INPUT_PX = 224, 160
_CELL_UM, _CELL_MPP = 40, 0.5


@dataclass(frozen=True)
class Origin:
    architecture: Architecture
    preprocessing: Preprocessing
    network: ClassifierNetwork
    unfamiliar_above: float | None = None
    """Goes with the reference in `network`, which holds until there are enough new examples."""

    def fresh(self) -> ClassifierNetwork:
        return deepcopy(self.network)


def origin_of(recipe: Recipe, parent: Model | None, task: Task, keys: tuple[str, ...]) -> Origin:
    torch.manual_seed(recipe.seed)
    if parent is None:
        assert recipe.start is not None
        return _from_timm(recipe.start.removeprefix(TIMM), recipe, task, len(keys))
    return _from_model(parent, recipe, task, keys)


def shows_one_cell(task: Task) -> bool:
    """A sharp tile too small for any architecture is a picture of the cell in its middle."""
    sharp = task.unit == "tile" and task.mpp is not None and task.mpp <= _CELL_MPP
    return sharp and example_view(task).side_um <= _CELL_UM


def _preprocessing(recipe: Recipe, task: Task, most_px: int) -> Preprocessing:
    """Such a cell is shown without its neighbours, and enlarged, since a stem sees 4 px as one."""
    share, zoom = (0.5, 1.5) if shows_one_cell(task) else (1, 1)
    view_px = recipe.view_px or round(task.size_px * share)
    return Preprocessing(
        view_px=view_px, input_px=recipe.input_px or min(round(view_px * zoom), most_px)
    )


def _new_head(recipe: Recipe, task: Task) -> dict[str, bool]:
    return {
        "measurements": recipe.measurements,
        "trim": recipe.trim and task.unit == "nucleus",
        "papers_head": recipe.papers_head,
        "four_turns": shows_one_cell(task) and not recipe.papers_head,
    }


def _from_timm(source: str, recipe: Recipe, task: Task, outputs: int) -> Origin:
    architecture = Architecture(
        backbone=architecture_of(source), stages=recipe.stages, **_new_head(recipe, task)
    )
    preprocessing = _preprocessing(recipe, task, _USUAL_INPUT_PX)
    weights = source if recipe.pretrained else None
    network = ClassifierNetwork(
        architecture, preprocessing.input_px, outputs, weights, recipe.drop_path
    )
    network.load_state_dict(stored_state(network))  # a frozen backbone is then as it will be saved
    return Origin(architecture, preprocessing, network)


def _from_model(parent: Model, recipe: Recipe, task: Task, keys: tuple[str, ...]) -> Origin:
    earlier, card = load_classifier(parent), parent.card
    assert card.preprocessing is not None
    same_unit = card.task.unit == task.unit
    architecture, earlier_px = card.architecture, card.preprocessing.input_px
    if not same_unit:  # then only the backbone is of use
        architecture = architecture.model_copy(update=_new_head(recipe, task))
        earlier_px = _TILE_INPUT_PX
    preprocessing = _preprocessing(recipe, task, earlier_px)
    if same_unit and card.task.size_px == task.size_px and not recipe.view_px:
        preprocessing = Preprocessing(
            view_px=card.preprocessing.view_px, input_px=recipe.input_px or earlier_px
        )
    network = ClassifierNetwork(
        architecture, preprocessing.input_px, len(keys), drop_path=recipe.drop_path
    )
    try:
        network.backbone.load_state_dict(earlier.backbone.state_dict())
    except RuntimeError as error:
        raise HistoGUIError(
            f"{card.name} takes pictures of {card.preprocessing.input_px} px only; "
            "train at that input size."
        ) from error
    origin = Origin(architecture, preprocessing, network)
    if same_unit:
        _inherit_head(network, keys, earlier, [label.key for label in card.outputs])
    if card.task.name != task.name:
        return origin
    network.reference.load_state_dict(earlier.reference.state_dict())
    return replace(origin, unfamiliar_above=card.unfamiliar_above)


def _inherit_head(
    network: ClassifierNetwork, keys: tuple[str, ...], earlier: ClassifierNetwork, before: list[str]
) -> None:
    """Each output that the parent had keeps its weights; a new one starts afresh."""
    shared = [key for key in keys if key in before]
    state = earlier.head.state_dict()
    for name, fresh in network.head.out.state_dict(prefix="out.").items():
        fresh[[keys.index(key) for key in shared]] = state[name][[before.index(k) for k in shared]]
        state[name] = fresh
    network.head.load_state_dict(state)
