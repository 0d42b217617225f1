// Finding and starting the wasm module, of which there is one for each thread.

import { TweenswarmError } from '../error.js';
import type { Exports } from './exports.js';

/**
 * The address of `tweenswarm.wasm`, or its contents. It must come from the same version of the
 * package as this code: its exports are private, and change between versions.
 */
export type WasmSource =
  string | URL | Response | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

/** What the module calls. `customEase` is set for the length of a bake. */
export const hooks: { customEase: (t: number) => number } = { customEase: () => NaN };

let loaded: Exports | undefined;
let loading: Promise<void> | undefined;

export function wasm(): Exports {
  if (loaded) return loaded;
  throw TweenswarmError._create('state', 'tweenswarm is not ready: `await init()` first');
}

async function readFile(url: URL): Promise<BufferSource> {
  // In a variable, so that a bundler for the browser does not look for it.
  const name = 'node:fs/promises';
  const fs = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as {
    readFile(url: URL): Promise<BufferSource>;
  };
  return fs.readFile(url);
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === 'string' || source instanceof URL) {
    const onDisk = String(source).startsWith('file:');
    return compile(onDisk ? await readFile(new URL(source)) : await fetch(source));
  }
  // Node loads its whole HTTP client when `Response` is first named.
  if (
    source instanceof ArrayBuffer ||
    ArrayBuffer.isView(source) ||
    !(source instanceof Response)
  ) {
    return WebAssembly.compile(source as BufferSource);
  }
  if (!source.ok) throw new Error(`${source.url} answered with status ${source.status}`);
  return WebAssembly.compile(await source.arrayBuffer());
}

async function start(source: WasmSource | undefined): Promise<void> {
  const module = await compile(source ?? new URL('../tweenswarm.wasm', import.meta.url));
  const host = { custom_ease: (t: number): number => hooks.customEase(t) };
  const { exports } = await WebAssembly.instantiate(module, { host });
  if (!('playheads_new' in exports)) throw new Error('it is some other module');
  loaded = exports as unknown as Exports;
}

/**
 * Loads the wasm module, from beside the package's code unless `source` is given. Await it before
 * using anything else. Later calls wait for the first, or try again if that failed.
 */
export function init(source?: WasmSource): Promise<void> {
  loading ??= start(source).catch((cause: unknown) => {
    loading = undefined;
    const message = `could not load tweenswarm.wasm (${String(cause)}): pass its URL or its bytes to init`;
    throw TweenswarmError._create('load', message, { cause });
  });
  return loading;
}
