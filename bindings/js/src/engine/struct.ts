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

  /** Of the first struct. A `u64` is rounded. */
  get({ at, type }: Field): number {
    return Number(this.heap.views[type][(this.address + at) / (type.endsWith('64') ? 8 : 4)]);
  }

  /** Of the first struct. */
  set(field: Field, value: number | bigint | ArrayLike<number>): this {
    if (typeof value === 'bigint') this.heap.views.u64[(this.address + field.at) / 8] = value;
    else if (typeof value === 'number') this.slice(0).scatter(field, [value], 1);
    else this.slice(0).scatter(field, value, value.length);
    return this;
  }

  /** Gives each struct the next `width` of the numbers, from `first` on. A `u64` gets its low half. */
  scatter({ at, type }: Field, numbers: ArrayLike<number>, width: number, first: number = 0): void {
    const view = this.heap.views[type === 'u64' ? 'u32' : type];
    const [size, { count }] = [view.BYTES_PER_ELEMENT, this];
    const [start, stride] = [((this.address + at) / size) | 0, (this.stride / size) | 0];
    for (let part = 0; part < width; part++) {
      for (let index = 0; index < count; index++) {
        view[start + index * stride + part] = numbers[first + index * width + part] ?? 0;
      }
    }
  }

  /** Copies `words` times four bytes of each struct, from a field on, into a new buffer. */
  gather({ at }: Field, words: number): ArrayBuffer {
    const [{ u32 }, { count }] = [this.heap.views, this];
    const gathered = new Uint32Array(count * words);
    const [start, stride] = [(this.address + at) >>> 2, this.stride >>> 2];
    for (let index = 0; index < count; index++) {
      for (let word = 0; word < words; word++) {
        gathered[index * words + word] = u32[start + index * stride + word] ?? 0;
      }
    }
    return gathered.buffer;
  }
}
