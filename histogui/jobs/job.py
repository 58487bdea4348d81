"""A job is named, not imported, so that only the worker pays for its libraries."""

import inspect
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module

from histogui.domain.progress import Report


@dataclass(frozen=True)
class Job:
    """A call of `function`, written "package.module:name". Arguments and result must pickle."""

    title: str
    """Names the job in a sentence, as in "The analysis of smear.svs"."""
    function: str
    arguments: Mapping[str, object] = field(default_factory=dict)
    patience_s: float = 600
    """After so long without progress, computing or reading, the job is taken to hang."""

    def run(self, report: Report) -> object:
        """Call the function here and now, with `report` if it has a parameter of that name."""
        function = pkgutil.resolve_name(self.function)
        if "report" in inspect.signature(function).parameters:
            return function(**self.arguments, report=report)
        return function(**self.arguments)


def preload(modules: list[str]) -> None:
    """A job that imports what later jobs will need."""
    for module in modules:
        import_module(module)
