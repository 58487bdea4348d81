"""Analysis of a slide on a Dask cluster.

Its workers read the slide and the models from shared storage, and send back what they find. The
results file is written here alone, as in a local run, and this process needs no torch.
"""

import gc
import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import metadata
from itertools import batched, chain
from typing import TYPE_CHECKING

from histogui import __version__
from histogui.allocator import return_freed_memory
from histogui.analysis.filling import Batches, fill
from histogui.catalog.model import Model, bundled_models, read_model
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Report, silent
from histogui.overlap import overlapped
from histogui.results.area import Examined
from histogui.results.grid import Grid
from histogui.results.request import Request

if TYPE_CHECKING:
    from distributed import Client

    from histogui.analysis.run import Examiner

_CONNECT_S = 10
_WORKERS_S = 60
_MOST_AREAS = 64  # in a task: seconds of work, against a tenth of one to open the slide
_TASKS_PER_THREAD = 4


def check(address: str) -> None:
    """Raise unless the cluster is there and has a worker, and all of them run this HistoGUI."""
    with _connected(address) as client:
        try:
            client.wait_for_workers(1, _WORKERS_S)
        except TimeoutError as error:
            raise HistoGUIError(
                f"The cluster at {address} has no worker; start one with `dask worker {address}`."
            ) from error
        for worker, version in client.run(metadata.version, "histogui", on_error="return").items():
            if version != __version__:
                raise HistoGUIError(
                    f"The worker {worker} does not have HistoGUI {__version__}; install that "
                    "version on every machine of the cluster."
                )


def analyse_on(address: str, request: Request, report: Report = silent) -> None:
    """As `run.analyse`. When a worker dies, Dask gives its areas to the others."""
    sent = _with_models(request, lambda model: replace(model, folder=model.folder.resolve()))
    with _connected(address) as client:
        from distributed import KilledWorker

        def examine_all(numbers: list[int]) -> Batches:
            tasks = _TASKS_PER_THREAD * max(1, sum(client.nthreads().values()))
            size = min(math.ceil(len(numbers) / tasks), _MOST_AREAS) or 1
            parts = list(batched(numbers, size, strict=False))
            # All at once: workers that join meanwhile then find work, and Dask holds back the rest.
            for ready in overlapped(executor, partial(_examine, sent), parts, len(parts)):
                yield list(chain.from_iterable(ready))

        executor = client.get_executor(pure=False)
        try:
            fill(request, executor.submit(_grid, sent).result(), examine_all, report)
        except KilledWorker as error:
            raise HistoGUIError(
                f"{request.slide} ended several workers of the cluster, from a damaged file or a "
                "lack of memory; copy the slide again, or give the workers more memory."
            ) from error
        except CancelledError as error:
            raise HistoGUIError(
                f"The cluster at {address} was lost during the analysis of {request.slide}; what "
                "was finished is kept, so try again."
            ) from error


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    try:
        from distributed import Client
    except ImportError as error:
        raise HistoGUIError(
            "A cluster needs Dask, which is not installed; install histogui[cluster]."
        ) from error
    # A client that failed to connect closes when it is collected, and needs a lock for that which
    # a starting one holds.
    gc.collect()
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise HistoGUIError(
            f"No Dask scheduler answers at {address}; give the address that `dask scheduler` "
            "prints, such as tcp://10.0.0.5:8786."
        ) from error
    with client:
        yield client


def _with_models(request: Request, change: Callable[[Model], Model]) -> Request:
    return replace(
        request,
        model=change(request.model),
        segmenter=request.segmenter and change(request.segmenter),
        screener=request.screener and change(request.screener),
    )


# The rest runs on the workers. Torch is imported late, since the scheduler imports this too.


def _grid(request: Request) -> Grid:
    with _examiner(request) as examiner:
        return examiner.grid


def _examine(request: Request, numbers: Iterable[int]) -> list[Examined]:
    from histogui.analysis.run import examine

    return_freed_memory()  # these processes are not started as our own workers are
    with _examiner(request) as examiner:
        return [examine(examiner, number) for number in numbers]


@contextmanager
def _examiner(request: Request) -> Iterator[Examiner]:
    import torch

    from histogui.analysis.run import open_examiner

    if not request.slide.exists():
        raise HistoGUIError(
            f"A worker of the cluster cannot find {request.slide}; keep the slides on storage "
            "that every machine has at the same path."
        )
    torch.set_num_threads(1)  # Dask runs a task on each core
    with open_examiner(_with_models(request, _found_here)) as examiner:
        yield examiner


def _found_here(model: Model) -> Model:
    """A bundled model is taken from this machine's installation, wherever that lies."""
    for bundled in bundled_models():
        if bundled.card == model.card:
            return bundled
    if not model.folder.is_dir() or read_model(model.folder).card != model.card:
        raise HistoGUIError(
            f"A worker of the cluster cannot find the model {model.card.name} in {model.folder}; "
            "keep it on storage that every machine has at the same path."
        )
    return model
