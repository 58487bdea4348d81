import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtWidgets import QPushButton

from histogui.domain.errors import Cancelled, HistoGUIError
from histogui.domain.progress import silent
from histogui.gui.analysis.runs import Analyses
from histogui.gui.analysis.scale import ScaleQuestion
from histogui.gui.cases.erasing import erase
from histogui.gui.library.library import Library
from histogui.gui.queue.entries import Key, Line, queue_file, read_line, write_line
from histogui.gui.queue.keeping import QUEUE_PAGE, SlideQueue
from histogui.gui.queue.page import QueuePage
from histogui.project import cases, erasing
from histogui.project.store import Project, default_folder
from tests.analysis.slides import write_pixels
from tests.gui.driving import answer_scale, open_slide, press, words


class Clerk:
    """Uses the Queue page, and stands in for the workers: it opens slides, but analyses none."""

    def __init__(self, bench, qtbot, jobs):
        self.bench, self.qtbot, self.jobs = bench, qtbot, jobs
        bench.window.page.set(QUEUE_PAGE)
        self.page, self.queue = bench.part(QueuePage), bench.part(SlideQueue)
        qtbot.waitUntil(lambda: bool(bench.part(Library).folder.value))

    def in_hand(self):
        for job, ticket in list(self.jobs):
            if ticket.outcome.done():
                continue
            if ticket._cancel.is_set():
                ticket.outcome.set_exception(Cancelled())
            elif job.function.endswith(":describe"):
                try:
                    ticket.outcome.set_result(job.run(silent))
                except HistoGUIError as error:
                    ticket.outcome.set_exception(error)
            elif job.function.endswith(":analyse_and_tell"):
                yield job.arguments["request"], ticket.outcome

    def rows(self):
        listing = self.page.listing
        return [listing.topLevelItem(place) for place in range(listing.topLevelItemCount())]

    def sees(self, **statuses):
        def check():
            list(self.in_hand())
            shown = [(row.text(0).split(".")[0], row.text(2).split(",")[0]) for row in self.rows()]
            assert shown == list(statuses.items())

        self.qtbot.waitUntil(check, timeout=20_000)

    def finish(self, failure=None):
        ((request, outcome),) = self.in_hand()
        outcome.set_exception(failure) if failure else outcome.set_result("7 nucleated cells")
        return request

    def click(self, text, *names):
        self.page.listing.clearSelection()
        for row in self.rows():
            row.setSelected(row.text(0).split(".")[0] in names)
        (button,) = (b for b in self.page.findChildren(QPushButton) if b.text() == text)
        assert button.isEnabled()
        button.click()


@pytest.fixture
def folder(tmp_path):
    for shade, (name, mpp) in enumerate({"a": 0.5, "c": None, "d": 0.5, "e": 0.5}.items()):
        pixels = np.full((300, 300, 3), (230, 150 + 9 * shade, 200), np.uint8)
        write_pixels(tmp_path / "lame 切片" / f"{name}.tif", pixels, mpp)
    (tmp_path / "lame 切片" / "b.svs").write_text("not a slide")
    return tmp_path / "lame 切片"


@pytest.fixture
def clerk(bench, qtbot, jobs, folder):
    clerk = Clerk(bench, qtbot, jobs)
    assert "one after another" in words(clerk.page)
    clerk.queue.add([folder])
    clerk.sees(a="Analysing", b="Failed", c="Needs a scale", d="Waiting", e="Waiting")
    return clerk


def test_bad_and_unscaled_slides_hold_up_no_other(clerk, bench, qtbot):
    assert clerk.rows()[1].text(3).startswith("b.svs is not an image")
    clerk.finish(HistoGUIError("It ended abruptly."))
    clerk.sees(a="Failed", b="Failed", c="Needs a scale", d="Analysing", e="Waiting")
    clerk.click("Set the scale…")
    assert "c.tif" in words(bench.window.findChild(ScaleQuestion))
    answer_scale(bench, qtbot, "0,25")
    clerk.sees(a="Failed", b="Failed", c="Waiting", d="Analysing", e="Waiting")
    clerk.finish()
    clerk.sees(a="Failed", b="Failed", c="Analysing", d="Finished", e="Waiting")
    assert clerk.finish().mpp == 0.25
    assert "2 failed" in words(clerk.page)
    assert not bench.window.messages.isVisible()

    assert clerk.rows()[3].text(3) == "7 nucleated cells"
    bench.session.model_shown.set(False)
    assert clerk.rows()[3].text(3) == ""
    clerk.sees(a="Failed", b="Failed", c="Finished", d="Finished", e="Analysing")
    clerk.click("Clear finished")
    clerk.click("Try again")
    clerk.sees(a="Waiting", b="Failed", e="Analysing")


