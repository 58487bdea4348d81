import csv
import json

import pytest

from tests.examples.tables import mhist_download, nucleus_table, tile_table

TINY = ["--from", "timm:test_convnext", "--no-pretrained", "--stages", 2, "--epochs", 1]


def test_a_labs_own_task_is_trained_evaluated_and_predicted(histogui, tmp_path):
    data, model = tile_table(tmp_path / "dữ liệu"), tmp_path / "model"
    code, out, _ = histogui(
        "train", data, "--out", model, *TINY, "--smoothing", "none", "--seed", 3
    )
    assert (code, "macro_auc" in out) == (0, True)
    assert json.loads((model / "card.json").read_bytes())["seed"] == 3

    new, plots = tile_table(tmp_path / "new", first_group=10), tmp_path / "plots"
    code, out, _ = histogui("evaluate", new, "--model", model, "--json", "--figures", plots)
    assert (code, json.loads(out)["material"]["items"]) == (0, 72)
    assert {path.stem for path in plots.iterdir()} == {"reliability", "confusion", "curves"}

    assert histogui("predict", new, "--model", model, "--out", tmp_path / "p.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text(encoding="utf-8").splitlines()))
    assert (list(rows[0]), len(rows)) == (["image", "status", "p_plain", "p_striped"], 72)
    assert float(rows[0]["p_plain"]) + float(rows[0]["p_striped"]) == pytest.approx(1, abs=1e-4)


def test_the_default_fine_tunes_the_bundled_model_offline(histogui, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    data = nucleus_table(tmp_path / "data", items=12)
    code, _, said = histogui("train", data, "--out", tmp_path / "model", "--epochs", 1)
    card = json.loads((tmp_path / "model/card.json").read_bytes())
    assert (code, card["calibration"], "not calibrated" in said) == (0, None, True)
    assert card["parent"].startswith("thyroid-")


def test_one_bad_picture_does_not_stop_the_others(histogui, tmp_path):
    data = nucleus_table(tmp_path, items=3)
    (data / "images/1.png").write_bytes(b"not a picture")
    code, _, said = histogui("predict", data, "--model", "thyroid", "--out", tmp_path / "p.csv")
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    assert [bool(row["p_grooves"]) for row in rows] == [True, False, True]
    assert (code, rows[1]["status"], "1.png cannot be read" in said) == (1, "unreadable", True)


def test_predict_never_writes_over_the_labels(histogui, tmp_path):
    table = nucleus_table(tmp_path, items=2) / "labels.csv"
    before = table.read_bytes()
    assert histogui("predict", tmp_path, "--model", "thyroid", "--out", table)[0] == 1
    assert table.read_bytes() == before


def test_the_study_gives_a_row_of_the_papers_tables_on_an_mhist_download(histogui, tmp_path):
    chosen = ["--preset", "wei-2022", "--input-px", 32, "--smoothing", "agreement-linear"]
    code, out, _ = histogui("study", mhist_download(tmp_path), *chosen, *TINY, "--seeds", 2)
    assert code == 0
    assert out.splitlines()[-1].startswith("| agreement-linear | ")
    assert out.splitlines()[-1].count("±") == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--smoothing", "agreement-piecewise", "--strength", 0.9], "at most 0.5"),
        (["--drop-path", 2], "--drop-path"),
        (["--from", "timm:nothing"], "not an architecture"),
        (["--from", "nuclei"], "only outlines"),
        (["--task", "lung"], "no task lung"),
        (["--task", "thyroid"], "no labels for the task thyroid"),
        ([*TINY, "--loss", "spa"], "for multi-label tasks"),
        ([*TINY, "--device", "abacus"], "device abacus"),
    ],
)
def test_a_wrong_setting_gets_one_sentence_and_leaves_nothing(histogui, tmp_path, options, cause):
    data = tile_table(tmp_path / "data", items=18)
    code, _, said = histogui("train", data, "--out", tmp_path / "model", *options)
    assert (code, cause in said, len(said.splitlines())) == (1, True, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
