//! Moving a row to another group: when its key changes, or when it has finished and is kept to be
//! drawn.

use super::Store;
use crate::kernel::{Key, SHORT_TICKS, Stage, Timing};
use crate::pool::group::Group;
use crate::storage::Address;
use crate::time::Playhead;

impl Store {
    /// Gives a row `playhead` and the key `new`, which must suit it. If that is another key the row
    /// moves, and the sections that it gains are zeros.
    pub fn refile(&mut self, old: Address, new: Key, playhead: &Playhead, now: f64) -> Address {
        if new == self.groups[old.group].key() {
            self.groups[old.group].set_playhead(new, old.row, playhead);
            return old;
        }
        let address = self.copy_row(old, new, playhead, now);
        self.slots.set_address(self.groups[old.group].handle(old.row), address);
        self.close_gap(old);
        address
    }

    /// Copies a row that has just finished into a group that only samples read. The copy takes over its
    /// tables. `value` is its final value, and `before` and `now` are the clock around the step.
    pub fn keep_finished(&mut self, old: Address, value: &[f32], before: f64, now: f64) {
        let group = &self.groups[old.group];
        let (key, mut playhead) = (group.key(), group.playhead(old.row, before));
        let timetable = &mut playhead.timetable;
        // Past its end a row shows its final value, but a compact row's 32 bits would wrap in the end.
        if key.timing == Timing::Compact && timetable.elapsed(now) - timetable.end() > SHORT_TICKS {
            (timetable.base, playhead.notes.resting) = (timetable.end(), true);
        }
        self.keep(old, key, value, &playhead, now);
    }

    /// The same for a row that has ended early, and whose `playhead` has been paused there.
    #[cfg(feature = "hits")]
    pub fn keep_paused(&mut self, old: Address, value: &[f32], mut playhead: Playhead, now: f64) {
        playhead.timetable.epoch = now;
        self.keep(
            old,
            self.groups[old.group].key().with_playhead(&playhead),
            value,
            &playhead,
            now,
        );
    }

    fn keep(&mut self, old: Address, key: Key, value: &[f32], playhead: &Playhead, now: f64) {
        let kept = self.copy_row(old, Key { finished: true, ..key }, playhead, now);
        if key.has(Stage::Smooth) {
            self.groups[kept.group].rows.state.set(kept.row, value.iter().copied());
        }
    }

    /// Adds a copy of a row, with `playhead`, to the group of `key`, which is not its own.
    fn copy_row(&mut self, old: Address, key: Key, playhead: &Playhead, now: f64) -> Address {
        let index = self.group_for(key);
        let Ok(cohort) = self.groups[index].prepare(playhead, now) else {
            // Steering and keeping finished rows cannot fail otherwise, so they end as a `Vec` that cannot grow does.
            std::alloc::handle_alloc_error(std::alloc::Layout::new::<Group>());
        };
        let address = self.push(index, cohort);
        let [from, to] = self.groups.get_disjoint_mut([old.group, index]).expect("the keys differ");
        to.rows.adopt(address.row, &from.rows, old.row);
        to.set_playhead(key, address.row, playhead);
        address
    }
}
