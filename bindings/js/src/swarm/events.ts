import { reply } from '../engine/call.js';
import type { Handle } from './columns.js';

/** What happened to an entity. Later versions may add kinds, so ignore any that you do not know. */
export const EventKind = Object.freeze({
  /** Its delay ended. Asked for with `reportStart`. */
  Started: 0,
  /** A follower passed one of its path's marks. Asked for with `reportMarks`. */
  Passed: 1,
  /** It went into another lap. Asked for with `reportLaps`. */
  Looped: 2,
  /** One with `hold` reached its end, or its start when playing backwards. */
  Arrived: 3,
  /** It reached its end, or its start when playing backwards, and has left the pool. */
  Finished: 4,
  /** It was stopped before it finished, and has left the pool. */
  Stopped: 5,
} as const);
export type EventKind = (typeof EventKind)[keyof typeof EventKind];

/** Something that happened during a step. */
export interface PoolEvent {
  readonly kind: EventKind;
  readonly handle: Handle;
  readonly tag: number;
  /** The value at that moment. A finished entity's final value is here, and in no sample. */
  readonly value: Float32Array<ArrayBuffer>;
  /** Seconds from that moment to the end of the step. Give a follow-up this much negative delay. */
  readonly leftOver: number;
  /** How many laps began, or how often the mark was passed. Otherwise 1. */
  readonly times: number;
  /** The index of the mark that was passed. Otherwise 0. */
  readonly mark: number;
  /** Whether the entity was moving towards its start: on a lap back, or at a negative rate. */
  readonly headingBack: boolean;
}

/**
 * The events of one step, which are yours to keep. Loop over them for an object each, or, if there
 * are thousands, read the arrays: each has one item for each event, as in {@link PoolEvent}.
 * All the steps that have no events return the same frozen object.
 */
export class Events implements Iterable<PoolEvent> {
  readonly length: number;
  readonly kinds: Uint8Array<ArrayBuffer>;
  readonly handles: BigUint64Array<ArrayBuffer>;
  readonly tags: Uint32Array<ArrayBuffer>;
  readonly values: Float32Array<ArrayBuffer>;
  readonly leftOvers: Float64Array<ArrayBuffer>;
  private readonly _times: Float64Array<ArrayBuffer>;
  private readonly _marks: Uint32Array<ArrayBuffer>;
  private readonly _headingBack: Uint8Array<ArrayBuffer>;

  /** @internal Reads the replies of a step, which has none if it has no events. */
  constructor(length: number) {
    const read = <A>(index: number, type: new (buffer: ArrayBuffer) => A): A =>
      length > 0 ? reply(index, type) : new type(new ArrayBuffer(0));
    this.length = length;
    this.kinds = read(0, Uint8Array);
    this.handles = read(1, BigUint64Array);
    this.tags = read(2, Uint32Array);
    this.values = read(3, Float32Array);
    this.leftOvers = read(4, Float64Array);
    this._times = read(5, Float64Array);
    this._marks = read(6, Uint32Array);
    this._headingBack = read(7, Uint8Array);
  }

  *[Symbol.iterator](): Iterator<PoolEvent> {
    const width = this.values.length / this.length;
    for (const [index, handle] of this.handles.entries()) {
      yield {
        kind: this.kinds[index] as EventKind,
        handle,
        tag: this.tags[index] ?? 0,
        value: this.values.subarray(index * width, (index + 1) * width),
        leftOver: this.leftOvers[index] ?? 0,
        times: this._times[index] ?? 0,
        mark: this._marks[index] ?? 0,
        headingBack: this._headingBack[index] === 1,
      };
    }
  }
}

/** Shared by every pool, so it is frozen. So are its arrays, which being empty allows. */
export const NO_EVENTS: Events = new Events(0);
for (const part of [NO_EVENTS, ...(Object.values(NO_EVENTS) as unknown[])]) Object.freeze(part);
