import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call, must } from '../engine/call.js';
import { Resource } from '../engine/resource.js';
import { Structs } from '../engine/struct.js';
import * as columns from './columns.js';
import type { Numbers } from './columns.js';
import { setBuffer } from './output.js';
import { vectorType } from './kind.js';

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

/** A curve in 2D or 3D that is read by distance. It is immutable, and pools share it. */
export class Path extends Resource {
  readonly dimensions: 2 | 3;
  readonly length: number;
  /** @internal Whether it was given `marks`, even an empty list. */
  readonly _marked: boolean;

  private constructor(shape: number, data: Numbers | string, options: PathOptions = {}) {
    const shared = ['closed', 'tolerance', 'marks'];
    check.options(
      "the path's options",
      options,
      shape === abi.PathShape.svg ? shared : ['dimensions', ...shared],
    );
    const { dimensions = 2, tolerance, marks } = options;
    check.dimensions(dimensions, 2, 3);
    const closed = check.flag('closed', options.closed);
    super('tws_path_destroy', (c, out, heap) => {
      const layout = abi.PathDef;
      const def = Structs.defaults(heap, layout, c.tws_path_def_init)
        .set(layout.flags, closed ? abi.PATH_CLOSED : 0)
        .set(layout.valueType, vectorType(dimensions))
        .set(layout.shape, shape);
      if (shape === abi.PathShape.svg) {
        def.set(layout.svg, heap.text(data as string));
      } else {
        const points = columns.points('the points', data, dimensions);
        def.set(layout.points, heap.floats(points));
        def.set(layout.pointCount, points.length / dimensions);
      }
      if (tolerance !== undefined) {
        def.set(layout.tolerance, check.number('the tolerance', tolerance));
      }
      if (marks !== undefined) {
        const distances = columns.numbers('marks', marks);
        def.set(layout.marks, heap.floats(distances)).set(layout.markCount, distances.length);
      }
      return c.tws_path_create(def.address, out);
    });
    this.length = call((c, heap) => {
      const info = Structs.take(heap, abi.PathInfo);
      must(c.tws_path_info(this._pointer, info.address, abi.PathInfo.BYTES));
      return info.get(abi.PathInfo.length);
    });
    this.dimensions = dimensions;
    this._marked = marks !== undefined;
  }

  /** Straight lines through the points. */
  static polyline(points: Numbers, options?: PathOptions): Path {
    return new Path(abi.PathShape.polyline, points, options);
  }

  /** A smooth curve through the points: centripetal, with mirrored ends. */
  static catmullRom(points: Numbers, options?: PathOptions): Path {
    return new Path(abi.PathShape.catmullRom, points, options);
  }

  /** One Bézier curve of any degree, up to 512 points. */
  static bezier(points: Numbers, options?: PathOptions): Path {
    return new Path(abi.PathShape.bezier, points, options);
  }

  /** SVG path data, as in a `d` attribute. A move is a jump of no length. */
  static svg(data: string, options?: Omit<PathOptions, 'dimensions'>): Path {
    if (typeof data !== 'string') throw check.wrongType('the SVG path data', data, 'a string');
    return new Path(abi.PathShape.svg, data, options);
  }

  /** The point at each distance. An open path clamps distances, and a closed one wraps them. */
  positions(distances: number | Numbers): Float32Array<ArrayBuffer> {
    const along = columns.numbers('the distances', distances);
    const [{ length }, { dimensions }] = [along, this];
    return call((c, heap) => {
      const def = Structs.defaults(heap, abi.PathSampleDef, c.tws_path_sample_def_init);
      const [from, to] = [heap.floats(along), heap.take(4 * dimensions * length)];
      setBuffer(def, abi.PathSampleDef.positions, to, 4 * dimensions, length);
      must(c.tws_path_sample(this._pointer, from, length, def.address));
      return heap.readFloats(to, dimensions * length);
    });
  }
}
