// What the Rust side of this crate writes, in html/overview.rs and html/detail.

type Verdict = 'pass' | 'new' | 'review' | 'error';
type Action = 'accept' | 'reject' | 'undo';
/** A verdict, or what a person made of it. */
type State = Verdict | 'accepted' | 'rejected';

interface Row {
  /** Names the script of its detail. A case that passed has none, unless it is among a region's worst. */
  key?: string;
  name: string;
  verdict: Verdict;
  group?: string;
  /** Its largest change, as a multiple of the limit. */
  deviation: number;
  says: string;
  /** Cases whose errors have the same words have the same number. */
  error?: number;
  version?: string;
  action?: Action;
  remark?: string;
  /** What has changed since its candidate was drawn. */
  stale?: string;
  /** The page sets these: a newer run does not have this result; the run that it showed before did not. */
  isOutdated?: boolean;
  isRenewed?: boolean;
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
  breakingBaselines: string | null;
  /** How many cases the run has yet to reach. */
  unfinished: number;
  /** The cases outside the run that still need a person. */
  waiting: string[];
  isHunt: boolean;
  /** The cases are orders, and what the norms expect stands in the place of their baselines. */
  areOrders: boolean;
  canDecide: boolean;
  groups: Group[];
  flagged: Row[];
  passed: [name: string, deviation: number][];
  passedOver: [path: string, why: string][];
  cohort: Spread[];
  /** The keys of the cases that pass and have a page all the same, by their names. */
  passedPages: Record<string, string>;
  worst: { case: string; region: string; says: string }[];
}

/** One region over the cases of a cohort. */
interface Spread {
  region: string;
  cases: number;
  missed: number;
  extra: number;
  mean: number;
  quartiles: [number, number, number];
  dots: [dice: number, cases: number][];
  /** A median of null is infinite. */
  hd95: [median: number | null, unit: string] | null;
  surfaceDice: number | null;
  worst: [name: string, dice: number][];
}

interface Finding {
  metric: string;
  object: string | null;
  index?: number;
  /** Its key in `Detail.rest`. */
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
  /** Of a patch: left, top, right and bottom, in pixels. */
  box?: Box;
  field?: string;
  old?: unknown;
  new?: unknown;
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
  plots: Plot[];
  baseline: Figure[];
  candidate: Figure[];
  pairs: { baseline: number; candidate: number; motion: number[]; fit: number[] }[];
  /** The lines of no object, in the baseline and in the candidate. */
  leftovers: Figure['paths'][];
  /** The changed ink that has a finding of its own: its lines in each version, both as they lie on the baseline. */
  rest: Record<number, { lines: number[][][]; box: Box | null }>;
  map?: MapDetail;
  scan?: ScanDetail;
  picture?: PictureDetail;
}

interface PictureDetail {
  /** Parts of the baseline (side 0) and of the candidate, each with its edges in the baseline's pixels. */
  plates: { side: number; layer: string; frame: Box; url: string }[];
  /** By the `index` of their findings. */
  patches: { layer: string; outlines: XY[][] }[];
}

/** An order's number against its main input, among those of the accepted cases. */
interface Plot {
  title: string;
  input: string;
  accepted: XY[];
  order: XY;
  /** The least and the greatest number that would pass. */
  range: [number, number];
  /** The accepted cases are shown as if their other inputs were the order's. */
  isAdjusted: boolean;
}

interface ScanDetail {
  size: number[];
  spacing: number[];
  /** The centre of the first voxel and the three steps, if they are in millimetres. */
  placing: [origin: number[], steps: number[][]] | null;
  /** The patient's, at the left, the right, the top and the bottom. */
  sides: string[] | null;
  isCompared: boolean;
  isResampled: boolean;
  /** The scan that the regions are drawn on, unless that is their own image. */
  source: string | null;
  warning: string | null;
  window: [black: number, white: number];
  regions: Region[];
  slices: Stop[];
  /** Column, row and slice, by the place of the finding. */
  spots: Record<number, number[]>;
  /** The slice that differs most. Each other is a script of its own. */
  worst: ScanSlice;
  /** The page sets this: the image of that slice. */
  thumbnail?: string;
}

