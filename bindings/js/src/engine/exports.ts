/**
 * The functions of the wasm module, which `wasm/src/lib.rs` explains. Each returns NaN if it fails.
 * A comment lists the columns that one takes.
 */
export interface Exports {
  readonly memory: WebAssembly.Memory;

  push_column(length: number): number;
  reply_address(index: number): number;
  reply_length(index: number): number;
  release(id: number): number;
  count_objects(): number;
  heap_bytes(): number;

  /** The name. */
  ease_parse(): number;
  ease_bake(): number;
  ease_spring(duration: number, bounce: number): number;
  ease_sample(id: number, t: number): number;

  /** The points or the SVG data, the tolerance and the marks. */
  path_new(curve: number, dimensions: number, closed: number): number;
  /** The distances. */
  path_positions(id: number, dimensions: number): number;

  pool_new(follows: number, dimensions: number): number;
  pool_size(id: number): number;
  pool_time(id: number): number;
  pool_time_scale(id: number): number;
  pool_set_time_scale(id: number, scale: number): number;
  pool_clear(id: number): number;
  pool_step(id: number, seconds: number): number;
  pool_sample(id: number, wanted: number, offset: number): number;
  pool_predict(id: number, handle: bigint, seconds: number): number;
  pool_distance(id: number, handle: bigint): number;
  /** The center. */
  pool_find_within(id: number, radius: number): number;
  /** The low corner and the high one. */
  pool_find_outside(id: number): number;
  /** The handles. */
  pool_steer(id: number, action: number, amount: number): number;
  /** The handles, the end and perhaps a duration. */
  pool_set_end(id: number): number;
  /** The handles. */
  pool_set_distance(id: number, distance: number): number;
  /** The handles. */
  pool_set_speed(id: number, speed: number): number;
  pool_checksum(id: number): number;
  pool_save(id: number, snapshot: number): number;
  pool_restore(id: number, snapshot: number): number;
  snapshot_new(pool: number): number;

  /** Those of `Batch` and then those of `TweenBatch`, in `spawn.rs`. */
  spawn_tweens(
    id: number,
    count: number,
    flags: number,
    ease: number,
    laps: number,
    repeat: number,
  ): number;
  /** Those of `Batch` and then those of `FollowerBatch`. */
  spawn_followers(
    id: number,
    count: number,
    flags: number,
    ease: number,
    laps: number,
    repeat: number,
    path: number,
  ): number;
}
