"""What is known of the selected item, as it arrives. No widgets."""

from histogui.domain.task import Label
from histogui.gui.background import Background
from histogui.gui.state.item import Item
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.state.session import Session
from histogui.jobs.job import Job
from histogui.results import ranking
from histogui.results.explanation import Explanation

_PATIENCE_S = 120


class Inspection:
    def __init__(self, session: Session, background: Background) -> None:
        self._session, self._background = session, background
        self.item = derived(
            lambda: Item.of(session.results.value, session.current.value),
            session.current,
            session.results,
        )
        self.revealed = Value[int | None](None)
        """The id of an item on which the model may speak even in a blind reading."""
        self.opinion_shown = derived(
            self._opinion_shown, self.item, session.model_shown, self.revealed
        )
        """Whether the model has anything to say of the item, and may say it."""
        self.label = derived(self._label, self.item, self.opinion_shown, session.feature)
        """The label that the heatmap is of."""
        self.measurements = Value[dict[str, float]]({})
        self.explanation = Value[Explanation | None](None)
        subject = derived(
            lambda: (session.current.value, self.label.value), session.current, self.label
        )
        subject.on_change(self._explain)
        follow(self._measure, self.item)

    def _opinion_shown(self) -> bool:
        item = self.item.value
        return bool(
            item
            and (self._session.model_shown.value or item.id == self.revealed.value)
            and item.results.card.task.labels
            and not item.results.declined[item.row]
        )

    def _label(self) -> Label | None:
        item = self.item.value
        if item is None or not self._opinion_shown():
            return None
        card, given, calls = item.results.card, item.probabilities, item.calls

        def interest(label: Label) -> tuple[bool, bool, bool, float]:
            asked, validated = (
                label.key == self._session.feature.value,
                label.key not in card.not_validated,
            )
            return asked, label in calls, validated, given[label.key]

        return max(card.task.labels, key=interest)

    def _measure(self) -> None:
        self._background.drop((self, "measure"))
        self.measurements.set({})
        if (item := self.item.value) and item.results.card.task.unit == "nucleus":
            self._background.read(
                lambda: {
                    name: float(ranking.measurement(item.results, name)[item.row])
                    for name in ranking.MEASUREMENTS
                },
                self.measurements.set,
                topic=(self, "measure"),
            )

    def _explain(self) -> None:
        self._background.drop(self)
        self.explanation.set(None)
        item, label = self.item.value, self._label()
        if item is None or label is None:
            return
        # By id, so that the worker starts before the window has painted the new selection.
        subject = item.results.drawn.get(item.id, item.id)
        arguments = {"request": item.results.request, "item": subject, "keys": [label.key]}
        job = Job("The heatmap", "histogui.analysis.explain:explain", arguments, _PATIENCE_S)
        self._background.run(job, self.explanation.set, topic=self)
