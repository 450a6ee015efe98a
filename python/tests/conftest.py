"""These test the installed package. EXAMPLES names the checkout's examples, if this folder is a copy."""

import os
from pathlib import Path

import pytest

pytest_plugins = ["pytester"]


@pytest.fixture
def examples():
    return Path(os.environ.get("EXAMPLES", Path(__file__).parents[2] / "examples"))


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pattern():
    def write(file, width=200, name="Front", left=10):
        sheet = 'width="900mm" height="900mm" viewBox="0 0 900 900" fill="none" stroke="black"'
        piece = f'<rect id="{name}" x="{left}" y="10" width="{width}" height="300"/>'
        Path(file).parent.mkdir(exist_ok=True)
        Path(file).write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {sheet}>{piece}</svg>')
        return Path(file)

    return write
