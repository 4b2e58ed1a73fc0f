"""The learners as scikit-learn classifiers."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from distbias.learners.base import Learner
from distbias.learners.booleans import Encoding
from distbias.learners.classifier import Classifier
from distbias.learners.forest import ForestLearner, MaxFeatures
from distbias.learners.rows import PlainRows
from distbias.learners.rule import Elimination, RuleLearner, Uncovered, Validation, single_feature
from distbias.learners.rule_list import RuleListLearner
from distbias.learners.tree import Pruning, TreeLearner
from distbias.learners.weights import ClassWeight
from distbias.metrics import Metric


@dataclass(repr=False, eq=False)
class LearnerClassifier(Classifier):
    """Any learner as a classifier. Those below spell out its settings, for `set_params`."""

    learner: Learner
    metric: str | Metric = "gini"
    random_state: int | None = 0

    def _learner(self, settings: dict[str, Any]) -> Learner:
        return self.learner


@dataclass(repr=False, eq=False)
class SingleFeatureClassifier(Classifier):
    """The one literal that the metric scores best on all training rows (section 4.3).

    Parameters
    ----------
    metric : str or callable
        A metric's name, or a function of ``(p, n, P, N)``.
    uncovered, encoding, class_weight, as_paper
        As for `SingleRuleClassifier`.

    Examples
    --------
    >>> from distbias import load_domain
    >>> print(SingleFeatureClassifier().fit(*load_domain("voting")))
    if physician-fee-freeze = y then True else False
    covers 177 of 435 examples: 163 of 168 in class True, and 14 of 267 in class False
    """

    metric: str | Metric = "gini"
    _: KW_ONLY
    uncovered: Uncovered = RuleLearner.uncovered
    encoding: Encoding = RuleLearner.encoding
    class_weight: ClassWeight | dict[Any, float] | None = None
    as_paper: bool = False

    def _learner(self, settings: dict[str, Any]) -> RuleLearner:
        return single_feature(**settings)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


@dataclass(repr=False, eq=False)
class SingleRuleClassifier(Classifier):
    """One conjunction of literals, found by the beam search of Figure 4.

    Parameters
    ----------
    metric : str or callable
        A metric's name, or a function of ``(p, n, P, N)``.
    beam_width : int
        {beam_width}
    max_length : int, optional
        {max_length}
    validation_fraction : float
        {validation_fraction} With 0, all rows are used to search.
    random_state : int, optional
        Seeds the choice of those rows.
    validation : str
        {validation}
    elimination : str
        {elimination} A bound is the most that an expression's refinements could score.
    uncovered : str
        {uncovered} The first is our reading of the paper, and can be far worse than guessing.
    encoding : str
        ``"intervals"`` and ``"thresholds"`` cut a numeric column where the class changes, up to 7 times.
        ``"quantiles"`` has a threshold between 32 parts of equal size, and ``"mixed"`` has both kinds of threshold.
    class_weight : "balanced" or dict, optional
        {class_weight} A dict gives the weight of an
        example of each class, and only their ratio matters. The cuts, the metric, the predicted classes and the
        validation all use the weights. A class with under a millionth of the total weight is never predicted.
    as_paper : bool
        Read the columns as the chapters do. A missing value then satisfies every negation, such as ``x > 3``. Cuts are
        not rounded, and a column that says nothing by itself gets none.

    Examples
    --------
    >>> from distbias import load_domain
    >>> rule = SingleRuleClassifier(max_length=2).fit(*load_domain("mushroom"))
    >>> print(rule.describe(classes=("edible", "poisonous")))
    if odor ≠ foul and gill-size = broad then edible else poisonous
    """

    metric: str | Metric = "gini"
    beam_width: int = RuleLearner.beam_width
    max_length: int | None = RuleLearner.max_length
    validation_fraction: float = RuleLearner.validation_fraction
    random_state: int | None = 0
    _: KW_ONLY
    validation: Validation = RuleLearner.validation
    elimination: Elimination = RuleLearner.elimination
    uncovered: Uncovered = RuleLearner.uncovered
    encoding: Encoding = RuleLearner.encoding
    class_weight: ClassWeight | dict[Any, float] | None = None
    as_paper: bool = False

    def _learner(self, settings: dict[str, Any]) -> RuleLearner:
        return RuleLearner(**settings)


@dataclass(repr=False, eq=False)
class RuleListClassifier(Classifier):
    """Rules for the rarer class, learned by separate and conquer, and then a default.

    Each rule is the best that the beam search finds among the examples that no earlier rule covers. It is then
    pruned of the literals that fail a G test. If none is left, or the rule would be wrong as often as right by the
    classes' weights, it is rejected, and later rules must cover twice as much of the class. The list ends when none
    can. So only the metric's ordering matters, and never its scale.

    Parameters
    ----------
    metric : str or callable
        A metric's name, or a function of ``(p, n, P, N)``. It scores for the rarer class alone, whose counts it
        gets as `p` and `P`. Where it rates the other class instead, as Gini may, its order is reversed.
    beam_width : int
        {beam_width}
    max_length : int, optional
        {max_length}
    min_coverage : float
        {min_coverage} So there are at most ``1 / min_coverage`` rules.
    significance : float
        {significance} A table of a dozen rows can prove little, so try 1 there.
    encoding, class_weight, as_paper
        As for `SingleRuleClassifier`.

    Examples
    --------
    >>> from distbias import load_domain
    >>> print(RuleListClassifier(min_coverage=0.2).fit(*load_domain("diabetes")))
    if glucose > 154.5 and mass > 29.1 then True (87 of 102)
    else if 127.5 < glucose ≤ 152.5 and mass > 30.15 then True (63 of 99)
    else False (449 of 567)
    """

    metric: str | Metric = "m_estimate"
    _: KW_ONLY
    beam_width: int = RuleListLearner.beam_width
    max_length: int | None = RuleListLearner.max_length
    min_coverage: float = RuleListLearner.min_coverage
    significance: float = RuleListLearner.significance
    encoding: Encoding = RuleListLearner.encoding
    class_weight: ClassWeight | dict[Any, float] | None = None
    as_paper: bool = False

    def _learner(self, settings: dict[str, Any]) -> RuleListLearner:
        return RuleListLearner(**settings)


class OfTrees(Classifier):
    """What a tree and a forest share."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from a DataFrame or an array, and labels of two classes.

        `sample_weight` gives each row a weight, and a row with 0 is left out. Whole numbers such as 1, 2 and 5 count
        as copies of the rows, and so do 10, 20 and 50, which mean the same. Other weights are scaled to average 1, as
        are those over a million to one. `class_weight` multiplies them. `min_leaf`, the half that reduced-error
        pruning holds back, and the cuts of any encoding but ``"exact"`` still go by rows.
        """
        return self._fit(X, y, sample_weight)

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the drop in the Gini index, whichever metric chose the splits."""
        check_is_fitted(self, "model_")
        return self.model_.importances(self.booleans_)

    def _encoded(self, X: Any) -> Any:
        """Numbers without cuts stand for themselves, and to copy them would take longer than to predict."""
        if self.booleans_.cuts or self.booleans_.as_paper or not self.columns_.is_plain(X):
            return super()._encoded(X)
        return PlainRows(X, self.columns_.columns)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "model_" in state:
            for tree in getattr(self.model_, "trees", [self.model_]):
                tree.upgrade(self.booleans_)


