// Compiling the wasm from wherever the caller keeps it, and saying why that failed.

import { TweenswarmError } from '../error.js';

/**
 * The address of `tweenswarm.wasm`, or its contents. It must come from the same version of the
 * package as this code: its exports are private, and change between versions.
 */
export type WasmSource =
  string | URL | Response | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

async function readFile(url: URL): Promise<BufferSource> {
  // In a variable, so that a bundler for the browser does not look for it.
  const name = 'node:fs/promises';
  const fs = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as {
    readFile(url: URL): Promise<BufferSource>;
  };
  return fs.readFile(url);
}

export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === 'string' || source instanceof URL) {
    const onDisk = String(source).startsWith('file:');
    return compile(onDisk ? await readFile(new URL(source)) : await fetch(source));
  }
  // By its shape, since jsdom has no `Response`, and Node loads its whole HTTP client to make one.
  if (!('arrayBuffer' in source)) return WebAssembly.compile(source as BufferSource);
  if (!source.ok) throw new Error(`${source.url} answered with status ${source.status}`);
  return WebAssembly.compile(await source.arrayBuffer());
}

const EMPTY_MODULE = [0, 97, 115, 109, 1, 0, 0, 0];

/** The type, function and code sections of `(func (result v128) (i8x16.splat (i32.const 0)))`. */
const SIMD_SECTIONS = [1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

/** Why no copy of the wasm could run here, if that is so. Each engine words its own errors differently. */
function obstacle(): string | undefined {
  if (typeof WebAssembly === 'undefined') return 'WebAssembly is missing or turned off here';
  try {
    new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(EMPTY_MODULE)));
  } catch {
    return "compiling WebAssembly is forbidden here: add 'wasm-unsafe-eval' to script-src in the page's Content Security Policy";
  }
  if (WebAssembly.validate(Uint8Array.from([...EMPTY_MODULE, ...SIMD_SECTIONS]))) return undefined;
  return 'this browser or processor lacks WebAssembly SIMD (simd128), which came in Chrome 91, Firefox 89 and Safari 16.4';
}

export function loadFailure(cause: unknown, hadSource: boolean): TweenswarmError {
  const advice = hadSource ? ': check the argument, or leave it out to use the built-in copy' : '';
  const reason = obstacle();
  const message = reason
    ? `could not load tweenswarm.wasm, because ${reason}`
    : `could not load tweenswarm.wasm (${String(cause)})${advice}`;
  return TweenswarmError._create('load', message, { cause });
}
