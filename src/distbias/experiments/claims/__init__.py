"""The paper's claims, each with the rule that turns a run's evidence into a verdict."""

import pandas as pd

from distbias.experiments.claims import geometry, learning  # noqa: F401  (they enter their claims)
from distbias.experiments.claims.evidence import Evidence
from distbias.experiments.claims.ledger import CLAIMS, judge_all


def verdicts(evidence: Evidence) -> pd.DataFrame:
    return judge_all(CLAIMS.values(), evidence)
