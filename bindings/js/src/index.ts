// The swarm API. The API of tween.js is in `tweenswarm/tween`.

export { init, initSync } from './engine/load.js';
export type { WasmSource } from './engine/source.js';
export { type ErrorCode, TweenswarmError } from './error.js';
export type { PerEntity, Repeat } from './swarm/batch.js';
export type { Handle, Handles, Numbers } from './swarm/columns.js';
export { Ease } from './swarm/ease.js';
export { EventKind, type Events, type PoolEvent } from './swarm/events.js';
export { type FollowerOptions, Followers } from './swarm/followers.js';
export { Path, type PathOptions } from './swarm/path.js';
export type { Pool, SampleOptions, Snapshot } from './swarm/pool.js';
export { type TweenOptions, Tweens, type Wave } from './swarm/tweens.js';
