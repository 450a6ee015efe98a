"""The keys of imvar's JSON, as attributes. python/renew_types.py writes this file from the JSON Schemas."""

from __future__ import annotations

import dataclasses
from typing import Any, Literal

Direction = Literal["in", "out", "both"]

#: How much harm a kind of change can do, by the profile.
Harm = Literal["high", "medium", "low"]

#: Numbers by the name of their metric. Of a metric with several parts, it is the one furthest from zero.
MetricValues = dict[str, float]

#: Why a file was passed over.
Reason = Literal["unreadable", "skipped", "identical", "other_type", "harmless"]

#: What a finding does to the verdict.
Severity = Literal["note", "review"]

#: What became of an object.
Status = Literal["added", "removed", "modified", "unchanged"]

#: What became of a case. Later variants are worse.
Verdict = Literal["pass", "new", "review", "error"]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Band:
    """How many cases changed by an amount in some range."""

    cases: int
    range: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class Case:
    """A candidate, judged against its baseline."""

    #: How many objects have each status.
    counts: Counts
    #: Its largest change as a multiple of that change's limit, also where it passes. Limits of 0 do not count.
    deviation: float
    #: Why it could not be judged.
    error: str | None = None
    #: What is past a limit, worst first.
    findings: list[Finding]
    #: The metrics of the whole candidate, and of the comparison as a whole.
    metrics: MetricValues = dataclasses.field(default_factory=dict)
    #: If it needs review: what else moved, within the limits, and where the seams are. Groups rest on this too.
    moved: list[MovedObject] = dataclasses.field(default_factory=list)
    #: Its name.
    name: str
    #: The objects that were asked for: those that differ, or all.
    objects: list[ComparedObject]
    #: The candidate's totals less the baseline's, for the plugins that have a `change` limit.
    total_changes: MetricValues = dataclasses.field(default_factory=dict)
    #: What became of it.
    verdict: Verdict


@dataclasses.dataclass(frozen=True, kw_only=True)
class Cause:
    """Where in the generator a group's change begins."""

    #: The file and line of the first difference. Empty if the trace cannot tell.
    at: str
    #: The case in which it was traced.
    case: str
    #: For each difference: the place, what differs there, and what was drawn from it.
    summary: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class ComparedObject:
    """One object of a case."""

    #: The `index` of its findings.
    index: int
    #: Its metrics in the candidate and of the comparison; if it was removed, in the baseline.
    metrics: MetricValues
    #: Its name in the baseline, if it is there.
    name: str
    #: What became of it.
    status: Status


@dataclasses.dataclass(frozen=True, kw_only=True)
class Counts:
    """How many objects of a case have each status."""

    #: In the candidate only.
    added: int
    #: With a finding that needs a person.
    modified: int
    #: In the baseline only.
    removed: int
    #: With none.
    unchanged: int


@dataclasses.dataclass(frozen=True, kw_only=True)
class Files:
    """What `measure` or `check` found."""

    files: list[Measured]
    #: Only of a suite's baselines, whose paths are the names of their cases: those with like defects, worst first.
    groups: list[Group] | None = None
    #: The files in the folders that were not read.
    passed_over: list[PassedOver]
    #: Rises only if a key is taken away or changes its meaning. New keys may come at any time.
    schema: int


@dataclasses.dataclass(frozen=True, kw_only=True)
class Finding:
    """A metric past its limit."""

    #: The baseline's amount, if `value` is a change of one.
    baseline: float | None = None
    #: Of a finding on a patch of a picture: its left, top, right and bottom edge, in the baseline's pixels.
    box: list[float] | None = None
    #: Which way a line moved.
    direction: Direction | None = None
    #: The metric of another finding that accounts for this one, and is shown in its place.
    explained_by: str | None = None
    #: The name of the value that changed.
    field: str | None = None
    #: How much harm such a change can do, if the profile says.
    harm: Harm | None = None
    #: Tells objects of one name apart. It counts the baseline's objects from 0, then those that only the candidate has.
    index: int | None = None
    #: A feature's value in the key field; a list, if the key has several.
    key: Any = None
    #: What kind of change it is, in a word or two, if the plugin says.
    kind: str | None = None
    #: The object's layer: a layer of a map that has several, or the size of a graded piece.
    layer: str | None = None
    #: Numbers the changes in what belongs to no object, from 0.
    leftover: int | None = None
    #: The limit, in the metric's unit.
    limit: float
    #: The objects on the other side of a split or a merge: every part of a whole, or the whole of a part.
    members: list[str] = dataclasses.field(default_factory=list)
    #: What happened, in words for people. They may be reworded in any version.
    message: str
    #: The metric's name.
    metric: str
    #: That value in the candidate, whole; null if it has none.
    new: Any = None
    #: The object's name; `None` for the whole image.
    object: str | None
    #: That value in the baseline, whole; null if it had none.
    old: Any = None
    #: The part of the object, such as a seam.
    part: str | None = None
    #: The parts of the message. A result that an earlier version stored has none.
    phrase: Phrase | None = None
    #: The plugin that measured it; `pairing` for an object or a file that is on one side only, and `rest` for a change
    #: in what belongs to no object.
    plugin: str
    #: Its place in the profile's order of harm, from 1 for the worst.
    rank: int | None = None
    #: What it does to the verdict.
    severity: Severity
    #: The worst spot, in the baseline's coordinates if the object is in the baseline.
    spot: Spot | None = None
    #: The unit, as messages write it.
    unit: str = ""
    #: The number that was judged. Under a `change` limit, it is the signed change.
    value: float


