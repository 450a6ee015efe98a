// Writes the masks, scans and maps that the tests compare.

import { gzipSync } from 'node:zlib';

/**
 * A NIfTI file of 16-bit values, which `value` gives for each column, row and slice. Columns run towards the patient's
 * left and rows towards the back; slices run towards the head, unless their step is negative.
 */
export function nifti(size, [across, down, up], value) {
  const bytes = Buffer.alloc(352 + 2 * size[0] * size[1] * size[2]);
  const whole = (at, ...numbers) => numbers.forEach((number, n) => bytes.writeInt16LE(number, at + 2 * n));
  const real = (at, ...numbers) => numbers.forEach((number, n) => bytes.writeFloatLE(number, at + 4 * n));
  whole(0, 348);
  whole(40, 3, ...size, 1, 1, 1, 1);
  whole(70, 4, 16);
  real(76, 1, across, down, Math.abs(up));
  real(108, 352);
  whole(254, 1);
  real(280, -across, 0, 0, 0, 0, -down, 0, 0, 0, 0, up, 0);
  bytes.write('n+1', 344);
  voxels(size).forEach((voxel, n) => bytes.writeInt16LE(value(...voxel), 352 + 2 * n));
  return gzipSync(bytes);
}

/** The column, row and slice of each, in the order of a file. */
export function voxels([columns, rows, slices]) {
  const voxel = (_, n) => [n % columns, Math.floor(n / columns) % rows, Math.floor(n / columns / rows)];
  return Array.from({ length: columns * rows * slices }, voxel);
}

/** One axial slice of a DICOM series. Its columns are a millimetre apart. */
export function dicomSlice(z, instanceNumber, value, { columns = 8, rows = 8, down = 1 } = {}) {
  const numbers = (...all) => Buffer.from(Uint16Array.from(all).buffer);
  const field = (group, element, kind, content) => {
    const bytes = typeof content === 'string' ? Buffer.from(content.length % 2 ? `${content}\0` : content) : content;
    const length = kind === 'OW' ? numbers(0, bytes.length, 0) : numbers(bytes.length);
    return [numbers(group, element), Buffer.from(kind), length, bytes];
  };
  const fields = [
    field(2, 0x10, 'UI', '1.2.840.10008.1.2.1'),
    field(0x20, 0x0e, 'UI', '1.3'),
    field(0x20, 0x13, 'IS', `${instanceNumber}`),
    field(0x20, 0x32, 'DS', `0\\0\\${z}`),
    field(0x20, 0x37, 'DS', '1\\0\\0\\0\\1\\0'),
    ...[
      [2, 1],
      [0x10, rows],
      [0x11, columns],
    ].map(([element, number]) => field(0x28, element, 'US', numbers(number))),
    field(0x28, 0x30, 'DS', `${down}\\1`),
    field(0x28, 0x100, 'US', numbers(16)),
    field(0x7fe0, 0x10, 'OW', numbers(...voxels([columns, rows, 1]).map((voxel) => value(...voxel)))),
  ];
  return Buffer.concat([Buffer.alloc(128), Buffer.from('DICM'), ...fields.flat()]);
}

export const feature = (id, type, coordinates, more = {}) => ({
  type: 'Feature',
  properties: { id, ...more },
  geometry: { type, coordinates },
});

/** The rings of a polygon. */
export const rectangle = (west, south, east, north) => [
  [
    [west, south],
    [east, south],
    [east, north],
    [west, north],
    [west, south],
  ],
];

export const geojson = (features) => JSON.stringify({ type: 'FeatureCollection', features });
