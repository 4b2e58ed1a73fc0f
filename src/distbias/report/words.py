"""Results as parts of sentences."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


def listed(words: Iterable[object], none: str = "none") -> str:
    *first, last = [str(word) for word in words] or [none]
    return f"{', '.join(first)} and {last}" if first else last


def number(value: float, digits: int = 2) -> str:
    return "undefined" if np.isnan(value) else f"{round(value, digits) + 0.0:.{digits}f}"


def p_value(p: float) -> str:
    return "undefined" if np.isnan(p) else "under 0.0001" if p < 1e-4 else f"{p:.2g}"


def span(low: float, high: float, digits: int = 2) -> str:
    return "undefined" if np.isnan(low) else " to ".join(number(end, digits) for end in (low, high))


def ranging(values: Any, digits: int = 2) -> str:
    """The lowest to the highest, or one figure if they read alike."""
    return " to ".join(
        dict.fromkeys(f"{round(end, digits) + 0.0:.{digits}f}" for end in (values.min(), values.max()))
    )


def missable(gap: float) -> str:
    """The size of gap that a test would often miss. With few folds or examples, that is any."""
    return "any gap" if gap > 50 else f"a gap under about {gap:.{int(gap < 2)}f} points"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def doubts(found: Mapping[str, Any]) -> str:
    """How far to trust an r, in as many sentences as the run can support."""
    resampled = {"the domains": ("low", "high"), "the metrics as well": ("wide_low", "wide_high")}
    if np.isnan(found["low"]):
        resampled = {"the metrics": resampled["the metrics as well"]}
    spans = [
        f"{span(found[a], found[b])} when we resample {what}"
        for what, (a, b) in resampled.items()
        if np.isfinite(found[a])
    ]
    interval = f"Its 95% interval is {', and '.join(spans)}." if spans else ""
    lowest = f" With a family left out, its lowest is {found['lowest']:.2f}, without {found['without']}."
    return (interval + lowest * bool(found["without"])).strip()
