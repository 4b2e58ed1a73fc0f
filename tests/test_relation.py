"""Correlations over pairs of metrics, against plain loops."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from distbias.paper.drawing import name_points
from distbias.plots.style import canvas
from distbias.stats.pairs import by_pair, pair_index, square
from distbias.stats.relation import Relation, draw_counts, pearson

NAMES = list("abcde")
ACCURACY = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 5)) + np.arange(5) / 2, columns=NAMES)


def apart(places, names=None):
    """The distances between points on a line."""
    gaps = [abs(a - b) for a, b in combinations(places, 2)]
    return pd.Series(gaps, pair_index(names or range(len(places))), float)


DISTANCES = apart([0, 1, 3, 4, 9], NAMES)


def plain_r(means, names=NAMES, renamed=NAMES):
    x = [DISTANCES[pair] for pair in combinations(names, 2)]
    return stats.pearsonr(x, [abs(means[a] - means[b]) for a, b in combinations(renamed, 2)]).statistic


def of(names):
    return Relation(DISTANCES[pair_index(names)], ACCURACY[list(names)], 80, 3)


def test_pairs_are_in_one_order():
    assert square(DISTANCES).loc["e", "b"] == 8
    assert by_pair(square(DISTANCES)).equals(DISTANCES)
    assert Relation(DISTANCES, ACCURACY).r == pytest.approx(plain_r(ACCURACY.mean()))
    with pytest.raises(ValueError, match="same order"):
        Relation(DISTANCES, ACCURACY[NAMES[::-1]])


def test_leaving_one_out():
    rest = {name: [other for other in NAMES if other != name] for name in NAMES}
    expected = {name: plain_r(ACCURACY.mean(), others, others) for name, others in rest.items()}
    assert of(NAMES).without_families.to_dict() == pytest.approx(expected)
    assert of("abc").without_families.empty


def test_mantel_is_exact_for_few_names():
    r = np.array([plain_r(ACCURACY.mean().to_dict(), NAMES, order) for order in permutations(NAMES)])
    assert of(NAMES).mantel_p == np.mean(r >= r[0] - 1e-12)
    assert np.isnan(Relation(DISTANCES, 0 * ACCURACY).mantel_p)


def test_the_interval_resamples_rows():
    counts = np.random.default_rng(3).multinomial(8, [1 / 8] * 8, 80)
    r = [plain_r(ACCURACY.loc[np.repeat(range(8), count)].mean()) for count in counts]
    assert of(NAMES).interval == pytest.approx(np.percentile(r, [2.5, 97.5]))
    rates = pd.DataFrame({(a, b): (ACCURACY[a] - ACCURACY[b]).abs() for a, b in DISTANCES.index})
    r = [stats.pearsonr(DISTANCES, count @ rates).statistic for count in counts]
    assert Relation(DISTANCES, rates, 80, 3).interval == pytest.approx(np.percentile(r, [2.5, 97.5]))
    assert np.isnan([Relation(DISTANCES, rows).interval for rows in (ACCURACY[:1], 0 * ACCURACY)]).all()
    assert np.isfinite(Relation(DISTANCES, ACCURACY[:2]).interval).all()


def test_pearson():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    for size in (3, 30):
        assert pearson(x[:size], y[:size]) == pytest.approx(stats.pearsonr(x[:size], y[:size]).statistic)
    assert np.isnan(pearson(x, np.ones(30))) and np.isnan(pearson(x[:2], y[:2]))


def test_mantel_by_sampling_is_honest():
    generator = np.random.default_rng(0)
    same = generator.normal(size=8)
    assert Relation(apart(same), pd.DataFrame([same])).mantel_p < 0.001
    unrelated = [
        Relation(apart(generator.normal(size=8)), pd.DataFrame([same]), seed=seed).mantel_p
        for seed in range(100)
    ]
    assert stats.kstest(unrelated, "uniform").pvalue > 0.01


def test_the_wide_interval_resamples_names_too_and_drops_pairs_of_twins():
    r = []
    for domains, metrics in zip(draw_counts(8, 80, 3), draw_counts(5, 80, [3, 1]), strict=True):
        means = ACCURACY.loc[np.repeat(range(8), domains)].mean()
        pairs = [(a, b) for a, b in combinations(np.repeat(NAMES, metrics), 2) if a != b]
        if np.count_nonzero(metrics) >= 3:
            r.append(stats.pearsonr(DISTANCES[pairs], [abs(means[a] - means[b]) for a, b in pairs])[0])
    assert of(NAMES).wide_interval == pytest.approx(np.percentile(r, [2.5, 97.5]))
    assert np.isnan(of("abc").wide_interval).all()
    assert np.isfinite(of("abcd").wide_interval).all()


def test_a_family_left_out_shows_what_near_twins_hide():
    names = ["laplace", "m_estimate", "gini", "wracc", "cosine", "mine"]
    fit = Relation(
        apart([50, 51, 0, 1, 2, 3], names), pd.DataFrame([[50, 51, 2, 0, 3, 1]], columns=names), 200
    )
    assert fit.leaving_out({name: [name] for name in names}).min() > 0.99
    assert (fit.lowest, fit.without) == (pytest.approx(-0.8), "Laplace and m-estimate")
    assert fit.wide_interval.low < 0
    assert len(fit.without_families) == 5


def test_power_is_the_level_without_a_relation_and_agrees_with_running_the_test():
    generator = np.random.default_rng(0)
    x, noise = (apart(generator.normal(size=6)) for _ in range(2))
    fit = Relation(x, noise.to_frame().T)
    assert fit.power(0, 0.05) == pytest.approx(0.05, abs=0.025)

    def passes():
        order = generator.permutation(6)
        shuffled = by_pair(square(noise).iloc[order, order]).to_numpy()
        y = 0.5 * x / x.std() + np.sqrt(0.75) * shuffled / noise.std()
        return Relation(x, y.to_frame().T).mantel_p <= 0.05

    assert fit.power(0.5, 0.05) == pytest.approx(np.mean([passes() for _ in range(200)]), abs=0.09)


@pytest.mark.parametrize("seed", range(5))
def test_a_name_covers_no_point_and_no_other_name(seed):
    generator = np.random.default_rng(seed)
    pairs = pair_index(["gini", "laplace", "wracc", "lift"])
    x = pd.Series(generator.uniform(0, 0.3, 6), pairs)
    y = pd.Series(generator.normal(0.5, 0.05, 6), pairs)
    figure, (axes, _) = canvas(8.6, 3.4, 1, 2)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    name_points(axes, x, y)
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in axes.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 6
    assert not any(box.count_contains(axes.transData.transform(np.c_[x, y])) for box in boxes)
