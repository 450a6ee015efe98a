// Draws objects from their paths. A path's role is its class, and the style sheet does the rest.

/** @param {Figure['paths'][number]} path */
function pointsOf({ points }) {
  return Array.from({ length: points.length / 2 }, (_, n) => /** @type {XY} */ ([points[2 * n], points[2 * n + 1]]));
}

/**
 * @param {(Figure | undefined)[]} figures
 * @returns {Box}
 */
function boundsOf(figures) {
  /** @type {Box} */
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of figures.flatMap((it) => it?.paths ?? []).flatMap(pointsOf)) {
    [box[0], box[1]] = [Math.min(box[0], x), Math.min(box[1], y)];
    [box[2], box[3]] = [Math.max(box[2], x), Math.max(box[3], y)];
  }
  return box[0] <= box[2] ? box : [0, 0, 1, 1];
}

/**
 * @param {Figure} object
 * @param {number[]} motion
 * @returns {Figure}
 */
function moved({ name, paths }, [a, b, c, d, e, f]) {
  /** @type {(point: XY) => XY} */
  const move = ([x, y]) => [a * x + c * y + e, b * x + d * y + f];
  return { name, paths: paths.map((path) => ({ ...path, points: pointsOf(path).flatMap(move) })) };
}

/**
 * All that has findings and a place, in the order of its worst finding.
 * @param {Detail} detail
 */
function subjectsOf(detail) {
  /** @type {(subject: Subject) => number} */
  const rank = ({ findings }) => (findings.length > 0 ? detail.findings.indexOf(findings[0]) : detail.findings.length);
  return [...changedObjects(detail), ...changedRest(detail)].sort((a, b) => rank(a) - rank(b));
}

/**
 * Each stretch of changed ink that is on no object, among the lines and the outlines around it.
 * @param {Detail} detail
 * @returns {Subject[]}
 */
function changedRest({ findings, baseline, leftovers, rest }) {
  return findings.flatMap((finding) => {
    const own = rest[finding.leftover ?? -1]?.box;
    if (!own || finding.object !== null) return [];
    // A line of text has only a place, which means nothing without what is around it.
    const isPlace = own[0] === own[2] && own[1] === own[3];
    const margin = isPlace ? sizeOf(boundsOf(baseline)) / 2 : Math.max(sizeOf(own) / 5, 30);
    /** @type {Box} */
    const box = [own[0] - margin, own[1] - margin, own[2] + margin, own[3] + margin];
    /** @type {(path: Figure['paths'][number]) => boolean} */
    const isInView = (path) => {
      const [left, bottom, right, top] = boundsOf([{ name: '', paths: [path] }]);
      return left <= box[2] && right >= box[0] && bottom <= box[3] && top >= box[1];
    };
    const name = `Outside the pieces: ${finding.part}`;
    const outlines = baseline.flatMap(({ paths }) => paths.filter(({ role }) => role === 'outline'));
    const around = [...outlines, ...leftovers[0]].filter(isInView).map((path) => ({
      ...path,
      role: path.role === 'outline' ? 'surroundings' : 'furniture',
    }));
    const [before, after] = [around, []].map((paths, side) => withInk({ name, paths }, [finding], rest, side));
    return [{ id: `${name} ${Number(finding.leftover) + 1}`, name, before, after, findings: [finding], box }];
  });
}

/**
 * A subject as it is, if its findings are drawn with its mirroring undone.
 * @param {Subject} subject
 * @returns {Subject | undefined}
 */
function asMirrored(subject) {
  return subject.mirrored && { ...subject, after: subject.mirrored, findings: [], folded: [] };
}

/**
 * A figure with one version's lines of the changed ink that some findings are about.
 * @param {Figure} figure
 * @param {Finding[]} findings
 * @param {Detail['rest']} rest
 * @param {number} side
 * @returns {Figure}
 */
function withInk({ name, paths }, findings, rest, side) {
  const lines = findings.flatMap(({ leftover }) => rest[leftover ?? -1]?.lines[side] ?? []);
  return { name, paths: [...paths, ...lines.map((points) => ({ role: 'rest', label: '', points }))] };
}

