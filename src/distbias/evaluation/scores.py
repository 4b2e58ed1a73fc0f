"""From the fits of one job on one data set to its result: the predictions, and the scores of each repeat."""

import numpy as np

from distbias.evaluation.cache import Arrays
from distbias.evaluation.fitting import Fits

SCORES = ("accuracy", "balanced_accuracy", "roc_auc", "size", "f1", "average_precision")
IN_PERCENT = ("accuracy", "balanced_accuracy")


class Scorer:
    """Scores are over the rows that were tested."""

    def __init__(self, y: np.ndarray, fold_of: np.ndarray) -> None:
        self.y = y
        self.fold_of = fold_of
        # The repeat and the row of each prediction, in the order of the fits.
        repeat, row = np.nonzero(fold_of >= 0)
        order = np.lexsort((fold_of[repeat, row], repeat))
        self.places = (repeat[order], row[order])
        self.pairs = np.array([_pairs_within(y[each >= 0] == 1, each[each >= 0]) for each in fold_of])

    def result(self, fits: Fits) -> Arrays:
        """The predictions, the scores for each repeat, and the traits for each repeat and fold.

        Two classes are kept as bits. More than two get no scores.
        """
        repeats = len(self.fold_of)
        if fits.failure:
            return {"failure": np.array(fits.failure)} | dict.fromkeys(SCORES, np.full(repeats, np.nan))
        predictions = np.zeros(self.fold_of.shape, self.y.dtype)
        predictions[self.places] = np.frombuffer(fits.predictions, self.y.dtype)
        traits = {
            trait: np.reshape([each[trait] for each in fits.traits], (repeats, -1))
            for trait in fits.traits[0]
        }
        if self.y.dtype != bool:
            return {"predictions": predictions} | traits
        return {"packed": np.packbits(predictions, axis=1)} | self._scores(predictions, fits) | traits

    def _scores(self, predictions: np.ndarray, fits: Fits) -> Arrays:
        positives = (self.fold_of >= 0) & self.y
        negatives = (self.fold_of >= 0) & ~self.y
        P = positives.sum(axis=1)
        N = negatives.sum(axis=1)
        true_positives = np.count_nonzero(predictions & positives, axis=1)
        true_negatives = np.count_nonzero(~predictions & negatives, axis=1)
        called_positive = true_positives + N - true_negatives
        ordered = np.reshape(fits.ordered, (len(P), -1)).sum(axis=1)
        precision = np.reshape(fits.precision, (len(P), -1))
        with_positives = np.isfinite(precision).sum(axis=1)  # folds
        return {
            "accuracy": 100 * ((true_positives + true_negatives) / (P + N)),
            "balanced_accuracy": 50 * (true_positives / P.clip(1) + true_negatives / N.clip(1)),
            "roc_auc": ordered / np.where(self.pairs, self.pairs, np.nan),
            "f1": 2 * true_positives / (P + called_positive).clip(1),
            "average_precision": np.nansum(precision, axis=1)
            / np.where(with_positives, with_positives, np.nan),
        }


def predictions_in(result: Arrays, rows: int) -> np.ndarray:
    """Repeats by rows, in the form of a data set's `y`."""
    if "packed" not in result:
        return result["predictions"]
    return np.unpackbits(result["packed"], axis=1, count=rows).view(bool)


def _pairs_within(y: np.ndarray, fold_of: np.ndarray) -> float:
    """The pairs of a positive and a negative that share a fold, and so a model."""
    return float(np.bincount(fold_of, y) @ np.bincount(fold_of, ~y))
