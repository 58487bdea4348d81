from dataclasses import replace

import numpy as np
import pytest

from histogui.domain.region import Region
from histogui.domain.task import COLORECTAL, SERRATED, THYROID
from histogui.results.area import Area
from histogui.results.doubt import doubt
from histogui.results.fragments import fragments, gravest_first
from histogui.results.grid import Grid
from histogui.results.results import tile_stride
from histogui.results.screening import screener_among
from tests.results import planted

GRID = Grid(Region(0, 0, 9000, 9000), 9000, 9000, 0.5, 0.5)
STRIDE = tile_stride(SERRATED, 0.5)
NORMAL, POLYP, _, LOW, HIGH, CARCINOMA, OTHER = np.eye(7)
HP, SSA, UNSURE = (0.9, 0.1), (0.1, 0.9), (0.5, 0.5)


def screened(*pieces, strangeness=0, **card):
    """Each piece is a fragment: a list of (what colorectal says, what serrated says)."""
    screener = planted.model(COLORECTAL, min_confidence=0.7, **card)
    asked = replace(planted.request(SERRATED, min_confidence=0.7), screener=screener)
    rows = (planted.row(400, 400 + 900 * n, len(piece), STRIDE) for n, piece in enumerate(pieces))
    first, second = zip(*(tile for piece in pieces for tile in piece), strict=True)
    area, rings = planted.area(asked, 0, np.concatenate(list(rows)), second)
    table = np.column_stack([area.table, np.full(len(first), strangeness), first])
    return planted.store(asked, (Area(0, area.status, table), rings), grid=GRID)


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        (NORMAL, "normal"),
        (LOW, "neoplasia"),
        ((HIGH + CARCINOMA) / 2, "neoplasia"),
        (OTHER, "other"),
        (POLYP, None),
        (0.6 * NORMAL + 0.4 * POLYP, None),
        (np.full(7, 1 / 7), None),
    ],
)
def test_only_a_confident_screener_rules_a_tile_out(said, reason):
    results = screened([(said, SSA)])
    assert getattr(results.exclusion(0), "key", None) == reason
    assert results.calls.any() == (reason is None)


@pytest.mark.parametrize("card", [{"unfamiliar_above": 1}, {"not_validated": ("Normal",)}])
def test_a_screener_that_makes_no_call_rules_nothing_out(card):
    assert not screened([(NORMAL, HP)], strangeness=2, **card).not_applicable.any()


def test_hp_never_speaks_for_normal_mucosa_or_for_a_carcinoma():
    results = screened(
        [(POLYP, (0.95, 0.05))] * 5,
        [(NORMAL, HP)] * 4 + [(POLYP, HP)],
        [(POLYP, UNSURE)] * 2,
        [(NORMAL, HP)] * 4 + [(POLYP, SSA)],
        [(POLYP, HP)] * 5 + [(CARCINOMA, HP)],
    )
    listed = gravest_first(fragments(results), results.card)
    assert [(each.leading, each.not_applicable) for each in listed] == [
        ("not-applicable", {"neoplasia": 1}),
        ("SSA", {"normal": 4}),
        ("indeterminate", {}),
        ("HP", {}),
        ("not-applicable", {"normal": 4}),
    ]
    assert doubt(results) == 2 / 23


def test_a_screener_is_of_the_right_task_and_has_a_scale():
    unscaled, right = planted.model(replace(COLORECTAL, mpp=None)), planted.model(COLORECTAL)
    models = [None, planted.model(THYROID), unscaled, right]
    assert screener_among(models, SERRATED) is right
    assert screener_among(models, COLORECTAL) is None


def test_a_fragment_without_features_is_not_in_doubt():
    asked = planted.request(replace(COLORECTAL, kind="multi-label"))
    results = planted.store(asked, planted.area(asked, 0, [(400, 400)], 0.01), grid=GRID)
    (fragment,) = fragments(results)
    assert (fragment.leading, fragment.indeterminate, doubt(results)) == ("none", 0, 0)
