// Enough of PNG to look at a capture's pixels.
import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";

const CHANNELS = 3;

function predict(filter, left, up, corner) {
  const guess = left + up - corner;
  const nearest = [left, up, corner].sort((a, b) => Math.abs(guess - a) - Math.abs(guess - b))[0];
  return [0, left, up, (left + up) >> 1, nearest][filter];
}

export function decode(png) {
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  const width = png.readUInt32BE(16);
  const height = png.readUInt32BE(20);
  const pieces = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    if (png.toString("latin1", at + 4, at + 8) === "IDAT") {
      pieces.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
    }
  }
  const bytes = inflateSync(Buffer.concat(pieces));
  const stride = width * CHANNELS + 1;
  const read = (x, y) => (x < 0 || y < 0 ? 0 : bytes[y * stride + 1 + x]);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < stride - 1; x++) {
      const around = [read(x - CHANNELS, y), read(x, y - 1), read(x - CHANNELS, y - 1)];
      bytes[y * stride + 1 + x] += predict(bytes[y * stride], ...around);
    }
  }
  return { width, height, at: (x, y) => [0, 1, 2].map((part) => read(x * CHANNELS + part, y)) };
}
