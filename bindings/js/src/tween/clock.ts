/** The milliseconds that a call uses if it is given no time. */
export function now(): number {
  return performance.now();
}
