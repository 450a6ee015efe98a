// A slice's values, and the window through which they become shades of grey.

/** The usual ones for a CT, in Hounsfield units. @type {Record<string, Windowing>} */
const WINDOWS = { 'CT soft tissue': [40, 400], 'CT lung': [-600, 1500], 'CT bone': [400, 1800], 'CT brain': [40, 80] };

/**
 * Unpacks the values that html/detail/scan/picture.rs has packed, row by row. NaN is where there is none.
 * @param {Picture} picture
 */
async function valuesOf({ least, step, levels }) {
  const packed = new Blob([Uint8Array.from(atob(levels), (letter) => letter.charCodeAt(0))]);
  const unpacked = new Response(packed.stream().pipeThrough(new DecompressionStream('deflate')));
  const bytes = new Uint8Array(await unpacked.arrayBuffer());
  const count = bytes.length / 2;
  let level = 0;
  return new Float32Array(count).map((_, n) => {
    level = (level + bytes[n] * 256 + bytes[count + n]) % 65536;
    return level === 0 ? NaN : least + (level - 1) * step;
  });
}

/**
 * The address of an image of some values.
 * @param {Float32Array} values
 * @param {number[]} size
 * @param {Windowing} window
 */
function shaded(values, [width, height], [level, range]) {
  const image = new ImageData(width, height);
  values.forEach((value, n) => {
    image.data[4 * n] = image.data[4 * n + 1] = image.data[4 * n + 2] = 255 * ((value - level) / range + 0.5);
    image.data[4 * n + 3] = 255;
  });
  const canvas = html('canvas', { width, height });
  canvas.getContext('2d', { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}

/**
 * @param {ScanDetail} scan
 * @returns {Windowing}
 */
function ownWindow({ window: [black, white] }) {
  return [Number(((black + white) / 2).toPrecision(4)), Number((white - black).toPrecision(4)) || 1];
}

/**
 * The one that the address names, or else the scan's own.
 * @param {ScanDetail} scan
 * @returns {Windowing}
 */
function windowOf(scan) {
  const [level = 0, range = 0] = numbersInAddress('window', 2) ?? [];
  return range > 0 ? [level, range] : ownWindow(scan);
}

/**
 * @param {ScanDetail} scan
 * @param {() => void} changed Is called once the address has the new window.
 */
function windowControls(scan, changed) {
  const presets = Object.entries({ Automatic: ownWindow(scan), ...WINDOWS });
  const options = presets.map(([name, window]) => html('option', { value: window.join('_') }, name));
  const choice = html(
    'select',
    { id: 'window', 'aria-label': 'Window', change: () => set(choice.value, true) },
    ...options,
  );
  choice.append(html('option', { value: '', hidden: true }, 'Own window'));
  const input = () => fields.every((it) => it.value) && set(fields.map((it) => it.valueAsNumber).join('_'), false);
  const fields = ['level', 'width'].map((id) => html('input', { id, type: 'number', step: 'any', input }));

  /** @param {boolean} withFields */
  function follow(withFields) {
    const window = windowOf(scan);
    choice.value = options.find(({ value }) => value === window.join('_'))?.value ?? '';
    if (withFields) fields.forEach((field, place) => (field.valueAsNumber = window[place]));
  }
  /** @type {(window: string, withFields: boolean) => void} */
  function set(window, withFields) {
    keepInAddress({ window });
    follow(withFields);
    changed();
  }
  follow(true);
  return [choice, html('label', {}, 'Level ', fields[0]), html('label', {}, 'Width ', fields[1])];
}
