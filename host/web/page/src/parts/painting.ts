// The machine's cells and font as pixels, and its bitmap.
import { fromBase64 } from "../bytes";
import type { Bitmap, Picture } from "../protocol";

const CELL = 8;
const small = document.createElement("canvas");

/** From `#rrggbb` to the bytes of an ImageData: red, green, blue and opaque. */
function wordsOf(palette: string[]): Uint32Array {
  const bytes = palette.flatMap((colour) =>
    [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16)).concat(255),
  );
  return new Uint32Array(Uint8Array.from(bytes).buffer);
}

export function paint(
  canvas: HTMLCanvasElement,
  picture: Picture,
  palette: string[],
  shownWidth: number,
): void {
  const colours = wordsOf(palette);
  const [cells, font] = [fromBase64(picture.cells), fromBase64(picture.font)];
  const [width, height] = [picture.columns * CELL, picture.rows * CELL];
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let cell = 0; cell < cells.length / 2; cell++) {
    const [glyph, attribute] = [CELL * (cells[2 * cell] ?? 0), cells[2 * cell + 1] ?? 0];
    const [ink = 0, paper = 0] = [colours[attribute & 15], colours[attribute >> 4]];
    const corner = CELL * (Math.floor(cell / picture.columns) * width + (cell % picture.columns));
    for (let y = 0; y < CELL; y++) {
      const bits = font[glyph + y] ?? 0;
      for (let x = 0; x < CELL; x++)
        pixels[corner + y * width + x] = bits & (128 >> x) ? ink : paper;
    }
  }
  enlarge(canvas, image, shownWidth);
}

export function paintBitmap(canvas: HTMLCanvasElement, bitmap: Bitmap, shownWidth: number): void {
  const runs = new Uint32Array(fromBase64(bitmap.runs).buffer);
  const image = new ImageData(bitmap.width, bitmap.height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let [run, at] = [0, 0]; run < runs.length; run++) {
    const word = runs[run] ?? 0;
    const colour = 0xff000000 | ((word & 0xff) << 16) | (word & 0xff00) | ((word >> 16) & 0xff);
    for (let more = word >>> 24; more >= 0; more--) pixels[at++] = colour;
  }
  enlarge(canvas, image, shownWidth);
}

function enlarge(canvas: HTMLCanvasElement, image: ImageData, shownWidth: number): void {
  const { width, height } = image;
  // Enlarged by a whole number, then smoothed down to fit: pixels stay both sharp and even.
  const scale = Math.max(Math.ceil((shownWidth * devicePixelRatio) / width - 0.01), 1);
  const context = resize(canvas, scale * width, scale * height);
  (scale > 1 ? resize(small, width, height) : context).putImageData(image, 0, 0);
  if (scale === 1) return;
  context.imageSmoothingEnabled = false;
  context.drawImage(small, 0, 0, canvas.width, canvas.height);
}

export function resize(canvas: HTMLCanvasElement, width: number, height: number) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return canvas.getContext("2d") as CanvasRenderingContext2D;
}
