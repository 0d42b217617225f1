import type { Functions } from './abi.js';

/**
 * The wasm module: the C library, and what `wasm/src` adds to it. A pointer or a size that it
 * returns is signed, so read it with `>>> 0`.
 */
export interface Exports extends Functions {
  readonly memory: WebAssembly.Memory;
  /** Returns 0 if there is no room. */
  allocate(bytes: number): number;
  deallocate(block: number, bytes: number): void;
  heap_bytes(): number;
  custom_ease_pointer(): number;
}
