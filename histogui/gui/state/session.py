"""The slide in view, what was found on it, and what the reader is looking at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from histogui.domain.region import Region
from histogui.gui.state.album import Album
from histogui.gui.state.camera import Camera
from histogui.gui.state.observable import Event, Value, derived

if TYPE_CHECKING:  # the first screen is up before any of these is imported
    from histogui.catalog.model import Model
    from histogui.domain.drawing import Points
    from histogui.results.results import Results
    from histogui.slides import Slide


@dataclass(frozen=True)
class Notice:
    """Something that the reader must know of the slide, perhaps with a button."""

    text: str
    remedy: str = ""
    run: Callable[[], object] | None = None


class Session:
    def __init__(self) -> None:
        self.asked_to_open = Event[Sequence[Path]]()
        self.slide: Value[Slide | None] = Value(None)
        self.has_slide = derived(lambda: self.slide.value is not None, self.slide)
        self.entered_mpp = Value[float | None](None)
        self.mpp = derived(self._mpp, self.slide, self.entered_mpp)
        self.stain = Value("")
        """Of the slide's case."""
        self.colour_managed = Value(True)
        self.notices = Value[dict[str, Notice]]({})
        self.camera = Value(Camera())
        self.marked = Value[Region | None](None)
        """The rectangle to analyse."""
        self.region: Value[Points | None] = Value(None)
        """The outline of the selected annotation, if it has an area, else of that rectangle."""
        self.models: Value[tuple[Model, ...]] = Value(())
        """Those to choose from."""
        self.model: Value[Model | None] = Value(None)
        self.results: Value[Results | None] = Value(None)
        self.card = derived(lambda: r.card if (r := self.results.value) else None, self.results)
        """Of the model that the results are from."""
        self.album = Value[Album | None](None)
        """Of the slide in view, if it is one of a case's photographs."""
        self.asked_to_turn = Event[str]()
        """To the photograph of that fingerprint."""
        self.spanned = derived(self._spanned, self.album, self.results)
        """The results that the gallery and the summary span: the album's, else the slide's."""
        self.model_shown = Value(True)
        """While False, no probability, call, colour, heatmap or order of the model's is shown."""
        self.detections_shown = Value(True)
        self.feature = Value[str | None](None)
        """The label or measurement that colours the outlines; None for the overall ranking."""
        self.selection = Value[tuple[int, ...]](())
        """Ids of items in `results`."""
        self.current = derived(lambda: next(reversed(self.selection.value), None), self.selection)
        """The item that was selected last."""
        self.card.on_change(lambda: self.feature.set(None))
        self.model_shown.on_change(lambda: self.feature.set(None))

    @property
    def pixel_um(self) -> tuple[float, float] | None:
        """How wide and how high a pixel of the slide is; it need not be square."""
        slide, entered = self.slide.value, self.entered_mpp.value
        if entered:
            return entered, entered
        scale = slide.info.scale if slide else None
        return (scale.mpp_x, scale.mpp_y) if scale else None

    def shows(self, fingerprint: str) -> bool:
        slide = self.slide.value
        return slide is not None and slide.info.fingerprint == fingerprint

    def model_of(self, task: str) -> Model | None:
        """The one in use for the task of that name."""
        return next((model for model in self.models.value if model.card.task.name == task), None)

    def choose_task(self, task: str) -> None:
        """Turn to its model, if it has one."""
        self.model.set(self.model_of(task) or self.model.value)

    def show(self, slide: Slide | None, entered_mpp: float | None = None) -> None:
        """Turn to another slide, leaving nothing of the last one."""
        self.slide.set(None)
        self.forget_results()
        self.marked.set(None)
        self.notices.set({})
        self.entered_mpp.set(entered_mpp)
        self.slide.set(slide)

    def forget_results(self) -> None:
        self.selection.set(())
        self.results.set(None)

    def toggle(self, item_id: int) -> None:
        """Add an item to the selection, or take it out."""
        others = tuple(other for other in self.selection.value if other != item_id)
        self.selection.set(others if item_id in self.selection.value else (*others, item_id))

    def look(self, camera: Camera) -> None:
        if slide := self.slide.value:
            self.camera.set(camera.within(slide.info.bounds))

    def notify(self, topic: str, notice: Notice | None) -> None:
        """Set, or with None withdraw, the notice on a topic."""
        notices = self.notices.value | {topic: notice}
        self.notices.set({topic: notice for topic, notice in notices.items() if notice})

    def _spanned(self) -> tuple[Results | None, ...]:
        return self.album.value.results if self.album.value else (self.results.value,)

    def _mpp(self) -> float | None:
        slide = self.slide.value
        return (self.entered_mpp.value or slide.info.mpp) if slide else None
