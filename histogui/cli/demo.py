"""`histogui demo`: a drawn smear, through the real models."""

from histogui import files
from histogui.cli.console import progress_bar, say
from histogui.cli.window import has_display, show


def command() -> None:
    """Open the window on a synthetic sample slide, and analyse it."""
    if has_display():
        show([], sample=True)
    else:
        _analyse_without_window()


def _analyse_without_window() -> None:
    # Imported here, so that the window does not wait for them.
    from histogui.cli import analyze
    from histogui.sample import sample_slide

    say("There is no display, so the synthetic sample is analysed on the command line.")
    with progress_bar() as report:
        slide = sample_slide(report)
    analyze.command([slide], model="thyroid", out=files.home() / "sample" / "results")
