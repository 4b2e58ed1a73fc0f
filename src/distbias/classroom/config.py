"""nbgrader's settings for a course."""

from importlib.util import find_spec
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

from distbias.errors import InputError

# The nbgrader_config.py of a new course. It holds no absolute path, so the course can be moved.
CONFIG = '''\
"""nbgrader's settings for this course. Run nbgrader from this folder."""

import os
import sys
import sysconfig
from pathlib import Path

c = get_config()  # noqa: F821

# These two override any that you have set for another course.
root = Path(__file__).resolve().parent
c.CourseDirectory.root = str(root)
c.CourseDirectory.db_url = f"sqlite:///{root / 'gradebook.db'}"
c.CourseDirectory.course_id = "distbias"

# On a shared server, name a folder outside the course that every student can write to.
c.Exchange.root = str(root / "exchange")

# Seconds for one cell, or one check.
c.Execute.timeout = 60

# A rubric sits in its question's cell: students never see it, and markers see it above the answer.
c.ClearMarkScheme.enforce_metadata = False

# Use the environment that holds nbgrader, even if it is not activated (nbgrader runs its `alembic`)
# or the user has another kernel called python3.
for variable, first in {
    "PATH": sysconfig.get_path("scripts"),
    "JUPYTER_PATH": os.path.join(sys.prefix, "share", "jupyter"),
}.items():
    os.environ[variable] = os.pathsep.join(filter(None, [first, os.environ.get(variable)]))
'''


def require_nbgrader() -> None:
    if find_spec("nbgrader") is None:
        raise InputError("A course needs nbgrader, which is in the extra 'classroom': pip install nbgrader")


def settings_of(course: Path) -> Config:
    """The teacher's own settings, and over those the course's, as nbgrader reads them."""
    settings = Config()
    for folder in [*reversed(jupyter_config_path()), str(course)]:
        path = Path(folder, "nbgrader_config.py")
        if path.is_file():
            try:
                settings.merge(PyFileConfigLoader(str(path)).load_config())
            except Exception as error:
                raise InputError(f"{path} fails with {type(error).__name__}: {error}") from error
    return settings


def seconds_for_a_check(settings: Config) -> float:
    """To nbgrader, None and -1 mean no limit."""
    seconds = settings.Execute.get("timeout", 60)
    return seconds if seconds and seconds > 0 else 10**6
