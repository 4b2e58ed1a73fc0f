"""The claims of sections 4 and 5."""

from itertools import product

import numpy as np
import pandas as pd

from distbias.data import printed
from distbias.experiments.accuracy import gaps, printed_cells, printed_rows, region_group, table2_means
from distbias.experiments.claims.evidence import Evidence, NotTestable
from distbias.experiments.claims.ledger import Finding, claim, count, grade, most
from distbias.experiments.correlation import experiments, printed_experiments, table3
from distbias.experiments.distances import mean_of
from distbias.metrics import CATALOGUE
from distbias.stats.matrices import correlation, differences, leave_one_out, mantel

FILTERS = ("all", "balanced")


def _mostly(holds: pd.Series) -> str:
    return grade(holds.mean() >= 0.9, holds.mean() >= 2 / 3)


def _correlations(e: Evidence, learner: str) -> pd.DataFrame:
    e.needs_table2()
    cells = experiments(e.areas, e.accuracy[learner], e.share, e.region if learner == "rule" else None)
    return table3(learner, cells, e.resamples, e.seed).set_index(["group", "domains"])


def _unpruned(e: Evidence, domains: str) -> float:
    """The paper does not say whether its trees are pruned, and r depends on it."""
    return experiments(e.areas, e.accuracy["unpruned tree"], e.share)["overall", domains].r


def _defined(*values: float) -> None:
    if np.isnan(values).any():
        raise NotTestable("r is undefined: the group has no domain, or the metrics tie")


def _interval(cell: pd.Series) -> str:
    known = np.isfinite(cell["low"])
    return f"95% interval {cell['low']:.2f} to {cell['high']:.2f}" if known else "one domain: no interval"


@claim("Equivalent metrics perform the same", "4.1", "one column for each pair", "04_single_rule")
def twins(e: Evidence) -> Finding:
    """No prediction differs, for both pairs."""
    if len(e.twins) < 2:
        raise NotTestable("the run lacks a pair of equivalent metrics, or the paper's domains")
    ours = f"{e.twins['different'].sum():,} of {e.twins['predictions'].sum():,} predictions differ"
    return Finding(ours, "exact", most(e.twins["different"] == 0))


@claim("Table 2's accuracies", "4.1", "76 cells", "04_single_rule")
def accuracies(e: Evidence) -> Finding:
    """Nine in ten of the cells that we have within 3 points; in part: two in three."""
    e.needs_table2()
    gap = gaps(e.accuracy["rule"]).abs()
    spread = (
        f"median sd over repeats {e.sd.stack().median():.1f}" if e.sd.notna().any(axis=None) else "one repeat"
    )
    return Finding(f"{count(gap <= 3)} within 3 points; mean gap {gap.mean():.1f}", spread, _mostly(gap <= 3))


@claim("Table 2's standard deviations", "4.1", "76 cells", "04_single_rule")
def deviations(e: Evidence) -> Finding:
    """Nine in ten within a factor of 2, or 0.2 points; in part: two in three."""
    e.needs_table2()
    ours, paper = e.sd.stack(), printed_cells(e.sd.columns, "sd").loc[e.sd.index].stack()
    if ours.isna().any():
        raise NotTestable("one repeat gives no standard deviation")
    holds = (ours / paper).between(0.5, 2) | ((ours - paper).abs() <= 0.2)
    agree = f"{count(holds)} agree; median ratio {(ours / paper).median():.2f}"
    return Finding(agree, "each rests on a few repeats", _mostly(holds))


@claim("Table 2's regions", "4.1", "9, 7 and 3 domains", "04_single_rule")
def regions(e: Evidence) -> Finding:
    """Nine in ten domains fall in the same region; in part: two in three."""
    e.needs_table2()
    paper = printed_rows()["region"][e.region.index]
    holds = region_group(e.region) == region_group(paper)
    gap = f"mean gap {(e.region - paper).abs().mean():.2f} of a region"
    return Finding(f"{count(holds)} the same", gap, _mostly(holds))


