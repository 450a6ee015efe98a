"""Exports one Valentina pattern for imvar: python3 draft.py MODEL INPUTS OUTPUT."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

# Valentina's numbers for SVG and for ASTM DXF, by the extension in imvar.toml.
FORMATS = {".svg": "0", ".dxf": "25"}

# No screen, and no chatter to bury the cause of a failure.
HEADLESS = {"QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "*.debug=false"}

# Valentina's schema wants all of this, though a pattern reads none of it.
BLANK_MEASUREMENTS = """<vit>
  <version>0.3.3</version><read-only>false</read-only><notes/><unit>mm</unit><pm_system>998</pm_system>
  <personal><family-name/><given-name/><birth-date>1800-01-01</birth-date><gender>unknown</gender><email/></personal>
</vit>"""


def named_in(model: Path, inputs: dict[str, object]) -> dict[str, object]:
    """The inputs that a pattern's formulas name. Valentina refuses a file with one that it does not know."""
    elements = ElementTree.parse(model).iter()
    formulas = [value for it in elements for key, value in it.items() if key not in ("name", "description", "text")]
    words = set(re.findall(r"[@#]?\w+", " ".join(formulas)))
    return {name: value for name, value in inputs.items() if name in words}


def write_measurements(inputs: dict[str, object], path: Path) -> None:
    """Writes the inputs that are numbers as a file of individual measurements."""
    root = ElementTree.fromstring(BLANK_MEASUREMENTS)
    body = ElementTree.SubElement(root, "body-measurements")
    for name, value in inputs.items():
        if isinstance(value, int | float) and not isinstance(value, bool):
            ElementTree.SubElement(body, "m", name=name, value=str(value))
    ElementTree.indent(root)  # Valentina finds the version line by line.
    ElementTree.ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)


def export(model: Path, inputs: dict[str, object], output: Path) -> None:
    """Has Valentina draw the pattern's pieces."""
    with tempfile.TemporaryDirectory(dir=output.parent) as name:
        folder = Path(name).resolve()
        # Valentina locks the pattern that it opens, so cases that run at once each need a copy.
        pattern = shutil.copy(model, folder / "pattern.val")
        measurements = folder / "body.vit"
        write_measurements(named_in(model, inputs), measurements)
        options = ["--basename", "pieces", "--format", FORMATS[output.suffix], "--exportOnlyDetails"]
        subprocess.run(
            ["valentina", *options, "--destination", folder, "--mfile", measurements, pattern],
            # A person's own settings must not change what it draws.
            env={**os.environ, **HEADLESS, "XDG_CONFIG_HOME": name, "XDG_RUNTIME_DIR": name},
            check=True,
        )
        (folder / f"pieces_1{output.suffix}").replace(output)


def main() -> None:
    """Ends with a message, and no traceback, if Valentina is absent or fails."""
    model, inputs, output = map(Path, sys.argv[1:])
    if shutil.which("valentina") is None:
        sys.exit("Valentina is not installed, or not in PATH.")
    try:
        export(model, json.loads(inputs.read_text(encoding="utf-8")), output)
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)


if __name__ == "__main__":
    main()
