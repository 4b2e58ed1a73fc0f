"""How work is run: studies, folds, cross-validation, tuning, workers, the cache. It knows nothing of the paper."""
