// Decodes the PNGs that cairo writes: 8 bits a channel, RGB or RGBA, and not interlaced.
import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";

function paeth(left, up, corner) {
  const distance = (value) => Math.abs(left + up - corner - value);
  if (distance(left) <= distance(up) && distance(left) <= distance(corner)) return left;
  return distance(up) <= distance(corner) ? up : corner;
}

const PREDICTORS = [() => 0, (left) => left, (_, up) => up, (left, up) => (left + up) >> 1, paeth];

/** Gives the size, and `at(x, y)`, which is a pixel's colour as `#rrggbb`. */
export function decodePng(file) {
  assert.equal(file.toString("latin1", 0, 8), "\x89PNG\r\n\x1a\n");
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  const channels = { 2: 3, 6: 4 }[file[25]];
  assert.ok(channels && file[24] === 8 && file[28] === 0, "an unexpected kind of PNG");
  const chunks = [];
  for (let at = 8; at < file.length; at += file.readUInt32BE(at) + 12) {
    if (file.toString("latin1", at + 4, at + 8) !== "IDAT") continue;
    chunks.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  }
  // Each row begins with the number of its predictor.
  const rows = inflateSync(Buffer.concat(chunks));
  const stride = 1 + width * channels;
  assert.equal(rows.length, stride * height);
  for (let start = 0; start < rows.length; start += stride) {
    const predict = PREDICTORS[rows[start]];
    for (let at = start + 1; at < start + stride; at++) {
      const hasLeft = at - start > channels;
      const left = hasLeft ? rows[at - channels] : 0;
      const up = start ? rows[at - stride] : 0;
      rows[at] += predict(left, up, start && hasLeft ? rows[at - stride - channels] : 0);
    }
  }
  const at = (x, y) => {
    const first = y * stride + 1 + x * channels;
    return `#${rows.toString("hex", first, first + 3)}`;
  };
  return { width, height, at };
}
