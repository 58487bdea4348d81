"""Whether this installation works: each step of the product, on a drawn slide, in a worker."""

import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from histogui.domain.errors import Cancelled
from histogui.domain.progress import silent
from histogui.jobs.job import Job
from histogui.jobs.worker import Worker, WorkerLost
from histogui.log import explain

CHECKS = {
    "Versions": "histogui.selftest.checks:versions",
    "Device": "histogui.selftest.checks:device_in_use",
    "Slide": "histogui.selftest.checks:slide",
    "Mask R-CNN": "histogui.selftest.checks:outlines",
    "Thyroid classifier": "histogui.selftest.checks:thyroid",
    "Colorectal classifier": "histogui.selftest.checks:colorectal",
    "Grad-CAM": "histogui.selftest.checks:grad_cam",
    "Training step": "histogui.selftest.checks:training_step",
}
"""Each is given a `Trial`, and returns what it found or raises."""
WINDOW = {"Window": "histogui.gui.selftest:probe"}


@dataclass(frozen=True)
class Trial:
    folder: Path
    """Stands in for the user's own, which no check touches."""
    device: str | None


@dataclass(frozen=True)
class Finding:
    title: str
    passed: bool
    text: str
    seconds: float

    def __str__(self) -> str:
        verdict = "ok" if self.passed else "FAILED"
        return f"{verdict:<6} {self.title}: {self.text} ({self.seconds:.1f} s)"


def run_checks(
    checks: dict[str, str], cancel: threading.Event, device: str | None = None
) -> Iterator[Finding]:
    """One that fails, or even kills its worker, does not stop the others."""
    worker = Worker(grace_s=0)
    with ExitStack() as resources:
        scratch = tempfile.TemporaryDirectory(prefix="histogui-", ignore_cleanup_errors=True)
        # Labs have such names, and native libraries have stumbled over them.
        trial = Trial(Path(resources.enter_context(scratch), "Prüfung 検査"), device)
        resources.callback(worker.stop)
        for title, function in checks.items():
            arguments = {"function": function, "trial": trial}
            job = Job("The check", "histogui.selftest.apart:run_apart", arguments)
            began = time.monotonic()
            try:
                passed, text = True, str(worker.run(job, silent, cancel))
            except Cancelled:
                raise
            except WorkerLost:
                passed, text = False, "The worker process crashed, hung or ran out of memory."
            except Exception as error:
                passed, text = False, explain(error)
            yield Finding(title, passed, text, time.monotonic() - began)


def verdict(findings: list[Finding]) -> str:
    if failed := [finding.title for finding in findings if not finding.passed]:
        return f"Failed: {', '.join(failed)}. Install HistoGUI again, or send these lines to IT."
    return f"All {len(findings)} checks passed."
