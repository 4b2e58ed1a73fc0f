"""The claims of section 3."""

import numpy as np
import pandas as pd

from distbias.data import printed
from distbias.experiments.claims.evidence import Evidence, NotTestable
from distbias.experiments.claims.ledger import Finding, claim, count, grade, most
from distbias.experiments.distances import HALF_PLANE, printed_areas
from distbias.stats.matrices import by_pair

INTEGRATION = "integration error under 0.01"


def _cells(areas: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The six pairs by the three points."""
    return pd.DataFrame(
        {point: by_pair(matrix.loc[printed.METRICS, printed.METRICS]) for point, matrix in areas.items()}
    )


def _percent(e: Evidence) -> pd.DataFrame:
    e.needs_metrics()
    return 100 * _cells(e.areas) / HALF_PLANE


@claim(
    "Information gain is symmetric about the axis line and peaks at the pure corners",
    "3",
    "stated",
    "02_isometrics",
)
def symmetry(e: Evidence) -> Finding:
    """Both hold on the whole grid, to rounding."""
    e.needs_metrics("information_gain")
    surface = e.surfaces["information_gain"]
    lopsided = np.abs(surface - surface.T).max()
    peaks = [tuple(map(int, at)) for at in np.argwhere(surface >= surface.max() - 1e-12)]
    holds = pd.Series([lopsided < 1e-12, peaks == [(0, 100), (100, 0)]])
    ours = f"asymmetry {round(lopsided, 12):g}; peaks at {' and '.join(map(str, peaks[:2]))}"
    return Finding(ours, "rounding", most(holds))


@claim("Every metric rises from the axis line to the pure corner", "3.1", "assumed", "02_isometrics")
def rising(e: Evidence) -> Finding:
    """No metric falls with one more positive or one fewer negative, in the lower half. In part: half of them."""
    e.needs_metrics()
    lower = np.tri(101, dtype=bool)
    steps = {
        name: (np.diff(s, axis=0)[lower[:-1]], -np.diff(s, axis=1)[lower[:, 1:]])
        for name, s in e.surfaces.items()
    }
    holds = pd.Series({name: np.concatenate(both).min() > -1e-12 for name, both in steps.items()})
    return Finding(f"{count(holds)} metrics do", "rounding", most(holds))


@claim(
    "Isometrics show a metric's bias: between two, the metrics disagree",
    "3.1, 3.2",
    "the basis of equation 9",
    "02_isometrics",
)
def dissent(e: Evidence) -> Finding:
    """At R2, the grid points that each pair orders differently number equation 9's area, to 0.5% of the
    half-plane."""
    e.needs_metrics()
    # Each grid point stands for a unit square, of which half is inside on an edge or on the axis line.
    weight = np.tri(101) - np.eye(101) / 2
    weight[:, 0] /= 2
    weight[100] /= 2
    side = {name: np.sign((s - s[printed.POINTS["R2"]]).round(12)) for name, s in e.surfaces.items()}
    areas = _cells(e.areas)["R2"]
    gap = (areas - [(weight * np.abs(side[a] - side[b])).sum() / 2 for a, b in areas.index]).abs()
    ours = f"counts and areas agree to {gap.max():.0f}"
    return Finding(ours, "a grid of whole numbers", grade(gap.max() <= 0.005 * HALF_PLANE))


@claim("Equation 8 is Laplace's isometric", "3.2", "a formula", "02_isometrics")
def equation8(e: Evidence) -> Finding:
    """Within 0.0001 of the numeric contour through R2."""
    e.needs_metrics("laplace")
    p, level = np.arange(101), e.surfaces["laplace"][printed.POINTS["R2"]]
    gap = np.abs(np.maximum((p + 1) / level - (p + 2), 0) - e.laplace_contour).max()
    return Finding(f"largest gap {round(gap, 5):g}", "root finding, under 0.000001", grade(gap < 1e-4))


@claim("Equation 10 is too expensive to compute", "3.2", "left out", "08_beyond")
def expense(e: Evidence) -> Finding:
    """A statement about the tools of 2000."""
    raise NotTestable("we cannot time the authors' machine; chapter 8 computes it")


@claim("Table 1's areas", "3.3", "18 non-zero cells, and their percentages", "03_table1")
def table1(e: Evidence) -> Finding:
    """All within 0.1, the paper's last digit. In part: half."""
    e.needs_metrics()
    gap = (_cells(e.areas) - _cells(printed_areas())).abs().stack()
    return Finding(
        f"{count(gap <= 0.1)} within 0.1; largest gap {gap.max():.1f}", INTEGRATION, most(gap <= 0.1)
    )


def _same_bias(text: str, paper: str, a: str, b: str) -> None:
    @claim(text, "3.3", paper, "01_metrics", id=b)
    def judge(e: Evidence) -> Finding:
        """Distance under 0.01 at all three points."""
        e.needs_metrics(a, b)
        if not {a, b} <= e.ran:
            raise NotTestable(f"the run lacks {a}")
        largest = max(matrix.loc[a, b] for matrix in e.areas.values())
        return Finding(f"distance {largest:.2f}", INTEGRATION, grade(largest < 0.01))


_same_bias("G has the bias of information gain", "distance 0", "information_gain", "g_statistic")
_same_bias("χ² has the bias of Gini", "distance 0; proof left open", "gini", "chi_squared")


@claim(
    "Mean distances: Gini to information gain, then gain ratio to each of them",
    "3.3",
    "0.5%, 2.18%, 2.7%",
    "03_table1",
)
def averages(e: Evidence) -> Finding:
    """Each within 0.1 of a point. In part: the same order."""
    means = _percent(e).mean(axis=1)[
        [("information_gain", "gini"), ("information_gain", "gain_ratio"), ("gini", "gain_ratio")]
    ]
    close = np.abs(means - [0.5, 2.18, 2.7]).max() <= 0.1
    return Finding(
        ", ".join(f"{mean:.2f}%" for mean in means), INTEGRATION, grade(close, means.is_monotonic_increasing)
    )


@claim("Distances are small, except Laplace's", "3.3", "within 5%; Laplace up to 16%", "03_table1")
def laplace_apart(e: Evidence) -> Finding:
    """At most 5% without Laplace, and 16% to the nearest point with it. In part: one of the two."""
    percent = _percent(e).max(axis=1)
    far, near = percent.xs("laplace", level=1).max(), percent.drop("laplace", level=1).max()
    holds = pd.Series([near <= 5, round(far) == 16])
    return Finding(f"within {near:.1f}%; Laplace up to {far:.1f}%", INTEGRATION, most(holds))


@claim("Ceiling and floor: distance peaks at the middle point", "3.3", "every pair", "03_table1")
def peak(e: Evidence) -> Finding:
    """All six pairs peak at R2. In part: half."""
    holds = _percent(e).idxmax(axis=1) == "R2"
    return Finding(f"{count(holds)} pairs", INTEGRATION, most(holds))


@claim("The largest distances lie in region 2", "3.3", "expected, not measured", "08_beyond")
def middle_region(e: Evidence) -> Finding:
    """Equation 9's mean is highest there for all six pairs. In part: half."""
    e.needs_metrics()
    holds = e.regions.idxmax(axis=1) == 2
    return Finding(f"{count(holds)} pairs", "means of over 100 points a region", most(holds))


@claim("Skewed classes hide differences in bias", "3.4", "argued, not measured", "08_beyond")
def skew(e: Evidence) -> Finding:
    """From 1:1 to 20:1, equation 10 falls for all pairs, as an area and as a share of the half-plane. In part: in
    half of those twelve cases."""
    e.needs_metrics()
    by_ratio = e.skew.set_index(["ratio", "metric_a", "metric_b"])
    falls = by_ratio.loc[20] < by_ratio.loc[1]
    ours = f"at 20:1 the area falls for {count(falls['area'])} pairs, the share for {count(falls['percent'])}"
    return Finding(ours, "sampling error about 0.1% of each", most(falls.stack()))
