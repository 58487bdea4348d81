from histogui.analysis import batch
from histogui.domain.errors import HistoGUIError


def test_one_bad_photograph_does_not_stop_the_others(monkeypatch):
    analysed = []

    def analyse(request, report):
        if request == "bad":
            raise HistoGUIError("It is bad.")
        analysed.append(request)

    monkeypatch.setattr(batch, "analyse", analyse)
    assert batch.analyse_each(["bad", "good"]) == ["It is bad."]
    assert analysed == ["good"]
