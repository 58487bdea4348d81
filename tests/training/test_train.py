from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from histogui.catalog.card import group_hash
from histogui.catalog.library import find_model
from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.task import NOT_TARGET
from histogui.examples.example import Reading
from histogui.examples.table import read_table
from histogui.networks.classifier import ClassifierNetwork
from histogui.training.assessment import HeldOut, assess
from histogui.training.evaluate import evaluate, recalibrate
from histogui.training.labelled import tabulate
from histogui.training.origin import origin_of
from histogui.training.predict import predict
from histogui.training.progress import TrainingProgress
from histogui.training.recipe import Recipe
from histogui.training.train import train
from tests.examples.tables import mhist_download, nucleus_table, tile_table

TINY = Recipe(
    start="timm:test_convnext", pretrained=False, stages=2, smoothing="none", epochs=4, folds=2,
    batch_size=8, learning_rate=2e-3, early_stopping=False, colour_jitter=0.2, backbone_rate=1,
)  # fmt: skip
NUCLEI = {"measurements": True, "view_px": 128, "input_px": 32}


def recipe(**changes):
    return TINY.model_copy(update=changes)


@pytest.fixture(scope="module")
def tiles(tmp_path_factory):
    return read_table(tile_table(tmp_path_factory.mktemp("data") / "stripes"))


@pytest.fixture(scope="module")
def new_tiles(tmp_path_factory, tiles):
    return read_table(tile_table(tmp_path_factory.mktemp("new"), first_group=10), tiles.task)


@pytest.fixture(scope="module")
def nuclei(tmp_path_factory):
    return read_table(nucleus_table(tmp_path_factory.mktemp("nuclei")))


@pytest.fixture(scope="module")
def model(tmp_path_factory, tiles):
    return train(tiles, TINY, tmp_path_factory.mktemp("models") / "first", device="cpu")


def test_a_model_learns_and_is_measured_on_unseen_groups(model, new_tiles):
    material = model.card.calibration.material
    assert (material.items, material.groups, material.same_slides) == (72, 6, False)
    assert model.card.figures.overall["macro_auc"] > 0.95
    assert evaluate(new_tiles, [model])[0].overall["accuracy"] > 0.9


def test_no_model_is_scored_on_what_it_or_an_ancestor_has_seen(model, tiles, new_tiles, tmp_path):
    child = train(new_tiles, recipe(start=str(model.folder), epochs=1), tmp_path / "child")
    assert child.card.parent == model.card.version
    with pytest.raises(HistoGUIError, match="never scored"):
        evaluate(tiles, [child])
    again = train(tiles, recipe(start=str(child.folder), epochs=1), tmp_path / "again")
    assert (again.card.figures, again.card.calibration) == (None, None)


def test_a_stopped_run_resumes_to_the_very_same_model(model, tiles, tmp_path):
    def stop(progress):
        if isinstance(progress, TrainingProgress) and progress.done > 520:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(tiles, TINY, tmp_path / "model", device="cpu", report=stop)
    assert not (tmp_path / "model").exists()
    reports = []
    resumed = train(tiles, TINY, tmp_path / "model", device="cpu", report=reports.append)
    assert resumed.weights.read_bytes() == model.weights.read_bytes()
    assert resumed.card.version == model.card.version
    redone = [p.done for p in reports if isinstance(p, TrainingProgress) and p.done > 334]
    assert min(redone) >= 500
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_task_with_no_model_starts_from_a_bundled_backbone(tiles, tmp_path):
    card = train(tiles, Recipe(epochs=2, folds=2, smoothing="none"), tmp_path / "model").card
    assert card.parent == find_model("colorectal").card.version
    assert card.figures.overall["macro_auc"] > 0.95


def test_mhist_starts_from_the_colorectal_backbone_and_keeps_its_partition(tmp_path):
    examples = read_table(mhist_download(tmp_path / "mhist", items=24))
    card = train(examples, Recipe(epochs=1, folds=1), tmp_path / "model").card
    assert (card.task.name, card.parent) == ("serrated", find_model("colorectal").card.version)
    tested = {group_hash(example.group) for example in examples.items if example.split == "test"}
    assert tested
    assert tested.isdisjoint(card.seen_groups)


