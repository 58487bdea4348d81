"""Work that runs ahead of whoever takes its results."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor
from itertools import islice


def overlapped[T, R](
    executor: Executor, work: Callable[[T], R], items: Iterable[T], ahead: int
) -> Generator[list[R]]:
    """The results in order, as many at a time as are ready; up to `ahead` are in hand meanwhile."""
    futures = (executor.submit(work, item) for item in items)
    in_hand = deque(islice(futures, ahead))
    while in_hand:
        ready = [in_hand.popleft().result()]
        while in_hand and in_hand[0].done():
            ready.append(in_hand.popleft().result())
        in_hand.extend(islice(futures, len(ready)))
        yield ready