def test_order_and_pause_survive_a_restart_and_closing_is_no_pause(clerk, start, qtbot, jobs):
    clerk.click("To the top", "e")
    clerk.click("Remove", "a", "b")
    clerk.sees(e="Analysing", c="Needs a scale", d="Waiting")
    clerk.finish()
    clerk.sees(e="Finished", c="Needs a scale", d="Analysing")

    clerk.bench.window.close()
    clerk.sees(e="Finished", c="Needs a scale", d="Waiting")
    clerk = Clerk(start(), qtbot, jobs)
    clerk.sees(e="Finished", c="Needs a scale", d="Analysing")
    clerk.click("Pause")
    clerk.sees(e="Finished", c="Needs a scale", d="Waiting")

    clerk = Clerk(start(), qtbot, jobs)
    clerk.sees(e="Finished", c="Needs a scale", d="Waiting")
    assert "Paused" in words(clerk.page)
    clerk.click("Resume")
    clerk.sees(e="Finished", c="Needs a scale", d="Analysing")


def test_a_field_is_analysed_beside_the_queue_and_cancel_pauses_it(clerk, bench, qtbot, folder):
    open_slide(bench, qtbot, folder / "a.tif")
    press(bench, qtbot, "F5")
    assert len(bench.part(Analyses).running.value) == 2
    press(bench, qtbot, "F8")
    clerk.sees(a="Waiting", b="Failed", c="Needs a scale", d="Waiting", e="Waiting")
    assert clerk.queue.line.value.paused


def test_an_erased_slide_leaves_the_queue_and_each_project_has_its_own(clerk, bench, tmp_path):
    library = bench.part(Library)
    slides = {entry.name: entry.fingerprint for entry in library.entries.value}
    erase(bench, [slides["a.tif"]], lambda project: erasing.erase(project, (), [slides["a.tif"]]))
    library.use(lambda project: cases.remove_slides(project, [slides["e.tif"]]))
    clerk.sees(b="Failed", c="Needs a scale", d="Analysing")

    Project.open(tmp_path / "other").close()
    library.open(tmp_path / "other")
    clerk.sees()
    assert "a.tif" not in queue_file(default_folder()).read_text()
    library.open(default_folder())
    clerk.sees(b="Failed", c="Needs a scale", d="Analysing")


def test_a_slide_that_is_too_coarse_fails_before_its_turn(clerk, folder):
    clerk.queue.add([write_pixels(folder / "f.tif", np.full((99, 99, 3), 200, np.uint8), 8)])
    clerk.sees(a="Analysing", b="Failed", c="Needs a scale", d="Waiting", e="Waiting", f="Failed")
    assert "too coarse" in clerk.rows()[-1].text(3)


def test_a_case_is_added_from_the_page(clerk, bench, qtbot):
    clerk.click("Remove", *"abcde")
    library = bench.part(Library)
    slides = {entry.fingerprint: None for entry in library.entries.value if entry.name > "d"}
    library.use(lambda project: cases.add_case(project, "T-1", slides=slides))
    qtbot.waitUntil(lambda: bool(library.cases.value))
    clerk.page.cases.aboutToShow.emit()
    clerk.page.cases.actions()[0].trigger()
    clerk.sees(d="Analysing", e="Waiting")


@pytest.mark.parametrize("text", [json.dumps({"format": 2}), '{"format": 1, "entr', "[]"])
def test_a_file_that_is_newer_or_damaged_is_refused(tmp_path, text):
    (tmp_path / "queue.json").write_text(text)
    with pytest.raises(HistoGUIError, match=r"newer|damaged"):
        read_line(tmp_path / "queue.json")


@given(st.sets(st.integers(0, 5), min_size=1), st.integers(-6, 6))
def test_moving_loses_nothing_and_keeps_the_order_within_each_part(tmp_path_factory, picks, places):
    folder = tmp_path_factory.getbasetemp()
    keys = [Key(folder / f"é{number}.svs", "thyroid") for number in range(6)]
    moved = {keys[pick] for pick in picks}
    line = Line().with_added(keys).with_moved(moved, places)
    after = [key for key, _ in line.entries]
    assert sorted(after, key=moved.__contains__) == sorted(keys, key=moved.__contains__)
    assert after.index(keys[min(picks)]) == min(max(min(picks) + places, 0), 6 - len(moved))
    write_line(folder / "queue.json", line)
    assert read_line(folder / "queue.json") == line
