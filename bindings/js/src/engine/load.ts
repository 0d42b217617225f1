// Starting the wasm module, of which there is one for each thread, and starting it again if it aborts.

import { TweenswarmError } from '../error.js';
import { embeddedWasm } from './embedded.js';
import type { Exports } from './exports.js';
import { handover } from './handover.js';
import { compile, loadFailure, type WasmSource } from './source.js';

/** What the module calls. `customEase` is set for the length of a bake. */
export const hooks: { customEase: (t: number) => number } = { customEase: () => NaN };

const imports = { host: { custom_ease: (t: number): number => hooks.customEase(t) } };

let compiled: WebAssembly.Module | undefined;
let running: Exports | undefined;
let loading: Promise<void> | undefined;
let aborts = 0;

/** How many times the module has aborted. An id means nothing once this has changed. */
export function generation(): number {
  return aborts;
}

export function wasm(): Exports {
  if (running) return running;
  if (compiled || handover.wasAsked) return startNow(compiled);
  throw TweenswarmError._create('state', 'tweenswarm is not ready: `await init()` first');
}

/**
 * Rust aborts when it has no memory for something that it cannot refuse. That leaves the call half
 * done, so the instance is dropped, with all its memory, and the next call starts another.
 */
function guard(call: (...args: unknown[]) => unknown): (...args: unknown[]) => unknown {
  const born = aborts;
  return (...args) => {
    try {
      return call(...args);
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      if (born === aborts) [running, aborts] = [undefined, aborts + 1];
      const message =
        'the wasm memory ran out in the middle of a call, and every pool, path, ease and snapshot is lost: make new ones, and free those that you are done with';
      throw TweenswarmError._create('memory', message, { cause });
    }
  };
}

function adopt(module: WebAssembly.Module, { exports }: WebAssembly.Instance): Exports {
  if (!('heap_bytes' in exports)) throw new Error('it is some other module, or another version');
  const guarded = Object.entries(exports).map(([name, member]) => [
    name,
    typeof member === 'function' ? guard(member as () => unknown) : member,
  ]);
  compiled = module;
  return (running = Object.fromEntries(guarded) as Exports);
}

function startNow(source: Parameters<typeof initSync>[0]): Exports {
  try {
    const module =
      source instanceof WebAssembly.Module
        ? source
        : new WebAssembly.Module((source ?? embeddedWasm()) as BufferSource);
    return adopt(module, new WebAssembly.Instance(module, imports));
  } catch (cause) {
    throw loadFailure(cause, source !== undefined && !compiled);
  }
}

async function start(source: WasmSource | undefined): Promise<void> {
  const module = await compile(source ?? embeddedWasm());
  const instance = await WebAssembly.instantiate(module, imports);
  // `initSync` may have got there first.
  if (!compiled) adopt(module, instance);
}

/**
 * Starts the wasm module, which is built into the package's code unless `source` is given. Await it
 * before using anything else. Later calls wait for the first, or try again if that failed.
 */
export function init(source?: WasmSource): Promise<void> {
  if (compiled) return Promise.resolve();
  loading ??= start(source).catch((cause: unknown) => {
    loading = undefined;
    throw loadFailure(cause, source !== undefined);
  });
  return loading;
}

/** As `init`, but the module is ready when it returns. It does nothing if the module is ready already. */
export function initSync(source?: ArrayBuffer | ArrayBufferView | WebAssembly.Module): void {
  if (!compiled) startNow(source);
}

handover.load = init;
