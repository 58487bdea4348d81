"""Going from group to group on the slide, and saving each verdict. No widgets."""

from functools import partial

from histogui.domain.adequacy import GroupVerdict, rule_of_six
from histogui.domain.drawing import bounds
from histogui.domain.lab import Sameness
from histogui.gui.adequacy.roll import Group, Roll, roll_of
from histogui.gui.library.library import Library
from histogui.gui.library.project_state import ProjectState
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.workbench import Workbench
from histogui.project.adequacy import judge_group, own_verdicts
from histogui.project.store import Project
from histogui.results.adequacy import applies_to

_CLOSEST = 40
"""The objective at which groups are judged; a large one is shown whole instead."""
_MARGIN = 0.25


class Round:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._session = bench, bench.session
        self._library, session = bench.part(Library), bench.session
        self.roll = Value[Roll | None](None)
        """None where there is no analysed smear, and in a blind reading."""
        self.current = Value[Group | None](None)
        self.in_view = derived(self._in_view, self.current, session.slide)
        """The current group, once its slide is."""
        self._verdicts = Value[tuple[GroupVerdict, ...]](())
        self._slides = derived(self._case_slides, session.slide, self._library.shelf)
        self._moving = False
        self._next: int | None = None  # where to go once the roll has the last verdict
        self._slides.on_change(self._load)
        self._library.state.watch(self._follow_project)
        self._library.reader.on_change(self.stop)
        self.in_view.watch(self._look)
        session.slide.on_change(self._follow_slide)
        follow(self._call_roll, session.spanned, session.model_shown, self._verdicts)

    def step(self, by: int) -> None:
        """With no current group, go to the first that is not judged."""
        roll, current = self.roll.value, self.current.value
        if roll and not self._moving:
            self._go(max(current.place + by, 0) if current else len(roll.judged) % len(roll))

    def judge(self, confirm: bool) -> None:
        group, roll = self.in_view.value, self.roll.value
        if group is None or roll is None or self._moving:  # a key pressed twice is one verdict
            return
        if roll.verdict_on(group) == confirm:
            self.step(1)
            return
        self._moving, saved = True, list[tuple[GroupVerdict, ...]]()
        slides = self._slides.value

        def save(project: Project) -> tuple[GroupVerdict, ...]:
            judge_group(project, group.slide, group.outline, group.nuclei, confirm)
            return _read(project, slides)

        def ended() -> None:
            self._moving = bool(saved) and self.current.value is group
            if self._moving:
                self._next = group.place + 1
                self._verdicts.set(saved[0])
                self._call_roll()

        self._library.use(save, saved.append, ended=ended)

    def stop(self) -> None:
        self._bench.background.drop((self, "group"))
        self._moving, self._next = False, None
        self.current.set(None)

    def _go(self, place: int) -> None:
        roll = self.roll.value
        if roll is None or place >= len(roll):
            self.stop()
            if roll is not None:
                self._bench.window.messages.tell(
                    f"That was the last. {rule_of_six(roll.confirmed)}"
                )
            return

        def arrive(group: Group) -> None:
            self._moving = False
            self.current.set(group)
            if self.in_view.value is None:
                self._session.asked_to_turn.emit(group.slide)

        self._moving = True
        self._bench.background.read(partial(roll.group, place), arrive, topic=(self, "group"))

    def _in_view(self) -> Group | None:
        group = self.current.value
        return group if group and self._session.shows(group.slide) else None

    def _look(self, group: Group | None) -> None:
        if group and (mpp := self._session.mpp.value):
            box, camera = bounds(group.outline), self._session.camera.value
            whole = camera.fitting(box.grown(_MARGIN * min(box.width, box.height)))
            close = whole.at_magnification(_CLOSEST, mpp)
            self._session.look(min(whole, close, key=lambda each: each.zoom))

    def _follow_slide(self) -> None:
        if self._session.slide.value and self.in_view.value is None:
            self.stop()

    def _case_slides(self) -> tuple[str, ...]:
        slide, shelf = self._session.slide.value, self._library.shelf.value
        if slide is None:
            return ()
        case = shelf.case_of(slide.info.fingerprint)
        entries = shelf.slides_of(case) if case else []
        return tuple(entry.fingerprint for entry in entries) or (slide.info.fingerprint,)

    def _follow_project(self, state: ProjectState | None) -> None:
        if state and state.touches(GroupVerdict, Sameness):
            self._load()

    def _load(self) -> None:
        if self._slides.value and self._library.folder.value:
            self._library.use(partial(_read, slides=self._slides.value), self._verdicts.set)

    def _call_roll(self) -> None:
        session = self._session
        spanned = [each for each in session.spanned.value if each and applies_to(each.card.task)]
        if not (spanned and session.model_shown.value):
            self._bench.background.drop(self)
            self.stop()
            self.roll.set(None)
            return

        def show(roll: Roll) -> None:
            self.roll.set(roll)
            if self._next is not None:
                place, self._next = self._next, None
                self._go(place)

        of_case = [each for each in self._verdicts.value if each.slide in self._slides.value]
        self._bench.background.read(partial(roll_of, spanned, of_case), show, topic=self)


def _read(project: Project, slides: tuple[str, ...]) -> tuple[GroupVerdict, ...]:
    return tuple(verdict for slide in slides for verdict in own_verdicts(project, slide))
