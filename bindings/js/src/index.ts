// The swarm API. The API of tween.js is in `tweenswarm/tween`.

export { init, initSync } from './engine/load.js';
export type { WasmSource } from './engine/source.js';
export { type ErrorCode, TweenswarmError } from './error.js';
export type { Anchor, Place } from './swarm/anchor.js';
export type { PerEntity } from './swarm/batch.js';
export type { Handle, Handles, Numbers } from './swarm/columns.js';
export { Curve, type CurveOptions, type Extrapolation, type Keyframe } from './swarm/curve.js';
export { Ease } from './swarm/ease.js';
export type { Emitter } from './swarm/emitter.js';
export { EventKind, type Events, type PoolEvent } from './swarm/events.js';
export { type FollowerOptions, Followers } from './swarm/followers.js';
export type { Hitbox } from './swarm/hitbox.js';
export type { Hit, Hits } from './swarm/hits.js';
export type { InstanceOptions, Instances } from './swarm/instances.js';
export type { RowLayout, SampleOptions } from './swarm/output.js';
export { Path, type PathOptions } from './swarm/path.js';
export type { Pattern } from './swarm/pattern.js';
export type { Repeat } from './swarm/play.js';
export type { AnyPool, Pool } from './swarm/pool.js';
export { type RigidOptions, Rotations, Transforms } from './swarm/rigid.js';
export type { Filter, Found, Index } from './swarm/search.js';
export type { ShotOptions } from './swarm/shot.js';
export { Shots } from './swarm/shots.js';
export type { Snapshot } from './swarm/snapshot.js';
export type { PoolOptions } from './swarm/spatial.js';
export type { Target } from './swarm/target.js';
export { type TrackOptions, type TweenOptions, Tweens, type Wave } from './swarm/tweens.js';
