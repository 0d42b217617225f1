import * as check from '../check.js';
import { checked, push, textColumn } from '../engine/call.js';
import { hooks, wasm } from '../engine/load.js';
import { Resource } from '../engine/resource.js';

/** The id that the module takes for the linear ease. */
export const LINEAR = -1;

/** Maps the fraction of a lap that is done to the fraction of the way that is covered. */
export class Ease extends Resource {
  private constructor(result: number) {
    super(result);
  }

  /** An ease by any of its usual names: `quadOut`, `Back.InOut`, `cubic-bezier(.4, 0, .2, 1)`. */
  static parse(name: string): Ease {
    if (typeof name !== 'string') throw check.wrongType('the name of the ease', name, 'a string');
    push(textColumn(name));
    return new Ease(wasm().ease_parse());
  }

  /**
   * Bakes your function over 0 to 1 into a table that is within 1e-5 of it. It is called a few
   * thousand times now, and never again.
   */
  static fromFunction(ease: (t: number) => number): Ease {
    check.callable('the ease', ease);
    const [module, outer] = [wasm(), hooks.customEase];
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
      const result = module.ease_bake();
      if (thrown.length > 0) throw thrown[0];
      return new Ease(result);
    } finally {
      hooks.customEase = outer;
    }
  }

  /**
   * A spring that seems to take `duration` seconds. A `bounce` of 0 does not overshoot. Unless it is
   * given a duration, a lap lasts until the spring is at rest.
   */
  static spring(duration: number, bounce: number = 0): Ease {
    return new Ease(
      wasm().ease_spring(
        check.number('the duration', duration),
        check.number('the bounce', bounce),
      ),
    );
  }

  /** The ease at `t`, which is clamped to 0 to 1, with the same bits that a pool computes. */
  sample(t: number): number {
    return checked(wasm().ease_sample(this._id, check.number('the fraction', t)));
  }
}
