"""The annotations of the slide in view, and the reader's changes to them. No widgets."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from histogui.domain.drawing import Annotation, CorrectedRegion, Shape, as_points, bounds
from histogui.domain.geometry import corners
from histogui.gui.drawing.marks import Marks
from histogui.gui.library.library import Library
from histogui.gui.library.project_state import ProjectState
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.workbench import Workbench
from histogui.project import annotations
from histogui.project.store import Project, new_id


class Sheet:
    def __init__(self, bench: Workbench) -> None:
        self._session, self._library = bench.session, bench.part(Library)
        self.shown = Value(True)
        self.marks = Value(Marks())
        """As they are in the project."""
        self.drafts = Value[dict[str, Annotation]]({})
        """By id, those that are being dragged or saved."""
        self._chosen, self._rectangle = Value(""), Value("")
        self.selected = self._following(self._chosen)
        self.editable = derived(self._editable, self.selected)
        """The selected one, if it can be changed."""
        self._following(self._rectangle).watch(self._mark)
        follow(self._offer_region, self.selected, self._session.marked)
        self._session.slide.on_change(self._begin)
        self._session.current.watch(self._yield_to)
        self.shown.on_change(self.let_go)
        self._library.state.watch(self._follow_project)

    def select(self, annotation: Annotation | None) -> None:
        """A rectangle stays the one to analyse, whatever is selected after it."""
        if annotation:
            self.shown.set(True)
            self._session.selection.set(())
            if annotation.shape == "rectangle":
                self._rectangle.set(annotation.id)
        self._chosen.set(annotation.id if annotation else "")

    def let_go(self) -> None:
        self.select(None)
        self._rectangle.set("")
        self._session.marked.set(None)

    def sketch(self, shape: Shape, points: ArrayLike) -> Annotation:
        """A new annotation, which is nowhere until it is given to `add`."""
        slide = self._session.slide.value
        assert slide is not None
        return Annotation(new_id(), slide.info.fingerprint, shape, as_points(points))

    def add(self, annotation: Annotation) -> None:
        self._save(annotation, lambda project: annotations.draw(project, annotation))
        self.select(annotation)

    def change(self, annotation: Annotation) -> None:
        self._save(annotation, lambda project: annotations.change(project, annotation))

    def delete(self) -> None:
        if selected := self.selected.value:
            thing = self.marks.value.regions.get(selected.id, selected)
            self._library.use(lambda project: project.delete([thing]))

    def try_out(self, annotation: Annotation) -> None:
        self.drafts.set(self.drafts.value | {annotation.id: annotation})

    def discard(self, draft: Annotation) -> None:
        """Unless a later draft has taken its place."""
        self.drafts.set({id: other for id, other in self.drafts.value.items() if other != draft})

    def _save(self, annotation: Annotation, write: Callable[[Project], object]) -> None:
        self.try_out(annotation)
        self._library.use(write)
        self._read(ended=lambda: self.discard(annotation))

    def _read(self, ended: Callable[[], object] = lambda: None) -> None:
        slide = self._session.slide.value
        if slide is None or self._library.folder.value is None:
            ended()
            return
        self._library.use(
            lambda project: Marks.read(project, slide.info.fingerprint),
            lambda marks: self._show(marks) if slide is self._session.slide.value else None,
            ended=ended,
        )

    def _yield_to(self, item_id: int | None) -> None:
        """One kind of thing is selected at a time, so that Delete is never in doubt."""
        if item_id is not None:
            self.select(None)

    def _begin(self) -> None:
        self.let_go()
        self.drafts.set({})
        self.marks.set(Marks())
        self._read()

    def _follow_project(self, state: ProjectState | None) -> None:
        if state and state.touches(Annotation, CorrectedRegion):
            self._read()

    def _following(self, id: Value[str]) -> Value[Annotation | None]:
        def latest() -> Annotation | None:
            return self.drafts.value.get(id.value) or self.marks.value.by_id.get(id.value)

        return derived(latest, id, self.drafts, self.marks)

    def _editable(self) -> Annotation | None:
        selected = self.selected.value
        return selected if selected and selected.id not in self.marks.value.regions else None

    def _mark(self, rectangle: Annotation | None) -> None:
        if rectangle and (slide := self._session.slide.value):
            self._session.marked.set(bounds(rectangle.points).intersection(slide.info.bounds))

    def _show(self, marks: Marks) -> None:
        # Only a deletion unmarks: a rectangle that could not be saved can still be analysed.
        if self._rectangle.value in self.marks.value.by_id.keys() - marks.by_id.keys():
            self._session.marked.set(None)
        self.marks.set(marks)

    def _offer_region(self) -> None:
        selected, marked = self.selected.value, self._session.marked.value
        if selected and selected.has_area:
            self._session.region.set(as_points(selected.outline))
        else:
            self._session.region.set(as_points(corners(marked)) if marked else None)
