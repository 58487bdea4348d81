"""`histogui agreement`."""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from histogui.domain.errors import HistoGUIError
from histogui.domain.task import BUILT_IN, NOT_TARGET, Task
from histogui.domain.vote import questions
from histogui.examples.example import Examples, Reading
from histogui.examples.from_project import only_task
from histogui.examples.sheet import fold
from histogui.examples.table import read_table
from histogui.project.ballots import ballots
from histogui.project.concordance import concordance
from histogui.project.store import Project, is_project
from histogui.project.voting import tasks
from histogui.stats.agreement import UNRATED, Agreement, Kappa, agreement


def command(
    data: Annotated[Path, typer.Argument(help="A table with a reader column, or a project.")],
    task: Annotated[str | None, typer.Option(help="The task, if it is not evident.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """How far the readers agree: Fleiss' and Cohen's κ, with 95% intervals."""
    if is_project(data):
        with Project.read(data) as project:
            chosen = _named(task, tasks(project)) or only_task(project)
            found = concordance(project, chosen, ballots(project, chosen))
        by_question = {question: one.readers for question, one in found.items()}
        remedy = "have two readers vote blind on the same items"
    else:
        table = read_table(data, _named(task, BUILT_IN))
        chosen, by_question = table.task, _of_table(table)
        remedy = "give one row per image and reader, with a reader column"
    if not any(one.fleiss.items for one in by_question.values()):
        raise HistoGUIError(f"{data} has no item that two readers have labelled; {remedy}.")
    if as_json:
        print(json.dumps(_as_json(by_question, chosen), indent=2))
        return
    for question, one in by_question.items():
        if chosen.multi_label:
            print(question)
        print(f"Fleiss' kappa, all readers: {_in_words(one.fleiss)}")
        for (first, second), kappa in one.cohen.items():
            print(f"Cohen's kappa, {first} and {second}: {_in_words(kappa)}")


def _named(name: str | None, known: dict[str, Task]) -> Task | None:
    if name is not None and name not in known:
        raise HistoGUIError(f"There is no task called {name}; choose one of {', '.join(known)}.")
    return known[name] if name else None


def _of_table(table: Examples) -> dict[str, Agreement]:
    spelt = {fold(r.reader): r.reader for item in table.items[::-1] for r in item.readings}
    columns = {name: column for column, name in enumerate(sorted(spelt))}
    groups = [item.group for item in table.items]
    found = {}
    for question in questions(table.task):
        ratings = np.full((len(table.items), len(columns)), UNRATED)
        for row, item in enumerate(table.items):
            for reading in item.readings:
                ratings[row, columns[fold(reading.reader)]] = _rating(reading, table.task, question)
        found[question] = agreement(ratings, [spelt[name] for name in columns], groups)
    return found


def _rating(reading: Reading, task: Task, question: str) -> int:
    if task.multi_label or NOT_TARGET.key in reading.answers:
        return int(reading.answers.get(question, UNRATED))
    return task.keys.index(next(iter(reading.answers)))


def _as_json(by_question: dict[str, Agreement], task: Task) -> dict[str, object]:
    figures = {question: _figures(one) for question, one in by_question.items()}
    first = next(iter(figures.values()))
    if not task.multi_label:
        return {"task": task.name, **first}
    return {"task": task.name} | {name: {q: figures[q][name] for q in figures} for name in first}


def _figures(one: Agreement) -> dict[str, object]:
    pairs = {" and ".join(pair): kappa for pair, kappa in one.cohen.items()}
    return {
        "items": one.fleiss.items,
        "fleiss_kappa": one.fleiss.value,
        "fleiss_interval": one.fleiss.interval,
        "cohen_kappa": {pair: kappa.value for pair, kappa in pairs.items()},
        "cohen_interval": {pair: kappa.interval for pair, kappa in pairs.items()},
    }


def _in_words(kappa: Kappa) -> str:
    if kappa.value is None:
        return "not defined, as every answer is the same" if kappa.items else "no shared item"
    interval = " (95%: {:.3f} to {:.3f})".format(*kappa.interval) if kappa.interval else ""
    return f"{kappa.value:.4f}{interval} on {kappa.items} items"