/** @param {Subject} subject */
function frameOf({ box, before, after }) {
  return box ?? boundsOf([before, after]);
}

/**
 * The objects that have findings, each with its candidate laid on its baseline.
 * @param {Detail} detail
 * @returns {Subject[]}
 */
function changedObjects({ findings, baseline, candidate, pairs, rest }) {
  const pairOf = new Map(pairs.map((pair) => [pair.baseline, pair]));
  const paired = new Set(pairs.map((pair) => pair.candidate));
  const byObject = new Map(
    findings.flatMap(({ object }) => (object === null ? [] : [[object, /** @type {Finding[]} */ ([])]])),
  );
  for (const finding of findings) byObject.get(finding.object ?? '')?.push(finding);

  return [...byObject].map(([name, own]) => {
    const index = baseline.findIndex((object) => object.name === name);
    const pair = pairOf.get(index);
    if (!pair) {
      const after = candidate.find((object, n) => object.name === name && !paired.has(n));
      return { id: name, name, before: baseline[index], after, findings: own, isAlone: baseline.length === 0 };
    }
    // A mirrored or scaled object is shown as it is, unless something else changed too, which shows only with that undone.
    const showsAsItIs = own.every((finding) => finding.explained_by || !finding.spot || finding.severity === 'note');
    const isUndone = String(pair.motion) !== String(pair.fit);
    const shown = own.filter((it) => !it.explained_by || it.explained_by === it.metric || (showsAsItIs && isUndone));
    const after = moved(candidate[pair.candidate], showsAsItIs ? pair.motion : pair.fit);
    const isUnmirrored = !showsAsItIs && pair.fit[0] * pair.fit[3] < pair.fit[1] * pair.fit[2];
    return {
      id: name,
      name,
      before: withInk(baseline[index], shown, rest, 0),
      after: withInk(after, shown, rest, 1),
      mirrored: isUnmirrored ? moved(candidate[pair.candidate], pair.motion) : undefined,
      findings: shown,
      folded: own.filter((it) => !shown.includes(it)),
    };
  });
}

/**
 * The paths of some roles as one `d`. A lone point becomes a dot.
 * @param {Figure | undefined} object
 * @param {string[]} roles
 */
function pathData(object, roles) {
  const paths = object?.paths.filter((path) => roles.includes(path.role)) ?? [];
  return paths.map(({ points }) => `M${points.join(' ')}${points.length === 2 ? 'h0' : ''}`).join('');
}

/**
 * @param {Figure | undefined} object
 * @param {string} classes
 */
function drawn(object, classes) {
  const roles = new Set(object?.paths.map((path) => path.role).filter((role) => role !== 'seam' && role !== 'hole'));
  /** @type {(role: string) => SVGElement} */
  const layer = (role) =>
    svg('path', { class: role, d: pathData(object, role === 'outline' ? [role, 'hole'] : [role]) });
  return svg('g', { class: classes }, ...[...roles].map(layer));
}

/**
 * Both versions, with what lies between their edges filled in.
 * @param {Subject} subject
 */
function overlay({ before, after, isAlone }) {
  if (isAlone) return [drawn(before, 'baseline'), drawn(after, 'candidate')];
  if (!before || !after) return [drawn(before ?? after, before ? 'baseline gone' : 'candidate added')];
  /** @type {(roles: string[], classes: string) => SVGElement} */
  const between = (roles, classes) =>
    svg('path', { class: classes, d: pathData(before, roles) + pathData(after, roles) });
  const haveOneCutLine = [before, after].every(
    (it) => it.paths.filter((path) => path.role === 'cut-line').length === 1,
  );
  return [
    svg('path', { class: 'cloth', d: pathData(after, ['outline', 'hole']) }),
    ...(haveOneCutLine ? [between(['cut-line'], 'between faint')] : []),
    between(['outline', 'hole'], 'between'),
    drawn(before, 'baseline'),
    drawn(after, 'candidate'),
  ];
}

