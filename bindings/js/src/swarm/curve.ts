import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call, must } from '../engine/call.js';
import { Resource } from '../engine/resource.js';
import { Structs } from '../engine/struct.js';
import * as columns from './columns.js';
import type { Numbers } from './columns.js';

export interface Keyframe {
  /** In seconds. The times of a curve's keys must rise. */
  time: number;
  value: number;
  /** How the curve gets from this key to the next. The default is `'cubic'`. */
  segment?: 'cubic' | 'linear' | 'constant';
  /** The arriving and the leaving slope, per second. By default they are automatic, and never overshoot. */
  tangents?: Numbers;
}

/** What a curve does outside its keys. Later versions may add members. */
export type Extrapolation = 'clamp' | 'linear' | 'cycle' | 'cycleWithOffset' | 'oscillate';

export interface CurveOptions {
  /** The default is `'clamp'`. */
  before?: Extrapolation;
  /** The default is `'clamp'`. */
  after?: Extrapolation;
  /** The first and last time that a tween plays. The default is those of the first and last key. */
  span?: Numbers;
}

function writeKey(struct: Structs, key: Keyframe, name: string): void {
  const { time, value, segment, flags, arriving } = abi.Keyframe;
  check.options(name, key, ['time', 'value', 'segment', 'tangents']);
  struct
    .set(time, check.number(`${name}.time`, key.time))
    .set(value, check.number(`${name}.value`, key.value))
    .set(segment, check.choice(`${name}.segment`, key.segment, abi.Segment));
  if (key.tangents === undefined) return;
  const tangents = columns.point(`${name}.tangents`, key.tangents, 2);
  struct.set(flags, abi.KEYFRAME_TANGENTS).set(arriving, tangents[0] ?? 0);
  struct.set(abi.Keyframe.leaving, tangents[1] ?? 0);
}

/**
 * A number as a function of time. Play it as the `curve` of a `Tweens(1)`, or by `Ease.fromCurve`.
 *
 * ```js
 * const pop = new Curve([{ time: 0, value: 0 }, { time: 0.5, value: 1.1 }, { time: 0.8, value: 1 }]);
 * pop.sample(0.8); // 1
 * ```
 */
export class Curve extends Resource {
  constructor(keys: readonly Keyframe[], options: CurveOptions = {}) {
    super('tws_curve_destroy', (c, out, heap) => {
      const layout = abi.CurveDef;
      const given = check.list('the keys', keys);
      check.options("the curve's options", options, ['before', 'after', 'span']);
      const structs = Structs.zeroed(heap, abi.Keyframe, given.length);
      for (const [index, key] of given.entries()) {
        writeKey(structs.slice(index), key, `keys[${index}]`);
      }
      const def = Structs.defaults(heap, layout, c.tws_curve_def_init)
        .set(layout.keys, structs.address)
        .set(layout.keyCount, structs.count)
        .set(layout.before, check.choice('before', options.before, abi.Extrapolation))
        .set(layout.after, check.choice('after', options.after, abi.Extrapolation));
      if (options.span !== undefined) {
        const span = columns.point('span', options.span, 2);
        def.set(layout.spanStart, span[0] ?? 0).set(layout.spanEnd, span[1] ?? 0);
      }
      return c.tws_curve_create(def.address, out);
    });
  }

  /** The value at any time. */
  sample(time: number): number {
    return this._read('tws_curve_sample', time);
  }

  /** The rate of change at any time, per second. */
  slope(time: number): number {
    return this._read('tws_curve_slope', time);
  }

  private _read(read: 'tws_curve_sample' | 'tws_curve_slope', time: number): number {
    return call((c, heap) => {
      const out = heap.take(4);
      must(c[read](this._pointer, check.number('the time', time), out));
      return heap.readFloat(out);
    });
  }
}
