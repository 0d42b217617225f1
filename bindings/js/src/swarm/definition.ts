// Writing checked options into a definition of the library's.

import * as check from '../check.js';
import * as abi from '../engine/abi.js';
import type { Heap } from '../engine/heap.js';
import type { Resource } from '../engine/resource.js';
import { type Field, type Layout, type Part, Structs, within } from '../engine/struct.js';
import { Anchor } from './anchor.js';
import { type Column, point } from './columns.js';
import type { Kind } from './kind.js';

/** The pool that a definition is for. */
export interface Owner extends Resource {
  readonly _kind: Kind;
}

export class Definition {
  private readonly links: [Field, Resource][] = [];
  private readonly parts: [Field, Definition][] = [];

  constructor(
    readonly heap: Heap,
    readonly pool: Owner,
    readonly struct: Structs,
  ) {}

  /** One that starts from the defaults of its `tws_…_def_init`. */
  static of(
    heap: Heap,
    pool: Owner,
    name: Kind['motion'] | 'pattern' | 'query',
    layout: Layout,
  ): Definition {
    return new Definition(
      heap,
      pool,
      Structs.defaults(heap, layout, heap.exports[`tws_${name}_def_init`]),
    );
  }

  /** Takes an option of `width` numbers, if it was given. */
  add(name: string, field: Field, given: unknown, width: number = 1): Column | undefined {
    if (given === undefined) return undefined;
    const numbers = point(name, given, width);
    this.struct.set(field, numbers);
    return numbers;
  }

  /** Takes an option that is one of the pool's values, if it was given. */
  value(name: string, field: Field, given: unknown): void {
    this.add(name, field, given, this.pool._kind.width);
  }

  /** Takes an option that is a `uint32_t`, if it was given. */
  whole(name: string, field: Field, given: unknown, most: number = 2 ** 32 - 1): void {
    if (given !== undefined) this.struct.set(field, check.integer(name, given, 0, most));
  }

  /** As `whole`, for a count that may be `Infinity`. To the library, that is the largest one. */
  limit(name: string, field: Field, given: unknown): void {
    this.whole(name, field, given === Infinity ? 2 ** 32 - 1 : given);
  }

  /** Takes an option that is 32 bits, if it was given. JavaScript's operators make those signed. */
  bits(name: string, field: Field, given: unknown): void {
    if (given !== undefined)
      this.struct.set(field, check.integer(name, given, -(2 ** 31), 2 ** 32 - 1));
  }

  flag(name: string, flags: Field, bit: number, given: unknown): void {
    if (check.flag(name, given)) this.struct.set(flags, this.struct.get(flags) | bit);
  }

  anchor(name: string, field: Field, given: unknown): void {
    if (given === undefined) return;
    if (!(given instanceof Anchor)) throw check.wrongType(name, given, 'an anchor from addAnchor');
    if (given._pool._pointer !== this.pool._pointer) {
      throw check.incompatible(`${name} is an anchor of another pool: add one to this pool too`);
    }
    this.struct.set(field, given._id);
  }

  /** Takes an option that is a point or an anchor, if it was given. */
  place(name: string, place: Part, given: unknown): void {
    if (given instanceof Anchor) this.anchor(name, within(place, abi.Place.anchor), given);
    else this.value(name, within(place, abi.Place.point), given);
  }

  /** Points a field at an object. */
  link(field: Field, resource: Resource): void {
    this.links.push([field, resource]);
  }

  /** Points a field at another definition. */
  include(field: Field, part: Definition): void {
    this.parts.push([field, part]);
  }

  /** Returns its address. Pointers are filled in only now, when no getter of an option can free their objects. */
  finish(): number {
    for (const [field, resource] of this.links) this.struct.set(field, resource._pointer);
    for (const [field, part] of this.parts) this.struct.set(field, part.finish());
    return this.struct.address;
  }
}
