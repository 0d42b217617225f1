// Where bullets start and how they bend. The scene is 2 high, with its origin in the middle.

/** Sets a point of a cubic Bézier: 0 is its start, and 1 and 2 are its control points. */
export type Place = (point: 0 | 1 | 2, x: number, y: number) => void;

/** `lane` is from 0 to 1, and `time` is in seconds. */
export type Pattern = (place: Place, lane: number, time: number) => void;

function onEllipse(place: Place, point: 0 | 1 | 2, radius: number, angle: number): void {
  place(point, 1.5 * radius * Math.cos(angle), radius * Math.sin(angle));
}

/** A small offset that is most often near 0. */
function scatter(size: number): number {
  return (2 * Math.random() - 1) * Math.random() ** 2 * size;
}

export const PATTERNS: Record<string, Pattern> = {
  Vortex(place, lane, time) {
    const angle = (Math.floor(lane * 7) / 7) * 2 * Math.PI + 0.12 * time;
    onEllipse(place, 0, 0.92, angle);
    onEllipse(place, 1, 1.15 + scatter(0.6), angle + 0.8);
    onEllipse(place, 2, 0.7 + scatter(0.6), angle + 2.1);
  },
  Fountain(place, lane, time) {
    const spread = (Math.floor(lane * 9) - 4) / 4 + scatter(0.14);
    place(0, 0, -0.95);
    place(1, 2.6 * spread, -0.5 + 0.3 * Math.sin(time));
    place(2, 1.9 * spread, 1.7 + scatter(0.3));
  },
  Crossfire(place, lane, time) {
    const side = lane < 0.5 ? -1 : 1;
    const lift = (Math.floor(lane * 12) % 6) / 2.5 - 1 + scatter(0.22);
    place(0, 1.65 * side, 0);
    place(1, 0.9 * side, 2 * lift);
    place(2, 0.6 * side, -lift * (1 + Math.sin(time)));
  },
};
