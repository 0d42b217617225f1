// The wasm, as part of the code. Bundlers and test runners move code, and each needs its own setting
// to bring a separate file along. `build.js` bundles this file, so users do not install fflate.

import { inflateSync, strFromU8, strToU8 } from 'fflate';

// `build.js` defines these: the deflated wasm in base64, and its bytes when inflated.
declare const DEFLATED_WASM: string;
declare const WASM_LENGTH: number;

export function embeddedWasm(): Uint8Array<ArrayBuffer> {
  const text = atob(DEFLATED_WASM);
  const deflated = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) deflated[index] = text.charCodeAt(index);
  return inflateSync(deflated, { out: new Uint8Array(WASM_LENGTH) });
}

// These work without TextEncoder and TextDecoder, which jsdom lacks.

export function toUtf8(text: string): Uint8Array {
  return strToU8(text);
}

export function fromUtf8(bytes: Uint8Array): string {
  return strFromU8(bytes);
}
