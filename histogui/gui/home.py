"""The welcome screen."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from histogui.gui.state.observable import Value
from histogui.gui.theme import logo
from histogui.gui.widgets import Elided, Part, button, column, frame, label, refill, row, tooltip
from histogui.gui.workbench import Workbench

HOME = "Home"
OPEN_SLIDE = "Open slide…"
TRY_SAMPLE = "Try the sample"
NEW_PROJECT = "New project…"
OPEN_PROJECT = "Open project…"

_MAX_RECENT, _RECENT_SHOWN = 10, 3
_STEPS = (
    ("Open", "A whole-slide scan, or a photograph from the microscope."),
    ("Analyse", "Nuclei are outlined and ranked, the most notable first."),
    ("Judge", "See each one among its neighbours, and where the model looked."),
)


def plug_in(bench: Workbench) -> None:
    bench.window.add_page(HOME, lambda: bench.part(HomePage))
    bench.window.page.set(HOME)


def recent_paths(bench: Workbench) -> Value[list[str]]:
    """The latest first."""
    return bench.settings.remembered("recent", list[str]())


def recent_projects(bench: Workbench) -> Value[list[str]]:
    return bench.settings.remembered("recent_projects", list[str]())


def remember(recent: Value[list[str]], path: Path) -> None:
    earlier = [other for other in recent.value if other != str(path)]
    recent.set([str(path), *earlier][:_MAX_RECENT])


class HomePage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._starts = row(None, gap=10)
        self.add_start(OPEN_SLIDE, "primary")
        self.add_start(OPEN_PROJECT)
        self.add_start(TRY_SAMPLE)

        mark = label()
        mark.setPixmap(logo().pixmap(64, 64))
        lead = "Find the cells that matter, see why, and judge for yourself."
        welcome = column(
            row(mark, column(None, label("HistoGUI", "display"), None, gap=0), None, gap=16),
            label(lead, "lead", wrap=True),
            frame(self._starts, "start"),
            label("Or drop slides or a folder anywhere on this window.", "muted"),
            None,
            row(*(_step(number, *step) for number, step in enumerate(_STEPS, 1)), gap=10),
            gap=16,
        )
        projects = self._card(
            row(
                label("PROJECTS", "heading"),
                None,
                self._button("New", NEW_PROJECT, "link"),
                self._button("Open", OPEN_PROJECT, "link"),
                gap=0,
            ),
            recent_projects(bench),
            "A project holds cases and votes. Until you make one, they go into a default project.",
        )
        slides = self._card(
            label("RECENT SLIDES", "heading"),
            recent_paths(bench),
            "The slides that you open will be listed here.",
        )
        recent = frame(column(projects, slides, gap=10))
        recent.setFixedWidth(320)
        middle = frame(row(welcome, recent, gap=44))
        middle.setFixedSize(960, 450)
        research = label(
            "For research use only. HistoGUI assists; the pathologist diagnoses.", "muted"
        )
        research.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, row(None, middle, None), None, research, margin=(0, 20)))

    def add_start(self, action_title: str, role: str = "") -> None:
        """Add a large button for an action."""
        start = self._button(action_title.rstrip("…"), action_title, role)
        self._starts.insertWidget(self._starts.count() - 1, start)

    def _button(self, text: str, action_title: str, role: str) -> QPushButton:
        return button(text, lambda: self._bench.actions[action_title].trigger(), role)

    def _card(self, heading: Part, recent: Value[list[str]], if_empty: str) -> QFrame:
        listing = column(gap=2)

        def fill(paths: list[str]) -> None:
            entries: list[QWidget] = [self._entry(Path(p)) for p in paths[:_RECENT_SHOWN]]
            refill(listing, *(entries or [label(if_empty, "muted", wrap=True)]))

        recent.watch(fill)
        return frame(column(heading, listing, None, gap=6, margin=(16, 12)), "card")

    def _entry(self, path: Path) -> QPushButton:
        entry = button("", partial(self._bench.session.asked_to_open.emit, [path]), "entry")
        name, folder = Elided(path.name, "strong"), Elided(str(path.parent), "small")
        entry.setLayout(column(name, folder, gap=0, margin=(8, 6)))
        entry.setAccessibleName(path.name)
        entry.setToolTip(tooltip(str(path)))
        return entry


def _step(number: int, title: str, text: str) -> QFrame:
    parts = label(f"{number}  {title}", "step"), label(text, "muted", wrap=True)
    return frame(column(*parts, None, gap=4, margin=14), "card")
