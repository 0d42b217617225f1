//! Sending a live tween somewhere else.

use super::Tweens;
use super::describe::nearest_turn;
use crate::ease::EaseKind;
use crate::kernel::{self, Extra, Quantity, Rows, Shape, rigid_columns};
use crate::limits::MAX_COORDINATE;
use crate::time::{self, Phase, Playhead, SECOND};
use crate::value::{
    MAX_COORDINATES, agreement, aligned, check_coordinates, checked, coordinates, coordinates_mut,
    dims, from_coordinates, rotates,
};
use crate::{Error, Handle, IntoValue, Repeat, Seconds, Value, Vector};

/// The most that an offset or a velocity adds, so that no run of calls can make one overflow.
const MAX_OFFSET: f32 = 1e27;

impl<V: Value> Tweens<V> {
    /// Starts the tween again from where it is, to reach `to` in `duration`.
    ///
    /// It keeps its handle, tag, ease, pause and any delay still to be served. It plays all its
    /// laps afresh, forwards, at the size of its present rate, so a ping-pong now comes back to where
    /// it was retargeted. A Bézier keeps the bend of the part that it had not yet flown.
    /// An ease that does not start at 0 jumps as it starts again.
    ///
    /// A [spring](crate::Ease::spring) keeps its velocity in place of its bend, and is stretched to `duration`.
    ///
    /// To keep its timing, or a spring's own duration, use [`Tweens::set_end`].
    ///
    /// # Errors
    /// If `to` or `duration` is out of range, an endless loop would take no time, or it is a track.
    pub fn retarget(
        &mut self,
        handle: Handle,
        to: impl IntoValue<Value = V>,
        duration: impl Seconds,
    ) -> Result<bool, Error> {
        let duration = time::ticks("the duration", duration.to_seconds(), 0.0)?;
        let to = self.check_target(&[handle], to.into_value())?;
        let Some(from) = self.read::<V>(handle, Quantity::VALUE) else { return Ok(false) };
        check_coordinates("a coordinate of the tween's value", coordinates(&[from]))?;
        self.start_again(handle, from, to, duration)
    }

    /// Homing: moves the tween's end to `to` with no jump, and it arrives when it would have.
    ///
    /// What is left of its flight is the old one, pulled over to the new end evenly in time. Call
    /// this every frame to chase a moving target. It then cannot miss, and goes as fast as it must:
    /// to let a player dodge, stop calling, or use [`Tweens::retarget`] with a duration that
    /// suits the distance.
    ///
    /// `to` is the end of the *first* lap, and later laps follow the old curve stretched to it. So
    /// to aim a [ray](crate::Tween::ray), or any other tween that accumulates, retarget it.
    ///
    /// A tween that is already at the end of a lap moves with that end. A rotation goes the short
    /// way from where it is; if that is over 240° from its start, the start becomes where it is.
    ///
    /// A [spring](crate::Ease::spring) has no time to keep. It starts again from where it is, with the
    /// velocity that it has and with no bend, unless `to` is its end already.
    ///
    /// # Errors
    /// If `to` is out of range, or the tween is a track.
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
    /// If `to` is out of range, or one of the tweens is a track.
    pub fn set_end_batch(
        &mut self,
        handles: &[Handle],
        to: impl IntoValue<Value = V>,
    ) -> Result<usize, Error> {
        let (to, mut count) = (self.check_target(handles, to.into_value())?, 0);
        for &handle in handles {
            let (Some(value), Some((source, row, playhead))) =
                (self.read::<V>(handle, Quantity::VALUE), self.row(handle))
            else {
                continue;
            };
            let (key, [start, end]) =
                (source.rows.key, [0, 1].map(|vector| source.rows.point::<V>(row, vector)));
            count += 1;
            if let EaseKind::Spring { .. } = key.ease {
                if short_way(source.rows, row, to, end) != end {
                    self.start_again(handle, in_bounds(value), to, playhead.timetable.duration)?;
                }
                continue;
            }
            // An end is that of the first lap, so it is placed by where that lap would be now.
            let phase = playhead.timetable.phase(playhead.timetable.elapsed(self.now()));
            let wraps =
                playhead.repeat == Repeat::Accumulate && (rotates::<V>() || key.has(Extra::Turn));
            let in_first_lap = || {
                from_coordinates(&kernel::sample_row(
                    source,
                    row,
                    Phase { lap: 0.0, ..phase },
                    Quantity::VALUE,
                ))
            };
            let here = if wraps && phase.lap != 0.0 { in_first_lap() } else { value };
            let to = short_way(source.rows, row, to, here);
            let carrier =
                key.has(Extra::Wave).then(|| self.read(handle, Quantity::Carrier)).flatten();
            if let Some((rows, row)) = self.row_mut(handle) {
                // Blends lose their shape as they near a whole turn. This is two thirds of one.
                let from = (agreement(start, to) < -0.5).then(|| in_bounds(here));
                move_ends(rows, row, 0.0, from, to);
            }
            match carrier {
                Some(carrier) => self
                    .hide_jump(handle, &[(Quantity::Carrier, carrier), (Quantity::VALUE, value)]),
                None => self.hide_jump(handle, &[(Quantity::VALUE, value)]),
            }
        }
        Ok(count)
    }

    fn check_target(&self, handles: &[Handle], to: V) -> Result<V, Error> {
        let is_track = |&handle: &Handle| {
            self.row(handle).is_some_and(|(source, ..)| source.rows.key.shape == Shape::Track)
        };
        if dims::<V>() == 1 && handles.iter().any(is_track) {
            return Err(Error::Incompatible {
                what: "a new end",
                needs: "a tween that is not a track",
            });
        }
        checked("a coordinate of the target", to)
    }