@pytest.mark.parametrize("cutmix", [False, True])
def test_a_frozen_backbone_stays_as_it_was_and_scores_as_it_will_predict(nuclei, tmp_path, cutmix):
    items = tuple(
        replace(e, split="test" if n % 6 < 4 else None) for n, e in enumerate(nuclei.items)
    )
    examples = replace(nuclei, items=items)
    tuned = train(examples, Recipe(epochs=2, cutmix=cutmix), tmp_path / "model")
    before, after = (load_file(model.weights) for model in (find_model("thyroid"), tuned))
    assert all(before[name].equal(after[name]) for name in before if name.startswith("backbone"))
    assert not before["head.out.weight"].equal(after["head.out.weight"])
    (again,) = evaluate(examples, [tuned])
    assert again.overall["ece"] == pytest.approx(tuned.card.figures.overall["ece"], abs=0.01)


def test_a_model_is_never_overwritten(model, tiles):
    with pytest.raises(HistoGUIError, match="already exists"):
        train(tiles, TINY, model.folder)


def test_only_check_votes_calibrate(tiles, tmp_path):
    items = tuple(
        replace(e, readings=(replace(e.readings[0], check=n < 20),))
        for n, e in enumerate(tiles.items)
    )
    card = train(replace(tiles, items=items), recipe(epochs=1), tmp_path / "model").card
    assert (card.calibration, card.figures) == (None, None)


def test_a_split_through_groups_is_marked_and_scores_only_its_own_model(model, tiles, tmp_path):
    items = tuple(replace(e, split="test" if n >= 30 else None) for n, e in enumerate(tiles.items))
    cut = replace(tiles, items=items)
    own = train(cut, recipe(epochs=1), tmp_path / "model")
    assert own.card.figures.material.same_slides
    assert evaluate(cut, [own])[0].material.same_slides
    with pytest.raises(HistoGUIError, match="never scored"):
        evaluate(cut, [model])


def test_the_default_smoothing_is_chosen_against_hard_labels(tmp_path):
    examples = read_table(tile_table(tmp_path / "data", items=96, readers=3))
    card = train(
        examples, recipe(smoothing=None, epochs=1, early_stopping=True), tmp_path / "m"
    ).card
    tried = {name.partition(", ")[2] for name in card.curves if name.startswith("Fold 1")}
    assert tried == {"hard labels", "smoothing at 7.5", "smoothing at 5"}
    assert card.settings["strength_used"] in (0, 5, 7.5)


def test_a_confidence_method_trains_twice(tiles, tmp_path):
    chosen = recipe(smoothing="confidence-linear", strength=0.1, epochs=1, folds=1)
    fits = train(tiles, chosen, tmp_path / "model").card.curves
    assert list(fits) == ["Training, hard labels", "Training, confidence-linear at 0.1"]


def test_labels_that_cannot_be_learnt_are_not_validated(nuclei, tmp_path):
    chosen = recipe(**NUCLEI, epochs=15, loss="spa-lpr", cutmix=True, weighted_sampling=True)
    card = train(nuclei, chosen, tmp_path / "model").card
    assert card.link == "spa"
    assert not {"elongation", "enlargement"} & set(card.not_validated)
    assert len(card.not_validated) >= 6


def test_not_a_target_cell_votes_train_a_further_output(nuclei, tmp_path):
    small = np.array([not e.readings[0].answers["enlargement"] for e in nuclei.items])
    rejected = (Reading("", {NOT_TARGET.key: True}),)
    items = [
        replace(e, readings=rejected) if s else e for e, s in zip(nuclei.items, small, strict=True)
    ]
    first = train(nuclei, recipe(**NUCLEI, epochs=1, folds=1), tmp_path / "first")
    chosen = recipe(start=str(first.folder), folds=1)
    tuned = train(replace(nuclei, items=tuple(items)), chosen, tmp_path / "tuned")
    assert tuned.card.outputs[-1] == NOT_TARGET
    said = predict(nuclei, tuned).probabilities[:, -1]
    assert said[small].min() > said[~small].max()


