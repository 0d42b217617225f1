//! Sending a live tween somewhere else.

use super::Tweens;
use crate::value::{MAX_DIMS, check_coordinates, coordinates, into_value};
use crate::{Error, Handle, IntoValue, Seconds, Value, time};

impl<V: Value> Tweens<V> {
    /// Starts the tween again from where it is, to reach `to` in `duration`.
    ///
    /// It keeps its handle, tag, ease, pause and any delay still to be served. It plays all its
    /// laps afresh, forwards, at the size of its present speed. A Bézier keeps its bend: the
    /// inner control points move by their share of how far the two ends moved.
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
            ([into_value(to)], time::ticks("the duration", duration.to_seconds(), 0.0)?);
        check_coordinates("a coordinate of the target", coordinates(&to))?;
        let Some(from) = self.value(handle) else { return Ok(false) };
        self.edit(handle, |timeline, now, rows, row| {
            timeline.restart(now, duration)?;
            let mut points = [0.0; 4 * MAX_DIMS];
            points.iter_mut().zip(rows.shape.row(row)).for_each(|(point, old)| *point = old);
            let points = &mut points[..rows.shape.width()];
            move_ends(points, coordinates(&[from]), coordinates(&to));
            check_coordinates("a coordinate of the retargeted tween", points)?;
            rows.shape.set(row, points.iter().copied());
            Ok(())
        })
    }
}

/// Adds the straight-line motion that takes a Bézier's ends to `from` and `to`.
fn move_ends(points: &mut [f32], from: &[f32], to: &[f32]) {
    let (dims, last) = (from.len(), points.len() / from.len() - 1);
    for axis in 0..dims {
        let (start_shift, end_shift) =
            (from[axis] - points[axis], to[axis] - points[last * dims + axis]);
        for point in 1..last {
            let share = point as f32 / last as f32;
            points[point * dims + axis] += start_shift * (1.0 - share) + end_shift * share;
        }
        (points[axis], points[last * dims + axis]) = (from[axis], to[axis]);
    }
}