@claim("Table 2's class shares", "4.1", "19 shares", "04_single_rule")
def shares(e: Evidence) -> Finding:
    """Nine in ten within 0.01; in part: two in three."""
    e.needs_table2()
    gap = (e.share - printed_rows()["share"]).dropna().abs()
    ours = f"{count(gap <= 0.01)} within 0.01; largest gap {gap.max():.3f}"
    return Finding(ours, "the paper names no files", _mostly(gap <= 0.01))


@claim("Table 2's regional means", "4.1", "12 means", "04_single_rule")
def regional_means(e: Evidence) -> Finding:
    """All within 2 points of the paper's mean over the same rows. In part: half."""
    e.needs_table2()
    means = table2_means(e.accuracy["rule"]).query("group != 'overall'")
    gap = (means["ours"] - means["paper"]).abs()
    return Finding(f"{count(gap <= 2)} within 2 points", f"largest gap {gap.max():.1f}", most(gap <= 2))


@claim(
    "Table 2's overall means",
    "4.1",
    f"77.16, 78.94, 79.30, 65.02 (its own rows give {', '.join(map('{:.2f}'.format, printed_cells().mean()))})",
    "09_verdict",
)
def overall_means(e: Evidence) -> Finding:
    """All within 2 points of the printed line. In part: half."""
    e.needs_table2()
    means = table2_means(e.accuracy["rule"]).query("group == 'overall'")
    ours = ", ".join(f"{mean:.2f}" for mean in means["ours"])
    own_rows = (
        f"within {(means['ours'] - means['paper']).abs().max():.1f} of the means of the paper's own rows"
    )
    return Finding(ours, own_rows, most((means["ours"] - means["printed"]).abs() <= 2))


def _row(domain: str) -> None:
    cells = ", ".join(f"{cell:g}" for cell in printed_cells().loc[domain])

    @claim(f"Table 2's {domain} row", "4.1", cells, "04_single_rule", domain)
    def judge(e: Evidence) -> Finding:
        """All within 3 points. In part: half."""
        e.needs_metrics()
        if domain not in e.share:
            raise NotTestable("the data is not in this run")
        row = e.accuracy["rule"].loc[[domain]]
        ours = ", ".join(f"{cell:.1f}" for cell in row.loc[domain])
        return Finding(ours, f"sd up to {e.sd.loc[domain].max():.1f}", most(gaps(row).abs() <= 3))


_row("credit")
_row("star-cluster")


@claim("Eight domains have balanced classes", "4.2", "8", "05_correlation")
def balanced(e: Evidence) -> Finding:
    """The same domains have a share from 0.4 to 0.6."""
    e.needs_table2()
    ours, paper = (set(share.index[share.between(0.4, 0.6)]) for share in (e.share, printed_rows()["share"]))
    found = f"{len(ours)}, of which {len(ours & paper)} are the paper's"
    return Finding(found, "exact", grade(ours == paper, len(ours) == len(paper)))


def _coefficient(learner: str, group: str, domains: str) -> None:
    paper = printed.table("correlations").set_index(["learner", "group", "domains"])["r"][
        learner, group, domains
    ]
    subject = {"feature": "single features", "rule": "single rules", "tree": "trees"}[learner]
    text = f"r for {subject}, {domains} domains" + (f" of {group}" if group != "overall" else "")
    says = f"{paper:.2f}"
    if learner == "rule" and abs((again := printed_experiments()[group, domains].r) - paper) > 0.02:
        says += f" (its own tables give {again:.3f})"
    section, chapter = (
        "4.2" if learner == "rule" else "4.3",
        "06_trees" if learner == "tree" else "05_correlation",
    )

    @claim(text, section, says, chapter, id=f"r {learner} {group} {domains}")
    def judge(e: Evidence) -> Finding:
        """Within 0.05. In part: within 0.2."""
        cell = _correlations(e, learner).loc[group, domains]
        _defined(cell["ours"])
        gap, ours = abs(cell["ours"] - paper), f"{cell['ours']:.2f}"
        if learner == "tree":
            ours += f" ({_unpruned(e, domains):.2f} without pruning)"
        return Finding(ours, _interval(cell), grade(gap <= 0.05, gap <= 0.2))


