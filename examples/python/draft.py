"""Draws an apron for imvar, with instruments. It stays for case after case."""

import json
from pathlib import Path
from typing import Any

import imvar_trace as trace

GAP_MM = 50


def pieces(model: dict[str, float], body: dict[str, float]) -> list[tuple[str, float, float]]:
    """The name, width and length of each piece."""
    width = trace.value("width", model["hip_share"] * body["hip"])
    tie_length = 600.0
    if trace.branch("ties in front", body["waist"] < 800, margin=body["waist"] - 800):
        tie_length = body["waist"] + 200
    trace.value("tie_length", tie_length)
    return [("skirt", width, model["length"]), ("tie", 60, tie_length)]


def draft(model_file: str, body: dict[str, Any], output: Path) -> None:
    """Lays the pieces out from left to right."""
    model = json.loads(Path(model_file).read_text(encoding="utf-8"))
    shapes, left = [], 0.0
    for name, width, length in trace.ordered(pieces(model, body)):
        trace.draw(name)
        shapes.append(f'<rect id="{name}" x="{left + GAP_MM}" y="{GAP_MM}" width="{width}" height="{length}"/>')
        left += width + GAP_MM
    sheet = 'width="1500mm" height="1500mm" viewBox="0 0 1500 1500" fill="none" stroke="black"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {sheet}>{"".join(shapes)}</svg>'
    output.write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    trace.serve(draft)
