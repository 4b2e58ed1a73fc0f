"""Correlations over pairs, against plain loops."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from distbias.stats.matrices import (
    by_pair,
    correlation,
    differences,
    draw_counts,
    interval,
    leave_one_out,
    mantel,
    pearson,
)
from distbias.stats.robustness import appraise, power, wide_interval, without_families

NAMES = list("abcde")
ACCURACY = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 5)) + np.arange(5) / 2, columns=NAMES)
DISTANCES = differences(pd.DataFrame([[0, 1, 3, 4, 9]], columns=NAMES)).iloc[::-1, ::-1]


def plain_r(means, names=NAMES, renamed=NAMES):
    pairs = list(combinations(range(len(names)), 2))
    x = [DISTANCES.loc[names[i], names[j]] for i, j in pairs]
    return stats.pearsonr(x, [abs(means[renamed[i]] - means[renamed[j]]) for i, j in pairs]).statistic


def test_pairs_are_matched_by_name():
    assert by_pair(DISTANCES)["e", "b"] == 8
    assert len(by_pair(DISTANCES)) == 10
    assert correlation(DISTANCES, differences(ACCURACY)) == pytest.approx(plain_r(ACCURACY.mean()))


def test_leaving_one_out():
    rest = {name: [other for other in NAMES if other != name] for name in NAMES}
    expected = {name: plain_r(ACCURACY.mean(), others, others) for name, others in rest.items()}
    assert leave_one_out(DISTANCES, differences(ACCURACY)).to_dict() == pytest.approx(expected)
    assert leave_one_out(DISTANCES, differences(ACCURACY[["a", "b"]])).isna().all()


def test_mantel_is_exact_for_few_names():
    r = np.array([plain_r(ACCURACY.mean().to_dict(), NAMES, order) for order in permutations(NAMES)])
    assert mantel(DISTANCES, differences(ACCURACY), draws=120) == np.mean(r >= r[0] - 1e-12)
    assert np.isnan(mantel(DISTANCES, differences(0 * ACCURACY)))


def test_the_interval_resamples_rows():
    counts = np.random.default_rng(3).multinomial(8, [1 / 8] * 8, 60)
    r = [plain_r(ACCURACY.loc[np.repeat(range(8), count)].mean()) for count in counts]
    assert interval(DISTANCES, ACCURACY, 60, 3) == pytest.approx(np.percentile(r, [2.5, 97.5]))
    rates = pd.DataFrame(
        {pair: (ACCURACY[pair[0]] - ACCURACY[pair[1]]).abs() for pair in combinations(NAMES, 2)}
    )
    r = [stats.pearsonr([DISTANCES.loc[pair] for pair in rates], count @ rates).statistic for count in counts]
    assert interval(DISTANCES, rates, 60, 3) == pytest.approx(np.percentile(r, [2.5, 97.5]))
    assert np.isnan([interval(DISTANCES, rows, 60, 3) for rows in (ACCURACY[:1], 0 * ACCURACY)]).all()
    assert np.isfinite(interval(DISTANCES, ACCURACY[:2], 60, 3)).all()


def test_pearson():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    for size in (3, 30):
        assert pearson(x[:size], y[:size]) == pytest.approx(stats.pearsonr(x[:size], y[:size]).statistic)
    assert np.isnan(pearson(x, np.ones(30))) and np.isnan(pearson(x[:2], y[:2]))


def test_mantel_by_sampling_is_honest():
    generator = np.random.default_rng(0)

    def random_matrix():
        return differences(pd.DataFrame(generator.normal(size=(1, 10))))

    same = random_matrix()
    assert mantel(same, same, draws=999) == 0.001
    unrelated = [mantel(random_matrix(), random_matrix(), draws=199, seed=seed) for seed in range(200)]
    assert stats.kstest(unrelated, "uniform").pvalue > 0.01


def test_the_wide_interval_resamples_names_too_and_drops_pairs_of_twins():
    r = []
    for domains, metrics in zip(draw_counts(8, 80, 3), draw_counts(5, 80, [3, 1]), strict=True):
        means, drawn = ACCURACY.loc[np.repeat(range(8), domains)].mean(), np.repeat(NAMES, metrics)
        pairs = [(a, b) for a, b in combinations(drawn, 2) if a != b]
        if len(set(drawn)) >= 3:
            r.append(
                stats.pearsonr(
                    [DISTANCES.loc[pair] for pair in pairs], [abs(means[a] - means[b]) for a, b in pairs]
                )[0]
            )
    assert wide_interval(DISTANCES, ACCURACY, 80, 3) == pytest.approx(np.percentile(r, [2.5, 97.5]))
    assert np.isnan(wide_interval(DISTANCES, ACCURACY[["a", "b", "c"]], 80, 3)).all()
    assert np.isfinite(wide_interval(DISTANCES, ACCURACY[["a", "b", "c", "d"]], 80, 3)).all()


def test_a_family_left_out_shows_what_near_twins_hide():
    names = ["laplace", "m_estimate", "gini", "wracc", "cosine", "mine"]
    distances = differences(pd.DataFrame([[50, 51, 0, 1, 2, 3]], columns=names))
    accuracy = pd.DataFrame([[50, 51, 2, 0, 3, 1]], columns=names)
    found = appraise(distances, accuracy, 200, 0)
    assert leave_one_out(distances, differences(accuracy)).min() > 0.99
    assert (found["lowest"], found["without"]) == (pytest.approx(-0.8), "Laplace and m-estimate")
    assert found["wide_low"] < 0
    assert len(without_families(distances, differences(accuracy))) == 5
    assert list(without_families(distances, differences(accuracy[names[:4]])).index) == ["Gini", "WRAcc"]


def test_power_is_the_level_without_a_relation_and_agrees_with_running_the_test():
    generator = np.random.default_rng(0)
    x, noise = (differences(pd.DataFrame(generator.normal(size=(1, 9)))) for _ in range(2))
    assert power(x, noise, 0, 0.05, 0) == pytest.approx(0.05, abs=0.025)

    def passes(seed):
        order = generator.permutation(9)
        y = (
            0.5 * x / by_pair(x).std()
            + np.sqrt(0.75) * noise.to_numpy()[order][:, order] / by_pair(noise).std()
        )
        return mantel(x, y, 199, seed) <= 0.05

    assert power(x, noise, 0.5, 0.05, 0) == pytest.approx(
        np.mean([passes(seed) for seed in range(200)]), abs=0.09
    )
