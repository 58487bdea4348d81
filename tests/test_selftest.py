import os
import threading

from histogui.selftest import CHECKS, run_checks, verdict


def test_every_check_passes_and_leaves_the_users_folder_alone(histogui, home, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")  # Qt itself stays offscreen
    code, printed, _ = histogui("selftest", "--device", "cpu")
    assert code == 0, printed
    for expected in (*(f"ok     {title}:" for title in (*CHECKS, "Window")), "torch 2.", "CPU"):
        assert expected in printed
    assert not list(home.iterdir())


def dies(trial):
    os._exit(3)


def lacks_a_library(trial):
    raise ImportError("libfoo.so.1: cannot open shared object file")


def passes(trial):
    return os.getpid()


def test_a_failure_is_named_and_does_not_stop_the_rest():
    checks = {name: f"tests.test_selftest:{name}" for name in ("dies", "lacks_a_library", "passes")}
    findings = list(run_checks(checks, threading.Event()))
    assert [finding.passed for finding in findings] == [False, False, True]
    assert "libfoo.so.1" in findings[1].text
    assert int(findings[2].text) != os.getpid()
    assert verdict(findings).startswith("Failed: dies, lacks_a_library.")
