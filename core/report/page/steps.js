// Steps through the drawing of both versions, object by object, and then through the changes that are on none.

/**
 * An object of the candidate with its partner, or one that only the baseline has, in the order of drawing.
 * @param {Detail} detail
 * @returns {Step[]}
 */
function stepsOf({ findings, baseline, candidate, pairs }) {
  const flagged = new Set(findings.filter((it) => it.severity === 'review').map((it) => it.object));
  const partnerOf = new Map(pairs.map((pair) => [pair.candidate, pair.baseline]));
  const paired = new Set(partnerOf.values());
  /** @type {Step[]} */
  const steps = [];
  let reached = 0;
  /** Takes in what is gone from the baseline before one of its objects. @param {number} end */
  function catchUp(end) {
    for (; reached < end; reached++) {
      if (!paired.has(reached)) steps.push({ name: baseline[reached].name, baseline: reached, differs: true });
    }
  }
  candidate.forEach((object, index) => {
    const partner = partnerOf.get(index);
    catchUp(partner ?? 0);
    const { name } = partner === undefined ? object : baseline[partner];
    steps.push({ name, baseline: partner, candidate: index, differs: partner === undefined || flagged.has(name) });
  });
  catchUp(baseline.length);
  return steps;
}

/**
 * The changes that are on no object: each that has a place, and then all the others as one step.
 * @param {Detail} detail
 * @returns {Step[]}
 */
function stepsOutside(detail) {
  const subjects = changedRest(detail);
  const placed = new Set(subjects.flatMap(({ findings }) => findings));
  const others = detail.findings.filter(
    (finding) => finding.object === null && !finding.explained_by && !placed.has(finding),
  );
  /** @type {(name: string, findings: Finding[], subject?: Subject) => Step} */
  const step = (name, findings, subject) => ({
    name,
    findings,
    subject,
    differs: findings.some(({ severity }) => severity === 'review'),
  });
  return [
    ...subjects.map((subject) => step(subject.name, subject.findings, subject)),
    ...(others.length > 0 ? [step('The sheet as a whole', others)] : []),
  ];
}

/**
 * Opens at the first step that differs.
 * @param {Detail} detail
 */
function stepper(detail) {
  const objects = stepsOf(detail);
  const steps = [...objects, ...stepsOutside(detail)];
  const first = steps.findIndex((step) => step.differs);
  const last = steps.length - 1;
  const [status, views, change] = [html('b', { id: 'step', role: 'status' }), html('div'), html('div')];
  const cameras = {
    baseline: new Camera(boundsOf(detail.baseline), 'baseline'),
    candidate: new Camera(boundsOf(detail.candidate), 'candidate'),
  };
  const slider = html('input', {
    type: 'range',
    min: 0,
    max: last,
    'aria-label': 'Objects drawn',
    input: () => goTo(slider.valueAsNumber),
  });
  /** @type {(word: string, key: string, by: number) => HTMLButtonElement} */
  const button = (word, key, by) =>
    html('button', { 'data-key': key, click: () => goTo(slider.valueAsNumber + by) }, word, keyHint(key));
  const [back, forward] = [button('Step back', ',', -1), button('Step on', '.', 1)];

  /** @param {number} turn */
  function goTo(turn) {
    keepInAddress({ step: String(turn + 1) });
    show(turn);
  }

  /** @param {number} turn */
  function show(turn) {
    const { name, differs, findings, subject } = steps[turn];
    [slider.valueAsNumber, back.disabled, forward.disabled] = [turn, turn === 0, turn === last];
    const how = differs ? (turn === first ? 'is the first that differs' : 'differs too') : 'is the same';
    status.textContent = findings
      ? `Change ${turn + 1 - objects.length} of ${steps.length - objects.length} on no object: ${name}`
      : `Object ${turn + 1} of ${objects.length}: ${name} ${how}`;
    const sides = /** @type {const} */ (['baseline', 'candidate']);
    const sheets = sides.map((side) => drawnSoFar(detail, side, steps.slice(0, turn + 1), cameras[side]));
    refill(views, !findings && withLegend('sheets', ...sheets));
    const subjects = subject ? [subject] : findings ? [] : changedObjects(detail).filter((own) => own.name === name);
    refill(change, findings && !subject && findingList(findings), ...subjects.map(subjectCard));
  }
  const [linked] = numbersInAddress('step', 1) ?? [first < 0 ? Infinity : first + 1];
  show(Math.max(0, Math.min(last, Math.round(linked) - 1)));
  return html(
    'div',
    {},
    html('div', { class: 'card steps' }, html('div', { class: 'bar' }, back, slider, forward, status), views),
    change,
  );
}

/**
 * One version's sheet after some steps, with the object of the last picked out.
 * @param {Detail} detail
 * @param {'baseline' | 'candidate'} side
 * @param {Step[]} steps
 * @param {Camera} camera
 */
function drawnSoFar(detail, side, steps, camera) {
  const objects = steps.flatMap((step, turn) => {
    const index = step[side];
    const classes = turn < steps.length - 1 ? side : `${side} ${step.differs ? 'changed' : 'latest'}`;
    return index === undefined ? [] : [{ object: detail[side][index], classes }];
  });
  camera.viewers = [];
  return objectsViewer(objects, side, camera);
}
