"""Voting's parts of the gallery and the inspector."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from histogui.domain import answering
from histogui.domain.task import NOT_TARGET, Task
from histogui.gui.gallery.panel import Gallery
from histogui.gui.inspector.panel import Inspector
from histogui.gui.state.item import Item
from histogui.gui.state.observable import derived, follow
from histogui.gui.theme import colour, icon
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.chips import Chip
from histogui.gui.voting.on_slide import SlideVoting
from histogui.gui.voting.panel import VotePanel
from histogui.gui.widgets import Choice, column, frame, hint, styled
from histogui.gui.workbench import Workbench

_BADGE_PX = 20


def add_to_inspector(bench: Workbench) -> None:
    session, inspector = bench.session, bench.part(Inspector)
    booth, voting = bench.part(Booth), bench.part(SlideVoting)

    def models_task() -> Task | None:
        card = session.card.value
        if region.value:
            return inspector.listed_above.value
        return card.task if card and card.task == voting.task.value else None

    region = derived(lambda: voting.region.value is not None, voting.region)
    listed = derived(models_task, session.card, voting.task, region, inspector.listed_above)
    inspector.labels.add_control(partial(Chip, booth))
    listed.watch(lambda task: inspector.labels.setVisible(task is not None))
    follow(inspector.labels.update, booth.poll, booth.roster)

    shown = derived(lambda: voting.task.value.name, voting.task)
    choice = Choice("The question to answer", shown)
    choice.activated.connect(lambda _: voting.chosen.set(shown.value))

    def offer(tasks: list[Task]) -> None:
        choice.offer([(task.title, task.name) for task in tasks])
        choice.setVisible(len(tasks) > 1)

    panel = VotePanel(bench, choice, listed)
    voting.tasks.watch(offer)
    about = hint("The drawn region gets one class, which is kept with its pixels.")
    footer = styled(frame(column(about, panel, None, gap=0)), "footer")
    inspector.add_footer(footer)
    voting.poll.watch(lambda poll: footer.setVisible(poll is not None))
    follow(lambda: about.setVisible(region.value and not listed.value), region, listed)
    region.watch(inspector.taken_over.set)
    booth.revealed.watch(
        lambda revealed: inspector.inspection.revealed.set(
            session.current.value if revealed and booth.poll.value is voting.poll.value else None
        )
    )


def add_to_gallery(bench: Workbench) -> None:
    gallery, booth, voting = bench.part(Gallery), bench.part(Booth), bench.part(SlideVoting)

    def badge(painter: QPainter, picture: QRectF, item: Item) -> None:
        """Of the reader's own vote alone, so it gives nothing away."""
        ballot = voting.ballot_on(item)
        vote = ballot.votes.get(booth.roster.value.me) if ballot else None
        if vote is None or not vote.answers:
            return
        mark, ink, ground = "check-bold", "on_accent", "accent"
        if NOT_TARGET.key in vote.answers:
            mark, ink, ground = "prohibit-bold", "panel", "muted"
        elif answering.unanswered(voting.task.value, vote.answers):
            mark, ink, ground = "dots-three-bold", "text", "panel"
        disc = QRectF(picture.right() - _BADGE_PX - 3, picture.y() + 3, _BADGE_PX, _BADGE_PX)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(ground))
        painter.drawEllipse(disc)
        icon(mark, ink).paint(painter, disc.adjusted(3, 3, -3, -3).toRect())

    gallery.grid.add_badge(badge, voting.ledger, voting.elsewhere, booth.roster)