interface Region {
  name: string;
  /** The `index` of its findings. */
  index: number;
  /** Left, top, right and bottom, in columns and rows. */
  extent: number[];
  /** The slice on which it differs most. */
  slice: number;
}

/** A slice that the slider has. */
interface Stop {
  index: number;
  differing: number;
  /** What it is in the file. */
  own: [axis: string, number: number] | null;
}

interface ScanSlice {
  index: number;
  picture: Picture | null;
  /** For each region, the row, start and end of its runs in the baseline and in the candidate. */
  runs: Record<number, number[][]>;
}

/** Its values are packed: see `valuesOf`. */
interface Picture {
  size: number[];
  least: number;
  step: number;
  levels: string;
}

/** Its geometry is packed: see `unpack`. */
interface MapDetail {
  isCompared: boolean;
  others: string;
  /** Of very many changes. */
  digest: [headline: string, kinds: string[]] | null;
  changes: MapChange[];
}

interface MapChange {
  name: string;
  /** Its name in the candidate, if that is another. */
  newName?: string;
  layer?: string;
  /** How many features it stands for, if it is a whole layer. */
  features?: number;
  kinds: string[];
  before: string | null;
  after: string | null;
  /** Its geometry is as it was, and `after` is left out. */
  stays?: boolean;
  /** It is an exception among very many changes. */
  standsOut?: boolean;
  /** The places in `MapDetail.changes` of the other features that its findings name. */
  members?: number[];
  /** Of a feature that is in one version only. */
  attributes?: [field: string, value: string][];
  findings: (Pick<Finding, 'message' | 'phrase' | 'severity' | 'value' | 'unit' | 'spot'> & {
    values?: [field: string, old: string, new: string];
  })[];
}

// What the page makes of that.

type XY = [x: number, y: number];
type Box = [left: number, bottom: number, right: number, top: number];
type Windowing = [level: number, width: number];
type Child = Node | string | false | null | undefined;

/** An object that has findings, or a change in what belongs to none, with its two versions in the same coordinates. */
interface Subject {
  /** What a link calls it. */
  id: string;
  name: string;
  before?: Figure;
  after?: Figure;
  /** The candidate as it is, if `after` has its mirroring undone. */
  mirrored?: Figure;
  findings: Finding[];
  /** The findings that follow from those. */
  folded?: Finding[];
  /** The part to look at, if that is not all of it. */
  box?: Box;
  /** There is no other version of its image, so it is neither added nor removed. */
  isAlone?: boolean;
}

/** A path of a map: in degrees as it is unpacked, and in metres once it is laid flat. */
interface Stroke {
  role: string;
  points: number[];
  box: Box;
}

/** A change, where it lies on its map. */
interface Mapped {
  /** What a link calls it. */
  id: string;
  change: MapChange;
  /** Empty if its geometry is as it was. */
  before: Stroke[];
  after: Stroke[];
  box: Box;
  /** Where its name goes, unless it has no geometry. */
  anchor?: XY;
  searched?: Searched;
}

/** What a search finds a case or a feature by, without capitals and accents. */
interface Searched {
  names: string[];
  text: string;
}

/** A decision of this visit, with the version of each of its cases by their names. */
interface Made {
  action: Action;
  versions: Map<string, string>;
}

/** An object as it is drawn, by its index in each version that has it; or a change that is on no object. */
interface Step {
  name: string;
  baseline?: number;
  candidate?: number;
  differs: boolean;
  /** Of a change that is on no object, with its picture if it has a place. */
  findings?: Finding[];
  subject?: Subject;
}

/** From a scene's coordinates to a viewer's pixels. */
interface Projection {
  at(point: ArrayLike<number>): XY;
  /** The point of the scene in the middle of the view. */
  centre: XY;
  /** Pixels to a unit of the scene. */
  scale: number;
  width: number;
  height: number;
}
