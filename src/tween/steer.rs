//! Sending a live tween somewhere else.

use bytemuck::Pod;

use super::Tweens;
use super::describe::nearest_turn;
use crate::bound::Bound;
use crate::ease::EaseKind;
use crate::kernel::{
    self, Detail, Key, MAX_OFFSET, NewEnd, Prefetch, Quantity, Rows, Shape, Source, Stage, Tables,
    rigid_columns,
};
use crate::limits::MAX_COORDINATE;
use crate::time::{self, Phase, Playhead, SECOND, Timetable};
use crate::value::{
    MAX_COORDINATES, agreement, aligned, check_coordinates, checked, coordinates, coordinates_mut,
    dims, from_coordinates, rotates,
};
use crate::{Error, Handle, IntoValue, Repeat, Seconds, Value, Vector};

impl<V: Value, P: Pod> Tweens<V, P> {
    /// Starts the tween again from where it is, to reach `to` in `duration`.
    ///
    /// It keeps its handle, tag, ease, pause and any delay still to be served. It plays all its
    /// laps afresh, forwards, at the size of its present rate, so a ping-pong now comes back to where
    /// it was retargeted. A Bézier keeps the bend of the part that it had not yet flown.
    /// An ease that does not start at 0 jumps as it starts again. A [wave](crate::Wave) starts again too: the new
    /// curve begins on the old one, and the wave goes on from where it has swung to, never further from its curve than
    /// its amplitude.
    ///
    /// An [effect](crate::Effect) plays what it has left over the new first lap. It starts again only if its lap was
    /// over, or the end moves more than twice as far as the tween still had to go.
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
        self.start_again(handle, to, duration, false)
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
    /// velocity that it has and with no bend, unless `to` is its end already. Its [effect](crate::Effect)
    /// carries on or starts again as after [`Tweens::retarget`]. So does its wave, except that this always starts again
    /// in a spring that has several laps or is reversed.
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

    /// [`Tweens::set_end`] for many tweens and one target, in SIMD lanes. Returns how many were there.
    ///
    /// # Errors
    /// If `to` is out of range, or one of the tweens is a track.
    pub fn set_end_batch(
        &mut self,
        handles: &[Handle],
        to: impl IntoValue<Value = V>,
    ) -> Result<usize, Error> {
        let (to, now) = (self.check_target(handles, to.into_value())?, self.now());
        if self
            .keys()
            .any(|key| is_spring(key) || key.has(Stage::Anchor) || !key.has(Stage::Correction))
        {
            for &handle in handles {
                self.leave_anchor(handle);
                match self.key(handle) {
                    Some(key) if is_spring(key) => self.set_spring_end(handle, to)?,
                    Some(key) if !key.has(Stage::Correction) => {
                        self.remember(handle);
                        self.set_section(handle, Stage::Correction, Some(&[]));
                    }
                    _ => {}
                }
            }
        }
        Ok(self.rewrite(handles, |engine, rows, tables, chosen| {
            if is_spring(rows.key) {
                return;
            }
            let (point, by_row) = ([to], &mut |rows: &mut Rows, row: usize, value: &[f32]| {
                turn_towards(rows, tables, row, from_coordinates(value), to, now);
            });
            // Which form of a rotation or an angle is the nearest differs from row to row.
            let turns = rotates::<V>() || rows.key.has(Detail::FullTurn);
            let end =
                if turns { NewEnd::ByRow(by_row) } else { NewEnd::Point(coordinates(&point)) };
            kernel::set_ends(engine, rows, tables, chosen, now, end);
        }))
    }

    fn set_spring_end(&mut self, handle: Handle, to: V) -> Result<(), Error> {
        let Some((source, row, playhead)) = self.row(handle) else { return Ok(()) };
        let end = source.rows.point(row, 1);
        if short_way(source.rows, row, to, end) == end {
            return Ok(());
        }
        self.start_again(handle, to, playhead.timetable.duration, true).map(drop)
    }

    fn check_target(&self, handles: &[Handle], to: V) -> Result<V, Error> {
        let is_track =
            |&handle: &Handle| self.key(handle).is_some_and(|key| key.shape == Shape::Keyframes);
        if dims::<V>() == 1 && handles.iter().any(is_track) {
            return Err(Error::Incompatible {
                what: "a new end",
                needs: "a tween that is not a track",
            });
        }
        checked("a coordinate of the target", to)
    }

