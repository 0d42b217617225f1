// tween.js's easing functions. They are in doubles, as its users expect, while a pool's are in floats.

import * as check from '../check.js';

export type EasingFunction = (amount: number) => number;

export interface EasingFunctionGroup {
  readonly In: EasingFunction;
  readonly Out: EasingFunction;
  readonly InOut: EasingFunction;
}

/** Gives a curve exact ends, and holds it there outside 0 to 1. */
function pinned(curve: EasingFunction): EasingFunction {
  return (amount) => {
    if (amount > 0 && amount < 1) return curve(amount);
    return check.numeric('the fraction', amount) > 0 ? 1 : 0;
  };
}

/** The three modes of an "in" curve. `InOut` is made of two halves, which may have another curve. */
function family(curve: EasingFunction, half: EasingFunction = curve): EasingFunctionGroup {
  return Object.freeze({
    In: pinned(curve),
    Out: pinned((t) => 1 - curve(1 - t)),
    InOut: pinned((t) => {
      if (t < 0.5) return half(2 * t) / 2;
      return t > 0.5 ? 1 - half(2 - 2 * t) / 2 : 0.5;
    }),
  });
}

/** Penner's constant, for a dip of a tenth of the way. */
const OVERSHOOT = 1.70158;

function back(overshoot: number): EasingFunction {
  return (t) => t * t * (t + overshoot * (t - 1));
}

/** Four arcs of one parabola, which are 1/4, 1/2, 1 and 2 wide. The last is cut off at its top. */
function bounce(t: number): number {
  const x = 2.75 * t;
  const width = x < 0.25 ? 0.25 : x < 0.75 ? 0.5 : x < 1.75 ? 1 : 2;
  const along = x - (width - 0.25);
  return along * (width - along);
}

const linear = pinned((t) => t);

export const Easing = Object.freeze({
  Linear: Object.freeze({ None: linear, In: linear, Out: linear, InOut: linear }),
  Quadratic: family((t) => t * t),
  Cubic: family((t) => t * t * t),
  Quartic: family((t) => t * t * t * t),
  Quintic: family((t) => t * t * t * t * t),
  Sinusoidal: family((t) => 1 - Math.cos((t * Math.PI) / 2)),
  Exponential: family((t) => 2 ** (10 * (t - 1))),
  Circular: family((t) => 1 - Math.sqrt(1 - t * t)),
  Elastic: family((t) => 2 ** (10 * (t - 1)) * Math.cos(5 * Math.PI * (t - 1))),
  Back: family(back(OVERSHOOT), back(1.525 * OVERSHOOT)),
  Bounce: family(bounce),

  /** The fraction to any power, which is clamped to just above 0 and to 10,000. */
  generatePow(power: number = 4): EasingFunctionGroup {
    const exponent = Math.min(Math.max(check.numeric('the power', power), Number.EPSILON), 1e4);
    return family((t) => t ** exponent);
  },
});
