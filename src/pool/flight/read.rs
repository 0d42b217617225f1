//! Reading one live shot, which may have got further than its row says.

use super::begin::Course;
use super::stint::{Sequel, Term};
use super::{Stint, StintTime};
use crate::bound::Bound;
use crate::flight::AnchorTime;
use crate::kernel::{Detail, Rows, ShotPose};
use crate::limits::MAX_SAMPLE_OFFSET;
use crate::pool::Store;
use crate::storage::Address;
use crate::time::{Phase, SECOND, Timetable};
use glam::Vec3;

impl Store {
    /// A shot at the clock time `time`, on a later leg if it will have got to one and its anchors stay where
    /// they are. `now` is the clock.
    pub fn foresee(&self, rows: &Rows, row: usize, now: f64, time: f64) -> ShotPose {
        let timetable = rows.timetables.get(row, now);
        let elapsed = timetable.elapsed(time).at_most(StintTime::MOST_TICKS);
        let ticks = timetable.duration;
        match rows.key.dims {
            _ if elapsed <= ticks || !rows.key.may_fly_on() => {
                ShotPose::of_row(rows, row, rows.key.dims.into(), elapsed.at_most(ticks))
            }
            // A shot that was spawned part-way can be past the end of its row until the next step.
            // A sample then follows that row on, and this must agree with a sample.
            dims if time <= now => {
                let most = f64::from(ticks as f32 + (MAX_SAMPLE_OFFSET * SECOND) as f32);
                ShotPose::of_row(rows, row, dims.into(), elapsed.at_most(most))
            }
            2 => {
                let (stint, ticks) = self.stint_at::<2>(rows, row, &timetable, time);
                ShotPose::of(&stint.flight, ticks)
            }
            _ => {
                let (stint, ticks) = self.stint_at::<3>(rows, row, &timetable, time);
                ShotPose::of(&stint.flight, ticks)
            }
        }
    }

    /// The stint that a shot is in at the clock time `time`, or its last, and the ticks since that began.
    fn stint_at<const D: usize>(
        &self,
        rows: &Rows,
        row: usize,
        timetable: &Timetable,
        time: f64,
    ) -> (Stint<D>, f64) {
        let mut elapsed = timetable.elapsed(time).at_most(StintTime::MOST_TICKS);
        let mut term = Term { ticks: timetable.duration, renews: rows.key.has(Detail::Renews) };
        let orders = rows.orders(row).and_then(|number| self.tables.orders.get(number));
        let (mut stint, anchors_at) =
            (Stint::<D>::of_row(rows, row), (&self.tables.anchors, AnchorTime::Latest));
        while elapsed > term.ticks
            && let Sequel::Stint(next, _) = stint.sequel(term, orders, anchors_at, |_, _| {})
        {
            (stint, elapsed) = (next, elapsed - term.ticks);
            term = stint.first_term(self.bounds.as_ref(), elapsed);
        }
        (stint, elapsed.at_most(term.ticks))
    }

    /// A shot's position, direction and speed, as a leg that began now would find them.
    pub fn course(&self, Address { group, row }: Address, now: f64) -> (Vec3, Vec3, f32) {
        fn of<const D: usize>((Stint { flight, .. }, ticks): (Stint<D>, f64)) -> Course {
            flight.course(flight.time_at(ticks))
        }
        let rows = &self.groups[group].rows;
        let timetable = rows.timetables.get(row, now);
        let Course { at, heading, speed } = match rows.key.dims {
            2 => of::<2>(self.stint_at(rows, row, &timetable, now)),
            _ => of::<3>(self.stint_at(rows, row, &timetable, now)),
        };
        (at, heading, speed)
    }

    /// A shot's age and its whole life, in seconds, and the one as a share of the other.
    pub fn shot_progress(
        &self,
        rows: &Rows,
        row: usize,
        timetable: &Timetable,
        now: f64,
    ) -> (f64, f64, Phase) {
        let flown = if rows.key.has(Detail::Flown) {
            rows.section::<1>(row, Detail::Flown)[0]
        } else {
            0.0
        };
        let to_come =
            if rows.key.has(Detail::Plan) { rows.section::<3>(row, Detail::Plan)[2] } else { 0.0 };
        let [age, life] = [timetable.elapsed(now), rows.leg_ticks(row) + f64::from(to_come)]
            .map(|ticks| f64::from(flown) + ticks / SECOND);
        let fraction = if age < life { (age / life).at_least(0.0) as f32 } else { 1.0 };
        (age, life, Phase { lap: 0.0, fraction, waiting: age < 0.0 })
    }
}
