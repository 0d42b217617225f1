// Curves through the numbers of an array that is given as a target. They are here and not on the
// pools because they are public functions of doubles, of any degree, which go on past their ends.

export type InterpolationFunction = (points: number[], way: number) => number;

/** Exact at both ends. */
export function mix(from: number, to: number, way: number): number {
  return way === 1 ? to : from + (to - from) * way;
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(Math.min(value, most), least);
}

/** Before the first point and after the last, it is that point. */
function pick(points: readonly number[], index: number): number {
  return points[clamp(index, 0, points.length - 1)] ?? 0;
}

/** The uniform Catmull-Rom cubic from `start` to `end`, in Hermite form. */
function span(before: number, start: number, end: number, after: number, t: number): number {
  const rise = end - start;
  const leaving = (end - before) / 2;
  const arriving = (after - start) / 2;
  return mix(start, end, t) + t * (1 - t) * ((1 - t) * (leaving - rise) + t * (rise - arriving));
}

function linear(points: number[], way: number): number {
  const place = way * (points.length - 1);
  const index = clamp(Math.floor(place), 0, points.length - 2);
  const start = points[index] ?? 0;
  return mix(start, points[index + 1] ?? start, place - index);
}

/** By de Casteljau's algorithm, which is stable at any degree. */
function bezier(points: number[], way: number): number {
  const level = points.slice();
  for (let size = level.length - 1; size > 0; size--) {
    for (let index = 0; index < size; index++) {
      level[index] = mix(pick(level, index), pick(level, index + 1), way);
    }
  }
  return pick(level, 0);
}

/** A loop if the last point equals the first. Otherwise, past an end, it mirrors the end's span. */
function catmullRom(points: number[], way: number): number {
  const spans = points.length - 1;
  const place = way * spans;
  const closed = spans > 0 && points[0] === points[spans];
  if (!closed && (way < 0 || way > 1)) {
    const end = pick(points, way < 0 ? 0 : spans);
    const inner = pick(points, way < 0 ? 1 : spans - 1);
    return end - (span(end, end, inner, inner, way < 0 ? -place : place - spans) - end);
  }
  const first = Math.floor(place);
  const at = (index: number): number =>
    pick(points, closed ? ((index % spans) + spans) % spans : index);
  return span(at(first - 1), at(first), at(first + 1), at(first + 2), place - first);
}

function factorial(n: number): number {
  let product = 1;
  for (let factor = 2; factor <= n && product < Infinity; factor++) product *= factor;
  return product;
}

function binomial(n: number, k: number): number {
  return factorial(n) / (factorial(k) * factorial(n - k));
}

export const Interpolation = {
  Linear: linear,
  Bezier: bezier,
  CatmullRom: catmullRom,
  Utils: { Linear: mix, Bernstein: binomial, Factorial: factorial, CatmullRom: span },
};
