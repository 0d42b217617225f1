// Steering by keys, or by dragging anywhere, so that a finger need not hide the ship.

/** Across and down the page. By their places on the keyboard, whatever its layout. */
const KEYS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  KeyW: [0, -1],
  KeyS: [0, 1],
};

export class Stick {
  private readonly held: Set<string> = new Set();
  private finger: { id: number; x: number; y: number } | undefined;
  private dragged: [number, number] = [0, 0];

  /** It listens until `signal` is aborted. */
  constructor(canvas: HTMLCanvasElement, signal: AbortSignal) {
    const options = { signal };
    addEventListener('keydown', this.press, options);
    addEventListener('keyup', ({ code }) => this.held.delete(code), options);
    // A key that is let go in another window sends nothing to this one.
    addEventListener(
      'blur',
      () => {
        this.held.clear();
      },
      options,
    );
    canvas.addEventListener('pointerdown', this.touch, options);
    addEventListener('pointermove', this.drag, options);
    addEventListener('pointerup', this.lift, options);
    addEventListener('pointercancel', this.lift, options);
  }

  /** The unit vector of the keys that are held, across and down, or less of it with Shift. */
  get tilt(): [number, number] {
    let [x, y] = [0, 0];
    for (const code of this.held) {
      const [across, down] = KEYS[code] ?? [0, 0];
      [x, y] = [x + across, y + down];
    }
    const isCareful = this.held.has('ShiftLeft') || this.held.has('ShiftRight');
    const scale = (isCareful ? 0.4 : 1) / (Math.hypot(x, y) || 1);
    return [x * scale, y * scale];
  }

  /** The CSS pixels that were dragged since the last call. */
  takeDrag(): [number, number] {
    const { dragged } = this;
    this.dragged = [0, 0];
    return dragged;
  }

  private readonly press = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (KEYS[event.code]) event.preventDefault();
    this.held.add(event.code);
  };

  private readonly touch = ({ pointerId, clientX, clientY }: PointerEvent): void => {
    this.finger = { id: pointerId, x: clientX, y: clientY };
  };

  private readonly drag = (event: PointerEvent): void => {
    const { finger, dragged } = this;
    if (event.pointerId !== finger?.id) return;
    this.dragged = [dragged[0] + event.clientX - finger.x, dragged[1] + event.clientY - finger.y];
    this.touch(event);
  };

  private readonly lift = ({ pointerId }: PointerEvent): void => {
    if (pointerId === this.finger?.id) this.finger = undefined;
  };
}
