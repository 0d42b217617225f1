import * as abi from '../engine/abi.js';
import type { Field, Structs } from '../engine/struct.js';
import type { Handle } from './columns.js';

/** What happened to an entity. Later versions may add kinds, so ignore any that you do not know. */
export const EventKind = Object.freeze({
  /** Its delay ended. Asked for with `reportStart`. */
  Started: abi.EventKind.started,
  /** A follower passed one of its path's marks. Asked for with `reportMarks`. */
  Passed: abi.EventKind.passed,
  /** It went into another lap. Asked for with `reportLaps`. */
  Looped: abi.EventKind.looped,
  /** One with `hold` reached its end, or its start when playing backwards. */
  Arrived: abi.EventKind.arrived,
  /** It reached its end, or its start when playing backwards, and has left the pool. */
  Finished: abi.EventKind.finished,
  /** It was stopped before it finished, and has left the pool. */
  Stopped: abi.EventKind.stopped,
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
  private readonly _times: BigUint64Array<ArrayBuffer>;
  private readonly _marks: Uint32Array<ArrayBuffer>;
  private readonly _flags: Uint32Array<ArrayBuffer>;

  /** @internal Copies the events of a step, whose values have `width` numbers. */
  constructor(events: Structs | undefined, width: number) {
    const read = (field: Field, words: number): ArrayBuffer =>
      events?.gather(field, words) ?? new ArrayBuffer(0);
    const { kind, handle, tag, value, leftOver, times, mark, flags } = abi.Event;
    this.length = events?.count ?? 0;
    this.kinds = new Uint8Array(new Uint32Array(read(kind, 1)));
    this.handles = new BigUint64Array(read(handle, 2));
    this.tags = new Uint32Array(read(tag, 1));
    this.values = new Float32Array(read(value, width));
    this.leftOvers = new Float64Array(read(leftOver, 2));
    this._times = new BigUint64Array(read(times, 2));
    this._marks = new Uint32Array(read(mark, 1));
    this._flags = new Uint32Array(read(flags, 1));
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
        times: Number(this._times[index]),
        mark: this._marks[index] ?? 0,
        headingBack: ((this._flags[index] ?? 0) & abi.EVENT_HEADING_BACK) !== 0,
      };
    }
  }
}

/** Shared by every pool, so it is frozen. So are its arrays, which being empty allows. */
export const NO_EVENTS: Events = new Events(undefined, 0);
for (const part of [NO_EVENTS, ...(Object.values(NO_EVENTS) as unknown[])]) Object.freeze(part);
