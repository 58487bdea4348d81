"""The three files that `histogui analyze` writes, from the window."""

from pathlib import Path

from histogui.gui.activity import Activities
from histogui.gui.paths import choose_folder
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.results.results import Results


def add_export(bench: Workbench) -> None:
    session, last_folder = bench.session, bench.settings.remembered("export_folder", "")

    def ask() -> None:
        results = session.results.value
        folder = choose_folder(bench.window, "Export the results into", last_folder.value)
        if results and folder:
            last_folder.set(str(folder))
            export(bench, results, folder)

    possible = derived(lambda: session.results.value is not None, session.results)
    action = Action(
        "Export the results…", ask, ("Ctrl+E",), possible, icon="export", caption="Export"
    )
    bench.actions.add("File", action)


def export(bench: Workbench, results: Results, folder: Path) -> None:
    def choose_stem() -> str:
        from histogui.exchange.out_folder import free_stem  # not worth its time at every start

        return free_stem(folder, results.request, [])

    def write(stem: str) -> None:
        job = Job(
            f"The export of {results.request.slide.name}",
            "histogui.exchange.machine:export_results",
            {"results": results, "folder": folder, "stem": stem},
        )
        news = f"Exported {stem}.geojson, .csv and .json into {folder}."
        bench.part(Activities).run(job, lambda _: bench.window.messages.tell(news), lane="export")

    bench.background.read(choose_stem, write)
