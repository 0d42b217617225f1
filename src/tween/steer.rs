//! Sending a live tween somewhere else.

use super::Tweens;
use crate::kernel::{Extra, Quantity, move_ends};
use crate::time::{self, Timeline};
use crate::value::{MAX_DIMS, check_coordinates, coordinates, dims, into_value};
use crate::{Error, Handle, IntoValue, Seconds, Value};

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
            self.hide_jump(handle, &[(Quantity::Carrier, from), (Quantity::VALUE, from)]);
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
            let Some(value) = self.value(handle) else { continue };
            let waves =
                self.row(handle).is_some_and(|(source, ..)| source.rows.key.has(Extra::Wave));
            let carrier = waves.then(|| self.read(handle, Quantity::Carrier)).flatten();
            if let Some((rows, row)) = self.row_mut(handle) {
                move_ends(rows, row, 0.0, None, to);
            }
            match carrier {
                Some(carrier) => self
                    .hide_jump(handle, &[(Quantity::Carrier, carrier), (Quantity::VALUE, value)]),
                None => self.hide_jump(handle, &[(Quantity::VALUE, value)]),
            }
            count += 1;
        }
        Ok(count)
    }

    /// Gives the tween offsets, gone by the end of the lap, that bring each quantity in turn back
    /// to what it was. The curve comes before its wave, which swings across the curve as corrected.
    fn hide_jump(&mut self, handle: Handle, before: &[(Quantity, V)]) {
        let Some((_, _, Timeline { pace, .. })) = self.row(handle) else { return };
        let (phase, mut columns) = (pace.phase(pace.elapsed(self.now())), [0.0; 2 + 2 * MAX_DIMS]);
        let columns = &mut columns[..2 + before.len() * dims::<V>()];
        columns[..2].copy_from_slice(&[phase.short_lap(), phase.fraction]);
        self.set_extra(handle, Extra::Homing, Some(columns));
        // At the end of a lap there is no time left for an offset to fade in.
        for (index, &(quantity, was)) in before.iter().enumerate().filter(|_| phase.fraction < 1.0)
        {
            let jumped: V = self.read(handle, quantity).unwrap_or(was);
            let (was, jumped) = ([was], [jumped]);
            let offset = coordinates(&was)
                .iter()
                .zip(coordinates(&jumped))
                .map(|(was, jumped)| was - jumped);
            for (column, offset) in columns[2 + index * dims::<V>()..].iter_mut().zip(offset) {
                // Bounded, so that no run of calls can make it overflow.
                *column = offset.clamp(-1e27, 1e27);
            }
            self.set_extra(handle, Extra::Homing, Some(columns));
        }
    }
}
