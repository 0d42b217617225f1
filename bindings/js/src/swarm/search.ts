// Many questions of one frame.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call, must } from '../engine/call.js';
import type { Heap } from '../engine/heap.js';
import { Resource } from '../engine/resource.js';
import { type Field, Structs } from '../engine/struct.js';
import { type Handle, handle, type Numbers } from './columns.js';
import { Definition, type Owner } from './definition.js';
import { type Kind, needSame } from './kind.js';

/** Which entities a question counts. */
export interface Filter {
  /** Bits. Only entities in one of these layers count. */
  mask?: number;
  /** An entity to leave out, such as the one that is asking. */
  except?: Handle;
  /** It stops after this many. With 1, a beam finds the first that it meets. */
  limit?: number;
}

/** An entity, as it was when the index was written. */
export interface Found {
  readonly handle: Handle;
  readonly tag: number;
  readonly value: Float32Array<ArrayBuffer>;
  /** In a pool with payloads. */
  readonly payload?: Float32Array<ArrayBuffer>;
  /** From `along`, how far the beam has gone when it meets it. Otherwise 0. */
  readonly along: number;
  /** For a follower, its distance along its path. Otherwise 0. */
  readonly distance: number;
  /** For a follower, the distance that it has left. Otherwise 0. */
  readonly remaining: number;
}

/** The room for the answer to a question, before it is asked again with room for every entity. */
const USUAL_ANSWER = 4096;

function readFound(heap: Heap, found: Structs, { width, payload }: Kind): Found {
  const layout = abi.Found;
  const floats = ({ at }: Field, count: number): Float32Array<ArrayBuffer> =>
    heap.readFloats(found.address + at, count);
  return {
    handle: heap.readId(found.address + layout.handle.at),
    tag: found.get(layout.tag),
    value: floats(layout.value, width),
    along: found.get(layout.along),
    distance: found.get(layout.distance),
    remaining: found.get(layout.remaining),
    ...(payload > 0 && { payload: floats(layout.payload, payload) }),
  };
}

/**
 * A pool's entities at one moment, sorted by where they are, from its `writeIndex`. Each counts as the circle
 * or sphere of its hitbox, and one that is in its delay is left out. You can steer and remove what it finds.
 */
export class Index extends Resource {
  /** @internal */
  readonly _kind: Kind;
  private _size: number;

  /** @internal */
  constructor(pool: Owner, size: number) {
    super('tws_index_destroy', (c, out) => c.tws_index_create(pool._pointer, out));
    this._kind = pool._kind;
    this._size = size;
  }

  /** @internal */
  _write(pool: Owner, size: number): void {
    needSame('index', this._kind, pool._kind);
    this._grow((c) => c.tws_pool_write_index(pool._pointer, this._pointer));
    this._size = size;
  }

  /** All that touch a circle or a sphere, in no particular order. */
  within(center: Numbers, radius: number, filter?: Filter): Found[] {
    return this._find(abi.Find.within, { center }, radius, filter);
  }

  /** All that touch a box, in no particular order. */
  withinBox(low: Numbers, high: Numbers, filter?: Filter): Found[] {
    return this._find(abi.Find.withinBox, { from: low, to: high }, 0, filter);
  }

  /** All that a beam meets, nearest first. With a radius of 0 it is a ray. */
  along(from: Numbers, to: Numbers, radius: number, filter?: Filter): Found[] {
    return this._find(abi.Find.along, { from, to }, radius, filter);
  }

  /** The one whose center is nearest, within a range that may be `Infinity`. */
  nearest(center: Numbers, range: number, filter?: Filter): Found | undefined {
    return this._find(abi.Find.nearest, { center }, range, filter)[0];
  }

  /** Of the followers within range, the one with the least distance left. */
  nearestEnd(center: Numbers, range: number, filter?: Filter): Found | undefined {
    return this._find(abi.Find.nearestEnd, { center }, range, filter)[0];
  }

  /** Of the followers within range, the one that has come furthest along its path. */
  furthestAlong(center: Numbers, range: number, filter?: Filter): Found | undefined {
    return this._find(abi.Find.furthestAlong, { center }, range, filter)[0];
  }

  private _find(
    find: number,
    points: Partial<Record<'center' | 'from' | 'to', Numbers>>,
    radius: number,
    filter: Filter = {},
  ): Found[] {
    check.options('the filter', filter, ['mask', 'except', 'limit']);
    return call((c, heap) => {
      const layout = abi.QueryDef;
      const def = Definition.of(heap, this, 'query', layout);
      def.struct.set(layout.find, find).set(layout.radius, check.number('the radius', radius));
      for (const key of Object.keys(points) as (keyof typeof points)[]) {
        check.required(key, points[key]);
        def.value(key, layout[key], points[key]);
      }
      def.bits('mask', layout.mask, filter.mask);
      def.limit('limit', layout.limit, filter.limit);
      if (filter.except !== undefined) def.struct.set(layout.except, handle(filter.except));

      const count = heap.take(4);
      const ask = ({ address, count: room }: Structs): number =>
        c.tws_index_find(this._pointer, def.finish(), address, room, abi.Found.BYTES, count);
      let answer = Structs.take(heap, abi.Found, Math.min(this._size, USUAL_ANSWER));
      let status = ask(answer);
      if (status === abi.Status.shortBuffer) {
        answer = Structs.take(heap, abi.Found, this._size);
        status = ask(answer);
      }
      must(status);
      return Array.from({ length: heap.readWord(count) }, (_, index) =>
        readFound(heap, answer.slice(index), this._kind),
      );
    });
  }
}
