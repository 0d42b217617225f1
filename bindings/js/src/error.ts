/**
 * What was wrong: a value of the wrong `type`, a number out of `range`, text that did not `parse`,
 * two things that are `incompatible`, a call in the wrong `state`, a lack of `memory`, or a wasm
 * module that did not `load`. Later versions may add codes.
 */
export type ErrorCode = 'type' | 'range' | 'parse' | 'incompatible' | 'state' | 'memory' | 'load';

interface Details {
  index?: number;
  cause?: unknown;
}

/** Why a call was refused. A refused call changes nothing. */
export class TweenswarmError extends Error {
  override readonly name: string = 'TweenswarmError';
  readonly code: ErrorCode;
  /** The item of a batch, or the point or mark of a path, that was refused. */
  readonly index: number | undefined;

  private constructor(message: string, code: ErrorCode, details: Details = {}) {
    super(message, details);
    this.code = code;
    this.index = details.index;
  }

  /** @internal */
  static _create(code: ErrorCode, message: string, details?: Details): TweenswarmError {
    return new TweenswarmError(message, code, details);
  }
}
