import * as check from '../check.js';
import { call, must } from '../engine/call.js';
import { hooks } from '../engine/load.js';
import { type Create, Resource } from '../engine/resource.js';
import { TweenswarmError } from '../error.js';
import { Curve } from './curve.js';

const BAKE_TOLERANCE = 1e-5;

/** Maps the fraction of a lap that is done to the fraction of the way that is covered. */
export class Ease extends Resource {
  private constructor(create: Create) {
    super('tws_ease_destroy', create);
  }

  /** An ease by any of its usual names: `quadOut`, `Back.InOut`, `cubic-bezier(.4, 0, .2, 1)`. */
  static parse(name: string): Ease {
    if (typeof name !== 'string') throw check.wrongType('the name of the ease', name, 'a string');
    return new Ease((c, out, heap) => c.tws_ease_create_parsed(heap.text(name), out));
  }

  /**
   * Bakes your function over 0 to 1 into a table that is within 1e-5 of it. It is called a few
   * thousand times now, and never again.
   */
  static fromFunction(ease: (t: number) => number): Ease {
    check.callable('the ease', ease);
    const outer = hooks.customEase;
    const thrown: unknown[] = [];
    // An exception must not pass through the module. NaN makes it give up.
    hooks.customEase = (t: number): number => {
      try {
        return check.number("the custom ease's output", ease(t));
      } catch (error) {
        thrown.push(error);
        return NaN;
      }
    };
    try {
      return new Ease((c, out) =>
        c.tws_ease_create_from_function(c.custom_ease_pointer(), 0, BAKE_TOLERANCE, out),
      );
    } catch (error) {
      if (thrown.length > 0) throw thrown[0];
      if (!(error instanceof TweenswarmError) || error.code !== 'range') throw error;
      // There is no argument for it here.
      const message = error.message.replace(' or allow a larger tolerance', '');
      throw TweenswarmError._create('range', message);
    } finally {
      hooks.customEase = outer;
    }
  }

  /** The curve's value as the fraction of the way. Unless it is given a duration, a lap lasts for its span. */
  static fromCurve(curve: Curve): Ease {
    if (!(curve instanceof Curve)) throw check.wrongType('the curve', curve, 'a Curve');
    return new Ease((c, out) => c.tws_ease_create_curve(curve._pointer, out));
  }

  /**
   * A spring that seems to take `duration` seconds. A `bounce` of 0 does not overshoot. Unless it is
   * given a duration, a lap lasts until the spring is at rest.
   */
  static spring(duration: number, bounce: number = 0): Ease {
    check.number('the duration', duration);
    check.number('the bounce', bounce);
    return new Ease((c, out) => c.tws_ease_create_spring(duration, bounce, out));
  }

  /** The ease at `t`, which is clamped to 0 to 1, with the same bits that a pool computes. */
  sample(t: number): number {
    return call((c, heap) => {
      const way = heap.take(4);
      must(c.tws_ease_sample(this._pointer, check.number('the fraction', t), way));
      return heap.readFloat(way);
    });
  }
}
