import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLabel

from histogui.gui.analysis.scale import ScaleQuestion
from histogui.gui.library.library import Library
from histogui.gui.shell.actions import Action
from histogui.gui.single_launch import hand_over, listen
from histogui.gui.theme import colour
from tests.gui.driving import LEFT, PINK, answer_scale, colour_at, open_slide, words


def photograph(path, shade=0):
    Image.fromarray(np.full((300, 400, 3), PINK, np.uint8) + shade).save(path)
    return path


def test_a_bad_file_gets_one_sentence_and_the_slide_stays(bench, qtbot, pink_slide, tmp_path):
    open_slide(bench, qtbot, pink_slide)
    contents = {"empty.svs": b"", "text.png": b"hello", "cut.tiff": pink_slide.read_bytes()[:300]}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    for name in ("missing.svs", *contents):
        bench.session.asked_to_open.emit([tmp_path / name])
        qtbot.waitUntil(lambda name=name: name in bench.window.messages.text)
        assert bench.window.messages.text.endswith(".")
        assert ". " not in bench.window.messages.text
    assert bench.session.slide.value.info.path == pink_slide


def test_a_dropped_folder_is_listed_and_its_first_good_slide_shown(bench, qtbot, tmp_path):
    (tmp_path / "a.png").touch()
    photograph(tmp_path / "b.png"), photograph(tmp_path / "c.png", shade=1)
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path)])
    nothing = Qt.KeyboardModifier.NoModifier
    bench.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, nothing))
    qtbot.waitUntil(lambda: len(bench.part(Library).entries.value) == 2)
    assert bench.session.slide.value.info.name == "b"


def test_the_scale_is_asked_once_and_all_is_remembered(jobs, start, qtbot, tmp_path):
    bench, path = start(), photograph(tmp_path / "field.png")
    bench.actions["Dark"].trigger()
    bench.actions["Inspector"].trigger()
    open_slide(bench, qtbot, path)
    bench.actions["Analyse the whole slide"].trigger()
    for wrong in ("", "forty", "352.8", "nan", "-1"):
        answer_scale(bench, qtbot, wrong)
        assert bench.session.mpp.value is None
    answer_scale(bench, qtbot, " 0,25 ")
    assert jobs[-1][0].arguments["request"].mpp == 0.25

    bench = start()
    assert "field.png" in words(bench.window)
    assert colour("panel").lightness() < 60
    assert not bench.actions["Inspector"].isChecked()
    open_slide(bench, qtbot, path)
    jobs.clear()
    bench.actions["Analyse the whole slide"].trigger()
    assert bench.window.findChild(ScaleQuestion) is None
    assert jobs[-1][0].arguments["request"].mpp == 0.25


def test_every_label_is_plain_text(bench, plant, qtbot):
    plant(0, [(100, 100)], [0.5])
    bench.actions["Next item"].trigger()
    for title in ("Keyboard shortcuts", "Set the scale…"):
        bench.actions[title].trigger()
    labels = bench.window.findChildren(QLabel)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_a_second_launch_hands_over_its_files(bench, qtbot, tmp_path):
    assert not hand_over([], sample=False)
    received = []
    listen(bench.window, lambda *wish: received.append(wish))
    assert hand_over([tmp_path / "bé.svs"], sample=False)
    qtbot.waitUntil(lambda: received == [([tmp_path / "bé.svs"], False)])


def test_a_key_cannot_be_claimed_twice(bench):
    with pytest.raises(ValueError, match="claim D"):
        bench.actions.add("View", Action("Another", print, ("D",)))


def test_a_z_stack_says_that_one_plane_is_shown(bench, qtbot, tmp_path):
    path = tmp_path / "stack.ome.tif"
    planes = np.full((3, 64, 64, 3), PINK, np.uint8)
    tifffile.imwrite(path, planes, photometric="rgb", metadata={"axes": "ZYXS"})
    open_slide(bench, qtbot, path)
    qtbot.waitUntil(lambda: "One of 3 focal planes" in words(bench.window))


def test_the_colour_profile_can_be_switched_off(bench, qtbot, tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    Image.new("RGB", (400, 300), PINK).save(tmp_path / "profiled.png", icc_profile=swapped)
    open_slide(bench, qtbot, tmp_path / "profiled.png")
    qtbot.waitUntil(lambda: colour_at(bench, 200, 150) == pytest.approx(PINK[::-1], abs=2))
    bench.actions["Scanner’s colour profile (ICC)"].trigger()
    qtbot.waitUntil(lambda: colour_at(bench, 200, 150) == PINK)
