"""Compile, or load, what the chapters run. Kernels and workers would otherwise each compile it."""

from functools import cache

import numpy as np
import pandas as pd

from distbias.data.domain import Domain
from distbias.evaluation.fitting import Fold, fit_folds
from distbias.geometry.kendall import area_matrix
from distbias.learners import LEARNERS
from distbias.learners.tree import TreeLearner
from distbias.metrics import get_metric


@cache
def warm_up() -> None:
    x = np.arange(40)
    domain = Domain(pd.DataFrame({"x": x, "flag": x % 3 == 0}), x % 5 < 2, ("no", "yes"))
    gini = get_metric("gini")
    metrics = [gini, get_metric("information_gain"), get_metric("laplace")]  # trees score each in its own way
    for learner in [*LEARNERS.values(), TreeLearner(pruning="reduced_error")]:
        fit_folds(domain.examples, [Fold(x % 2, 0, (0,))], [(learner, metric) for metric in metrics])
        learner.learn(domain.whole(learner), gini)
    area_matrix({"a": gini, "b": gini}, (1, 1), 2)
