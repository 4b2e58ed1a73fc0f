"""A student in JupyterLab with only the students' wheel, and then a teacher in Formgrader."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager

import pytest

from distbias.classroom import grade

pytestmark = pytest.mark.slow

ENTROPY = "def entropy(x, y): return -sum(v * np.log2(np.maximum(v, 1e-12)) for v in (x, y))"


@contextmanager
def jupyter_lab(browser, folder, home, **env):
    """A page on a server of our own, which may ask nothing of any other."""
    env = os.environ | env | {f"JUPYTER_{kind}_DIR": str(home) for kind in ("RUNTIME", "CONFIG", "DATA")}
    options = "--no-browser", "--allow-root", "--ip=127.0.0.1", "--LabApp.news_url=None"
    options += (
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    )
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=env)
    window = browser.new_context(viewport={"width": 1300, "height": 3000})
    try:
        while not (
            found := [path for path in home.glob("jpserver-*.json") if path.read_text().endswith("}")]
        ):
            assert server.poll() is None
            time.sleep(0.2)
        about = json.loads(found[0].read_text())
        window.route(re.compile(f"^(?!{re.escape(about['url'])})"), lambda route: route.abort())
        window.set_default_timeout(120_000)
        page = window.new_page()
        yield page, lambda path: page.goto(f"{about['url']}{path}?token={about['token']}")
    finally:
        window.close()
        server.terminate()
        server.wait()


def test_from_the_students_wheel_to_a_mark_given_by_hand(blank_course, browser, tmp_path):
    course = shutil.copytree(blank_course, tmp_path / "course")
    desk = shutil.copytree(course / "release" / "bias", tmp_path / "class" / "ada")
    (wheel,) = (course / "release").glob("*.whl")
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        tmp_path / "installed",
        wheel,
    ]
    subprocess.run(install, check=True)
    student = {"PYTHONPATH": str(tmp_path / "installed")}
    refused = subprocess.run(
        [sys.executable, "-m", "distbias", "assignment", "x"],
        cwd=tmp_path,
        env=os.environ | student,
        capture_output=True,
    )
    assert b"students' copy" in refused.stderr

    with jupyter_lab(browser, desk, tmp_path / "student", **student) as (page, go):
        go("lab/tree/1_metrics.ipynb")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Cell", has_text="def entropy(x, y)").locator(".cm-content").fill(ENTROPY)
        page.locator(".jp-Cell", has_text="@check(entropy").locator(".jp-InputPrompt").click()
        for item in ("Run", "Run All Above Selected Cell"):
            page.get_by_role("menuitem", name=item, exact=True).click()
        page.keyboard.press("Control+Enter")
        page.locator(".jp-OutputArea-output", has_text="Passed.").wait_for()
        for _ in range(20):
            page.keyboard.press("ArrowDown")
        page.locator(".jp-RenderedMarkdown", has_text=re.compile("^YOUR ANSWER HERE")).first.dblclick()
        page.locator(".jp-mod-active .cm-content").fill("Gini prefers the broad one.")
        with page.expect_response(lambda reply: reply.request.method == "PUT" and "contents" in reply.url):
            page.keyboard.press("Control+s")
    grade(course, desk.parent)
    assert "ada,1," in (course / "marks.csv").read_text()

    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    with jupyter_lab(browser, course, tmp_path / "teacher", PATH=path) as (page, go):
        go("formgrader/gradebook")
        for name in ("bias", "1_metrics", "Submission #1"):
            page.get_by_role("link", name=name, exact=True).click()
        page.get_by_text("1 mark: a prediction for both metrics").wait_for()
        page.get_by_text("Gini prefers the broad one.").wait_for()
        page.wait_for_load_state("networkidle")
        with page.expect_response(lambda reply: reply.request.method == "PUT" and reply.ok):
            page.locator("input#predict").fill("1")
            page.keyboard.press("Tab")
    grade(course)
    assert "ada,2," in (course / "marks.csv").read_text()
