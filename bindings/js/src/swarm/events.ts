import * as abi from '../engine/abi.js';
import type { Heap } from '../engine/heap.js';
import { type Field, Structs } from '../engine/struct.js';
import { type Handle, row } from './columns.js';
import type { Kind } from './kind.js';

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
  /** A shot crossed the box of `setBounds`, and has left the pool. */
  LeftBounds: abi.EventKind.leftBounds,
  /** It ended on a hit, and has left the pool. */
  Hit: abi.EventKind.hit,
  /** A pattern held its fire, because the pool was too full. It has no handle, and `times` were not fired. */
  Overflowed: abi.EventKind.overflowed,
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
  /** For a shot, its unit direction of travel at that moment. */
  readonly direction?: Float32Array<ArrayBuffer>;
  /** In a pool with payloads. */
  readonly payload?: Float32Array<ArrayBuffer>;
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
  private readonly _directions: Float32Array<ArrayBuffer> | undefined;
  private readonly _payloads: Float32Array<ArrayBuffer> | undefined;

  /** @internal Copies the events of a step. */
  constructor(events?: Structs, { motion, width = 0, payload }: Partial<Kind> = {}) {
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
    if (motion === 'shot') this._directions = new Float32Array(read(abi.Event.direction, width));
    if (payload) this._payloads = new Float32Array(read(abi.Event.payload, payload));
  }

  *[Symbol.iterator](): Iterator<PoolEvent> {
    const { length, _directions: directions, _payloads: payloads } = this;
    for (const [index, handle] of this.handles.entries()) {
      const event: { -readonly [Key in keyof PoolEvent]: PoolEvent[Key] } = {
        kind: this.kinds[index] as EventKind,
        handle,
        tag: this.tags[index] ?? 0,
        value: row(this.values, index, length),
        leftOver: this.leftOvers[index] ?? 0,
        times: Number(this._times[index]),
        mark: this._marks[index] ?? 0,
        headingBack: ((this._flags[index] ?? 0) & abi.EVENT_HEADING_BACK) !== 0,
      };
      if (directions) event.direction = row(directions, index, length);
      if (payloads) event.payload = row(payloads, index, length);
      yield event;
    }
  }
}

/** Shared by every pool, so it is frozen. So are its arrays, which being empty allows. */
const NO_EVENTS: Events = new Events();
for (const part of [NO_EVENTS, ...(Object.values(NO_EVENTS) as unknown[])]) Object.freeze(part);

/** The size of event to ask for. One that ends before its direction saves the library working that out. */
export function eventBytes({ motion }: Kind): number {
  return motion === 'shot' ? abi.Event.BYTES : abi.Event.direction.at;
}

/** Copies the events whose address and count a step has written at `out`. */
export function eventsAt(heap: Heap, out: number, kind: Kind): Events {
  const events = Structs.lent(heap, out, eventBytes(kind));
  return events.count > 0 ? new Events(events, kind) : NO_EVENTS;
}