    /// `from` is its value now, and `duration` is in ticks.
    fn start_again(
        &mut self,
        handle: Handle,
        from: V,
        to: V,
        duration: f64,
    ) -> Result<bool, Error> {
        let Some((source, row, _)) = self.row(handle) else { return Ok(false) };
        let (waves, to) = (source.rows.key.has(Extra::Wave), short_way(source.rows, row, to, from));
        let velocity = self.velocity_per_tick(handle).map(|velocity| {
            velocity.map(|x| ((x * duration) as f32).clamp(-MAX_OFFSET, MAX_OFFSET))
        });
        // A spring starts again from rest on its curve, so a bend that it kept would never be used up.
        let curved = source.rows.key.shape.points() > 2 && velocity.is_none();
        let cut = curved
            .then(|| self.read::<f32>(handle, Quantity::Parameter))
            .flatten()
            .map_or(1.0, |parameter| parameter.clamp(0.0, 1.0));
        self.edit(handle, |playhead, now, rows, row| {
            playhead.restart(now, duration).map(|()| move_ends(rows, row, cut, Some(from), to))
        })?;
        self.set_extra(handle, Extra::Homing, None);
        self.set_extra(
            handle,
            Extra::Velocity,
            velocity.as_ref().map(|velocity| &velocity[..dims::<V>()]),
        );
        // A wave with a phase does not start on its curve.
        if waves {
            self.hide_jump(handle, &[(Quantity::Carrier, from), (Quantity::VALUE, from)]);
        }
        Ok(true)
    }

    /// A spring's, per tick of its own time, in the direction of play.
    fn velocity_per_tick(&self, handle: Handle) -> Option<[f64; MAX_COORDINATES]> {
        let (source, row, Playhead { timetable, notes, .. }) = self.row(handle)?;
        let per_lap =
            kernel::spring_velocity(source, row, timetable.phase(timetable.elapsed(self.now())))?;
        let moves = timetable.duration > 0.0 && !notes.resting;
        let laps_per_tick =
            if moves { 1.0_f64.copysign(timetable.rate) / timetable.duration } else { 0.0 };
        Some(per_lap.map(|x| x * laps_per_tick))
    }

    /// Gives the tween offsets, gone by the end of the lap, that bring each quantity in turn back
    /// to what it was. The curve comes before its wave, which swings across the curve as corrected.
    fn hide_jump(&mut self, handle: Handle, before: &[(Quantity, V)]) {
        let Some((_, _, Playhead { timetable, .. })) = self.row(handle) else { return };
        let (phase, mut columns) =
            (timetable.phase(timetable.elapsed(self.now())), [0.0; 2 + MAX_COORDINATES]);
        let columns = &mut columns[..2 + before.len() * dims::<V>()];
        columns[..2].copy_from_slice(&[phase.short_lap(), phase.fraction]);
        self.set_extra(handle, Extra::Homing, Some(columns));
        // At the end of a lap there is no time left for an offset to fade in.
        for (index, &(quantity, was)) in before.iter().enumerate().filter(|_| phase.fraction < 1.0)
        {
            let jumped: V = self.read(handle, quantity).unwrap_or(was);
            let (was, jumped) = ([aligned(was, jumped)], [jumped]);
            let offset = coordinates(&was)
                .iter()
                .zip(coordinates(&jumped))
                .map(|(was, jumped)| was - jumped);
            for (column, offset) in columns[2 + index * dims::<V>()..].iter_mut().zip(offset) {
                *column = offset.clamp(-MAX_OFFSET, MAX_OFFSET);
            }
            self.set_extra(handle, Extra::Homing, Some(columns));
        }
    }
}

impl<V: Vector> Tweens<V> {
    /// A [spring](crate::Ease::spring)'s velocity, per second on the pool's clock, without any wave or
    /// smoothing. It is 0 while the spring is paused or in its delay, and `None` for any other ease.
    #[must_use]
    pub fn spring_velocity(&self, handle: Handle) -> Option<V> {
        let (_, _, Playhead { timetable, .. }) = self.row(handle)?;
        let rate = if timetable.elapsed(self.now()) < timetable.start {
            0.0
        } else {
            timetable.rate.abs() * SECOND
        };
        let velocity = self
            .velocity_per_tick(handle)?
            .map(|x| ((x * rate) as f32).clamp(f32::MIN, f32::MAX) + 0.0);
        Some(from_coordinates(&velocity))
    }
}

/// Accumulated laps can take a value where no shape may start.
fn in_bounds<V: Value>(mut value: V) -> V {
    coordinates_mut(&mut value)
        .iter_mut()
        .for_each(|x| *x = x.clamp(-MAX_COORDINATE, MAX_COORDINATE));
    value
}

/// The form of `to` that is nearest to `near`, if the row is an angle or a rotation.
fn short_way<V: Value>(rows: &Rows, row: usize, to: V, near: V) -> V {
    if rows.key.has(Extra::Turn) {
        nearest_turn(to, near, rows.extra::<1>(row, Extra::Turn)[0])
    } else {
        aligned(to, near)
    }
}

/// As [`kernel::move_ends`], for any value.
fn move_ends<V: Value>(rows: &mut Rows, row: usize, cut: f32, from: Option<V>, to: V) {
    if rotates::<V>() {
        rows.shape.set(row, rigid_columns(from.unwrap_or(rows.point(row, 0)), to));
    } else {
        kernel::move_ends(rows, row, cut, from, to);
    }
}
