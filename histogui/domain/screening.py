"""Questions that make sense only of some tissue, and whose model says where they do not."""

from dataclasses import dataclass

from histogui.domain.task import COLORECTAL, SERRATED


@dataclass(frozen=True)
class Exclusion:
    """A reason not to ask. The probabilities of the screening model's `classes` add up to it."""

    key: str
    title: str
    classes: tuple[str, ...]
    grave: bool = False
    """It matters more than a harmless answer to the question would."""


@dataclass(frozen=True)
class Screen:
    task: str
    """The name of the task whose model screens."""
    exclusions: tuple[Exclusion, ...]


SCREENS = {
    SERRATED.name: Screen(
        COLORECTAL.name,
        (
            Exclusion(
                "neoplasia",
                "Neoplasia or carcinoma",
                ("Low-grade IN", "High-grade IN", "Adenocarcinoma"),
                grave=True,
            ),
            Exclusion("normal", "Normal mucosa", ("Normal",)),
            Exclusion("other", "Other tissue", ("Other tissue",)),
        ),
    )
}
"""By the name of the task that is screened."""
