import pytest

from histogui.domain.errors import Cancelled
from histogui.examples.table import read_table
from histogui.training.train import train
from tests.examples.tables import tile_table
from tests.training.projects import TINY


def test_training_runs_again_what_a_damaged_checkpoint_held(tmp_path):
    examples = read_table(tile_table(tmp_path / "stripes", items=24))
    recipe = TINY.model_copy(update={"folds": 1})
    unbroken = train(examples, recipe, tmp_path / "unbroken")

    def stop(progress):
        if any(tmp_path.glob("model.checkpoints/*/*.pt")):
            raise Cancelled

    for damage in lambda data: data[:-99], lambda data: data[:9999] + bytes(999) + data[10998:]:
        with pytest.raises(Cancelled):
            train(examples, recipe, tmp_path / "model", report=stop)
        (checkpoint,) = tmp_path.glob("model.checkpoints/*/*.pt")
        checkpoint.write_bytes(damage(checkpoint.read_bytes()))
        resumed = train(examples, recipe, tmp_path / "model")
        assert resumed.card.version == unbroken.card.version
        resumed.folder.rename(tmp_path / f"model-{id(damage)}")
