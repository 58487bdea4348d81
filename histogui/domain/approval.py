"""The audit trail's line for a model that was put in use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ModelApproval:
    """The approving reader and the time are those of its record."""

    id: str
    task: str
    version: str
    replaced: str | None
    """The version that was in use until then."""
