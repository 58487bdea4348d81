"""One summary of several pictures of a specimen. Where they overlap, a cell counts twice."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from histogui.results.summary import Nuclei, Summary, Tally


def pooled(summaries: Sequence[Summary]) -> Summary:
    """Of at least one, all from the same model. Fragments belong to a picture, and are left out."""
    whole, nuclei = _sum(summaries), [summary.nuclei for summary in summaries if summary.nuclei]
    gaps: dict[str, float] = defaultdict(float)
    for summary in summaries:
        for reason, mm2 in summary.not_examined_mm2.items():
            gaps[reason] += mm2
    return Summary(
        count=whole.count,
        assessed=whole.assessed,
        calls=whole.calls,
        examined_mm2=sum(summary.examined_mm2 for summary in summaries),
        glass_mm2=sum(summary.glass_mm2 for summary in summaries),
        not_examined_mm2=dict(gaps),
        nuclei=_nuclei(nuclei) if nuclei else None,
        fragments=None,
        not_applicable=dict(
            sum((Counter(summary.not_applicable) for summary in summaries), Counter())
        ),
    )


def _nuclei(parts: Sequence[Nuclei]) -> Nuclei:
    return Nuclei(
        groups=sum(part.groups for part in parts),
        grouped=_sum([part.grouped for part in parts]),
        loose=_sum([part.loose for part in parts]),
        not_target=sum(part.not_target for part in parts),
    )


def _sum(tallies: Sequence[Tally]) -> Tally:
    calls = Counter[str]()
    for tally in tallies:
        calls.update(tally.calls)  # unlike +, this keeps a count of 0
    return Tally(sum(t.count for t in tallies), sum(t.assessed for t in tallies), dict(calls))
