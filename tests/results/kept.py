"""Results on disk, of a given size and age."""

import os
import time

from histogui.results.request import results_folder

HOUR_S = 3600


def keep(slide, size_bytes, hours_ago):
    folder = results_folder(slide)
    folder.mkdir(parents=True)
    (folder / "results.sqlite").write_bytes(bytes(size_bytes))
    os.utime(folder, (time.time() - hours_ago * HOUR_S,) * 2)
    return folder
