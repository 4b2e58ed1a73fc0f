"""The site. Its source folder is the top of the repository, so links work both there and here."""

import re
from pathlib import Path

project = html_title = "distbias"
author = "the distbias developers"
copyright = "2026, the distbias developers"
root_doc = "docs/index"
include_patterns = ["docs/*.md", "notebooks/*.ipynb", "data/README.md"]

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
nb_code_prompt_show, nb_code_prompt_hide = "Show code", "Hide code"
autodoc_typehints = "none"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navbar_persistent": [],
    "secondary_sidebar_items": [],
}
html_context = {"default_mode": "light"}
html_static_path = ["site.css"]
html_css_files = ["site.css"]


def link_outputs(app, page, template, context, doctree):
    """The ledger links to notebooks from inside an HTML output, where Sphinx does not look."""
    if "body" in context:
        context["body"] = re.sub(r'(href="\d\d_\w+)\.ipynb', r"\1.html", context["body"])


def front_door(app, exception):
    Path(app.outdir, "index.html").write_text('<meta http-equiv="refresh" content="0; url=docs/index.html">')


def setup(app):
    app.connect("html-page-context", link_outputs)
    app.connect("build-finished", front_door)
