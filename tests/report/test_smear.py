import numpy as np
import pytest
from PIL import Image

from histogui.catalog.library import find_model
from histogui.domain.drawing import bounds
from histogui.domain.region import Region
from histogui.domain.task import THYROID
from histogui.project import annotations, cases, glimpses
from histogui.project.adequacy import judge_group
from histogui.project.conclusions import conclude
from histogui.project.glimpses import Sight
from histogui.project.voting import cast
from histogui.results import wording
from histogui.results.adequacy import candidates
from histogui.results.grid import Grid
from histogui.results.summary import summarise
from tests.analysis.slides import analysed, request, smear_at, spoil_first_tile
from tests.project.work import BLIND, item
from tests.report.reading import add_case, pictures_in
from tests.results import planted

GRID = Grid(Region(0, 0, 800, 600), 1000, 1000, 0.5, 0.5)
INCLUSION = THYROID.keys.index("inclusion")


def photograph(folder, number):
    path = folder / f"field {number}.png"
    Image.fromarray(np.full((600, 800, 3), 200 + number, np.uint8)).save(path, dpi=(50800, 50800))
    return path


def plant(path, groups=1, inclusions=0, strangeness=0.0):
    """Groups of twelve nuclei, as the bundled models might have found them."""
    asked = request(path, "thyroid")
    centres = [place for group in range(groups) for place in planted.row(60, 60 + 70 * group, 12)]
    said = np.full((len(centres), len(asked.model.card.outputs)), 0.001)
    said[:inclusions, INCLUSION] = 0.87
    return planted.store(asked, planted.area(asked, 0, centres, said, strangeness), grid=GRID)


@pytest.fixture
def smear(project, tmp_path):
    """Reader B has voted on the nucleus with the inclusion."""
    results = plant(photograph(tmp_path, 1), inclusions=1)
    add_case(project, results.request.slide)
    project.read_as("Reader B")
    slide, outline = results.request.fingerprint, results.outlines(np.array([0]))[0]
    voted = item(project, slide=slide, outline=outline)
    cast(project, THYROID, [voted], {"grooves": "present"}, BLIND)
    project.read_as("Reader A")
    return results


def seen(results, reader, whose, row):
    place = bounds(results.outlines(np.array([row]))[0])
    sight = Sight(reader, results.request.fingerprint, "nucleus", whose)
    return glimpses.seen([(sight, Region.around(*place.centre, 2))])[0]


def test_the_gap_of_a_corrupt_tile_is_in_the_report(project, written, tmp_path):
    path = tmp_path / "torn.tiff"
    smear_at(path, [(300 + 12 * step, 100) for step in range(6)], 420, 200)
    spoil_first_tile(path)
    summary = summarise(analysed(path, "thyroid"))
    add_case(project, path)
    gap = wording.area(summary.not_examined_mm2["unreadable"])
    front, _, rest = written().partition("Slides")
    assert f"torn.tiff Unreadable in the file: {gap}" in front.partition("was not examined")[2]
    assert f"Unreadable in the file: {gap}" in rest
    assert "6 nucleated cells" in rest


def test_counts_have_denominators_per_photograph_and_for_the_case(project, written, tmp_path):
    paths = [photograph(tmp_path, number) for number in range(1, 6)]
    plant(paths[0], groups=2, inclusions=3)
    plant(paths[1], inclusions=1)
    plant(paths[2], inclusions=5, strangeness=1e6)
    plant(paths[4], inclusions=9)
    add_case(project, *paths, pooled=True, preset=cases.save_preset(project, "Camera", 100, 50))
    paths[4].unlink()
    text = written()
    assert "Intranuclear inclusion 4 of 36 11%" in text
    assert "field 1.png 24 0 of 24 3 of 24" in text
    assert "field 3.png 12 – –" in text
    assert "on 3 of 5 photographs" in text
    assert "field 3.png Unfamiliar to the model" in text
    assert "field 4.png Not analysed" in text
    assert "field 5.png Missing" in text
    assert "0.5 µm/px, camera preset Camera" in text
    assert "field 3.png at" not in text


