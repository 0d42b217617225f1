//! The rows that a step adds, for a sweep that has already been past.

use crate::Handle;
use crate::time::Playhead;

/// Working memory, which is empty between steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Newcomers {
    is_recording: bool,
    pub handles: Vec<Handle>,
    /// The clock time of the burst that is being fired.
    pub fired_at: f64,
    /// That time, for each entity that was fired part-way through its motion. Its timetable reaches
    /// further back, and it must hit nothing there.
    pub births: Vec<(Handle, f64)>,
}

impl Newcomers {
    #[cfg(feature = "hits")]
    pub fn set_recording(&mut self, is_recording: bool) {
        self.is_recording = is_recording;
        self.handles.clear();
        self.births.clear();
    }

    #[inline(always)]
    pub fn note(&mut self, handle: Handle) {
        if self.is_recording {
            self.handles.push(handle);
        }
    }

    /// Notes entities that have just been fired with `playhead`.
    #[inline(always)]
    pub fn note_fired(&mut self, new: &[Handle], Playhead { timetable, .. }: &Playhead) {
        if self.is_recording {
            self.handles.extend(new);
            if timetable.rate == 0.0 || timetable.elapsed(self.fired_at) > timetable.start {
                self.births.extend(new.iter().map(|&handle| (handle, self.fired_at)));
            }
        }
    }
}