@dataclass(repr=False, eq=False)
class TreeClassifier(OfTrees):
    """A binary decision tree whose splits the metric chooses.

    With ``pruning=None`` and Gini or information gain, it is scikit-learn's tree but for ties.

    Parameters
    ----------
    metric : str or callable
        A metric's name, or a function of ``(p, n, P, N)``. A split scores as the better of its two sides.
    pruning : str or None
        {pruning} The first grows on half of the rows and prunes on the rest. The second grows
        on all, and prunes by an upper confidence limit on each leaf's errors, much as C4.5 does.
    max_depth : int, optional
        {max_depth}
    random_state : int, optional
        Seeds the choice of the rows to prune on by reduced error. Nothing else in a tree is random.
    min_leaf : int
        {min_leaf}
    confidence : float
        {confidence}
    max_thresholds : int, optional
        The most thresholds that a node tries on one column. One is where the two classes' distributions differ most,
        and the others are evenly spaced among the node's own values. A cap keeps a long table fast under a metric
        that splits off a few rows at a time, such as Laplace.
    encoding : str
        ``"exact"`` tries every threshold at each node. The others are as for `SingleRuleClassifier`.
    class_weight, as_paper
        As for `SingleRuleClassifier`.

    Examples
    --------
    >>> from distbias import load_domain
    >>> print(TreeClassifier(max_depth=1).fit(*load_domain("voting")))
    if physician-fee-freeze = y: True (163 of 177)
    else: False (253 of 258)
    """

    metric: str | Metric = "gini"
    pruning: Pruning | None = TreeLearner.pruning
    max_depth: int | None = TreeLearner.max_depth
    random_state: int | None = 0
    _: KW_ONLY
    min_leaf: int = TreeLearner.min_leaf
    confidence: float = TreeLearner.confidence
    max_thresholds: int | None = TreeLearner.max_thresholds
    encoding: Encoding = TreeLearner.encoding
    class_weight: ClassWeight | dict[Any, float] | None = None
    as_paper: bool = False

    def _learner(self, settings: dict[str, Any]) -> TreeLearner:
        return TreeLearner(**settings)

    def get_n_leaves(self) -> int:
        """The number of leaves, after pruning."""
        check_is_fitted(self, "model_")
        return self.model_.size

    def get_depth(self) -> int:
        """The most tests on a path from the root to a leaf."""
        check_is_fitted(self, "model_")
        return int(self.model_.depths().max())


