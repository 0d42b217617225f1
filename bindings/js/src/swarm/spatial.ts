import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import { call, must } from '../engine/call.js';
import { Structs } from '../engine/struct.js';
import { Anchor } from './anchor.js';
import * as columns from './columns.js';
import type { Handle, Handles, Numbers } from './columns.js';
import type { Definition } from './definition.js';
import { Emitter } from './emitter.js';
import { eventBytes, type Events, eventsAt } from './events.js';
import { type Hitbox, lendHitbox } from './hitbox.js';
import { Hits } from './hits.js';
import { type Kind, needPlaces, payloadWidth, vectorKind } from './kind.js';
import { describePattern, type Pattern } from './pattern.js';
import { AnyPool } from './pool.js';
import { Index } from './search.js';
import { lendTargets, type Target } from './target.js';

/** For a pool with 2 or 3 dimensions. */
export interface PoolOptions {
  /** Each entity carries this many 32-bit floats of your own, which come back with rows, events and hits. */
  payload?: 1 | 2 | 3 | 4;
  /** That of every entity with none of its own. The default is a point. */
  hitbox?: Hitbox;
  /** How far from its true curve an entity may be taken to be, when hits are found. The default is 0.01. */
  hitTolerance?: number;
  /** From 0, the default, to 255. Pools with different ids never give out equal handles. */
  id?: number;
}

function kindOf(motion: Kind['motion'], dimensions: 1 | 2 | 3 | 4, options: PoolOptions): Kind {
  check.options("the pool's options", options, ['payload', 'hitbox', 'hitTolerance', 'id']);
  const { payload, hitTolerance } = options;
  const kind = vectorKind(
    motion,
    dimensions,
    payload === undefined ? 0 : check.integer('payload', payload, 1, 4),
  );
  if (payload !== undefined) needPlaces(kind, 'a payload');
  if (hitTolerance !== undefined) needPlaces(kind, 'hitTolerance');
  return kind;
}

/** What tweens, followers and shots can do in 2 or 3 dimensions: be fired in patterns, and hit things. */
export abstract class SpatialPool<Options> extends AnyPool<1 | 2 | 3 | 4> {
  /** @internal */
  private readonly _describe: (def: Definition, options: Options) => void;

  /** @internal */
  constructor(
    motion: Kind['motion'],
    describe: (def: Definition, options: Options) => void,
    dimensions: 1 | 2 | 3 | 4,
    options: PoolOptions = {},
  ) {
    super(kindOf(motion, dimensions, options));
    this._describe = describe;
    try {
      this._configure(options);
    } catch (error) {
      super.free();
      throw error;
    }
  }

  /** Adds all of a batch or none of it, and returns the handles. */
  spawn(options: Options): BigUint64Array<ArrayBuffer> {
    return this._spawn((batch) => {
      this._describe(batch, options);
    });
  }

  /**
   * Begins firing a pattern. Each step fires the bursts that fall within it, each from its own instant.
   * Emitters are part of a snapshot, and `clear` leaves them alone.
   */
  emit(pattern: Pattern<Options>): Emitter {
    needPlaces(this._kind, 'a pattern');
    return call((_, heap) => {
      const [def, out] = [describePattern(heap, this, pattern, this._describe), heap.take(8)];
      this._grow((c) => c.tws_pool_emit(this._pointer, def.finish(), out));
      return new Emitter(this, heap.readId(out));
    });
  }

  /** Adds a point that patterns fire from, shots aim at and home on, and tweens end on. */
  addAnchor(at: Numbers): Anchor {
    needPlaces(this._kind, 'an anchor');
    return call((_, heap) => {
      const [place, out] = [this._point(heap, 'the place', at), heap.take(8)];
      this._grow((c) => c.tws_anchor_add(this._pointer, place, out));
      return new Anchor(this, heap.readId(out));
    });
  }

  /**
   * As `step`, but it also follows each entity along its true curve, and tells what it touched. Move
   * your own objects first.
   */
  stepAgainst(seconds: number, targets: readonly Target[]): { events: Events; hits: Hits } {
    needPlaces(this._kind, 'a hit');
    check.number('the step', seconds);
    return call((c, heap) => {
      const { address, count } = lendTargets(heap, this, targets);
      const [events, hits] = [heap.take(8), heap.take(8)];
      const status = c.tws_pool_step_against(
        this._pointer,
        seconds,
        address,
        count,
        events,
        events + 4,
        eventBytes(this._kind),
        hits,
        hits + 4,
        abi.Hit.BYTES,
      );
      const complete = status !== abi.Status.tooManyHits;
      if (complete) must(status);
      this._weigh();
      return {
        events: eventsAt(heap, events, this._kind),
        hits: new Hits(Structs.lent(heap, hits, abi.Hit.BYTES), this._kind, complete),
      };
    });
  }

  /** Gives entities a hitbox of their own. They remember what they have pierced and grazed. */
  setHitbox(handles: Handles, hitbox: Hitbox): number {
    return call((_, heap) => {
      const address = lendHitbox(heap, this, hitbox);
      return this._steer(handles, (c, all) => c.tws_entity_set_hitbox_each(...all, address));
    });
  }

  /** Has entities forget what they have pierced and grazed, so that they can hit those again. */
  forgetHits(handles: Handles): number {
    needPlaces(this._kind, 'a hit');
    return this._steer(handles, (c, all) => c.tws_entity_forget_hits_each(...all));
  }

  /** One entity's payload, or undefined if it is gone. */
  payload(handle: Handle): Float32Array<ArrayBuffer> | undefined {
    return this._read(handle, payloadWidth(this._kind), (c, ...rest) =>
      c.tws_entity_payload(...rest),
    );
  }

  setPayload(handles: Handles, payload: number | Numbers): number {
    const numbers = columns.point('the payload', payload, payloadWidth(this._kind));
    return call((_, heap) => {
      const { address } = Structs.zeroed(heap, abi.Payload).set(abi.Payload.floats, numbers);
      return this._steer(handles, (c, all) => c.tws_entity_set_payload_each(...all, address));
    });
  }

  /**
   * Sorts the entities by where they are now, for many questions of one frame: into an earlier index,
   * if given, which needs no new memory.
   */
  writeIndex(into?: Index): Index {
    needPlaces(this._kind, 'an index');
    if (into === undefined) return new Index(this, this.size);
    if (!(into instanceof Index)) throw check.wrongType('the index', into, 'one from writeIndex');
    into._write(this, this.size);
    return into;
  }

  private _configure({ hitbox, hitTolerance, id }: PoolOptions): void {
    call((c, heap) => {
      if (id !== undefined) must(c.tws_pool_set_id(this._pointer, check.integer('id', id, 0, 255)));
      if (hitTolerance !== undefined) {
        must(
          c.tws_pool_set_hit_tolerance(this._pointer, check.number('hitTolerance', hitTolerance)),
        );
      }
      if (hitbox !== undefined) {
        const address = lendHitbox(heap, this, hitbox);
        must(c.tws_pool_set_default_hitbox(this._pointer, address));
      }
    });
  }
}
