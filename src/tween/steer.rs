//! Sending a live tween somewhere else.

use super::Tweens;
use crate::kernel::{Extra, Quantity, move_ends};
use crate::value::{MAX_DIMS, check_coordinates, coordinates, dims, into_value};
use crate::{Error, Handle, IntoValue, Seconds, Value, time};

impl<V: Value> Tweens<V> {
    /// Starts the tween again from where it is, to reach `to` in `duration`.
    ///
    /// It keeps its handle, tag, ease, pause and any delay still to be served. It plays all its
    /// laps afresh, forwards, at the size of its present speed. A Bézier keeps the bend of
    /// the part that it had not yet flown. An ease that does not start at 0 jumps as it starts again.
    ///
    /// To keep its timing, use [`Tweens::set_end`].
    ///
    /// # Errors
    /// If `to` or `duration` is out of range, or an endless loop would take no time.
    pub fn retarget(
        &mut self,
        handle: Handle,
        to: impl IntoValue<Value = V>,
        duration: impl Seconds,
    ) -> Result<bool, Error> {
        let (to, duration) =
            (into_value(to), time::ticks("the duration", duration.to_seconds(), 0.0)?);
        check_coordinates("a coordinate of the target", coordinates(&[to]))?;
        let (Some(from), Some((source, ..))) = (self.value(handle), self.row(handle)) else {
            return Ok(false);
        };
        check_coordinates("a coordinate of the tween's value", coordinates(&[from]))?;
        let waves = source.rows.key.has(Extra::Wave);
        let cut = self
            .read(handle, Quantity::Parameter)
            .map_or(0.0, |parameter: f32| parameter.clamp(0.0, 1.0));
        self.edit(handle, |timeline, now, rows, row| {
            timeline.restart(now, duration).map(|()| move_ends(rows, row, cut, Some(from), to))
        })?;
        self.set_extra(handle, Extra::Homing, None);
        // A wave with a phase does not start on its curve.
        if waves {
            self.hide_jump(handle, from);
        }
        Ok(true)
    }

    /// Homing: moves the tween's end to `to` with no jump, and it arrives when it would have.
    ///
    /// What is left of its flight is the old one, pulled over to the new end evenly in time. Call
    /// this every frame to chase a moving target. Later laps follow the old curve stretched to the
    /// new end. A tween that is already at the end of a lap moves with that end.
    ///
    /// # Errors
    /// If `to` is out of range.
    pub fn set_end(
        &mut self,
        handle: Handle,
        to: impl IntoValue<Value = V>,
    ) -> Result<bool, Error> {
        self.set_end_batch(&[handle], to).map(|count| count == 1)
    }

    /// [`Tweens::set_end`] for many tweens and one target. Returns how many were there.
    ///
    /// # Errors
    /// If `to` is out of range.
    pub fn set_end_batch(
        &mut self,
        handles: &[Handle],
        to: impl IntoValue<Value = V>,
    ) -> Result<usize, Error> {
        let (to, mut count) = (into_value(to), 0);
        check_coordinates("a coordinate of the target", coordinates(&[to]))?;
        for &handle in handles {
            if let (Some(from), Some((rows, row))) = (self.value(handle), self.row_mut(handle)) {
                move_ends(rows, row, 0.0, None, to);
                self.hide_jump(handle, from);
                count += 1;
            }
        }
        Ok(count)
    }

    /// Gives the tween an offset that puts it at `from` now and is gone by the end of the lap.
    fn hide_jump(&mut self, handle: Handle, from: V) {
        let (mut columns, len) = ([0.0; 2 + MAX_DIMS], 2 + dims::<V>());
        self.set_extra(handle, Extra::Homing, Some(&columns[..len]));
        if let (Some(jumped), Some((_, _, timeline))) = (self.value(handle), self.row(handle)) {
            let phase = timeline.pace.phase(timeline.pace.elapsed(self.now()));
            columns[..2].copy_from_slice(&[phase.short_lap(), phase.fraction]);
            for (axis, (from, jumped)) in
                coordinates(&[from]).iter().zip(coordinates(&[jumped])).enumerate()
            {
                // Bounded, so that no run of calls can make it overflow.
                columns[2 + axis] = (from - jumped).clamp(-1e27, 1e27);
            }
            self.set_extra(handle, Extra::Homing, Some(&columns[..len]));
        }
    }
}
