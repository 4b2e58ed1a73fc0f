"""What the labs import and compile. On Linux it is loaded once, in the process that students' are forked from."""

import sklearn.neighbors  # noqa: F401

import distbias as db
from distbias.classroom.shell import NO_HISTORY, Shell

db.SingleRuleClassifier().fit(*db.load_domain("heart"))
db.distance_matrix(["gini", "laplace"])
Shell.instance(config=NO_HISTORY)
