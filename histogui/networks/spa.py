"""The constants of the SPA loss (Cheng and Vasconcelos, 2024), and its link to a probability."""

import math

from torch import Tensor
from torch.nn.functional import softplus

ZETA_PRESENT, K_PRESENT, B_PRESENT = 1.0, 1.0, 0.0
ZETA_ABSENT, K_ABSENT, B_ABSENT = 5.0, 3.0, 1.0


def spa_logit(outputs: Tensor) -> Tensor:
    """The logit of the probability at which these outputs minimise the expected SPA loss."""
    return (
        math.log(K_ABSENT * ZETA_PRESENT / (K_PRESENT * ZETA_ABSENT))
        + softplus(K_PRESENT * (outputs - B_PRESENT))
        - softplus(-K_ABSENT * (outputs - B_ABSENT))
    )
