// Where bullets start and how they bend. The scene is 2 high, with its origin in the middle.

/** The start and the two control points of a cubic Bézier. */
type Launch = [number, number, number, number, number, number];

/** `lane` is from 0 to 1, and `time` is in seconds. */
export type Pattern = (lane: number, time: number) => Launch;

const TURN = 2 * Math.PI;

function polar(radius: number, angle: number): [number, number] {
  return [1.5 * radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** A small offset that is most often near 0. */
function scatter(size: number): number {
  return (Math.random() - Math.random()) * Math.random() * size;
}

export const PATTERNS: Record<string, Pattern> = {
  Vortex(lane, time) {
    const angle = (Math.floor(lane * 7) / 7) * TURN + 0.12 * time;
    return [
      ...polar(0.92, angle),
      ...polar(1.15 + scatter(0.75), angle + 0.8),
      ...polar(0.7 + scatter(0.75), angle + 2.1 + scatter(0.3)),
    ];
  },
  Fountain(lane, time) {
    const spread = (Math.floor(lane * 9) - 4) / 4 + scatter(0.14);
    return [0, -0.95, 2.6 * spread, -0.5 + 0.3 * Math.sin(time), 1.9 * spread, 1.7 + scatter(0.3)];
  },
  Crossfire(lane, time) {
    const side = lane < 0.5 ? -1 : 1;
    const lift = (Math.floor(lane * 12) % 6) / 2.5 - 1 + scatter(0.22);
    return [1.65 * side, 0, 0.9 * side, 2 * lift, 0.6 * side, -lift * (1 + Math.sin(time))];
  },
};
