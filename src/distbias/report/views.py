"""Long frames rearranged for reading, as the paper lays them out."""

import numpy as np
import pandas as pd

from distbias.experiments.skewed import most_contrary
from distbias.report.style import label, pair_label
from distbias.report.words import p_value, span


def beside(ours: pd.Series, paper: pd.Series) -> pd.Series:
    """Text cells with the paper's after a bar."""
    return (
        (ours + " | " + paper).where(paper != "", ours).where(ours != "", "– | " + paper).replace("– | ", "")
    )


def _format(values: pd.Series, pattern: str) -> pd.Series:
    return values.map(lambda value: "" if np.isnan(value) else pattern.format(value)).astype(str)


def _wide(long: pd.DataFrame, rows: str, columns: str, cell: pd.Series) -> pd.DataFrame:
    wide = long.assign(cell=cell).pivot(index=rows, columns=columns, values="cell")
    return wide.loc[long[rows].unique(), long[columns].unique()]


def table1(table: pd.DataFrame, groups: dict[str, list[str]]) -> pd.DataFrame:
    """Pairs of distinct metrics, then each metric against its equivalent."""
    a, b = table["metric_a"], table["metric_b"]
    twins = np.array([y in groups.get(x, []) for x, y in zip(a, b, strict=True)])
    table = pd.concat([table[a.isin(groups) & b.isin(groups)], table[twins]], ignore_index=True)
    ours = _format(table["ours"], "{:.2f}") + _format(table["ours_percent"], " ({:.2f}%)")
    paper = _format(table["paper"], "{:g}") + _format(table["paper_percent"], " ({:g}%)")
    table["pair"] = list(map(pair_label, table["metric_a"], table["metric_b"]))
    return _wide(table, "pair", "point", beside(ours, paper))


def table2(table: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    table = table[table["metric"].isin(metrics)]
    ours = _format(table["ours"], "{:.1f}") + _format(table["ours_sd"], " ({:.1f})")
    paper = _format(table["paper"], "{:.1f}") + _format(table["paper_sd"], " ({:.1f})")
    rows = table.groupby("domain", sort=False).first()
    wide = _wide(table, "domain", "metric", beside(ours, paper)).rename(columns=label)
    for name in ("share", "region"):
        wide.insert(
            0, name, beside(_format(rows[name], "{:.2f}"), _format(rows[f"paper_{name}"], "{:.2f}")), True
        )
    notes = {"credit": " (opt-in data)", "star-cluster": " (data not available)"}
    return wide.rename(
        index={name: name + notes.get(name, " (not run)") for name in rows.index[rows["ours"].isna()]}
    )


def table2_means(means: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    means = means[means["metric"].isin(metrics)]
    cells = beside(_format(means["ours"], "{:.1f}"), _format(means["paper"], "{:.1f}"))
    wide = _wide(means, "group", "metric", cells).rename(columns=label)
    wide.insert(0, "domains", means.groupby("group")["domains"].first(), True)
    return wide.rename_axis("mean")


def with_interval(table: pd.DataFrame) -> pd.DataFrame:
    """Each interval as one column of words, and so too the lowest r with a family left out."""
    for low, high, name in (("low", "high", "over domains"), ("wide_low", "wide_high", "over metrics too")):
        if low in table:
            text = [
                span(*ends).replace("undefined", "") for ends in zip(table[low], table[high], strict=True)
            ]
            table = table.assign(**{low: text}).drop(columns=high).rename(columns={low: f"95%, {name}"})
    if "without" in table:
        text = (_format(table["lowest"], "{:.2f} without ") + table["without"]).astype(str)
        table = (
            table.assign(lowest=text)
            .drop(columns="without")
            .rename(columns={"lowest": "lowest, a family left out"})
        )
    return table


def correlations(table: pd.DataFrame) -> pd.DataFrame:
    names = {
        "paper": "r as printed",
        "recomputed": "r from its tables",
        "ours": "our r",
        "count": "our domains",
    }
    table = table.drop(columns=["learner", *["recomputed"] * bool(table["recomputed"].isna().all())])
    last = [name for name in table if name != "count"] + ["count"]
    return with_interval(table[last]).rename(columns=names)


def thesis(tests: pd.DataFrame) -> pd.DataFrame:
    tests = tests.sort_values(["outcome", "learner"], kind="stable").assign(
        **{"Mantel's p": tests["mantel_p"].map(p_value)}
    )
    columns = [
        "outcome",
        "learner",
        "sample",
        "r",
        "wide_low",
        "wide_high",
        "lowest",
        "without",
        "Mantel's p",
        "power",
    ]
    return with_interval(tests[[*columns, "confirmed", "holds"]]).rename(
        columns={"95%, over metrics too": "95% interval"}
    )


def pair_names(table: pd.DataFrame) -> pd.DataFrame:
    """An index of two metrics as one of words."""
    return table.set_axis(pd.Index([pair_label(*pair) for pair in table.index], name="pair"))


def skew_changes(changes: pd.DataFrame) -> pd.DataFrame:
    """With all metrics, and with the family left out that speaks most against the change."""
    rows = []
    for (learner, measure), part in changes.groupby(["learner", "measure"], sort=False):
        whole, rest = part.set_index("without").loc[""], most_contrary(part)
        ends = [f"{whole[end]:.1f} ({whole[f'floor, {end}']:.1f})" for end in ("balanced", "skewed")]
        lowest = "".join(f"{_change(row)} without {row['without']}" for _, row in rest.iterrows())
        rows.append((learner, measure, *ends, _change(whole), lowest))
    columns = [
        "learner",
        "measure",
        "1:1 (floor)",
        "19:1 (floor)",
        "change (95%)",
        "weakest, a family left out",
    ]
    return pd.DataFrame(rows, columns=columns)


def _change(row: pd.Series) -> str:
    return f"{row['change']:+.1f}" + (
        f" ({row['low']:+.1f} to {row['high']:+.1f})" if np.isfinite(row["low"]) else ""
    )


def signed_ranks(tests: pd.DataFrame) -> pd.DataFrame:
    """A column for each source: domains won and lost, the mean lead, and the adjusted p."""
    tests = tests.assign(pair=list(map(pair_label, tests["a"], tests["b"])))
    cells = pd.Series(
        [f"{t.wins}–{t.losses}, {t.gap:+.1f}, p {p_value(t.p_adjusted)}" for t in tests.itertuples()],
        tests.index,
    )
    return _wide(tests, "pair", "source", cells).fillna("")


def ledger(claims: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """The claims, numbered, and the address of each one's measurement."""
    words = claims["claim"] + " (§" + claims["section"] + ")"
    doubt = ("Uncertainty: " + claims["uncertainty"] + ". ").where(claims["uncertainty"] != "", "")
    notes = claims["ours"] + ". " + doubt + claims["detail"]
    shown = pd.DataFrame(
        {
            "no.": pd.Series(range(1, len(claims) + 1), claims.index),
            "claim": words,
            "the paper": claims["paper"],
            "ours": notes.str.strip(),
            "verdict": claims["verdict"],
            "rule": claims["rule"] + " (Set " + claims["rule_set"] + " the result was seen.)",
        }
    )
    return shown, dict(zip(words, claims["evidence"], strict=True))