def test_unfamiliar_material_has_no_counts_and_no_key_nuclei(project, written, tmp_path):
    results = plant(photograph(tmp_path, 1), inclusions=1)
    add_case(project, results.request.slide, stain="Papanicolaou")
    text = written()
    assert "No counts and no calls" in text
    assert "The stain is Papanicolaou" in text
    assert not any(words in text for words in ("of 12", "87%", "Key nuclei"))
    assert "1 candidate group" in text


def test_outlines_alone_give_adequacy_and_no_output(project, written, tmp_path):
    asked = request(photograph(tmp_path, 1), "nuclei")
    planted.store(asked, planted.area(asked, 0, planted.row(60, 60, 12)), grid=GRID)
    add_case(project, asked.slide)
    text = written()
    assert "1 candidate group" in text
    assert "Model output" not in text


def test_the_model_and_the_readers_have_parts_of_their_own(smear, written, out):
    front, rest = written().split("Model output")
    output, rest = rest.split("Readers’ votes")
    votes, models = rest.split("The models, and how far to trust them")
    assert "No conclusion has been recorded" in front
    assert "Bethesda" not in front + output + votes
    assert "1 · Intranuclear inclusion" in output
    assert "Intranuclear inclusion 87%" in output
    assert "Reader B" not in output
    assert "Key finding 1" in votes
    assert "Reader B (blind): Grooves" in votes
    assert "%" not in votes
    for card in (find_model(name).card for name in ("thyroid", "nuclei")):
        assert card.version in models
        assert all(limit in models for limit in card.limits)
    assert f"All labels {smear.card.figures.overall['macro_auc']:.2f}" in models
    assert any(np.ptp(picture, axis=2).max() > 60 for picture in pictures_in(out)[:-1])  # heat


def test_readers_corrections_count(project, smear, written):
    slide = smear.request.fingerprint
    annotations.delete_nuclei(project, slide, smear.outlines(np.array([0, 1])))
    annotations.add_nucleus(project, slide, planted.RING + np.array([400, 400]))
    text = written()
    assert "11 nucleated cells on 1 slide: 10 in 1 group, and 1 loose" in text
    assert "Intranuclear inclusion 0 of 10" in text


def test_the_rule_of_six_is_met_only_by_a_readers_confirmations(project, written, tmp_path):
    results = plant(photograph(tmp_path, 1), groups=7)
    add_case(project, results.request.slide)
    assert "no reader has judged a group. Found: 7 candidate groups" in written()
    found = candidates(results)
    for place in range(7):
        judge_group(project, results.request.fingerprint, found.outline(place), 12, place != 0)
    assert "Reader A: 6 groups confirmed: the rule of six is met. Rejected: 1." in written()
    project.undo()
    assert "Reader A: 5 of 6 groups confirmed. Rejected: 1. Not judged: 1." in written()


def test_what_a_report_shows_is_no_longer_blind_for_its_reader(project, smear, written):
    written(reader="reader a")
    assert [seen(smear, "Reader A", whose, 0) for whose in ("model", "others")] == [True, True]
    assert not seen(smear, "Reader A", "others", 5)
    assert sum(seen(smear, "Reader A", "model", row) for row in range(12)) == 9
    assert not seen(smear, "Reader B", "model", 0)

    conclude(project, cases.find_case(project, "C-1"), "Bethesda VI: Malignant", "")
    written()
    assert seen(smear, "Reader B", "model", 0)
    assert seen(smear, "Reader B", "others", 5)
    assert not seen(smear, "Reader A", "others", 5)


def test_a_blind_report_holds_one_readers_work_alone(project, smear, written):
    case = cases.find_case(project, "C-1")
    conclude(project, case, "Bethesda II: Benign", "")
    project.read_as("Reader B")
    conclude(project, case, "Bethesda VI: Malignant", "")
    judge_group(project, smear.request.fingerprint, candidates(smear).outline(0), 12, True)
    text = written(reader="Reader A", blind=True)
    assert "Bethesda II: Benign" in text
    hidden = "Reader B", "Malignant", "Grooves", "inclusion", "%", "confirmed", "nucleated"
    assert [words for words in hidden if words in text] == []
    assert not any(seen(smear, "Reader A", whose, 0) for whose in ("model", "others"))
