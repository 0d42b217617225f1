// The `init` of `tweenswarm/tween`. That API needs no wasm, so it must not import the loader. But
// one `init` from either entry point readies both APIs, so it passes the call on through this file.

import { compile, loadFailure, type WasmSource } from './source.js';

interface Handover {
  /** The loader fills this in when the swarm API is imported. */
  load?: (source?: WasmSource) => Promise<void>;
  /** Whether `init` was called before that. */
  wasAsked: boolean;
  /** What that call compiled, if it was given a source. */
  module?: WebAssembly.Module;
}

export const handover: Handover = { wasAsked: false };

/**
 * The API of tween.js does not need this. It readies the swarm API, as that API's own `init` does.
 * In a program that does not import that API, it loads nothing unless it is given a `source`.
 */
export async function init(source?: WasmSource): Promise<void> {
  if (handover.load) return handover.load(source);
  // Compiled now, because the swarm API's first call cannot wait for a download.
  if (source !== undefined) {
    handover.module ??= await compile(source).catch((cause: unknown) => {
      throw loadFailure(cause, true);
    });
  }
  handover.wasAsked = true;
}
