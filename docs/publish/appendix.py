"""The article's appendix: the metrics of its results."""

import inspect

from distbias.metrics import CATALOGUE
from distbias.paper.ch02_isometrics import meeting_section_3_1
from distbias.paper.parameters import Parameters
from distbias.paper.study import Studies


def metrics() -> str:
    """As markdown, for the sake of the formulas."""
    used = Studies(Parameters()).test.metrics
    covered = meeting_section_3_1(used)
    lines = ["| metric | family | §3.1 | definition |", f"|{'-' * 16}|{'-' * 17}|{'-' * 5}|{'-' * 80}|"]
    for name in used:
        entry = CATALOGUE[name]
        definition = " ".join(str(inspect.getdoc(entry.function)).split())
        arguments = list(inspect.signature(entry.function).parameters.values())[4:]
        defaults = "".join(f" We take {each.name} = {each.default}." for each in arguments)
        meets = "yes" if name in covered else "no"
        lines.append(f"| {entry.label} | {entry.family} | {meets} | {definition}{defaults} |")
    return "\n".join(lines)
