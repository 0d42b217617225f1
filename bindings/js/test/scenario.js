// Plays a scenario, in the form of timelines_tweenjs.json, on either library, or works it out.

import assert from 'node:assert/strict';
import * as theirs from '@tweenjs/tween.js';

const CALLBACKS = {
  onStart: 'start',
  onEveryStart: 'everyStart',
  onUpdate: 'update',
  onRepeat: 'repeat',
  onComplete: 'complete',
  onStop: 'stop',
};

function easingOf({ Easing }, name = 'Linear.None') {
  if (typeof name === 'function') return name;
  const [family, mode] = name.split('.');
  return Easing[family][mode];
}

function build(library, object, spec, log) {
  const tween = new library.Tween(object).to(structuredClone(spec.to), spec.duration);
  tween
    .easing(easingOf(library, spec.easing))
    .interpolation(library.Interpolation[spec.interpolation]);
  tween.delay(spec.delay).repeatDelay(spec.repeatDelay).yoyo(spec.yoyo);
  tween.repeat(spec.repeat === 'forever' ? Infinity : spec.repeat);
  for (const [method, kind] of Object.entries(CALLBACKS))
    tween[method](() => log.push(`${kind}:${spec.id}`));
  return tween;
}

/** Returns the frames. With `alone`, each tween is updated by itself, in no group. */
export function play(library, { initial, tweens: specs, times, commands = [], channels, alone }) {
  const [object, log] = [structuredClone(initial), []];
  const byId = new Map(specs.map((spec) => [spec.id, build(library, object, spec, log)]));
  const tweens = [...byId.values()];
  const updated = alone ? tweens : [new library.Group(...tweens)];
  for (const { id, chain = [], start } of specs) {
    byId.get(id).chain(...chain.map((next) => byId.get(next)));
    if (start !== undefined) byId.get(id).start(start);
  }
  return times.map((time, frame) => {
    for (const command of commands.filter((command) => command.before_frame === frame)) {
      byId.get(command.id)[command.op](command.time);
    }
    for (const each of updated) each.update(time);
    return {
      v: channels.map((path) => path.split('.').reduce((inner, key) => inner[key], object)),
      e: log.splice(0),
      running: tweens.filter((tween) => tween.isPlaying()).length,
    };
  });
}

/** The way from 0 to 1 at `elapsed` into a tween's laps, the laps before, and whether it is over. */
function phase(spec, elapsed) {
  const period = spec.duration + Math.max(spec.repeatDelay ?? spec.delay ?? 0, 0);
  const last = spec.repeat === 'forever' ? Infinity : (spec.repeat ?? 0);
  const lap = period > 0 ? Math.min(Math.floor(elapsed / period), last) : last;
  const within = elapsed - lap * period;
  const eased = easingOf(theirs, spec.easing)(within >= spec.duration ? 1 : within / spec.duration);
  const way = spec.yoyo && lap % 2 === 1 ? 1 - eased : eased;
  return {
    way,
    lap: spec.yoyo ? 0 : lap,
    length: last === Infinity ? last : last * period + spec.duration,
  };
}

/** The values of a scenario at the exact time, from the definitions of laps, pauses and chains. */
export function closedForm({ initial, tweens, times, commands = [], channels }, frame) {
  const [object, starts] = [{ ...initial }, new Map()];
  const due = tweens.filter(({ start }) => start !== undefined).map((spec) => [spec, spec.start]);
  for (const [spec, start] of due) {
    let [time, held, pausedAt] = [times[frame], 0];
    for (const { id, op, time: at, before_frame: before } of commands) {
      if (id !== spec.id || before > frame) continue;
      if (op === 'pause') [pausedAt, time] = [at, times[before - 1]];
      if (op === 'resume') [held, time] = [held + at - pausedAt, times[frame]];
      if (op === 'stop') time = Math.min(time, times[before - 1]);
    }
    if (!starts.has(spec)) starts.set(spec, { ...object });
    const begin = start + held + (spec.delay ?? 0);
    if (!(time >= begin)) continue;
    const { way, lap, length } = phase(spec, time - begin);
    for (const [key, to] of Object.entries(spec.to)) {
      const from = starts.get(spec)[key];
      object[key] =
        typeof to === 'string' ? from + Number(to) * (lap + way) : from + (to - from) * way;
    }
    if (time < begin + length) continue;
    for (const next of spec.chain ?? [])
      due.push([tweens.find(({ id }) => id === next), begin + length]);
  }
  return channels.map((key) => object[key]);
}

export function assertClose(actual, expected, tolerance, where = 'values') {
  const close =
    actual.length === expected.length &&
    expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance);
  assert.ok(close, `${where}: got ${actual}, expected ${expected}`);
}