def test_recalibrating_keeps_the_weights_and_leaves_the_votes_fit_for_a_descendant(
    model, new_tiles, tmp_path
):
    local = replace(new_tiles, local=True)
    checked = recalibrate(local, model, tmp_path / "checked")
    before, after = load_file(model.weights), load_file(checked.weights)
    assert all(before[name].equal(after[name]) for name in before if "reference" not in name)
    assert checked.card.checked_locally
    assert checked.card.version != model.card.version
    with pytest.raises(HistoGUIError, match="never scored"):
        evaluate(new_tiles, [checked])
    child = train(local, recipe(start=str(checked.folder), epochs=1), tmp_path / "child")
    assert child.card.checked_locally


def test_another_stain_is_unfamiliar_until_the_model_is_checked_on_it(model, new_tiles, tmp_path):
    items = tuple(replace(e, load=lambda e=e: e.load()[..., [1, 0, 2]]) for e in new_tiles.items)
    green = replace(new_tiles, items=items)
    assert set(predict(new_tiles, model).statuses) == {"ok"}
    assert set(predict(green, model).statuses) == {"unfamiliar"}
    checked = recalibrate(green, model, tmp_path / "checked")
    assert set(predict(green, checked).statuses) == {"ok"}


def test_a_few_votes_do_not_make_the_parents_material_unfamiliar(model, new_tiles, tmp_path):
    few = replace(new_tiles, items=new_tiles.items[:8])
    child = train(
        few, recipe(start=str(model.folder), epochs=1, backbone_rate=0), tmp_path / "child"
    )
    assert set(predict(new_tiles, child).statuses) == {"ok"}


def test_the_batch_is_halved_until_it_fits(tiles, tmp_path, monkeypatch):
    look, sizes = ClassifierNetwork.look, set()

    def short_of_memory(network, pictures):
        if network.training:
            sizes.add(len(pictures))
            if len(pictures) > 10:
                raise torch.OutOfMemoryError
        return look(network, pictures)

    monkeypatch.setattr(ClassifierNetwork, "look", short_of_memory)
    train(tiles, recipe(batch_size=32, epochs=1, folds=1), tmp_path / "model")
    assert min(sizes) <= 10 < max(sizes)


@pytest.mark.parametrize(
    ("mpp", "size_px", "seen"),
    [(0.25, 128, (64, 96)), (0.25, 224, (224, 224)), (None, 128, (128, 128))],
)
def test_a_tile_of_one_cell_is_seen_without_its_neighbours(tiles, mpp, size_px, seen):
    task = replace(tiles.task, mpp=mpp, size_px=size_px)
    view = origin_of(TINY, None, task, task.keys).preprocessing
    assert (view.view_px, view.input_px) == seen


def test_a_model_trained_on_crops_with_a_frozen_stage_knows_whole_tiles(tiles, new_tiles, tmp_path):
    chosen = recipe(crop=0.5, frozen_stages=1, balance_classes=0.5, folds=1, epochs=6)
    chosen = chosen.model_copy(update={"smoothing": None, "strength": 10, "confidence_epochs": 1})
    model = train(tiles, chosen, tmp_path / "model")
    assert [len(epochs) for epochs in model.card.curves.values()] == [1, 6]
    assert evaluate(new_tiles, [model])[0].overall["macro_auc"] > 0.95
    first = origin_of(chosen, None, tiles.task, tiles.task.keys).network.state_dict()
    moved = {
        n for n, w in load_file(model.weights).items() if not w.float().equal(first[n].float())
    }
    assert {name[:17] for name in moved if name.startswith("backbone")} == {"backbone.stages.1"}


def test_a_few_test_cases_do_not_cost_a_label_that_the_folds_bear_out(nuclei):
    data = tabulate(nuclei, nuclei.task.keys, np.ones(len(nuclei.items), bool))
    rows, logits = np.arange(len(data.truth)), data.truth * 2 - 1
    logits[:40] = 0
    held_out, test = (HeldOut(part, logits[part], "") for part in (rows[40:], rows[:40]))
    card = find_model("thyroid").card
    alone = assess(card, data, HeldOut(rows[:0], logits[:0], ""), test).not_validated
    assert set(assess(card, data, held_out, test).not_validated) < set(alone)