@dataclass(repr=False, eq=False)
class ForestClassifier(OfTrees):
    """A random forest: unpruned trees on bootstrap samples, each of whose splits sees a few random columns.

    Parameters
    ----------
    metric : str or callable
        As for `TreeClassifier`.
    n_estimators : int
        {n_estimators}
    max_features : "sqrt", int, float or None
        How many columns are drawn for a split: the square root of their number, so many, such a share, or all.
        If none of them can part the node, more are drawn.
    random_state : int, optional
        Seeds the samples and the columns.
    max_depth, min_leaf, max_thresholds, encoding, as_paper
        As for `TreeClassifier`.
    class_weight : "balanced" or dict, optional
        The samples are drawn by these weights and by `sample_weight`, so that the lighter class is thinned.
        Weighting the counts instead would do little for trees whose leaves are pure.

    Examples
    --------
    >>> from distbias import load_domain
    >>> print(ForestClassifier().fit(*load_domain("iris")))
    a forest of 100 trees, with 930 leaves in all
     42% of the importance: petal width
     40% of the importance: petal length
     10% of the importance: sepal length
      8% of the importance: sepal width
    """

    metric: str | Metric = "gini"
    n_estimators: int = ForestLearner.n_estimators
    _: KW_ONLY
    max_features: MaxFeatures = ForestLearner.max_features
    random_state: int | None = 0
    max_depth: int | None = ForestLearner.max_depth
    min_leaf: int = ForestLearner.min_leaf
    max_thresholds: int | None = ForestLearner.max_thresholds
    encoding: Encoding = ForestLearner.encoding
    class_weight: ClassWeight | dict[Any, float] | None = None
    as_paper: bool = False

    def _learner(self, settings: dict[str, Any]) -> ForestLearner:
        return ForestLearner(**settings)
