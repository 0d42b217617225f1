// What the boss fires in each part of the fight. A tag is a hue, from 0 to 255.

import type { Anchor, Pattern, ShotOptions } from 'tweenswarm';

export type Attack = (boss: Anchor, ship: Anchor) => Pattern<ShotOptions>[];

const [RED, VIOLET, BLUE, GREEN, AMBER] = [0, 45, 95, 170, 225];

/** Petals that come to rest and then dart at the ship, through slow rings. */
const petals: Attack = (from, ship) => {
  const dart = { aimedAt: ship, speed: 40, acceleration: 70, maxSpeed: 170, tag: RED };
  const petal = { speed: 220, acceleration: -200, minSpeed: 0, duration: 1.3, tag: VIOLET };
  return [
    { from, ring: 14, every: 1.5, spin: 0.2, of: { ...petal, then: dart } },
    { from, ring: 40, every: 0.55, spin: 0.07, of: { speed: 105, tag: BLUE } },
  ];
};

/** Shells that burst, between waving streams. */
const shells: Attack = (from, ship) => {
  const burst = { ring: 18, of: { speed: 75, tag: AMBER } };
  const shell = { speed: 380, drag: 0.9, duration: 1.3, tag: RED, split: burst };
  const waving = { speed: 125, wave: { frequency: 0.7, amplitude: 16 }, tag: GREEN };
  return [
    { from, fan: 3, spread: 0.9, aimedAt: ship, every: 1.7, of: shell },
    { from, ring: 9, every: 0.16, spin: 0.025, of: waving },
  ];
};

/** Two spirals that cross, and missiles that home for a while. */
const spirals: Attack = (from, ship) => {
  const missile = { speed: 150, homing: ship, turnLimit: 1, duration: 3, tag: RED, then: {} };
  const spiral = (way: number, tag: number): Pattern<ShotOptions> => ({
    from,
    ring: 7,
    every: 0.11,
    spin: 0.17 * way,
    of: { speed: 110, turn: 0.12 * way, tag },
  });
  return [
    spiral(1, VIOLET),
    spiral(-1, BLUE),
    { from, fan: 2, spread: 2.2, aimedAt: ship, every: 1.2, of: missile },
  ];
};

export const ATTACKS: readonly Attack[] = [petals, shells, spirals];