for cell in product(["rule"], ("overall", "region 1", "region 2", "region 3"), FILTERS):
    _coefficient(*cell)


@claim("r is higher on domains whose classes match the plane's", "4.2", "0.97 to 0.99", "05_correlation")
def skew_filter(e: Evidence) -> Finding:
    """The overall r for rules is higher on balanced domains."""
    table = _correlations(e, "rule").loc["overall"]
    before, after = table["ours"]["all"], table["ours"]["balanced"]
    _defined(before, after)
    return Finding(
        f"{before:.3f} to {after:.3f}", f"balanced: {_interval(table.loc['balanced'])}", grade(after > before)
    )


@claim("r is highest for balanced domains grouped by region", "4.2", "Table 3", "05_correlation")
def highest(e: Evidence) -> Finding:
    """The highest r in Table 3 is in such a cell."""
    r = _correlations(e, "rule")["ours"].dropna()
    _defined(r.max())
    group, domains = r.idxmax()
    ours = f"highest: {r.max():.3f}, {group}, {domains} domains"
    return Finding(ours, f"lowest {r.min():.3f}", grade(group != "overall" and domains == "balanced"))


def _relation(id: str, text: str, section: str, paper: str) -> None:
    @claim(text, section, paper, "05_correlation", id)
    def judge(e: Evidence) -> Finding:
        """For rules, r of at least 0.7 that stays above 0.3 without any one metric. In part: the first only."""
        e.needs_table2()
        distances, outcome = (
            mean_of(e.areas),
            differences(e.accuracy["rule"]) if id == "thesis" else e.disagreement,
        )
        r, without = correlation(distances, outcome), leave_one_out(distances, outcome)
        _defined(r, without.min())
        prop = CATALOGUE[without.idxmin()].label
        return Finding(
            f"r = {r:.2f}; {without.min():.2f} on the three pairs without {prop}",
            f"Mantel p = {mantel(distances, outcome):.2f}",
            grade(r >= 0.7 and without.min() > 0.3, r >= 0.7),
        )


_relation("disagreement", "Models disagree more as distance grows", "4", "expected, not measured")
_relation(
    "thesis",
    "Distance in bias goes with difference in accuracy, for simple learners",
    "4.2",
    "a strong relation",
)
for cell in product(("feature", "tree"), ["overall"], FILTERS):
    _coefficient(*cell)


@claim("The correlation weakens for trees", "4.3", "0.97 to 0.52", "06_trees")
def weakens(e: Evidence) -> Finding:
    """r for trees is at least 0.2 below r for both simple learners. In part: 0.05 below, or 0.2 if unpruned."""
    feature, rule, tree = (
        _correlations(e, learner).loc["overall", "all"] for learner in ("feature", "rule", "tree")
    )
    _defined(feature["ours"], rule["ours"], tree["ours"])
    simple = min(feature["ours"], rule["ours"])
    fall, unpruned = simple - tree["ours"], _unpruned(e, "all")
    ours = f"{rule['ours']:.2f} to {tree['ours']:.2f}, or to {unpruned:.2f} without pruning"
    return Finding(
        ours, f"trees: {_interval(tree)}", grade(fall >= 0.2, fall >= 0.05 or simple - unpruned >= 0.2)
    )


@claim("Interaction among a learner's components is the cause", "4.3, 5", "concluded", "08_beyond")
def interaction(e: Evidence) -> Finding:
    """The paper names no measure of interaction."""
    raise NotTestable("no measure is given; chapter 8 varies depth and pruning")
