// A case that is a scan: its changed slices one by one, beside the findings that lead to them.

/** @param {Detail & { scan: ScanDetail }} detail */
async function scanCards({ key, scan, findings }) {
  const { slices, regions } = scan;
  const absent = noticeIfAbsent(
    'region',
    regions.map(({ name }) => name),
  );
  const chosenRegion = () => regions.find(({ name }) => name === address.get('region'));
  const closeBox = (chosen = chosenRegion()) => aroundRegions(scan, chosen ? [chosen] : regions);
  const cameras = [new Camera(wholeSlice(scan), 'zoom'), new Camera(closeBox(), 'near')];
  const [worlds, legend] = [cameras.map(() => svg('g')), html('div')];
  const status = html('b', { id: 'slice', role: 'status' });

  /** What is drawn, which changes only once all of it has come. */
  let [slice, values] = [scan.worst, /** @type {Float32Array | undefined} */ (undefined)];
  let isLoading = false;
  /** Goes to where the slider is. A drag passes over the slices that there is no time to load. */
  async function follow() {
    if (isLoading) return;
    isLoading = true;
    const { index } = slices[slider.valueAsNumber];
    /** @type {(error: Error) => ScanSlice} */
    const stay = (error) => (tell(error.message, true), (slider.valueAsNumber = placeOf(slice.index)), slice);
    const next = index === scan.worst.index ? scan.worst : await sliceOf(key, index).catch(stay);
    [slice, values] = [next, next.picture ? await valuesOf(next.picture) : undefined];
    isLoading = false;
    draw();
    if (slices[slider.valueAsNumber].index !== slice.index) await follow();
  }

  function draw() {
    const href = values && shaded(values, slice.picture?.size ?? [], windowOf(scan));
    worlds.forEach((world) => world.replaceChildren(sliceScene(scan, slice, href, chosenRegion())));
    status.textContent = sliceStatus(scan, slices[placeOf(slice.index)]);
    legend.replaceChildren(legendOf(views));
    cameras.forEach((camera) => camera.refresh());
  }

  /** @param {number} place */
  function goTo(place) {
    slider.valueAsNumber = place;
    keepInAddress({ slice: String(slices[slider.valueAsNumber].index + 1) });
    follow();
  }

  /** @type {(region: Region | undefined, index?: number) => void} */
  function singleOut(region, index = region?.slice) {
    choice.value = region?.name ?? '';
    keepInAddress({ region: choice.value });
    cameras[1].show((cameras[1].home = closeBox()));
    goTo(placeOf(index ?? slice.index));
  }

  /** The slider's place for a slice, or for the next one that it has. @param {number} index */
  function placeOf(index) {
    const place = slices.findIndex((stop) => stop.index >= index);
    return place < 0 ? slices.length - 1 : place;
  }

  const input = () => goTo(slider.valueAsNumber);
  const slider = html('input', { id: 'slices', type: 'range', max: slices.length - 1, 'aria-label': 'Slice', input });
  /** @type {(word: string, key: string, by: number) => HTMLElement} */
  const button = (word, key, by) =>
    html('button', { 'data-key': key, click: () => goTo(slider.valueAsNumber + by) }, word, keyHint(key));
  const change = () => singleOut(regions[choice.selectedIndex - 1]);
  const choice = html(
    'select',
    { id: 'region', 'aria-label': 'Region', change },
    html('option', { value: '' }, 'All regions'),
  );
  for (const { name } of regions)
    choice.append(html('option', { value: name, selected: name === address.get('region') }, name));

  const spots = Object.entries(scan.spots);
  const viewers = ['Whole slice', 'Close up'].map((title, n) =>
    viewer({
      title,
      camera: cameras[n],
      scene: [worlds[n]],
      annotate(projection) {
        const chosen = chosenRegion();
        const own = spots.filter(([place]) => !chosen || findings[Number(place)].index === chosen.index);
        return sliceNotes(
          scan,
          slice,
          chosen,
          own.map(([, spot]) => spot),
          projection,
        );
      },
      locate: (point) => placeInSlice(scan, slice, values, point),
    }),
  );
  const views = html('div', { class: 'views' }, ...viewers);
  const [linked] = numbersInAddress('slice', 1) ?? [(chosenRegion()?.slice ?? scan.worst.index) + 1];
  slider.valueAsNumber = placeOf(linked - 1);
  await follow();

  const controls = slices.length > 1 ? [button('Down', ',', -1), slider, button('Up', '.', 1)] : [];
  const card = html(
    'article',
    { id: 'scan', class: 'card subject scan' },
    html('div', { class: 'bar' }, ...controls, status),
    html('div', { class: 'words' }, regionFindings(scan, findings, singleOut)),
    html(
      'div',
      { class: 'pictured' },
      views,
      legend,
      html('div', { class: 'bar' }, choice, ...windowControls(scan, draw), sourceLine(scan)),
    ),
  );
  const resampled =
    'The grids differ. The baseline is drawn by its nearest voxels, so the counts of pixels are approximate.';
  return [absent, scan.warning !== null && notice(scan.warning), scan.isResampled && notice(resampled), card];
}

/**
 * @param {ScanDetail} scan
 * @param {Stop} stop
 */
function sliceStatus(scan, { index, differing, own }) {
  const [columns, rows, count] = scan.size;
  const most = count > 1 && index === scan.worst.index && differing > 0 ? ', the most of any' : '';
  const changed = `${counted(differing, 'pixel')} ${scan.isCompared ? 'changed' : 'in regions'}${most}`;
  if (count === 1) return `${changed}.`;
  const height = millimetresOf(scan, [(columns - 1) / 2, (rows - 1) / 2, index])?.[2];
  const places = [
    height !== undefined && `at z = ${figure(height)} mm`,
    own && `${own[0]} ${own[1]} of the file`,
  ].filter(Boolean);
  return `Slice ${index + 1} of ${count}: ${changed}.${places.length > 0 ? ` It is ${places.join(', and ')}.` : ''}`;
}

/** @param {ScanDetail} scan */
function sourceLine({ source, warning, worst }) {
  if (source === null) return worst.picture && html('span', { class: 'quiet' }, 'Drawn on the image itself');
  const misses =
    !worst.picture &&
    warning === null &&
    html('b', { class: 'aged' }, ', which does not reach the slice that differs most');
  return html('span', { class: 'quiet' }, `Drawn on ${source}`, misses);
}

/**
 * Each leads to its region, on the slice of its spot if it has one.
 * @param {ScanDetail} scan
 * @param {Finding[]} findings
 * @param {(region: Region, slice?: number) => void} singleOut
 */
function regionFindings({ regions, spots }, findings, singleOut) {
  const byIndex = new Map(regions.map((region) => [region.index, region]));
  const own = [...findings.entries()].filter(([, { object, explained_by }]) => object !== null && !explained_by);
  const list = paged('findings', html('ul'), own, 200, ([place, { object, index = -1, message, severity }]) => {
    const region = byIndex.get(index);
    const text = html('span', {}, severity === 'note' && 'Note: ', html('b', {}, `${object}: `), message);
    const click = () => region && singleOut(region, spots[place] && Math.round(spots[place][2]));
    return html('li', { class: severity }, region ? html('button', { title: 'Show its region', click }, text) : text);
  });
  return html('div', { id: 'findings', class: 'scrolls' }, list);
}
