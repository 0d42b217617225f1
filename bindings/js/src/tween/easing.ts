// tween.js's easing functions, as fronts for the core's eases.

import * as check from '../check.js';
import { Ease } from '../swarm/ease.js';

export type EasingFunction = (amount: number) => number;

export interface EasingFunctionGroup {
  readonly In: EasingFunction;
  readonly Out: EasingFunction;
  readonly InOut: EasingFunction;
}

/** The ease behind each function here. It is made on first use, which is after `init`. */
const eases = new WeakMap<EasingFunction, () => Ease>();

/** @internal How to get the ease that a pool can run in place of `easing`, if it is one of ours. */
export function builtIn(easing: EasingFunction): (() => Ease) | undefined {
  return eases.get(easing);
}

function named(name: string): EasingFunction {
  let parsed: Ease | undefined;
  const ease = (): Ease => (parsed ??= Ease.parse(name));
  const easing = (amount: number): number => ease().sample(amount);
  eases.set(easing, ease);
  return easing;
}

function family(name: string): EasingFunctionGroup {
  return Object.freeze({
    In: named(`${name}.In`),
    Out: named(`${name}.Out`),
    InOut: named(`${name}.InOut`),
  });
}

const linear = named('linear');

export const Easing = Object.freeze({
  Linear: Object.freeze({ None: linear, In: linear, Out: linear, InOut: linear }),
  Quadratic: family('Quadratic'),
  Cubic: family('Cubic'),
  Quartic: family('Quartic'),
  Quintic: family('Quintic'),
  Sinusoidal: family('Sinusoidal'),
  Exponential: family('Exponential'),
  Circular: family('Circular'),
  Elastic: family('Elastic'),
  Back: family('Back'),
  Bounce: family('Bounce'),

  /** The fraction to any power, which is clamped to 0.01 to 10,000. */
  generatePow(power: number = 4): EasingFunctionGroup {
    return family(
      `generatePow(${Math.min(Math.max(check.number('the power', power), 0.01), 1e4)})`,
    );
  },
});
