import type { Painter } from './painter.js';

/** What the page is showing. */
export interface Scene {
  /** What the visitor should do next. */
  readonly hint: string;
  /** Returns the number of things that are moving. */
  step(seconds: number, painter: Painter): number;
  draw(painter: Painter): void;
}