@dataclasses.dataclass(frozen=True, kw_only=True)
class Group:
    """Cases that changed in the same way."""

    #: The names of its cases: first those with a change that few of the others have, then the worst.
    cases: list[str]
    #: Where in the generator the change begins, if that is known.
    cause: Cause | None
    #: Every change that any of its cases has, most harmful first, with the range of its amounts.
    changes: list[str]
    #: What `accept --group` takes. It follows from the cases and their findings, so it names no other group later.
    id: str
    #: One sentence: what changed, in how many cases, and what they have in common.
    summary: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class Measured:
    """The invariants and defects of one image."""

    #: What the reader is not sure of, such as whether a closed line is a piece. No verdict rests on it.
    doubts: list[str] = dataclasses.field(default_factory=list)
    #: Why it could not be measured.
    error: str | None = None
    #: What is past a `min` or `max`, worst first.
    findings: list[Finding]
    #: The metrics of the whole image.
    metrics: MetricValues
    #: Its objects.
    objects: list[MeasuredObject]
    #: Those of them that were recorded part by part, such as the cloth of each material.
    parts: list[Part] = dataclasses.field(default_factory=list)
    #: The image, as it was named.
    path: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class MeasuredObject:
    """The invariants of one object."""

    #: Its metrics.
    metrics: MetricValues
    #: Its name.
    name: str
    #: The numbers that were recorded part by part.
    parts: list[Part] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Move:
    """A change that is within its limit, and more than a tenth of that. Its keys are those of a finding."""

    #: Which way a line moved.
    direction: Direction | None = None
    #: What kind of change it is.
    kind: str | None = None
    #: The metric's name.
    metric: str
    #: The part of the object, such as a seam.
    part: str | None = None
    #: How much of its limit it uses, up to 1.
    share: float
    #: The number that was judged.
    value: float


@dataclasses.dataclass(frozen=True, kw_only=True)
class MovedObject:
    """An object of a case that needs review, in which something moved."""

    #: Its changes that are within their limits.
    moves: list[Move] = dataclasses.field(default_factory=list)
    #: Its name; `None` for the whole image.
    name: str | None
    #: Where its seams are, since another body's may have other names.
    seams: list[Seam] = dataclasses.field(default_factory=list)
    #: The width and the height of its outline in the baseline, if it has seams.
    size: list[float] | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Part:
    """A metric of one part of an object, such as the length of a seam."""

    #: The metric's name.
    metric: str
    #: The part's name.
    name: str
    #: Its value.
    value: float


@dataclasses.dataclass(frozen=True, kw_only=True)
class PassedOver:
    """A file that was not read. They sort with those first that a person is most likely to miss."""

    #: The name of its format, if it is an image that cannot be read.
    format: str | None = None
    #: As a case or a measured file would be named.
    path: str
    #: Why it was not read.
    reason: Reason


@dataclasses.dataclass(frozen=True, kw_only=True)
class Phrase:
    """A message before it is put together, for whoever shows less of it, or one line for many findings."""

    #: What it was held against: " (limit 1)".
    against: str = ""
    #: What follows that, and a label can do without: ", 453 → 459".
    aside: str = ""
    #: What happened, with `{}` for each term: "{} is {} mm longer".
    form: str
    #: The names and figures that go into it.
    terms: list[str] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Results:
    """The results of `compare`, `run` or `merge`."""

    #: Only if the profile has `[bands]`.
    bands: list[Band] | None = None
    #: How many baselines of the suite break its profile, or cannot be read. Only a run counts them.
    breaking_baselines: int
    #: In the order of their names.
    cases: list[Case]
    #: Worst first. Each case that is new or needs review is in exactly one.
    groups: list[Group]
    #: How many cases of the suite were not run.
    left_out: int
    #: The files in the folders of `compare` that were not read. A run has none.
    passed_over: list[PassedOver]
    #: Rises only if a key is taken away or changes its meaning. New keys may come at any time.
    schema: int
    #: The worst of any case.
    verdict: Verdict


@dataclasses.dataclass(frozen=True, kw_only=True)
class Seam:
    """A seam of a piece in the baseline."""

    #: Its name.
    name: str
    #: Where its middle is, as shares of the piece's width and height.
    place: list[float]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Spot:
    """A place, or a distance between two places. Each is x, y and z."""

    from_: list[float]
    to: list[float]
