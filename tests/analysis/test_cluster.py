import json
import socket
import threading
from contextlib import contextmanager
from dataclasses import replace

import psutil
import pytest

from histogui.analysis import cluster
from histogui.catalog.library import find_model
from histogui.domain.errors import HistoGUIError
from histogui.results.reader import read_results
from tests.analysis.slides import analysed, findings, request, smear_at

distributed = pytest.importorskip("distributed")


def local_cluster(**options):
    return distributed.LocalCluster(
        threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", **options
    )


@contextmanager
def killing_one(workers, task_name):
    """Kills the first worker that is given such a task."""
    pids = {nanny.worker_address: nanny.pid for nanny in workers.workers.values()}
    killed, over = [], threading.Event()

    def watch():
        while not (killed or over.wait(0.005)):
            for address, worker in list(workers.scheduler.workers.items()):
                if any(task_name in task.key for task in list(worker.processing)) and not killed:
                    psutil.Process(pids[address]).kill()
                    killed.append(address)

    killer = threading.Thread(target=watch)
    killer.start()
    try:
        yield
    finally:
        over.set()
        killer.join()
    assert killed
    assert killed[0] not in workers.scheduler.workers


def test_a_cluster_that_loses_a_worker_gives_what_a_local_run_does(histogui, tmp_path):
    slide, out = tmp_path / "slides" / "strip.tif", tmp_path / "out"
    centres = [(x, 30) for x in range(20, 2800, 83)]
    smear_at(slide, centres, 2816, 64)
    (slide.parent / "bad.svs").write_text("not a slide")
    with local_cluster(n_workers=2) as workers, killing_one(workers, "_examine"):
        options = "--model", "thyroid", "--out", out, "--scheduler", workers.scheduler_address
        code, _, told = histogui("analyze", slide.parent, *options)
    assert (code, "bad.svs is not an image" in told) == (1, True)
    assert json.loads((out / "strip.json").read_bytes())["count"] == len(centres)

    asked = request(slide, "thyroid")
    from_cluster = findings(read_results(asked))
    asked.path.unlink()
    assert from_cluster == findings(analysed(slide, "thyroid"))


def test_a_slide_that_kills_too_many_workers_is_one_sentence(tmp_path):
    smear_at(tmp_path / "one.tif", [(30, 30)], 64, 64)
    with (
        local_cluster(n_workers=1, scheduler_kwargs={"allowed_failures": 0}) as workers,
        killing_one(workers, "_grid"),
        pytest.raises(HistoGUIError, match=r"one\.tif ended several workers"),
    ):
        cluster.analyse_on(workers.scheduler_address, request(tmp_path / "one.tif"))


def test_a_worker_says_which_file_it_cannot_find(tmp_path):
    smear_at(tmp_path / "one.tif", [(30, 30)], 64, 64)
    asked, bundled = request(tmp_path / "one.tif"), find_model("nuclei")
    own = replace(bundled, card=bundled.card.model_copy(update={"version": "nuclei-other"}))
    with local_cluster(n_workers=1, processes=False, protocol="tcp") as workers:
        address = workers.scheduler_address
        with pytest.raises(HistoGUIError, match=r"cannot find .*elsewhere\.tif"):
            cluster.analyse_on(address, replace(asked, slide=tmp_path / "elsewhere.tif"))
        with pytest.raises(HistoGUIError, match="cannot find the model"):
            cluster.analyse_on(address, replace(asked, model=own))


def test_a_cluster_that_is_absent_or_empty_is_one_sentence(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_S", 0.5)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{unanswered.getsockname()[1]}", ""):
            with pytest.raises(HistoGUIError, match="No Dask scheduler answers"):
                cluster.check(address)
    monkeypatch.undo()
    monkeypatch.setattr(cluster, "_WORKERS_S", 0.1)
    with local_cluster(n_workers=0) as empty, pytest.raises(HistoGUIError, match="has no worker"):
        cluster.check(empty.scheduler_address)
