"""How long a job has still to go."""

from dataclasses import dataclass

from histogui.domain.progress import Progress


@dataclass
class Pace:
    """Measured from the first report of each stage, so work done before a resume is left out."""

    _first: Progress | None = None
    _first_at_s: float = 0

    def seconds_left(self, progress: Progress, now_s: float) -> float | None:
        """None until the stage has run for long enough to tell."""
        if self._first is None or self._first.stage != progress.stage:
            self._first, self._first_at_s = progress, now_s
        steps, elapsed_s = progress.done - self._first.done, now_s - self._first_at_s
        if steps <= 0 or elapsed_s < 1:
            return None
        return (progress.total - progress.done) * elapsed_s / steps
