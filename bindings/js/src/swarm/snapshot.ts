import * as check from '../check.js';
import { Resource } from '../engine/resource.js';
import { type Kind, needSame } from './kind.js';

/** A pool's state at one moment, from its `save`. */
export class Snapshot extends Resource {
  /** Keeps other resources from passing for a snapshot in TypeScript. */
  declare private readonly _snapshot: never;
  /** @internal The kind of pool that it fits. */
  readonly _kind: Kind;

  /** @internal */
  constructor(pool: Resource, kind: Kind) {
    super('tws_snapshot_destroy', (c, out) => c.tws_snapshot_create(pool._pointer, out));
    this._kind = kind;
  }
}

export function snapshotPointer(snapshot: unknown, kind: Kind): number {
  if (!(snapshot instanceof Snapshot)) {
    throw check.wrongType('the snapshot', snapshot, 'one from save');
  }
  needSame('snapshot', snapshot._kind, kind);
  return snapshot._pointer;
}
