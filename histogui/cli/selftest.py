"""`histogui selftest`: whether this installation works."""

import threading
from typing import Annotated

import typer

from histogui.cli.window import has_display
from histogui.selftest import CHECKS, WINDOW, run_checks, verdict


def command(
    device: Annotated[str | None, typer.Option(help="cpu, cuda or mps.")] = None,
) -> None:
    """Read a slide, run every bundled model, a Grad-CAM and a training step; show the versions."""
    findings = []
    for finding in run_checks(
        CHECKS | (WINDOW if has_display() else {}), threading.Event(), device
    ):
        findings.append(finding)
        print(finding, flush=True)
    print(
        verdict(findings)
        + " There is no display, so the window was not tried." * (not has_display())
    )
    if not all(finding.passed for finding in findings):
        raise typer.Exit(1)
