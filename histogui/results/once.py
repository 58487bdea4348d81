"""A property too dear to work out twice."""

from collections.abc import Callable
from functools import cached_property
from threading import Lock
from typing import Any


class worked_out_once[T](cached_property[T]):
    """Threads that ask meanwhile wait, where a `cached_property` has each do the work again."""

    def __init__(self, work: Callable[[Any], T]) -> None:
        lock = Lock()

        def in_turn(instance: object) -> T:
            with lock:
                known = vars(instance)
                if work.__name__ not in known:
                    known[work.__name__] = work(instance)
                value: T = known[work.__name__]
                return value

        super().__init__(in_turn)
