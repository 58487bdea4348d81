"""Readers and cases that were made twice, on two workstations, and are in truth one."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Case, Reader, Sameness, name_key
from histogui.project.store import Project


@dataclass(frozen=True)
class Namesakes:
    """Two readers or two cases of one name, of which nobody has said whether they are the same."""

    first: Reader | Case
    second: Reader | Case


class Identities:
    """Called with a reader's or case's id, gives the one id that stands for all who are it."""

    def __init__(self, project: Project) -> None:
        self._lesser: dict[str, str] = {}
        for answer in project.all(Sameness):
            least, greatest = sorted((self(answer.first), self(answer.second)))
            if answer.same and least != greatest:
                self._lesser[greatest] = least

    def __call__(self, id: str) -> str:
        while id in self._lesser:
            id = self._lesser[id]
        return id


def readers(project: Project) -> list[Reader]:
    """Each person once, by name, under the id that ballots use."""
    identity = Identities(project)
    people = {identity(reader.id): reader for reader in (project.reader, *project.all(Reader))}
    named = (replace(reader, id=id) for id, reader in people.items())
    return sorted(named, key=lambda reader: (name_key(reader.name), reader.id))


def reader_names(project: Project) -> dict[str, str]:
    """By any of a reader's ids. Different people of one name are numbered."""
    names: dict[str, str] = {}
    recorded = project.all(Reader)
    ids = {reader.id for reader in recorded}
    # One who has yet to make an edit must not shift the others' numbers.
    for reader in sorted(readers(project), key=lambda reader: reader.id not in ids):
        name, number = reader.name, 1
        while name_key(name) in map(name_key, names.values()):
            number += 1
            name = f"{reader.name} ({number})"
        names[reader.id] = name
    identity = Identities(project)
    return names | {reader.id: names[identity(reader.id)] for reader in recorded}


def find_reader(project: Project, name: str) -> Reader:
    """By the name that `reader_names` gives. A slip of the hand makes no new reader."""
    names = reader_names(project)
    for reader in readers(project):
        if name_key(name) == name_key(names[reader.id]):
            return reader
    raise HistoGUIError(
        f"{project.folder} has no reader called {name}; give one of "
        f"{', '.join(sorted(set(names.values())))}."
    )


def rename_reader(project: Project, name: str) -> None:
    """Rename the reader who is at work."""
    if not name.strip():
        raise HistoGUIError("A reader needs a name; type one.")
    identity = Identities(project)
    with project.edit("rename reader") as edit:
        for reader in project.all(Reader):
            if identity(reader.id) == identity(project.reader.id):
                edit.put(replace(reader, name=name.strip()))
    project.read_as(replace(project.reader, name=name.strip()))


def namesakes(project: Project) -> list[Namesakes]:
    """The questions that merging has left open. Until answered, the two count as different."""
    identity = Identities(project)
    answered = {frozenset(map(identity, (s.first, s.second))) for s in project.all(Sameness)}
    by_name: dict[tuple[type, str], dict[str, Reader | Case]] = defaultdict(dict)
    named: list[Reader | Case] = [*project.all(Reader), *project.all(Case)]
    for thing in named:
        by_name[type(thing), name_key(thing.name)][identity(thing.id)] = thing
    return [
        Namesakes(things[first], things[second])
        for things in by_name.values()
        for first, second in combinations(sorted(things), 2)
        if frozenset((first, second)) not in answered
    ]


def answer_namesakes(project: Project, question: Namesakes, same: bool) -> None:
    first, second = sorted((question.first.id, question.second.id))
    with project.edit("join namesakes" if same else "keep namesakes apart") as edit:
        edit.put(Sameness(first, second, same))
