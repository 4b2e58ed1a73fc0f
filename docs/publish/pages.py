"""Notebooks and docs as the site shows them: with captions, alt text, downloads and the explorer."""

import re
from html import escape
from typing import Any

import nbformat

from publish import alike, downloads
from publish.chapters import Exhibit, exhibits, shown

LEAST_SCALE = 0.75  # of a figure, at which its labels are 9 px high
FRONT_DOOR = (
    '<!doctype html><title>distbias</title><meta http-equiv="refresh" content="0; url=docs/index.html">'
)
EXPLORER = """<div id="two-metrics"><noscript>The explorer needs JavaScript.</noscript></div>
<script src="../_static/scores/index.js"></script><script src="../_static/explorer.js"></script>"""


def page(text: str) -> str:
    parts = {
        "downloads": lambda: (
            '<p class="downloads"><a href="../paper.pdf">Read it as an article (PDF)</a></p>'
        ),
        "picture": lambda: _exhibit(exhibits()["figure-choices_test"], set()),
        "code": downloads.links,
        "install": lambda: f"{downloads.links()} {downloads.INSTALL}",
        "explorer": lambda: EXPLORER,
    }
    return _links(re.sub(f"<!-- ({'|'.join(parts)}) -->", lambda match: parts[match[1]](), text))


def chapter(name: str, text: str) -> str:
    notebook = nbformat.reads(text, 4)
    anchors = set[str]()
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub("<!-- alike -->", lambda _: alike.chooser(), _links(cell.source))
        else:
            cell.outputs = [_output(each, anchors) for each in shown(cell)]
    title, _, rest = notebook.cells[0].source.partition("\n")
    top = "../" * name.count("/")
    download = (
        f'<p class="downloads"><a href="{top}{name}.ipynb" download>Download this notebook</a>. '
        f'To run it, <a href="{top}docs/index.html#get-the-code">get the code</a>.</p>'
    )
    notebook.cells[0].source = f"{title}\n\n{download}\n{rest}"
    return nbformat.writes(notebook)


def _links(text: str) -> str:
    """Sphinx cannot see the targets that are inside HTML."""
    # JupyterLab keeps the capitals of a heading in its anchor, and Sphinx does not.
    text = re.sub(r"\.md#[\w-]+", lambda match: match[0].lower(), text)
    text = re.sub(r"\[([^]]+)\]\((#(?:figure|table)-\w+)\)", r'<a href="\2">\1</a>', text)
    return re.sub(
        r"\[([^]]+)\]\([./a-z]*references\.md#(\w+)\)",
        r'<a href="../docs/references.html#\2">\1</a>',
        text,
    )


def _output(output: Any, anchors: set[str]) -> Any:
    if isinstance(output, Exhibit):
        return nbformat.v4.new_output("display_data", {"text/html": _exhibit(output, anchors)})
    if output.get("metadata", {}).get("explorer"):
        return nbformat.v4.new_output("display_data", {"text/html": EXPLORER})
    return output


def _exhibit(exhibit: Exhibit, anchors: set[str]) -> str:
    kind, name, output, caption = exhibit
    file = f"../figures/{name}"
    anchor = "" if f"{kind}-{name}" in anchors else f' id="{kind}-{name}"'
    anchors.add(f"{kind}-{name}")
    if kind == "figure":
        about = output.metadata["image/png"]
        # The height holds its place, so that a link to the page lands true.
        size = f'width="{about["width"]}" height="{output.metadata.height}"'
        least = f'style="min-width:{LEAST_SCALE * about["width"]:.0f}px"'
        body = f'<a href="{file}.png"><img src="{file}.png" {size} {least} alt="{escape(about["alt"])}"></a>'
        links = f'<a href="{file}.pdf" download>PDF</a>'
    else:
        body = re.sub(r'(href="\d\d_\w+)\.ipynb', r"\1.html", output.data["text/html"])
        body = re.sub(r"^<div .*?>|</div>$", "", body)
        links = f'<a href="{file}.csv" download>CSV</a> · <a href="{file}.tex" download>LaTeX</a>'
    box = f'<div class="sideways" tabindex="0">{body}</div>'  # a keyboard can scroll what has a tabindex
    return f'<figure class="exhibit"{anchor}>{box}<figcaption>{escape(caption)} {links}</figcaption></figure>'
