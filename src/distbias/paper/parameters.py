"""Every parameter of a run, whose defaults are the paper's samples and our reading of its learners."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, create_model

from distbias.data.domains import DEVELOPMENT_DOMAINS, FRESH_DOMAINS, PAPER_DOMAINS, SECOND_DOMAINS
from distbias.options import Listed, Metrics, Options, Text, Whole, of_learner, parameter

# Where our reading of the paper differs from the library's defaults.
READING = {"uncovered": "opposite", "pruning": "reduced_error", "confidence": 0.25}
# The metrics that docs/analysis-plan.md adds to the paper's. A new built-in metric joins none.
FURTHER = [
    "wracc", "accuracy", "klosgen", "m_estimate", "f_measure", "cosine", "odds_ratio", "foil_gain",
    "j_measure", "hellinger", "kearns_mansour", "mantaras",
]  # fmt: skip
UNSEEN = [
    "kappa", "kulczynski", "least_contradiction", "lift", "c2", "g_mean", "q2", "s_bayesian", "relative_risk",
]  # fmt: skip
HELD_OUT = [
    "c1", "g_measure", "yails", "collective_strength", "goodman_kruskal", "max_confidence", "uncertainty", "linkage",
]  # fmt: skip
# What `quick` changes, unless the user has set it.
QUICK = {
    "domains": ["voting", "promoters", "crx", "heart", "bupa", "tic-tac-toe"],
    "repeats": 2,
    "folds": 3,
    "other_seeds": 1,
    "simulations": 200,
    "resamples": 200,
    "further_metrics": ["wracc", "m_estimate", "hellinger", "kearns_mansour"],
    "new_domains": ["saheart", "haberman"],
    "unseen_metrics": ["kappa", "lift", "g_mean"],
    "held_out_metrics": ["c1", "yails", "uncertainty"],
    "confirmation_tables": ["appendicitis", "breast-ljubljana", "ecoli", "glass", "wine"],
    "fresh_tables": ["ercp-pancreatitis", "leaf-shape", "neurocognition", "pbc"],
}

Names = Annotated[list[str], Listed]
Two = Annotated[list[float], Listed, Field(min_length=2, max_length=2)]
_AsRead: Any = create_model(
    "_AsRead", __base__=Options, **{name: of_learner(name, default) for name, default in READING.items()}
)


class Parameters(_AsRead):
    """`make docs` writes the notebooks' first cells and the reference page from these."""

    quick: bool = parameter(False, "A small run. What you set yourself stays")
    domains: Names = parameter(list(PAPER_DOMAINS), "Bundled data sets, by name")
    credit: Text = parameter("", "`download` or a path, to add the credit domain")
    example: str = parameter("heart", "The domain or table of the worked examples")
    point: Two = parameter([75, 25], "The point (p, n) of Figure 3a")
    totals: Two = parameter([100, 100], "The plane (P, N) of Figures 2 and 3a")
    readings: bool = parameter(True, "Whether to rerun Table 2 and the trees under other readings and seeds")
    other_seeds: Whole = parameter(4, "How many further seeds are tried", ge=1, le=1000)
    simulations: Whole = parameter(2000, "Simulated studies of each pitfall", ge=10, le=10_000)
    resamples: Whole = parameter(2000, "Resamples for each interval", ge=10, le=100_000)
    further_metrics: Metrics = parameter(FURTHER, "Join `metrics` beyond the paper")
    new_domains: Names = parameter(list(SECOND_DOMAINS), "The second sample of domains")
    unseen_metrics: Metrics = parameter(UNSEEN, "Join those in chapters 10 and 11")
    held_out_metrics: Metrics = parameter(HELD_OUT, "Join them too, and are also tested alone")
    confirmation_tables: Names = parameter(list(DEVELOPMENT_DOMAINS), "More data to develop on")
    fresh_tables: Names = parameter(list(FRESH_DOMAINS), "The test data")
    most_rows: Whole = parameter(1000, "A longer data set is sampled down to this", ge=100, le=10**9)
    output: Text = parameter("", "The output folder, if not one under `runs/`")

    def changed(self) -> dict[str, Any]:
        """What a notebook must be told, in plain types."""
        if self.quick:
            return self.model_dump(mode="json", include=self.model_fields_set)
        return self.model_dump(mode="json", exclude_defaults=True)

    def settings(self) -> dict[str, Any]:
        """All that bears on the results."""
        return self.model_dump(mode="json", exclude={"workers", "scheduler", "output"})

    @property
    def notice(self) -> str:
        """What every output of this run must say, if it is not the paper's protocol."""
        if self.quick:
            return "Quick run: not the paper's protocol"
        usual = (self.repeats, self.folds) == (10, 10)
        return "" if usual else f"{self.repeats} × {self.folds} folds: not the paper's protocol"


def parse(given: Mapping[str, Any]) -> Parameters:
    """Check names and values."""
    parameters = Parameters.of(given)
    return Parameters.of(QUICK | dict(given)) if parameters.quick else parameters
