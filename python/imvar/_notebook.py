"""Pictures as HTML that needs no file beside it, so that a notebook keeps them."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from imvar._command import Command, Error
from imvar._decode import arguments
from imvar.results import Case, Results

#: Past these, a notebook is slow to save and to open.
MOST_LINES = 40
MOST_PICTURES = 6
MOST_REPORT_BYTES = 16 << 20

#: A report loads its cases as scripts, by their paths. Here each path leads to the script itself.
LOADER = """<base href="about:srcdoc"><script>{
const files = %s;
HTMLScriptElement.prototype.setAttribute = function (name, value) {
  Element.prototype.setAttribute.call(this, name, name === "src" ? (files[value] ?? value) : value);
};
}</script>"""


def text(words: str) -> str:
    """The first lines of a text, and its last."""
    lines = words.splitlines()
    shown = lines if len(lines) <= MOST_LINES else [*lines[:MOST_LINES], "…", lines[-1]]
    return "<pre>" + escape("\n".join(shown)) + "</pre>"


def report(command: Command, cases: list[Case]) -> str:
    """The report of a command that has given these cases, in a frame."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        try:
            again = Results(**arguments(Results, command.with_options(f"--html={folder}").execute().document))
        except Error as error:
            return text(f"There are no pictures: {error}")
        if [(it.name, it.findings) for it in again.cases] != [(it.name, it.findings) for it in cases]:
            return text("There are no pictures: the images have changed since.")
        if sum(script.stat().st_size for script in folder.rglob("*.js")) > MOST_REPORT_BYTES:
            return text("The pictures are too many for a notebook. Write a report with html=FOLDER.")
        page = escape(_in_one_file(folder))
    return f'<iframe srcdoc="{page}" sandbox="allow-scripts" style="width: 100%; height: 720px; border: 0"></iframe>'


def readings(show: Command, images: Sequence[str]) -> str:
    """How the first few images were read."""
    figures = []
    with TemporaryDirectory() as folder:
        picture = Path(folder, "picture.svg")
        for image in images[:MOST_PICTURES]:
            try:
                replace(show.with_options(f"--output={picture}"), operands=[image]).execute()
            except Error as error:
                figures.append(text(f"There is no picture: {error}"))
                continue
            tag = f'<img src="{_address(picture, "image/svg+xml")}" style="max-width: 100%; max-height: 480px">'
            figures.append(f"<figure>{tag}<figcaption>{escape(image)}</figcaption></figure>")
    return "".join(figures)


def _in_one_file(folder: Path) -> str:
    scripts = {file.relative_to(folder).as_posix(): _address(file, "text/javascript") for file in folder.rglob("*.js")}
    page = (folder / "index.html").read_text(encoding="utf-8")
    # The policy allows only files beside the page. The frame's sandbox takes its place.
    page = re.sub(r'<meta\s+http-equiv="Content-Security-Policy"[^>]*>', "", page)
    page = page.replace('"imvar.css"', f'"{_address(folder / "imvar.css", "text/css")}"')
    page = page.replace('"imvar.js"', f'"{scripts.pop("imvar.js")}"')
    return page.replace("</head>", LOADER % json.dumps(scripts) + "</head>")


def _address(file: Path, kind: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{b64encode(file.read_bytes()).decode()}"
