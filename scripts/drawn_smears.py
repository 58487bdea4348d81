"""Draw smears with thin blood, as further training fields for the nuclei model.

    python scripts/drawn_smears.py data/drawn-smears

The real fields show few lone red cells on clear glass, and a model that has seen only those
outlines such cells as nuclei. These fields only train: no figure is measured on them.
"""

import csv
import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from histogui.sample import random_smear

FIELDS, SIDE_UM, MPP = 12, 220, 0.3125


def main(out: Path) -> None:
    side_px = round(SIDE_UM / MPP)
    out.mkdir(parents=True)
    with (out / "labels.csv").open("w", newline="", encoding="utf-8") as table:
        rows = csv.writer(table)
        rows.writerow(["image", "mask", "group", "mpp", "split"])
        for n in range(FIELDS):
            smear = random_smear(SIDE_UM, SIDE_UM, groups=n % 2, seed=1000 + n, blood=0.2 + n / 15)
            mask = np.zeros((side_px, side_px), np.uint16)
            for number, outline in enumerate(smear.outlines(MPP), start=1):
                cv2.fillPoly(mask, [outline.astype(np.int32)], number)
            Image.fromarray(smear.draw(0, 0, side_px, side_px, MPP)).save(
                out / f"{n}.jpg", quality=90
            )
            Image.fromarray(mask).save(out / f"{n}.png")
            rows.writerow([f"{n}.jpg", f"{n}.png", f"drawn-{n}", MPP, "train"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
