"""The keys of voting. They work on every page that has something to vote on."""

from collections.abc import Callable
from functools import partial

from histogui.domain.task import NOT_TARGET
from histogui.domain.vote import ABSENT, CANNOT_ASSESS
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value, derived
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.chips import NOT_TARGET_KEY
from histogui.gui.voting.poll import Poll
from histogui.gui.workbench import Workbench

REST_ABSENT = "The rest are absent"
ACCEPT = "Accept the suggestions"
UNSURE = "Cannot assess the rest"
WITHDRAW = "Withdraw my answers"
REVEAL = "Reveal the other opinions"


def add_commands(bench: Workbench) -> None:
    booth = bench.part(Booth)

    def when(holds: Callable[[Poll], object]) -> Value[bool]:
        def enabled() -> bool:
            return bool(booth.poll.value and holds(booth.poll.value))

        return derived(enabled, booth.poll, booth.answered, booth.revealed)

    def press(number: int) -> None:
        if poll := booth.poll.value:
            booth.press(poll.task.labels[number - 1])

    def answer(number: int) -> Action:
        enabled = when(lambda poll: number <= len(poll.task.labels))
        return Action(f"Answer {number}", partial(press, number), (str(number),), enabled)

    always, nucleus = when(lambda _: True), when(lambda poll: poll.task.unit == "nucleus")
    features = when(lambda poll: poll.task.multi_label)
    suggested = when(lambda poll: any(subject.suggestion for subject in poll.subjects))
    hidden = when(lambda poll: poll.blind and booth.answered.value and not booth.revealed.value)
    actions = (
        *map(answer, range(1, 10)),
        Action(REST_ABSENT, partial(booth.answer_the_rest, ABSENT), ("0",), features),
        Action(ACCEPT, booth.accept, ("S",), suggested),
        Action(UNSURE, partial(booth.answer_the_rest, CANNOT_ASSESS), ("Q",), always),
        Action(NOT_TARGET.title, partial(booth.press, NOT_TARGET), (NOT_TARGET_KEY,), nucleus),
        Action(WITHDRAW, booth.withdraw, ("U",), always),
        Action(REVEAL, partial(booth.revealed.set, True), ("V",), hidden),
    )
    bench.actions.add("Gallery", *actions, submenu="Vote")
    for action in actions:
        bench.actions[action.title].setAutoRepeat(False)  # a key held down is one answer
