"""What a reader concludes of a case. The program offers the categories, and never picks one."""

from dataclasses import dataclass

MAX_COMMENT_LETTERS = 5000

BETHESDA = "Thyroid cytology (Bethesda System, 2023)"
POLYP = "Colorectal polyp"

SCHEMES = {
    BETHESDA: (
        "Bethesda I: Nondiagnostic",
        "Bethesda II: Benign",
        "Bethesda III: Atypia of undetermined significance",
        "Bethesda IV: Follicular neoplasm",
        "Bethesda V: Suspicious for malignancy",
        "Bethesda VI: Malignant",
    ),
    POLYP: (
        "Normal mucosa",
        "Inflammatory polyp",
        "Hyperplastic polyp",
        "Sessile serrated lesion (SSL/SSA)",
        "Sessile serrated lesion with dysplasia",
        "Traditional serrated adenoma",
        "Serrated polyp, indeterminate",
        "Adenoma with low-grade dysplasia",
        "Adenoma with high-grade dysplasia",
        "Adenocarcinoma",
        "Indeterminate",
    ),
}
"""By the kind of specimen. Any other diagnosis goes in the comment."""


@dataclass(frozen=True)
class Conclusion:
    """One reader's. It has a category, a comment or both."""

    case: str
    reader: str
    category: str
    comment: str
    slides: tuple[str, ...]
    """Those that the case had at the time."""

    @property
    def id(self) -> str:
        return f"{self.case}:{self.reader}"
