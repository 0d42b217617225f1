// The `init` of `tweenswarm/tween`. That API needs no wasm, so it must not import the loader. But
// one `init` from either entry point readies both APIs, so it passes the call on through this file.

import type { WasmSource } from './source.js';

/** The loader fills in `load` when the swarm API is imported. */
export const handover: { load?: (source?: WasmSource) => Promise<void>; wasAsked: boolean } = {
  wasAsked: false,
};

/**
 * The API of tween.js does not need this. It readies the swarm API, as that API's own `init` does,
 * and loads nothing in a program that does not import it.
 */
export function init(source?: WasmSource): Promise<void> {
  if (handover.load) return handover.load(source);
  handover.wasAsked = true;
  return Promise.resolve();
}
