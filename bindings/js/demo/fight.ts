// The rules of the bullet hell. The ship fires along +X, and the arena has its origin in the middle.

import { type Anchor, type Emitter, Shots } from 'tweenswarm';

import { ATTACKS } from './attacks.js';

export type Point = [x: number, y: number];

/** The arena's far corner. */
export const CORNER: Point = [400, 225];
export const LIVES = 3;
export const BOSS_RADIUS = 26;
export const SHIP_RADIUS = 2;

const HEALTH_PER_ATTACK = 180;
export const HEALTH = HEALTH_PER_ATTACK * ATTACKS.length;

const GRAZE_RADIUS = 18;
const SHIELD_SECONDS = 2.5;
/** The boss holds its fire for so many seconds before each attack. */
const LULL = 0.8;

const between = (from: Point, to: Point): Point => [to[0] - from[0], to[1] - from[1]];
const clamp = (value: number, limit: number): number => Math.min(Math.max(value, -limit), limit);

export class Fight {
  /** The boss's. */
  readonly bullets: Shots = new Shots(2, { hitbox: { radius: 3 } });
  /** The ship's. */
  readonly darts: Shots = new Shots(2);
  ship: Point = [-300, 0];
  boss: Point = [270, 0];
  lives: number = LIVES;
  health: number = HEALTH;
  grazes: number = 0;
  /** Seconds for which nothing can hit the ship. */
  shield: number = 0;
  private readonly muzzle: Anchor = this.bullets.addAnchor(this.boss);
  private readonly aim: Anchor = this.bullets.addAnchor(this.ship);
  private readonly gun: Emitter;
  private attack: number = -1;
  private emitters: Emitter[] = [];

  constructor() {
    for (const pool of [this.bullets, this.darts]) pool.setBounds([-CORNER[0], -CORNER[1]], CORNER);
    const dart = { speed: 900 };
    this.gun = this.darts.emit({ from: this.ship, fan: 3, spread: 0.16, every: 0.07, of: dart });
  }

  get outcome(): 'won' | 'lost' | undefined {
    return this.health === 0 ? 'won' : this.lives === 0 ? 'lost' : undefined;
  }

  /** Plays on for some seconds, in which the ship tries to move by `push`. */
  step(seconds: number, push: Point): void {
    if (this.outcome) return;
    const [ship, boss] = [this.ship, this.boss];
    this.ship = [
      clamp(ship[0] + push[0], CORNER[0] - 10),
      clamp(ship[1] + push[1], CORNER[1] - 10),
    ];
    this.boss = [boss[0], 120 * Math.sin(0.5 * (this.bullets.time + seconds))];
    this.chooseAttack();
    this.shoot(seconds, between(boss, this.boss));
    this.dodge(seconds, between(ship, this.ship));
    if (this.health === 0) this.bullets.clear();
  }

  free(): void {
    this.bullets.free();
    this.darts.free();
  }

  private chooseAttack(): void {
    const attack = Math.floor((HEALTH - this.health) / HEALTH_PER_ATTACK);
    if (attack === this.attack) return;
    this.attack = attack;
    for (const emitter of this.emitters) emitter.stop();
    const patterns = ATTACKS[attack]?.(this.muzzle, this.aim) ?? [];
    this.emitters = patterns.map((pattern) => this.bullets.emit({ ...pattern, delay: LULL }));
  }

  private shoot(seconds: number, movedBy: Point): void {
    this.gun.move(this.ship);
    const boss = { id: 0, center: this.boss, radius: BOSS_RADIUS, movedBy };
    this.health = Math.max(this.health - this.darts.stepAgainst(seconds, [boss]).hits.length, 0);
  }

  private dodge(seconds: number, movedBy: Point): void {
    this.muzzle.move(this.boss);
    this.aim.move(this.ship);
    const ship = { id: 0, center: this.ship, radius: SHIP_RADIUS, graze: GRAZE_RADIUS, movedBy };
    const hits = [...this.bullets.stepAgainst(seconds, this.shield > 0 ? [] : [ship]).hits];
    this.grazes += hits.filter(({ graze }) => graze).length;
    this.shield = Math.max(this.shield - seconds, 0);
    if (hits.some(({ graze }) => !graze)) {
      this.lives--;
      this.shield = SHIELD_SECONDS;
    }
  }
}
