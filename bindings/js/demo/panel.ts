// The panel's controls and figures.

import type { Bullets } from './bullets.js';
import { PATTERNS } from './patterns.js';
import type { Walkers } from './walkers.js';

export function element<E extends HTMLElement>(id: string, type: new () => E): E {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

export function show(id: string, text: string): void {
  const place = element(id, HTMLElement);
  // A screen reader would say the status again.
  if (place.textContent !== text) place.textContent = text;
}

export function say(status: string): void {
  show('status', status);
}

export function enableControls(enabled: boolean): void {
  element('controls', HTMLFieldSetElement).disabled = !enabled;
  element('switch', HTMLButtonElement).disabled = !enabled;
}

/** Swaps the swarm's controls for the game's score, or back. */
export function showGame(isPlaying: boolean): void {
  element('drawer', HTMLDetailsElement).hidden = isPlaying;
  element('score', HTMLElement).hidden = !isPlaying;
  element('panel', HTMLFormElement).classList.toggle('playing', isPlaying);
  if (!isPlaying) element('again', HTMLButtonElement).hidden = true;
  show('switch', isPlaying ? 'Leave' : 'Fight');
}

export function connectControls(bullets: Bullets, walkers: Walkers): void {
  const [count, speed] = [element('count', HTMLInputElement), element('speed', HTMLInputElement)];
  const [ease, pattern] = [
    element('ease', HTMLSelectElement),
    element('pattern', HTMLSelectElement),
  ];
  pattern.append(...Object.keys(PATTERNS).map((name) => new Option(name)));
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) speed.value = '0';

  const adjust = (): void => {
    bullets.wanted = count.valueAsNumber;
    bullets.pool.timeScale = walkers.pool.timeScale = speed.valueAsNumber;
    show('speed-shown', `${speed.valueAsNumber.toFixed(2)}×`);
    show('count-shown', count.valueAsNumber.toLocaleString('en'));
  };
  const restyle = (): void => {
    const chosen = PATTERNS[pattern.value];
    if (chosen) bullets.restart(ease.value, chosen);
  };
  for (const slider of [count, speed]) slider.addEventListener('input', adjust);
  for (const menu of [ease, pattern]) menu.addEventListener('change', restyle);
  adjust();
  restyle();
}

/** Counts frames, and shows the means twice a second. */
export class Meter {
  private since: number = performance.now();
  private frames: number = 0;
  private totalCost: number = 0;

  static blank(): void {
    for (const id of ['cost', 'rate', 'moving']) show(id, '–');
  }

  count(cost: number, moving: number): void {
    const now = performance.now();
    this.frames++;
    this.totalCost += cost;
    if (now - this.since < 500) return;
    show('cost', (this.totalCost / this.frames).toFixed(2));
    show('rate', ((1000 * this.frames) / (now - this.since)).toFixed(0));
    show('moving', moving.toLocaleString('en'));
    [this.since, this.frames, this.totalCost] = [now, 0, 0];
  }
}
