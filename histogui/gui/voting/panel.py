"""The reader's vote on what is in view: the same panel in the inspector and on the Read page."""

from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from histogui.domain import telling
from histogui.domain.task import NOT_TARGET, Task
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.voting import commands
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.chips import Chip
from histogui.gui.widgets import Elided, button, column, frame, label, refill, row
from histogui.gui.workbench import Workbench

_BUTTONS = (
    {
        commands.REST_ABSENT: "Rest absent",
        commands.UNSURE: "Cannot assess",
        commands.WITHDRAW: "Withdraw",
    },
    {
        NOT_TARGET.title: "Not a target cell",
        commands.ACCEPT: "Accept suggestions",
        commands.REVEAL: "Reveal opinions",
    },
)


class VotePanel(QFrame):
    """`listed` is a task whose labels are shown elsewhere, with their chips."""

    def __init__(
        self,
        bench: Workbench,
        heading: QWidget | None = None,
        listed: Value[Task | None] | None = None,
    ) -> None:
        super().__init__()
        self._bench = bench
        self._booth = booth = bench.part(Booth)
        self._labels = column(gap=4)
        self._buttons = {
            title: self._button(title, line[title]) for line in _BUTTONS for title in line
        }
        self.status, self.others = label(role="small"), label(role="body", wrap=True)
        self._keys = label(role="small", wrap=True)
        head = row(label("YOUR VOTE", "heading"), None, self.status)
        lines = (row(*(self._buttons[title] for title in line), gap=4) for line in _BUTTONS)
        above = [heading] if heading else []
        self.setLayout(
            column(
                head, *above, self._labels, self.others, *lines, self._keys, gap=4, margin=(12, 8)
            )
        )

        def unlisted() -> Task | None:
            poll = booth.poll.value
            return poll.task if poll and not (listed and listed.value == poll.task) else None

        derived(unlisted, booth.poll, *([listed] if listed else [])).watch(self._list)
        follow(self._show, booth.poll, booth.roster, booth.revealed, booth.pending)

    def _button(self, title: str, caption: str) -> QPushButton:
        command = self._bench.actions[title]
        made = button(f"{command.shortcut().toString()}  {caption}", command.trigger, "compact")
        made.setToolTip(command.toolTip())
        made.setEnabled(command.isEnabled())
        command.enabledChanged.connect(made.setEnabled)
        return made

    def _list(self, task: Task | None) -> None:
        lines = []
        for shown in task.labels if task else ():
            layout = row(Chip(self._booth, shown), Elided(shown.title))
            layout.setStretch(1, 1)
            lines.append(frame(layout))
        refill(self._labels, *lines)

    def _show(self) -> None:
        booth = self._booth
        poll, roster = booth.poll.value, booth.roster.value
        if poll is None:
            self.others.clear()
            return
        ballot, task = poll.subjects[-1].ballot, poll.task
        vote = ballot.votes.get(roster.me) if ballot else None
        rejected = vote is not None and NOT_TARGET.key in vote.answers
        saved = telling.standing(task, vote) + " · not a target" * rejected
        self.status.setText("Saving…" if booth.pending.value else saved)
        self._buttons[commands.REST_ABSENT].setVisible(task.multi_label)
        self._buttons[NOT_TARGET.title].setVisible(task.unit == "nucleus")
        self._buttons[commands.ACCEPT].setVisible(poll.model_shown)
        self._buttons[commands.REVEAL].setVisible(poll.blind)
        others = ""
        if booth.others_shown:
            others = telling.of_the_others(task, ballot, roster.me, roster.names)
            others = others or "No other reader has voted on this." * poll.blind
        self.others.setText(others)
        self.others.setVisible(bool(others))
        self._keys.setText(
            "Keys cycle present, absent, cannot assess. Enter: next."
            if task.multi_label
            else "A number chooses the class. Enter: next."
        )
        self.update()
