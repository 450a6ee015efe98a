from pathlib import Path

import pytest

import imvar

PROFILE = Path(__file__).with_name("profile.toml")

PATTERN = """<svg xmlns="http://www.w3.org/2000/svg" width="400mm" height="400mm" viewBox="0 0 400 400">
  <rect x="20" y="20" width="200" height="300" fill="none" stroke="black"/>
  <rect x="10" y="10" width="220" height="320" fill="none" stroke="black"/>
</svg>"""


def test_the_knife_follows_the_cut_line(tmp_path):
    (tmp_path / "pattern.svg").write_text(PATTERN)
    [piece] = imvar.measure(tmp_path / "pattern.svg", profile=PROFILE).files[0].objects
    assert piece.metrics["cut_length_mm"] == pytest.approx(1080)
