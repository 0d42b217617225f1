// Reading and writing the C structs, by the layouts that `abi.js` takes from the header.

import type { Heap } from './heap.js';

/** A number of a struct, or the first of a run of floats. Pointers and sizes are `u32`. */
export interface Field {
  readonly at: number;
  readonly type: 'u32' | 'u64' | 'f32' | 'f64';
}

export interface Layout {
  readonly BYTES: number;
}

/** A struct that is a field of another. */
export interface Part {
  readonly at: number;
  readonly type: 'struct';
}

/** A struct that stands alone, for code that takes a part. */
export const WHOLE: Part = { at: 0, type: 'struct' };

/** A field of a part, as a field of the whole. */
export function within(part: Part, { at, type }: Field): Field {
  return { at: part.at + at, type };
}

/** Structs that lie one after another in the module's memory, or just one. */
export class Structs {
  constructor(
    private readonly heap: Heap,
    readonly address: number,
    private readonly stride: number,
    readonly count: number = 1,
  ) {}

  /** They hold whatever was in that memory before. */
  static take(heap: Heap, { BYTES }: Layout, count: number = 1): Structs {
    return new Structs(heap, heap.take(BYTES * count), BYTES, count);
  }

  static zeroed(heap: Heap, layout: Layout, count: number = 1): Structs {
    const structs = Structs.take(heap, layout, count);
    heap.views.u8.fill(0, structs.address, structs.address + count * layout.BYTES);
    return structs;
  }

  /** One definition, as its `tws_…_def_init` leaves it. That can refuse only a wrong size. */
  static defaults(
    heap: Heap,
    layout: Layout,
    init: (def: number, size: number) => number,
  ): Structs {
    const def = Structs.take(heap, layout);
    init(def.address, layout.BYTES);
    return def;
  }

  /** An array of the library's, whose address and count it has written one after the other at `out`. */
  static lent(heap: Heap, out: number, stride: number): Structs {
    return new Structs(heap, heap.readWord(out), stride, heap.readWord(out + 4));
  }

  /** `count` of them, from the one at `index`. */
  slice(index: number, count: number = 1): Structs {
    return new Structs(this.heap, this.address + index * this.stride, this.stride, count);
  }

  /** Makes each of them a copy of `model`. */
  fill(model: Structs): void {
    const [{ u8 }, { address, stride }] = [this.heap.views, this];
    const bytes = stride * this.count;
    if (bytes > 0) u8.copyWithin(address, model.address, model.address + stride);
    for (let done = stride; done < bytes; done *= 2) {
      u8.copyWithin(address + done, address, address + Math.min(done, bytes - done));
    }
  }

  /** Of the first struct. A `u64` gives its low half. */
  get({ at, type }: Field): number {
    const [{ f32, f64, u32 }, address] = [this.heap.views, this.address + at];
    return (
      (type === 'f64'
        ? f64[address >>> 3]
        : type === 'f32'
          ? f32[address >>> 2]
          : u32[address >>> 2]) ?? 0
    );
  }

  /** Of the first struct. A `u64` takes a number below 2³², or a bigint. */
  set(field: Field, value: number | bigint | ArrayLike<number>): this {
    const [{ views }, address] = [this.heap, this.address + field.at];
    if (typeof value === 'bigint') {
      views.u64[address >>> 3] = value;
    } else if (typeof value === 'number') {
      if (field.type === 'f64') views.f64[address >>> 3] = value;
      else if (field.type === 'f32') views.f32[address >>> 2] = value;
      else views.u32[address >>> 2] = value;
      if (field.type === 'u64') views.u32[(address >>> 2) + 1] = 0;
    } else if (value.length === 1) {
      this.set(field, value[0] ?? 0);
    } else {
      views.f32.set(value, address >>> 2);
    }
    return this;
  }

  /** Copies `words` times four bytes of each struct, from a field on, into a new buffer. */
  gather({ at }: Field, words: number): ArrayBuffer {
    const { heap, count } = this;
    const bytes = 4 * words * count;
    if (bytes === 0) return new ArrayBuffer(0);
    const packed = heap.takeBriefly(bytes);
    heap.exports.copy_rows(this.address + at, this.stride, packed, 4 * words, words, count);
    return heap.views.u8.slice(packed, packed + bytes).buffer;
  }
}
