"""Adequacy in the summary, in a strip under the slide, and as outlines on it."""

import numpy as np
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QFrame, QSizePolicy

from histogui.domain.adequacy import GROUPS_NEEDED, NUCLEI_NEEDED, rule_of_six
from histogui.gui.adequacy.round import Round
from histogui.gui.meter import Meter
from histogui.gui.state.camera import Camera
from histogui.gui.state.observable import follow
from histogui.gui.viewer.parts import stroke
from histogui.gui.widgets import Elided, button, column, label, row, styled, tooltip
from histogui.gui.workbench import Workbench
from histogui.results import wording

_QUESTION = f"Are there {NUCLEI_NEEDED} well-seen follicular cells in this group?"
_VERDICTS = {None: _QUESTION, True: "You confirmed this group.", False: "You rejected this group."}
_COLOURS = {None: QColor("white"), True: QColor(0, 220, 150), False: QColor(190, 190, 190)}


class AdequacySection(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._round = going = bench.part(Round)
        self._standing, self._meter = label(role="value", wrap=True), Meter(height=3)
        self._left = label(role="small", wrap=True)
        self._start = button("Check the groups", lambda: going.step(1), "compact")
        self._start.setToolTip(tooltip("Go from group to group, and confirm or reject each (G)"))
        parts = label("ADEQUACY", "heading"), self._standing, self._meter, self._left, self._start
        self.setLayout(column(*parts, gap=4))
        follow(self._show, going.roll, going.current)

    def _show(self) -> None:
        roll = self._round.roll.value
        self.setVisible(roll is not None)
        if roll is not None:
            self._standing.setText(rule_of_six(roll.confirmed))
            self._meter.show_share(min(1, roll.confirmed / GROUPS_NEEDED))
            left = wording.counted(len(roll.order), "group")
            here = sum(verdict.confirmed for verdict in roll.judged)
            elsewhere = f" Confirmed on other slides: {roll.confirmed - here}."
            self._left.setText(f"Not judged: {left}." + elsewhere * (here < roll.confirmed))
            self._start.setEnabled(len(roll) > 0 and self._round.current.value is None)


class AdequacyBar(QFrame):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._round = going = bench.part(Round)
        self._title, self._line = Elided(role="strong"), Elided(role="small")
        layout = row(
            column(self._title, self._line, gap=0),
            button("Confirm (Y)", lambda: going.judge(True), "primary"),
            button("Reject (X)", lambda: going.judge(False)),
            button("Back", lambda: going.step(-1), "link"),
            button("Skip", lambda: going.step(1), "link"),
            button("Done", going.stop, "link"),
            gap=6,
            margin=(12, 5),
        )
        layout.setStretch(0, 1)
        styled(self, "news").setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        follow(self._show, going.roll, going.current)

    def _show(self) -> None:
        roll, group = self._round.roll.value, self._round.current.value
        self.setVisible(bool(roll and group))
        if roll and group:
            nuclei = wording.nuclei(group.nuclei)
            self._title.setText(f"Group {group.place + 1:,} of {len(roll):,} · {nuclei}")
            self._line.setText(_VERDICTS[roll.verdict_on(group)])


class GroupOutlines:
    """While the reader goes round: the current group, and thinly those that are judged."""

    def __init__(self, bench: Workbench) -> None:
        self._round = bench.part(Round)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        roll, group = self._round.roll.value, self._round.in_view.value
        if roll and group:
            for each in (each for each in roll.judged if each.slide == group.slide):
                colour, rejected = _COLOURS[each.confirmed], not each.confirmed
                stroke(painter, np.array(each.outline), camera, colour, 1.2, dashed=rejected)
            verdict = roll.verdict_on(group)
            outline = np.array(group.outline)
            stroke(painter, outline, camera, _COLOURS[verdict], 3, dashed=verdict is False)
