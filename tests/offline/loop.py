"""`python -m tests.offline.loop FOLDER [isolated]`: open, analyse, vote, train and report.

It runs the real window with real workers. Then, to show that the witnesses see, a worker connects
to a listener that is set up here on loopback. What they saw is printed as JSON.
"""

import json
import os
import socket
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from histogui.domain.vote import Vote
from histogui.gui.analysis.runs import Analyses
from histogui.gui.app import launch
from histogui.gui.library.library import Library
from histogui.gui.voting.booth import Booth
from histogui.jobs.job import Job
from histogui.project import cases
from histogui.training import order as orders
from histogui.training.recipe import Recipe
from tests.analysis.slides import smear_at
from tests.examples.tables import nucleus_table
from tests.training.projects import take_in


def connect(port):
    socket.create_connection(("127.0.0.1", port)).close()


class Driver:
    def __init__(self):
        self.application, ready, self._failures = QApplication([]), [], []
        self.bench = launch(ready.append)
        self.bench.background.failed.listen(self._failures.append)
        self.until(lambda: ready and self.bench.session.models.value)

    def until(self, condition):
        while not condition():
            self.application.processEvents()
            if self._failures:
                raise self._failures[0]
            time.sleep(0.02)

    def outcome(self, start, work):
        outcomes = []
        start(work, outcomes.append)
        self.until(lambda: outcomes)
        return outcomes[0]

    def job(self, function, **arguments):
        """In the warm worker, which spares two more starts of torch."""
        return self.outcome(self.bench.background.run, Job("A step", function, arguments))


def whole_loop(driver, folder):
    bench, session = driver.bench, driver.bench.session
    library, booth = bench.part(Library), bench.part(Booth)
    smear_at(folder / "smear.tiff", [(30, 30), (60, 60)], 100, 100)
    session.asked_to_open.emit([folder / "smear.tiff"])
    driver.until(lambda: session.slide.value and library.entries.value)

    bench.actions["Analyse the whole slide"].trigger()
    driver.until(lambda: session.results.value and not bench.part(Analyses).busy.value)

    session.selection.set((int(session.results.value.ids[0]),))
    driver.until(lambda: booth.poll.value)
    bench.actions["Answer 1"].trigger()
    driver.until(lambda: booth.pending.value == 0)

    def prepare(project):
        cases.move_slides(
            project, [session.slide.value.info.fingerprint], cases.add_case(project, "C")
        )
        task = take_in(project, nucleus_table(folder / "earlier", items=12))
        recipe = Recipe(epochs=1, folds=1, smoothing="none", calibration=False)
        as_of = project.database.latest
        order = orders.Order(task=task, recipe=recipe, source=project.folder, as_of=as_of)
        return orders.place(order), len(project.all(Vote))

    order, votes = driver.outcome(library.use, prepare)
    model = driver.job("histogui.training.lab:carry_out", order=order)
    driver.job(
        "histogui.report.write:write_report", project=order.source, case="C", out=folder / "C.pdf"
    )
    return {"nuclei": len(session.results.value.ids), "votes": votes, "parent": model.card.parent}


def main(folder, isolated=False):
    if isolated:
        from tests.offline.kernel import attempts, leave_only_loopback

        assert leave_only_loopback()

    def witnesses():
        lines = Path(os.environ["SOCKETS_SEEN"]).read_text().splitlines()
        return {"python": lines, "kernel": attempts() if isolated else None}

    driver = Driver()
    try:
        told = whole_loop(driver, Path(folder)) | {"loop": witnesses()}
        with socket.create_server(("127.0.0.1", 0)) as listener:
            driver.job("tests.offline.loop:connect", port=listener.getsockname()[1])
        print(
            json.dumps(
                told | {"proof": witnesses(), "worker": driver.job("tests.jobs.example_jobs:pid")}
            )
        )
    finally:
        driver.bench.window.close()
        driver.bench.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
