"""The worker's side of the self-test."""

import os
import pkgutil

from histogui.domain.errors import HistoGUIError
from histogui.selftest import Trial


def run_apart(function: str, trial: Trial) -> str:
    os.environ["HISTOGUI_HOME"] = str(trial.folder)
    try:
        return str(pkgutil.resolve_name(function)(trial))
    except (ImportError, OSError, RuntimeError) as error:
        # No patient's data is in play here, so a library's own words can be shown.
        raise HistoGUIError(f"{type(error).__name__}: {' '.join(str(error).split())}") from error
