"""What `run_autograder` runs on Gradescope: the same marking, from its folders to its `results.json`."""

import json
import sys
from functools import partial
from pathlib import Path

from distbias.classroom.kernel import Limits
from distbias.classroom.labs import labs_of
from distbias.classroom.markers import markers
from distbias.classroom.marking import mark
from distbias.classroom.sandbox import confine_as_nobody
from distbias.classroom.submissions import UNKNOWN, Upload, read_uploads, with_modules

SECONDS = 60


def main(root: Path) -> None:
    """If marking itself fails there are no results, so Gradescope reports that, and gives no 0."""
    labs = labs_of(root / "source")
    uploads = with_modules(read_uploads(root / "submission", labs))
    notes = [f"{each.parts[-1]}: {each.problem}." for each in uploads if each.problem and each.parts[-1]]
    limits = Limits(SECONDS, partial(confine_as_nobody, [root]))
    tests = []
    with markers(1) as pool:
        for lab in labs:
            copies = [each for each in uploads if each.lab == lab.name and not each.problem]
            blank = Upload((), UNKNOWN, lab.name, [])
            _, outcomes = pool.submit(mark, lab, copies or [blank], limits).result()
            for item in lab.checks:
                problem = outcomes[item.name].problem
                score = 0 if problem else item.points
                name = f"{lab.name}: {item.title}"
                tests.append({"name": name, "score": score, "max_score": item.points, "output": problem})
    output = "\n".join([*notes, "These are the marks for code. Your teacher marks the written answers."])
    (root / "results" / "results.json").write_text(json.dumps({"output": output, "tests": tests}))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
