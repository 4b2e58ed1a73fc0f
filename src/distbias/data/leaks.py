"""The rows that must share a fold, and the columns that would give the class away."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from distbias.data.row_numbers import gives_class_away, names_rows
from distbias.data.subjects import FEWEST, subject_columns
from distbias.errors import InputError


class Subjects(NamedTuple):
    numbers: np.ndarray | None = None  # of each row's subject
    summary: str = ""  # if the user did not name them


def given_subjects(groups: Any, rows: int) -> Subjects:
    if np.shape(groups) != (rows,):
        raise InputError(
            f"groups names the subject of each of the {rows} rows, but has shape {np.shape(groups)}."
        )
    numbers = pd.factorize(np.asarray(groups))[0]
    if (numbers < 0).any():
        raise InputError(
            f"groups is missing for {(numbers < 0).sum()} rows. Give each a subject, or drop them."
        )
    return Subjects(numbers)


def left_out_columns(*given: Any) -> pd.DataFrame:
    """The levels of the index of X, or of y, that may have repeats."""
    levels: dict[str, np.ndarray] = {}
    for each in given:
        if isinstance(each, pd.DataFrame | pd.Series) and not isinstance(each.index, pd.RangeIndex):
            for place, name in enumerate(each.index.names):
                values = each.index.get_level_values(place).to_numpy()
                levels.setdefault(f"index {place}" if name is None else str(name), values)
    return pd.DataFrame(levels)


def find_subjects(
    features: pd.DataFrame, y: np.ndarray, left_out: pd.DataFrame, keep: Collection[str], seen: str | None
) -> Subjects:
    """A column that is no feature groups the rows. Of a feature, only the user can say what it is.

    `seen` is the column of subjects that `read_table` was told of, or found.
    """
    features = _without_dummies(features, keep)
    found = subject_columns(features, y, left_out, [name for name in features if name not in keep])
    if found and found[0] in left_out:
        summary = (
            "Rows with the same index tend to share a class, as a subject's rows do, so they share a fold."
        )
        return Subjects(numbered(left_out[found[0]]), summary)
    if found:
        raise _are_subjects([name for name in found if name in features])
    if seen is not None and seen not in keep and seen not in features:
        raise InputError(
            f"read_table found the rows' subjects in {seen!r}, and X no longer has that as a column or as its index. "
            f"Read the table with group={seen!r} and keep its index; or pass `groups`, or (X, y, groups)."
        )
    return Subjects()


def check_groups(features: pd.DataFrame, y: np.ndarray, groups: np.ndarray, keep: Collection[str]) -> None:
    """Groups, such as visits, may themselves part the subjects that a feature marks."""
    features = _without_dummies(features, keep)
    for name in subject_columns(features, y, pd.DataFrame(), [name for name in features if name not in keep]):
        once = ~pd.DataFrame({"group": groups, "value": features[name]}).duplicated().to_numpy()
        if subject_columns(features[once], y[once], pd.DataFrame(), [name]):
            raise _are_subjects([name])


def _are_subjects(names: list[str]) -> InputError:
    return InputError(
        f"Rows with the same {names[0]!r} tend to share a class, as a subject's rows do. With a subject on both "
        f"sides of a fold, a learner would only recall it. Pass --group {names[0]!r}; in Python, give it as "
        f"`groups`, or as (X, y, groups). If these are ordinary features, name them with --keep or `keep`: "
        f"{', '.join(map(repr, names[:20]))}."
    )


def _without_dummies(features: pd.DataFrame, keep: Collection[str]) -> pd.DataFrame:
    """Flags such as patient_1 and patient_2, of which no row has two, are one column again."""
    stems = defaultdict(list)
    for name in features.columns.difference(list(keep), sort=False):
        stems[name.rpartition("_")[0]].append(name)
    for stem, names in stems.items():
        if len(names) < FEWEST or stem in ("", *features) or not features[names].isin([0, 1]).all(axis=None):
            continue
        flags = features[names].to_numpy(bool)
        if flags.sum(axis=1).max() == 1:
            codes = np.where(flags.any(axis=1), flags.argmax(axis=1), len(names))
            features = features.drop(columns=names)
            features[stem] = pd.Categorical(codes)
    return features


def numbered(subjects: pd.Series) -> np.ndarray:
    """A row whose subject is missing stands alone."""
    codes = pd.factorize(subjects)[0]
    alone = len(codes) + np.arange(len(codes))
    return pd.factorize(np.where(codes < 0, alone, codes))[0]


def harmless_identifiers(features: pd.DataFrame, y: np.ndarray, keep: Collection[str]) -> list[str]:
    """The columns that name the rows. One that tells the class is refused."""
    found = [name for name, values in features.items() if name not in keep and names_rows(values, y)]
    for name in found:
        if gives_class_away(features[name], y):
            raise InputError(
                f"Column {name!r} seems to number the rows, and the class follows that number, as in a table that "
                "was sorted by class. Leave it out (--drop); or, if it is a measurement, name it with --keep or `keep`."
            )
    return found
