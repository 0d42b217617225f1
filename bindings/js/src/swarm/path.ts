import * as check from '../check.js';
import { ABSENT, checked, push, reply, textColumn } from '../engine/call.js';
import { wasm } from '../engine/load.js';
import { Resource } from '../engine/resource.js';
import * as columns from './columns.js';
import type { Numbers } from './columns.js';

export interface PathOptions {
  /** The numbers in each point. The default is 2. */
  dimensions?: 2 | 3;
  /** Joins the end to the start. */
  closed?: boolean;
  /** How far it may be from the true curve. The default is 1e-5 of its length. */
  tolerance?: number;
  /** Distances at which followers with `reportMarks` have a `Passed` event. */
  marks?: Numbers;
}

/** As in `path.rs`. */
enum Curve {
  Polyline,
  CatmullRom,
  Bezier,
  Svg,
}

/** A curve in 2D or 3D that is read by distance. It is immutable, and pools share it. */
export class Path extends Resource {
  readonly dimensions: 2 | 3;
  readonly length: number;
  /** @internal Whether it was given `marks`, even an empty list. */
  readonly _marked: boolean;

  private constructor(curve: Curve, data: Numbers | string, options: PathOptions = {}) {
    const shared = ['closed', 'tolerance', 'marks'];
    check.options(
      "the path's options",
      options,
      curve === Curve.Svg ? shared : ['dimensions', ...shared],
    );
    const { dimensions = 2, tolerance, marks } = options;
    check.dimensions(dimensions, 2, 3);
    const closed = check.flag('closed', options.closed);
    push(
      curve === Curve.Svg
        ? textColumn(data as string)
        : columns.points('the points', data, dimensions),
      tolerance === undefined ? ABSENT : [check.number('the tolerance', tolerance)],
      marks === undefined ? ABSENT : columns.numbers('marks', marks),
    );
    super(wasm().path_new(curve, dimensions, Number(closed)));
    this.length = reply(0, DataView).getFloat32(0, true);
    this.dimensions = dimensions;
    this._marked = marks !== undefined;
  }

  /** Straight lines through the points. */
  static polyline(points: Numbers, options?: PathOptions): Path {
    return new Path(Curve.Polyline, points, options);
  }

  /** A smooth curve through the points: centripetal, with mirrored ends. */
  static catmullRom(points: Numbers, options?: PathOptions): Path {
    return new Path(Curve.CatmullRom, points, options);
  }

  /** One Bézier curve of any degree, up to 512 points. */
  static bezier(points: Numbers, options?: PathOptions): Path {
    return new Path(Curve.Bezier, points, options);
  }

  /** SVG path data, as in a `d` attribute. A move is a jump of no length. */
  static svg(data: string, options?: Omit<PathOptions, 'dimensions'>): Path {
    if (typeof data !== 'string') throw check.wrongType('the SVG path data', data, 'a string');
    return new Path(Curve.Svg, data, options);
  }

  /** The point at each distance. An open path clamps distances, and a closed one wraps them. */
  positions(distances: number | Numbers): Float32Array<ArrayBuffer> {
    const { _id: id } = this;
    push(columns.numbers('the distances', distances));
    checked(wasm().path_positions(id, this.dimensions));
    return reply(0, Float32Array);
  }
}
