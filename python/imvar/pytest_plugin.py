"""The `imvar_baseline` fixture, which holds an image that a test has made against the accepted one.

The baselines are ordinary suites, one for each type of file. Their generator copies what a test has handed over.
"""

from __future__ import annotations

import json
import os
from pathlib import Path

import pytest

FOLDER = "imvar_baselines"
#: Under this name a test's report says what it handed over, also from another process.
HANDED = "imvar_handed"


class Baseline:
    """What the fixture gives a test."""

    def __init__(self, test: pytest.Item) -> None:
        self._test = test
        self._names: set[tuple[str, str]] = set()

    def __call__(self, image: str | bytes | os.PathLike[str], *, name: str = "", extension: str | None = None) -> None:
        """Fails the test unless the image passes against its baseline.

        `image` is a file's path or, with an `extension`, its content. A test with several gives each a `name`.
        """
        __tracebackhide__ = True
        # pytest loads this module in every project, and most have no use for these.
        from imvar._command import Error
        from imvar._handed import HandedSuite, content_and_extension
        from imvar._views import told

        try:
            content, extension = content_and_extension(image, extension)
        except Error as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if (extension, name) in self._names:
            raise ValueError("this test has handed over such an image already. Give each its own `name`.")
        self._names.add((extension, name))
        module, _, test = self._test.nodeid.partition("::")
        root = _root(self._test)
        if self._test.path.is_relative_to(root):
            module = self._test.path.relative_to(root).as_posix()
        suite = HandedSuite(root / self._test.config.getini(FOLDER) / extension)
        try:
            case = suite.judge(module.replace("/", "."), f"{test} {name}".strip(), content)
        except Error as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self._test.user_properties.append((HANDED, json.dumps([str(suite.folder), case.name])))
        if case.verdict != "pass":
            waits = "\n  It has no baseline yet, and waits for acceptance." if case.verdict == "new" else ""
            step = "" if case.verdict == "error" else f"\nNext: {suite.review_command()}"
            pytest.fail(f"{told(case)}{waits}{step}", pytrace=False)


@pytest.fixture
def imvar_baseline(request: pytest.FixtureRequest) -> Baseline:
    """Call it with an image. The test fails if that has changed, or has not been accepted yet."""
    return Baseline(request.node)


class Gatherer:
    """Makes one run of all that the tests handed over, since the review page shows the last run."""

    def __init__(self) -> None:
        self._cases: dict[str, set[str]] = {}
        self._lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for key, value in report.user_properties:
            if key == HANDED:
                folder, case = json.loads(str(value))
                self._cases.setdefault(folder, set()).add(case)

    def pytest_sessionfinish(self) -> None:
        for folder, cases in self._cases.items():
            from imvar._handed import HandedSuite

            self._lines.append(HandedSuite(Path(folder)).conclude(cases))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in filter(None, self._lines):
            terminalreporter.write_line(f"imvar: {line}")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(FOLDER, "The folder of imvar's baselines, from the root directory", default="imvar-baselines")


def pytest_configure(config: pytest.Config) -> None:
    # Under pytest-xdist, the workers' reports all come to the one process that is no worker.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Gatherer())


def _root(test: pytest.Item) -> Path:
    """The folder that has a test's baselines, and from which its file is named.

    Without a file of settings, pytest's root directory depends on where it is started. This must not.
    """
    config = test.config
    if config.inipath:
        return config.rootpath
    above = list(test.path.parents)
    top = next((folder for folder in above if (folder / ".git").exists()), None)
    within = above[: above.index(top) + 1] if top else above
    # Baselines that are there already come first.
    holders = (folder for folder in [config.rootpath, *within] if (folder / config.getini(FOLDER)).is_dir())
    return next(holders, top or config.rootpath)
