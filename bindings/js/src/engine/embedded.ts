// The wasm, as part of the code. Bundlers and test runners move code, and each needs its own setting
// to bring a separate file along. `build.js` bundles this file, so users do not install what it imports.

import { strFromU8, strToU8 } from 'fflate';
import { decompress } from 'fzstd';

// `build.js` defines these: the compressed wasm in base64, and its bytes when unpacked.
declare const PACKED_WASM: string;
declare const WASM_LENGTH: number;

export function embeddedWasm(): Uint8Array<ArrayBuffer> {
  const text = atob(PACKED_WASM);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const wasm = new Uint8Array(WASM_LENGTH);
  decompress(packed, wasm);
  return wasm;
}

// These work without TextEncoder and TextDecoder, which jsdom lacks.

export function toUtf8(text: string): Uint8Array {
  return strToU8(text);
}

export function fromUtf8(bytes: Uint8Array): string {
  return strFromU8(bytes);
}
