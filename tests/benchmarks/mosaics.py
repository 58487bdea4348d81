"""Pyramidal slides laid out from the real fields of thyroid-fields, and kept between runs."""

import csv
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import imagecodecs
import numpy as np
import platformdirs
from PIL import Image
from tifffile import TiffWriter

from histogui import files
from histogui.examples.crop import resample

MPP = 0.317
FIELD = np.array([1024, 768])
FIELD_MM2 = FIELD.prod() * (MPP / 1000) ** 2
GLASS = -1
_TILE_PX = 256
_DOWNSAMPLES = 1, 4, 16, 64


def cache_folder():
    default = platformdirs.user_cache_path("HistoGUI", False) / "benchmarks"
    return Path(os.environ.get("HISTOGUI_BENCHMARKS") or default)


@cache
def fields():
    folder = Path(os.environ["HISTOGUI_TEST_DATA"]) / "thyroid-fields"
    with (folder / "labels.csv").open(encoding="utf-8") as table:
        names = [row["image"] for row in csv.DictReader(table) if float(row["mpp"]) == MPP]
    return [np.array(Image.open(folder / name).convert("RGB")) for name in names[:36]]


@dataclass(frozen=True, eq=False)
class Mosaic:
    name: str
    layout: np.ndarray
    """In rows and columns, the number of a field or `GLASS`."""
    side_px: int | None = None
    """To which the slide is cut."""

    @property
    def size(self):
        return (self.side_px,) * 2 if self.side_px else (FIELD * self.layout.shape[::-1]).tolist()

    @property
    def mm2(self):
        return np.prod(self.size) * (MPP / 1000) ** 2

    @property
    def path(self):
        """The slide is written if it is not there yet."""
        path = cache_folder() / f"{self.name}.tif"
        if not path.exists():
            with files.written_whole(path) as draft, TiffWriter(draft, bigtiff=True) as tiff:
                for downsample in _DOWNSAMPLES:
                    self._write_level(tiff, downsample)
        return path

    def _write_level(self, tiff, downsample):
        width, height = (side // downsample for side in self.size)
        if downsample > 1 and max(width, height) < _TILE_PX:
            return
        tiff.write(
            self._tiles(downsample, width, height),
            shape=(height, width, 3),
            dtype=np.uint8,
            tile=(_TILE_PX, _TILE_PX),
            photometric="ycbcr",
            subsampling=(2, 2),
            compression="jpeg",
            subfiletype=int(downsample > 1),
            resolution=(1e4 / MPP / downsample,) * 2,
            resolutionunit="centimeter",
            metadata=None,
        )

    def _tiles(self, downsample, width, height):
        """A tile that shows the same as an earlier one is not encoded again."""
        glass = np.random.default_rng(0).normal(238, 1.5, fields()[0].shape).astype(np.uint8)
        pictures = np.stack([resample(each, 1 / downsample) for each in (*fields(), glass)])
        _, high, wide, _ = pictures.shape

        @cache
        def encoded(shown, x, y):
            whole = np.vstack([np.hstack(pictures[list(line)]) for line in shown])
            tile = np.ascontiguousarray(whole[y : y + _TILE_PX, x : x + _TILE_PX])
            return imagecodecs.jpeg_encode(tile, 90, subsampling="420")

        layout = np.pad(self.layout, (0, _TILE_PX), constant_values=GLASS)
        for y in range(0, height, _TILE_PX):
            lines = layout[y // high : (y + _TILE_PX - 1) // high + 1]
            for x in range(0, width, _TILE_PX):
                shown = lines[:, x // wide : (x + _TILE_PX - 1) // wide + 1]
                yield encoded(tuple(map(tuple, shown.tolist())), x % wide, y % high)


def _shuffled(rows, columns):
    """Each field equally often, or nearly."""
    return np.random.default_rng(0).permutation(rows * columns).reshape(rows, columns) % 36


def _scattered(rows, columns, count):
    layout = np.random.default_rng(0).permutation(rows * columns).reshape(rows, columns)
    return np.where(layout < count, layout % 36, GLASS)


def _disc(side_px):
    columns, rows = -(-side_px // FIELD)
    y, x = (np.mgrid[:rows, :columns] + 0.5) * FIELD[::-1, None, None] / side_px - 0.5
    return np.where(np.hypot(x, y) < 0.48, _shuffled(rows, columns), GLASS)


DENSE = Mosaic("dense", _shuffled(6, 6))
DENSE_10 = Mosaic("dense-10", _shuffled(20, 18))
SPARSE = Mosaic("sparse", _scattered(50, 36, 36))
GIANT = Mosaic("giant", _disc(100_000), 100_000)
