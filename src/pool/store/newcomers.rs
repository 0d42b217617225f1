//! The rows that a step adds, for a sweep that has already been past.

use std::ops::Range;

use super::Store;
use crate::Handle;
use crate::time::Playhead;

/// Working memory, which is empty between steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Newcomers {
    is_kept: bool,
    pub handles: Vec<Handle>,
    /// The clock time of the burst that is being fired.
    pub fired_at: f64,
    /// That time, for each entity that was fired part-way through its motion.
    pub births: Vec<(Handle, f64)>,
}

impl Newcomers {
    #[cfg(feature = "hits")]
    pub fn keep(&mut self, is_kept: bool) {
        self.is_kept = is_kept;
        self.handles.clear();
        self.births.clear();
    }

    #[inline(always)]
    pub fn note(&mut self, handle: Handle) {
        if self.is_kept {
            self.handles.push(handle);
        }
    }
}

impl Store {
    /// Notes rows of a group that have just been fired with `playhead`.
    #[inline(always)]
    pub fn note_fired(
        &mut self,
        group: usize,
        rows: Range<usize>,
        Playhead { timetable, .. }: &Playhead,
    ) {
        let Newcomers { is_kept, handles, fired_at, births } = &mut self.newcomers;
        if *is_kept {
            let new = &self.groups[group].rows.handles[rows];
            handles.extend(new);
            if timetable.rate == 0.0 || timetable.elapsed(*fired_at) > timetable.start {
                births.extend(new.iter().map(|&handle| (handle, *fired_at)));
            }
        }
    }
}
