let next = 0;

/** The ids of tweens, which are the order in which a group updates them. */
export const Sequence = {
  nextId: (): number => next++,
};
