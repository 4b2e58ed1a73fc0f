"""From a table to a model: booleans and bits for rules, codes for trees, and the learners."""

from dataclasses import fields

from distbias.learners.base import Learner
from distbias.learners.forest import ForestLearner
from distbias.learners.rule import RuleLearner, single_feature
from distbias.learners.rule_list import RuleListLearner
from distbias.learners.tree import TreeLearner

# The names that `benchmark` knows. A new learner needs its file, and a line here.
LEARNERS: dict[str, Learner] = {
    "feature": single_feature(),
    "rule": RuleLearner(),
    "rule_list": RuleListLearner(),
    "tree": TreeLearner(),
    "forest": ForestLearner(),
}

# The fields that `setting` made. Each is a parameter of a run, and of its learner's estimator.
SETTINGS = {field.name: field for learner in LEARNERS.values() for field in fields(learner) if field.metadata}
