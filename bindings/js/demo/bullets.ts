import { Ease, Tweens } from 'tweenswarm';

import type { Pattern, Place } from './patterns.js';

/** A larger swarm fills up over several frames, so that the page goes on answering. */
const MOST_ADDED_IN_A_FRAME = 50_000;

/** Bullets that each fly a cubic Bézier to the target, and are fired again when they land. */
export class Bullets {
  readonly pool: Tweens = new Tweens(2);
  /** The number of bullets that the coming steps will bring it to. */
  wanted: number = 0;
  target: [number, number] = [0, 0];
  positions: Float32Array = new Float32Array(0);
  fractions: Float32Array = new Float32Array(0);
  /** Each bullet's lane, which the shader turns into a colour. */
  tags: Uint32Array = new Uint32Array(0);
  private ease: Ease = Ease.parse('linear');
  private pattern: Pattern = () => undefined;

  /** Drops the swarm. The coming steps replace it with one that is already in full flight. */
  restart(ease: string, pattern: Pattern): void {
    this.ease.free();
    this.ease = Ease.parse(ease);
    this.pattern = pattern;
    this.pool.clear();
  }

  step(seconds: number): void {
    const landed = this.pool.step(seconds);
    if (landed.length > 0) this.fire(landed.leftOvers);
    if (this.pool.size !== this.wanted) this.resize();
    this.pool.sample({ values: this.positions, fractions: this.fractions, tags: this.tags });
  }

  private resize(): void {
    const { pool, wanted } = this;
    if (pool.size < wanted) {
      const length = Math.min(wanted - pool.size, MOST_ADDED_IN_A_FRAME);
      this.fire(Float64Array.from({ length }, () => 2.3 * Math.random()));
    } else {
      // Evenly through the rows, since neighbours are of about the same age.
      const handles = new BigUint64Array(pool.size);
      pool.sample({ handles });
      const doomed = new BigUint64Array(pool.size - wanted);
      const stride = handles.length / doomed.length;
      pool.remove(doomed.map((_, index) => handles[Math.floor(index * stride)] ?? 0n));
    }
    this.positions = new Float32Array(2 * pool.size);
    this.fractions = new Float32Array(pool.size);
    this.tags = new Uint32Array(pool.size);
  }

  /** Fires one bullet for each of `ages`, as if that many seconds ago. */
  private fire(ages: Float64Array): void {
    const count = ages.length;
    const column = (): Float32Array => new Float32Array(2 * count);
    const points = [column(), column(), column()] as const;
    const [duration, tag] = [new Float32Array(count), new Uint32Array(count)];
    const { time } = this.pool;
    let index = 0;
    const place: Place = (point, x, y) => {
      points[point][2 * index] = x;
      points[point][2 * index + 1] = y;
    };
    for (const age of ages) {
      const lane = Math.random();
      this.pattern(place, lane, time - age);
      duration[index] = 2.3 + 0.4 * Math.random();
      tag[index++] = lane * 256;
    }
    const [from, control, secondControl] = points;
    const delay = ages.map((age) => -age);
    this.pool.spawn({
      count,
      from,
      control,
      secondControl,
      to: this.target,
      duration,
      delay,
      tag,
      ease: this.ease,
    });
  }
}
