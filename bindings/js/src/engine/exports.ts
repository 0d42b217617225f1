import type { Functions } from './abi.js';

/** The calls on one handle that `wasm/src/each.rs` has a batch for. */
type Steering =
  | `tws_entity_${'finish' | 'forget_hits' | 'pause' | 'resume' | 'seek' | 'stop'}`
  | `tws_entity_set_${'hitbox' | 'payload' | 'rate'}`
  | `tws_follower_${'clear_slows' | 'renew_slow' | 'slow'}`
  | `tws_follower_set_${'distance' | 'speed'}`
  | `tws_shot_${'bounce' | 'set_motion'}`
  | 'tws_tween_retarget';

/** A pool, the address of some handles, their number, and where to count those that are not stale. */
export type Selection = [pool: number, handles: number, count: number, found: number];

type Batches = {
  readonly [Name in Steering as `${Name}_each`]: Functions[Name] extends (
    pool: number,
    handle: bigint,
    ...rest: infer Rest
  ) => number
    ? (...all: [...Selection, ...Rest]) => number
    : never;
};

/**
 * The wasm module: the C library, and what `wasm/src` adds to it. A pointer or a size that it
 * returns is signed, so read it with `>>> 0`.
 */
export interface Exports extends Functions, Batches {
  readonly memory: WebAssembly.Memory;
  /** Returns 0 if there is no room. */
  allocate(bytes: number): number;
  deallocate(block: number, bytes: number): void;
  heap_bytes(): number;
  copy_rows(
    from: number,
    fromStride: number,
    to: number,
    toStride: number,
    words: number,
    count: number,
  ): void;
  /** Each column is three words: the address of its values, the words in each, and the address of its field. */
  spawn_columns(
    pool: number,
    def: number,
    columns: number,
    columnCount: number,
    count: number,
    handles: number,
  ): number;
  custom_ease_pointer(): number;
}
