"""Results as rows, as text and in a notebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from imvar import _notebook
from imvar._command import Command
from imvar.results import Case, Files, Finding, Results

Row = dict[str, Any]

#: These have parts of their own, which no cell of a table holds.
NESTED = ("phrase", "spot")
COLUMNS = [column.name for column in fields(Finding) if column.name not in NESTED]


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison(Results):
    """What `compare` or `run` found."""

    #: What imvar said on standard error, such as its notes.
    messages: str = field(default="", compare=False)
    _drawing: Command | None = field(default=None, compare=False)

    def rows(self) -> list[Row]:
        """A row for each finding, and one for each case that has none: `pandas.DataFrame(result.rows())`."""
        groups = {case: group.id for group in self.groups for case in group.cases}
        return [
            {"case": case.name, "verdict": case.verdict, "group": groups.get(case.name), **cells, "error": case.error}
            for case in self.cases
            for cells in _cells(case.findings)
        ]

    def object_rows(self) -> list[Row]:
        """A row for each object that a case lists, with a column for each metric."""
        return [
            {"case": case.name, "object": one.name, "status": one.status, **one.metrics}
            for case in self.cases
            for one in case.objects
        ]

    def __repr__(self) -> str:
        flagged = [case for case in self.cases if case.verdict != "pass"]
        return "\n".join([*map(told, flagged), f"{len(self.cases) - len(flagged)} of {len(self.cases)} cases pass."])

    def _repr_html_(self) -> str:
        has_pictures = any(case.verdict in ("new", "review") for case in self.cases)
        report = _notebook.report(self._drawing, self.cases) if self._drawing and has_pictures else ""
        return _notebook.text(repr(self)) + report


@dataclass(frozen=True, kw_only=True, repr=False)
class Measurements(Files):
    """What `measure` or `check` found."""

    #: What imvar said on standard error, such as its notes.
    messages: str = field(default="", compare=False)
    _drawing: Command | None = field(default=None, compare=False)

    def rows(self) -> list[Row]:
        """A row for each finding, and one for each file that has none."""
        return [
            {"path": file.path, **cells, "error": file.error} for file in self.files for cells in _cells(file.findings)
        ]

    def object_rows(self) -> list[Row]:
        """A row for each object, with a column for each metric."""
        return [{"path": file.path, "object": one.name, **one.metrics} for file in self.files for one in file.objects]

    def __repr__(self) -> str:
        lines = []
        for file in self.files:
            lines += [f"{file.path}: {len(file.objects)} objects", *_lines(file.findings, file.error)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        # Those with findings come first, since only a few are drawn.
        files = sorted((file for file in self.files if file.error is None), key=lambda file: not file.findings)
        pictures = _notebook.readings(self._drawing, [file.path for file in files]) if self._drawing else ""
        return _notebook.text(repr(self)) + pictures


def told(case: Case) -> str:
    """A case's verdict and findings, for people."""
    return "\n".join([f"{case.verdict}  {case.name}", *_lines(case.findings, case.error)])


def _lines(findings: Sequence[Finding], error: str | None) -> Iterator[str]:
    yield from (f"  {line}" for line in (error or "").splitlines())
    for finding in findings:
        if finding.explained_by is None:
            subject = f"{finding.object}: " if finding.object else ""
            yield f"  {subject}{'note: ' if finding.severity == 'note' else ''}{finding.message}"


def _cells(findings: Sequence[Finding]) -> list[Row]:
    rows = [{column: getattr(finding, column) for column in COLUMNS} for finding in findings]
    return rows or [dict.fromkeys(COLUMNS)]
