// Starting the wasm module, of which there is one for each thread, and starting it again if it aborts.

import { TweenswarmError } from '../error.js';
import { embeddedWasm } from './embedded.js';
import type { Exports } from './exports.js';
import { handover } from './handover.js';
import { Heap } from './heap.js';
import { compile, loadFailure, type WasmSource } from './source.js';

/** What the module calls. `customEase` is set for the length of a bake. */
export const hooks: { customEase: (t: number) => number } = { customEase: () => NaN };

const imports = { host: { custom_ease: (t: number): number => hooks.customEase(t) } };

let compiled: WebAssembly.Module | undefined;
let instance: Heap | undefined;
let loading: Promise<void> | undefined;
let aborts = 0;

/** How many times the module has aborted. A pointer means nothing once this has changed. */
export function generation(): number {
  return aborts;
}

/** It is tried only once, so that after a wrong one the built-in copy can still be used. */
function takeHandedOver(): WebAssembly.Module | undefined {
  const { module } = handover;
  delete handover.module;
  return module;
}

export function running(): Heap {
  if (instance) return instance;
  if (compiled || handover.wasAsked) return startNow(compiled ?? takeHandedOver());
  throw TweenswarmError._create('state', 'tweenswarm is not ready: `await init()` first');
}

/** Drops an instance that has aborted. */
export function abandon(heap: Heap): void {
  if (heap === instance) [instance, aborts] = [undefined, aborts + 1];
}

function adopt(module: WebAssembly.Module, { exports }: WebAssembly.Instance): Heap {
  if (!('custom_ease_pointer' in exports)) {
    throw new Error('it is some other module, or another version');
  }
  compiled = module;
  return (instance = new Heap(exports as unknown as Exports));
}

function startNow(source: Parameters<typeof initSync>[0]): Heap {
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
  const started = await WebAssembly.instantiate(module, imports);
  // `initSync` may have got there first.
  if (!compiled) adopt(module, started);
}

/**
 * Starts the wasm module, which is built into the package's code unless `source` is given. Await it
 * before using anything else. Later calls wait for the first, or try again if that failed.
 */
export function init(source?: WasmSource): Promise<void> {
  if (compiled) return Promise.resolve();
  source ??= takeHandedOver();
  loading ??= start(source).catch((cause: unknown) => {
    loading = undefined;
    throw loadFailure(cause, source !== undefined);
  });
  return loading;
}

/** As `init`, but the module is ready when it returns. It does nothing if the module is ready already. */
export function initSync(source?: ArrayBuffer | ArrayBufferView | WebAssembly.Module): void {
  if (!compiled) startNow(source ?? takeHandedOver());
}

handover.load = init;
