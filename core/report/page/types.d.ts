// What the Rust side of this crate writes, in html/overview.rs and html/detail.

type Verdict = 'pass' | 'new' | 'review' | 'error';
type Action = 'accept' | 'reject' | 'undo';
/** A verdict, or what a person made of it. */
type State = Verdict | 'accepted' | 'rejected';

interface Row {
  /** Names the script of its detail. A case that passed has none. */
  key?: string;
  name: string;
  verdict: Verdict;
  group?: string;
  /** Its largest change, as a multiple of the limit. */
  deviation: number;
  says: string;
  version?: string;
  action?: Action;
  remark?: string;
}

interface Group {
  id: string;
  summary: string;
  changes: string[];
  count: number;
  cause: { case: string; at: string; summary: string } | null;
}

interface Results {
  summary: string;
  leftOut: string | null;
  canDecide: boolean;
  groups: Group[];
  flagged: Row[];
  passed: [name: string, deviation: number][];
  passedOver: [path: string, why: string][];
}

interface Finding {
  metric: string;
  object: string | null;
  /** Its place in `Detail.rest`. */
  leftover?: number;
  part?: string;
  value: number;
  baseline?: number;
  limit: number;
  unit?: string;
  severity: 'review' | 'note';
  message: string;
  /** The parts of the message. A result that an earlier version stored has none. */
  phrase?: { form: string; terms?: string[]; aside?: string; against?: string } | null;
  spot?: { from: number[]; to: number[] };
  explained_by?: string;
}

interface Figure {
  name: string;
  paths: { role: string; label?: string; points: number[] }[];
}

interface Detail {
  key: string;
  findings: Finding[];
  error: string | null;
  baseline: Figure[];
  candidate: Figure[];
  pairs: { baseline: number; candidate: number; motion: number[]; fit: number[] }[];
  /** The lines of no object, in the baseline and in the candidate. */
  leftovers: Figure['paths'][];
  rest: { motion: number[]; box: Box | null }[];
  map?: MapDetail;
  scan?: ScanDetail;
}

interface ScanDetail {
  size: number[];
  spacing: number[];
  /** The patient's, at the left, the right, the top and the bottom. */
  sides: string[] | null;
  slices: ScanSlice[];
  /** Column, row and slice, by the place of the finding. */
  spots: Record<number, number[]>;
}

interface ScanSlice {
  index: number;
  differing: number;
  picture: string | null;
  /** For each region, the row, start and end of its runs in the baseline and in the candidate. */
  runs: Record<number, number[][]>;
}

/** Its geometry is packed: see `unpack`. */
interface MapDetail {
  unchanged: string;
  changes: MapChange[];
}

interface MapChange {
  name: string;
  status: 'added' | 'removed' | 'modified';
  kinds: string[];
  before: string | null;
  /** Of a modified feature, null if it is as it was. */
  after: string | null;
  findings: Pick<Finding, 'message' | 'phrase' | 'severity' | 'value' | 'unit' | 'spot'>[];
}

// What the page makes of that.

type XY = [x: number, y: number];
type Box = [left: number, bottom: number, right: number, top: number];
type Child = Node | string | false | null | undefined;

/** An object that has findings, or a change in what belongs to none, with its two versions in the same coordinates. */
interface Subject {
  name: string;
  before?: Figure;
  after?: Figure;
  findings: Finding[];
  /** The findings that follow from those. */
  folded?: Finding[];
  /** The part to look at, if that is not all of it. */
  box?: Box;
}

/** A path of a map, in metres. */
interface Stroke {
  role: string;
  points: number[];
  box: Box;
}

/** A change, where it lies on its map. */
interface Mapped {
  change: MapChange;
  before: Stroke[];
  after: Stroke[];
  box: Box;
}

/** An object as it is drawn, by its index in each version that has it. */
interface Step {
  name: string;
  baseline?: number;
  candidate?: number;
  differs: boolean;
}

/** From a scene's coordinates to a viewer's pixels. */
interface Projection {
  at(point: ArrayLike<number>): XY;
  width: number;
  height: number;
}
