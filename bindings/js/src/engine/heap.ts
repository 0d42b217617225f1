// The module's memory, and the blocks of it that a call borrows for its arguments and results.

import { TweenswarmError } from '../error.js';
import { fromUtf8, toUtf8 } from './embedded.js';
import type { Exports } from './exports.js';

/** Each goes empty when the memory grows, so keep none across a call or a `take`. */
export interface Views {
  readonly u8: Uint8Array<ArrayBuffer>;
  readonly u32: Uint32Array<ArrayBuffer>;
  readonly u64: BigUint64Array<ArrayBuffer>;
  readonly f32: Float32Array<ArrayBuffer>;
  readonly f64: Float64Array<ArrayBuffer>;
}

interface Block {
  readonly address: number;
  readonly bytes: number;
}

const MOST_BYTES = 2 ** 31 - 8;
const LEAST_BLOCK = 512;

/** Bytes that stay free for later calls: the events of some 20,000 entities. */
const SPARE = 4 << 20;

/** Bytes that must be free for the small things of the call itself. */
const WORKING = 1 << 20;

function viewsOf({ buffer }: WebAssembly.Memory): Views {
  return {
    u8: new Uint8Array(buffer),
    u32: new Uint32Array(buffer),
    u64: new BigUint64Array(buffer),
    f32: new Float32Array(buffer),
    f64: new Float64Array(buffer),
  };
}

export class Heap {
  /** How many of the blocks are lent. A call sets it back as it ends. */
  lent: number = 0;
  /** Objects that were made for a call, which frees them as it ends. */
  readonly temporaries: { free(): void }[] = [];
  /** They are kept, so that a frame like the last one needs no new memory. */
  private readonly blocks: (Block | undefined)[] = [];
  /** The bytes in all that JavaScript has allocated. */
  private kept: number = 0;
  private latest: Views;

  constructor(readonly exports: Exports) {
    this.latest = viewsOf(exports.memory);
  }

  get views(): Views {
    if (this.latest.u8.length === 0) this.latest = viewsOf(this.exports.memory);
    return this.latest;
  }

  /** The bytes that the library's objects take. */
  get used(): number {
    return (this.exports.heap_bytes() >>> 0) - this.kept;
  }

  /** Lends memory until the call ends. It is aligned to 8 bytes, and holds what was last put there. */
  take(bytes: number): number {
    let block = this.blocks[this.lent];
    if (!block || block.bytes < bytes) {
      if (block) this.release(block);
      this.blocks[this.lent] = undefined;
      // A little extra, or a pool that grows would need a new block in every frame.
      block = this.blocks[this.lent] = this.allocate(Math.max(bytes * 1.125, LEAST_BLOCK));
    }
    this.lent++;
    return block.address;
  }

  /** Lends memory only until the next is taken. */
  takeBriefly(bytes: number): number {
    const address = this.take(bytes);
    this.lent--;
    return address;
  }

  /**
   * Runs a call that keeps what it allocates. The core reports a lack of memory for entities and
   * snapshots, but aborts if it has none for small things, such as a step's events. So what is large
   * must not take the last of the memory.
   */
  sparing<T>(call: () => T): T {
    const spare = this.allocate(SPARE);
    try {
      this.release(this.allocate(WORKING));
      return call();
    } finally {
      this.release(spare);
    }
  }

  /** Lends a copy of some numbers, as floats. */
  floats(numbers: ArrayLike<number>): number {
    const address = this.take(4 * numbers.length);
    if (numbers.length > 0) this.views.f32.set(numbers, address / 4);
    return address;
  }

  /** Lends a copy of some handles. */
  handles(handles: BigUint64Array): number {
    const address = this.take(handles.byteLength);
    this.views.u64.set(handles, address / 8);
    return address;
  }

  /** Lends a copy of some text. A zero would end it early, so that becomes a character that no syntax has. */
  text(text: string): number {
    const bytes = toUtf8(`${text.replaceAll('\0', '\uFFFD')}\0`);
    const address = this.take(bytes.length);
    this.views.u8.set(bytes, address);
    return address;
  }

  /** A pointer, a count or a `uint32_t`. */
  readWord(address: number): number {
    return this.views.u32[address / 4] ?? 0;
  }

  readFloat(address: number): number {
    return this.views.f32[address / 4] ?? 0;
  }

  readId(address: number): bigint {
    return this.views.u64[address / 8] ?? 0n;
  }

  readFloats(address: number, count: number): Float32Array<ArrayBuffer> {
    return this.views.f32.slice(address / 4, address / 4 + count);
  }

  readHandles(address: number, count: number): BigUint64Array<ArrayBuffer> {
    return this.views.u64.slice(address / 8, address / 8 + count);
  }

  /** Copies so many items to the start of an array that has room for them. */
  copyOut(
    address: number,
    target: Float32Array | Uint32Array | BigUint64Array,
    length: number,
  ): void {
    const bytes = length * target.BYTES_PER_ELEMENT;
    if (bytes === 0) return;
    new Uint8Array(target.buffer, target.byteOffset, bytes).set(
      this.views.u8.subarray(address, address + bytes),
    );
  }

  readText(address: number): string {
    const { u8 } = this.views;
    return fromUtf8(u8.subarray(address, u8.indexOf(0, address)));
  }

  private allocate(least: number): Block {
    const bytes = 8 * Math.ceil(least / 8);
    const address = bytes > MOST_BYTES ? 0 : this.exports.allocate(bytes) >>> 0;
    if (address !== 0) {
      this.kept += bytes;
      return { address, bytes };
    }
    const message = 'the wasm memory is full: hold fewer entities, or free what you are done with';
    throw TweenswarmError._create('memory', message);
  }

  private release({ address, bytes }: Block): void {
    this.exports.deallocate(address, bytes);
    this.kept -= bytes;
  }
}
