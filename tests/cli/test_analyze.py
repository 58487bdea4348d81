import json

import pytest

from tests.analysis.slides import smear_at


def test_a_folder_goes_on_past_bad_slides_and_skips_what_is_finished(histogui, tmp_path):
    slides, out = tmp_path / "lame 切片", tmp_path / "out"
    smear_at(slides / "a" / "smear.tif", [(30, 30)], 100, 100)
    smear_at(slides / "b" / "smear.tif", [(30, 30), (60, 60)], 100, 100)
    (slides / "empty.svs").touch()
    (slides / "text.png").write_text("not a picture")
    arguments = "analyze", slides, tmp_path / "missing.svs", "--model", "thyroid", "--out", out
    code, _, told = histogui(*arguments)
    assert code == 1
    assert "Traceback" not in told
    for name in ("empty.svs", "text.png", "missing.svs"):
        assert sum(name in line for line in told.splitlines()) == 1
    summaries = [json.loads((out / f"{stem}.json").read_bytes()) for stem in ("smear", "smear-2")]
    assert [summary["count"] for summary in summaries] == [1, 2]
    written = {path: path.stat().st_mtime_ns for path in out.iterdir()}
    assert len(written) == 6

    code, _, told = histogui("analyze", slides / "b", "--model", "thyroid", "--out", out)
    assert (code, "already analysed" in told) == (0, True)
    assert {path: path.stat().st_mtime_ns for path in out.iterdir()} == written


def test_a_real_slide_is_analysed_and_the_unfit_ones_say_why(histogui, public_data, tmp_path):
    reasons = {
        "wrong-scale.tiff": "--mpp",
        "jpeg2000-no-scale.svs": "--mpp",
        "overview.dcm": "too coarse",
        "fluorescence.ndpi": "brightfield",
        "CMU-1-Small-Region.svs": "nucleated cells",
    }
    slides = [public_data / "slides" / name for name in reasons]
    options = "--model", "nuclei", "--region", "800,800,600,600", "--out", tmp_path
    _, _, told = histogui("analyze", *slides, *options)
    for name, reason in reasons.items():
        assert any(name in line and reason in line for line in told.splitlines())
    summary = json.loads((tmp_path / "CMU-1-Small-Region.json").read_bytes())
    assert summary["count"] > 30
    assert summary["examined_mm2"] == pytest.approx((0.6 * 0.499) ** 2)


@pytest.mark.parametrize("region", ["1,2,3", "0,0,-5,5", "0,0,inf,5", "a,b,c,d"])
def test_a_bad_region_is_refused_before_any_work(histogui, tmp_path, region):
    options = "--model", "nuclei", "--region", region, "--out", tmp_path / "out"
    code, _, told = histogui("analyze", "smear.svs", *options)
    assert (code, told.count("\n")) == (1, 1)
    assert "X,Y,W,H" in told