    /// `duration` is in ticks. See [`remnants`] for `keeps_wave`.
    fn start_again(
        &mut self,
        handle: Handle,
        to: V,
        duration: f64,
        keeps_wave: bool,
    ) -> Result<bool, Error> {
        let Some((.., mut restarted)) = self.row(handle) else { return Ok(false) };
        let phase = restarted.timetable.phase(restarted.timetable.elapsed(self.now()));
        restarted.restart(self.now(), duration)?;
        self.remember(handle);
        self.leave_anchor(handle);
        let Some((source, row, old)) = self.row(handle) else { return Ok(false) };
        let remnants = remnants(source, row, &old.timetable, phase, to, keeps_wave);
        let [from, shown] = new_start(source, row, phase, remnants.is_some());
        let (waves, to) = (source.rows.key.has(Stage::Wave), short_way(source.rows, row, to, from));
        let velocity = self.velocity_per_tick(handle).map(|velocity| {
            velocity.map(|x| ((x * duration) as f32).clamp(-MAX_OFFSET, MAX_OFFSET))
        });
        // A spring starts again from rest on its curve, so a bend that it kept would never be used up.
        let curved = source.rows.key.shape.points() > 2 && velocity.is_none();
        let cut = curved
            .then(|| self.read::<f32>(handle, Quantity::Parameter))
            .flatten()
            .map_or(1.0, |parameter| parameter.clamp(0.0, 1.0));
        self.edit(handle, |playhead, _, rows, row| {
            *playhead = restarted;
            move_ends(rows, row, cut, Some(from), to);
            Ok(())
        })?;
        self.set_section(handle, Stage::Correction, None);
        self.set_section(handle, Stage::Remnant, remnants.as_ref().map(|shares| &shares[..]));
        self.set_section(
            handle,
            Stage::Kick,
            velocity.as_ref().map(|velocity| &velocity[..dims::<V>()]),
        );
        // The wave must go on from where it has swung to.
        if waves {
            let (now, from, shown) = (self.now(), [from], [shown]);
            self.set_section(handle, Stage::Correction, Some(&[]));
            self.rewrite(&[handle], |engine, rows, tables, chosen| {
                let end = NewEnd::MovedFrom([coordinates(&from), coordinates(&shown)]);
                kernel::set_ends(engine, rows, tables, chosen, now, end);
            });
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
}

impl<V: Vector, P: Pod> Tweens<V, P> {
    /// A [spring](crate::Ease::spring)'s velocity, per second on the pool's clock, without any wave,
    /// effect or smoothing. It is 0 while the spring is paused or in its delay, and `None` for any other ease.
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

/// The shares of its wave and of its effect that a tween which is sent to `to` has left to play, or `None` if both
/// start again. Under many small changes, one that began again each time would never get past its first push, and
/// those would add up. The wave carries on only if the caller `keeps_wave`, and only in a tween's one lap.
fn remnants<V: Value>(
    source: Source<'_>,
    row: usize,
    timetable: &Timetable,
    phase: Phase,
    to: V,
    keeps_wave: bool,
) -> Option<[f32; 2]> {
    let (rows, key) = (source.rows, source.rows.key);
    let keeps_wave = keeps_wave
        && key.has(Stage::Wave)
        && timetable.last_lap == 0.0
        && timetable.faces_forward();
    if !(keeps_wave || key.effect().is_some()) || phase.fraction >= 1.0 {
        return None;
    }
    let read = |quantity| kernel::sample_row(source, row, phase, quantity);
    let end = rows.point(row, 1);
    let to_go = gap(end, from_coordinates(&read(Quantity::Curve)));
    if gap(short_way(rows, row, to, end), end) > 2.0 * to_go {
        return None;
    }
    let [wave, effect] = if phase.lap == 0.0 { rows.remnants(row) } else { [1.0; 2] };
    let wave = if keeps_wave { wave * (1.0 - read(Quantity::Way)[0]) } else { 1.0 };
    // A lap that goes back plays its effect from the end.
    let ahead =
        if key.repeat.returns_on(phase.lap) { phase.fraction } else { 1.0 - phase.fraction };
    Some([wave, effect * ahead].map(|share| if share.abs() > 1e-12 { share } else { 0.0 }))
}

/// Where the curve of a tween that starts again must begin, and where its wave must, for no jump. An effect that does
/// not `carry_on` begins again from nothing, so what it has added so far becomes part of both.
fn new_start<V: Value>(source: Source<'_>, row: usize, phase: Phase, carry_on: bool) -> [V; 2] {
    let read = |quantity| kernel::sample_row(source, row, phase, quantity);
    let shown = read(if carry_on { Quantity::Waving } else { Quantity::VALUE });
    let mut from = shown;
    if source.rows.key.has(Stage::Wave) {
        let (curve, waving) = (read(Quantity::Curve), read(Quantity::Waving));
        from = std::array::from_fn(|axis| curve[axis] + (shown[axis] - waving[axis]));
    }
    [from, shown].map(|numbers| in_bounds(from_coordinates(&numbers)))
}

/// The largest difference in any coordinate.
fn gap<V: Value>(a: V, b: V) -> f32 {
    let (a, b) = ([a], [b]);
    coordinates(&a)
        .iter()
        .zip(coordinates(&b))
        .fold(0.0, |most, (a, b)| (a - b).abs().at_least(most))
}

fn is_spring(key: Key) -> bool {
    matches!(key.ease, EaseKind::Spring { .. })
}

/// Moves the end of a rotation or an angle, which is now at `value`, to the nearest form of `to`.
fn turn_towards<V: Value>(rows: &mut Rows, tables: &Tables, row: usize, value: V, to: V, now: f64) {
    let timetable = rows.timetables.get(row, now);
    let phase = timetable.phase(timetable.elapsed(now));
    // An end is that of the first lap, so it is placed by where that lap would be now.
    let here = if rows.key.repeat == Repeat::Accumulate && phase.lap != 0.0 {
        let (source, phase) =
            (Source::new(rows, tables, Prefetch::No), Phase { lap: 0.0, ..phase });
        from_coordinates(&kernel::sample_row(source, row, phase, Quantity::Curve))
    } else {
        value
    };
    let to = short_way(rows, row, to, here);
    // Blends lose their shape as they near a whole turn. This is two thirds of one.
    let from = (agreement(rows.point(row, 0), to) < -0.5).then(|| in_bounds(here));
    move_ends(rows, row, 0.0, from, to);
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
    if rows.key.has(Detail::FullTurn) {
        nearest_turn(to, near, rows.section::<1>(row, Detail::FullTurn)[0])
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
