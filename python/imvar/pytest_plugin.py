"""The `imvar_baseline` fixture, which holds an image that a test has made against the accepted one.

The baselines are ordinary suites, one for each type of file. Their generator copies what a test has handed over.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from imvar._handed import HandedSuite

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
        from imvar._handed import content_and_extension
        from imvar._views import told

        content, extension = content_and_extension(image, extension)
        if (extension, name) in self._names:
            raise ValueError("this test has handed over such an image already. Give each its own `name`.")
        self._names.add((extension, name))
        module, _, test = self._test.nodeid.partition("::")
        suite = _suite(self._test.config, extension)
        try:
            case_name = suite.hand_over(module.replace("/", "."), f"{test} {name}".strip(), content)
            self._test.user_properties.append((HANDED, f"{extension}/{case_name}"))
            case = suite.judge(case_name)
        except Error as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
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
                extension, _, case = str(value).partition("/")
                self._cases.setdefault(extension, set()).add(case)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._lines = [_suite(session.config, extension).conclude(cases) for extension, cases in self._cases.items()]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in filter(None, self._lines):
            terminalreporter.write_line(f"imvar: {line}")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(FOLDER, "The folder of imvar's baselines, from the root directory", default="imvar-baselines")


def pytest_configure(config: pytest.Config) -> None:
    # Under pytest-xdist, the workers' reports all come to the one process that is no worker.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Gatherer())


def _suite(config: pytest.Config, extension: str) -> HandedSuite:
    from imvar._handed import HandedSuite

    return HandedSuite(config.rootpath / config.getini(FOLDER) / extension)
