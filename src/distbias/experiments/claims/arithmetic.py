"""Places where the paper's printed figures do not follow from one another. No result of ours is used."""

import pandas as pd

from distbias.data import printed
from distbias.experiments.accuracy import printed_cells
from distbias.experiments.correlation import printed_experiments


def slips() -> pd.DataFrame:
    """Each printed figure beside what its own sources give."""
    lines = (
        printed.table("table2_means").set_index(["group", "metric"])["accuracy"].unstack()[printed.METRICS]
    )

    def listed(values: pd.Series) -> str:
        return ", ".join(f"{value:.2f}" for value in values)

    means = {"19 rows": printed_cells().mean(), "three regional means": lines.drop("overall").mean()}
    rows = [
        ("Table 2, mean overall", listed(lines.loc["overall"]), f"the mean of its {source}", listed(mean))
        for source, mean in means.items()
    ]
    table3 = printed.table("correlations").query("learner == 'rule'").set_index(["group", "domains"])["r"]
    for (group, domains), cell in printed_experiments().items():
        if abs(cell.r - (r := table3[group, domains])) > 0.01:  # more than truncation to two digits
            rows.append(
                (f"Table 3, {group}, {domains} domains", f"{r:.2f}", "Tables 1 and 2", f"{cell.r:.3f}")
            )
    # Our copy's equation 6 divides by covered plus uncovered positives, where equation 7 has p + n.
    p, n, P = 46, 4, 100
    six, seven = (p + 1) / (P + 2), (p + 1) / (p + n + 2)
    rows.append((f"Equation 6 at p = {p}, n = {n}, P = {P}", f"{six:.3f}", "equation 7", f"{seven:.3f}"))
    return pd.DataFrame(rows, columns=["place", "printed", "computed from", "computed"])
