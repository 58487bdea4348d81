"""The figures of the Agreement page, kept up to date while it is in view. No widgets."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from histogui.catalog.model import Model
from histogui.domain.ballot import Ballot
from histogui.domain.task import Task
from histogui.domain.vote import Answers
from histogui.gui.activity import Activities
from histogui.gui.agreement import AGREEMENT
from histogui.gui.library.library import Library
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.voting.booth import Booth
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.project import ballots, cases
from histogui.project.concordance import Concordance, concordance
from histogui.project.store import Project

type Opinions = Mapping[str, Answers]
"""A model's, by item id."""


@dataclass(frozen=True, eq=False)
class Findings:
    tasks: list[Task]
    """All that have been voted on."""
    task: Task
    ballots: list[Ballot]
    by_question: dict[str, Concordance]
    opinions: Opinions
    slide_names: dict[str, str]


class Study:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._folder = bench, bench.part(Library).folder
        self.chosen = Value("")
        """The name of a task."""
        self.findings = Value[Findings | None](None)
        self.counting = Value(False)
        self.comparing = Value(False)
        self.model = derived(self._model, self.findings, bench.session.models)
        self._opinions = Value[dict[tuple[Path, str, str], Opinions]]({})
        """By project, task and model version."""
        self._folder.on_change(lambda: self.findings.set(None))
        bench.part(Booth).stale.listen(lambda _: self._count())
        follow(self._count, self.chosen, self._opinions, bench.session.models)

    def compare_with_model(self) -> None:
        """The model reads the kept pictures, so no slide is needed."""
        model, folder = self.model.value, self._folder.value
        if model and folder and not self.comparing.value:
            key = folder, model.card.task.name, model.card.version
            arguments = {"folder": folder, "model": model}
            job = Job("Comparing with the model", "histogui.training.opinions:opinions", arguments)

            def keep(opinions: Opinions) -> None:
                self._opinions.set(self._opinions.value | {key: opinions})

            self.comparing.set(True)
            ended = partial(self.comparing.set, False)
            self._bench.part(Activities).run(job, keep, lane="analysis", ended=ended)

    def _model(self) -> Model | None:
        findings = self.findings.value
        return self._bench.session.model_of(findings.task.name) if findings else None

    def _count(self) -> None:
        bench, folder = self._bench, self._folder.value
        if folder is None or bench.window.page.value != AGREEMENT:
            return
        cards = [model.card for model in bench.session.models.value]
        opinions = {
            card.task.name: self._opinions.value.get((folder, card.task.name, card.version), {})
            for card in cards
        }
        self.counting.set(True)

        def show(findings: Findings | None) -> None:
            self.findings.set(findings)
            self.counting.set(False)

        work = partial(_findings, folder, self.chosen.value, opinions)
        bench.background.read(work, show, topic=self)


def _findings(folder: Path, wanted: str, by_task: Mapping[str, Opinions]) -> Findings | None:
    with Project.read(folder) as project:
        tasks = ballots.voted_tasks(project)
        if not tasks:
            return None
        task = next((task for task in tasks if task.name == wanted), tasks[0])
        found, opinions = ballots.ballots(project, task), by_task.get(task.name, {})
        names = {entry.fingerprint: entry.name for entry in cases.slides(project)}
        by_question = concordance(project, task, found, opinions)
    return Findings(tasks, task, found, by_question, opinions, names)