/**
 * A box around a finding's spot, in which its amount is large enough to see.
 * @param {Subject} subject
 * @param {Finding} finding
 * @returns {Box}
 */
function closeUp(subject, finding) {
  const { from, to } = finding.spot ?? { from: [0, 0], to: [0, 0] };
  const size = sizeOf(frameOf(subject));
  const reach = spotLength(finding) > 0 ? Math.min(size / 2, Math.max(4 * spotLength(finding), size / 60)) : size / 12;
  const [x, y] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  return [x - reach, y - reach, x + reach, y + reach];
}

/**
 * One version's whole sheet, with the objects that have findings picked out and every object named.
 * @param {Detail} detail
 * @param {'baseline' | 'candidate'} side
 * @param {boolean} [isStill]
 */
function sheetViewer(detail, side, isStill) {
  const flagged = new Set(detail.findings.filter((it) => it.severity === 'review').map((it) => it.object));
  const namesakes = new Map(detail.pairs.map((pair) => [pair[side], detail.baseline[pair.baseline].name]));
  const objects = detail[side].map((object, index) => {
    const isFlagged = flagged.has(namesakes.get(index) ?? object.name);
    return { object, classes: isFlagged ? `${side} changed` : side };
  });
  const leftovers = { name: '', paths: detail.leftovers[side === 'baseline' ? 0 : 1] };
  const camera = new Camera(boundsOf([...detail[side], leftovers]), isStill ? undefined : side);
  return objectsViewer([{ object: leftovers, classes: side }, ...objects], side, camera, isStill);
}

/**
 * Some objects of one version, where they lie on its sheet, each with its name.
 * @param {{ object: Figure, classes: string }[]} objects
 * @param {'baseline' | 'candidate'} side
 * @param {Camera} camera
 * @param {boolean} [isStill]
 */
function objectsViewer(objects, side, camera, isStill) {
  const scene = objects.map(({ object, classes }) => drawn(object, classes));
  const title = titleOf(side);
  return viewer({ title, camera, scene, annotate: namesOn(objects.map(({ object }) => object)), isStill });
}

/**
 * Writes each object's name on it, where there is room.
 * @param {Figure[]} objects
 * @returns {(projection: Projection) => SVGElement[]}
 */
function namesOn(objects) {
  const boxed = objects.map((object) => ({ name: object.name, box: boundsOf([object]) }));
  return (projection) => {
    const labels = new Labels(projection);
    const roomy = boxed.filter(({ name, box }) => name && (box[2] - box[0]) * projection.scale > name.length * 5);
    return roomy.flatMap(({ name, box }) => labels.on(name, projection.at(centreOf(box))));
  };
}

/**
 * Small pictures of a case's worst change: the whole object, and the spot from close by if it is small.
 * @param {Detail} detail
 */
async function thumbnails(detail) {
  if (detail.scan) return scanThumbnails(detail.scan);
  if (detail.picture) return pictureThumbnails(detail.findings, detail.picture);
  if (detail.map) return [mapThumbnail(detail.map)];
  const [subject] = subjectsOf(detail).filter((it) => it.findings.some((finding) => finding.severity === 'review'));
  if (!subject) return [sheetViewer(detail, detail.candidate.length > 0 ? 'candidate' : 'baseline', true)];
  const worst = subject.findings.find((finding) => finding.spot);
  const whole = frameOf(subject);
  const near = worst ? closeUp(subject, worst) : whole;
  /** @type {(shown: Subject, box: Box) => HTMLElement} */
  const still = (shown, box) => {
    /** @type {(projection: Projection) => SVGElement[]} */
    const annotate = (projection) => annotations(shown, projection, 1);
    return viewer({ title: shown.name, camera: new Camera(box), scene: overlay(shown), annotate, isStill: true });
  };
  const [first, isSmall] = [asMirrored(subject) ?? subject, sizeOf(near) < sizeOf(whole) / 2];
  return [still(first, frameOf(first)), ...(isSmall || first !== subject ? [still(subject, near)] : [])];
}
