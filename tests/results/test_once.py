import time
from concurrent.futures import ThreadPoolExecutor

from histogui.results.once import worked_out_once


def test_threads_that_ask_together_share_one_answer():
    class Slow:
        @worked_out_once
        def answer(self):
            time.sleep(0.05)
            return object()

    first, second = Slow(), Slow()
    with ThreadPoolExecutor(4) as pool:
        answers = set(pool.map(lambda each: each.answer, [first] * 4))
    assert answers == {first.answer} != {second.answer}
