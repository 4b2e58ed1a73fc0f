"""From a table to a model: booleans, counting on packed bits, and the three learners."""

from dataclasses import fields

from distbias.learners.rule import RuleLearner
from distbias.learners.tree import TreeLearner

# Each of these is a parameter of a run, and of its learner's estimator.
SETTINGS = {setting.name: setting for learner in (RuleLearner, TreeLearner) for setting in fields(learner)}
