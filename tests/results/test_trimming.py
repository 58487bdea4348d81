import shutil

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from histogui import storage
from histogui.results import trimming
from histogui.results.store import open_store
from histogui.storage import Storage
from tests.results.kept import keep


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.dictionaries(st.integers(0, 30), st.integers(1, 900), max_size=8), st.integers(1, 3000))
def test_the_fewest_and_oldest_go_and_never_a_recent_one(home, size_by_age, cap_bytes):
    shutil.rmtree(home / "results", ignore_errors=True)
    storage.save(Storage(results_cap_gb=(cap_bytes + 0.5) / 1e9))
    folders = {age: keep(str(age), size, age * 1.01) for age, size in size_by_age.items()}
    trimming.trim()
    left = {age for age, folder in folders.items() if folder.exists()}
    gone, left_bytes = folders.keys() - left, sum(size_by_age[age] for age in left)
    assert 0 not in gone
    assert left_bytes <= cap_bytes or left == {0}
    if gone:
        assert min(gone) > max(left, default=-1)
        assert left_bytes + size_by_age[min(gone)] > cap_bytes


def test_what_is_shown_or_written_stays_and_so_does_anything_but_results(home):
    storage.save(Storage(results_cap_gb=1e-9))
    shown, written, idle = (keep(slide, 0, 5) for slide in ("shown", "written", "idle"))
    foreign = keep("foreign", 100, 9).rename(home / "results" / "my notes")
    with open_store(written / "results.sqlite") as store:
        store.connection.execute("CREATE TABLE areas (number)")
    trimming.mark_used(["shown", "never analysed"])
    trimming.trim()
    assert [folder.exists() for folder in (shown, written, foreign, idle)] == [1, 1, 1, 0]
