//! Checking a tween, and turning it into a row.

#[cfg(feature = "shots")]
use {
    crate::flight::{Firing, Salvo},
    crate::pool::AnySalvo,
    std::sync::Arc,
};

use super::Tween;
use crate::anchors::Anchors;
use crate::ease::EaseKind;
use crate::flight::Frame;
use crate::kernel::{
    Detail, Key, SectionNumbers, Sections, Shape, Stage, Timing, bezier_columns, fit_even,
    rigid_columns,
};
use crate::limits::MAX_COORDINATE;
use crate::pool::{Describe, Entry, Store};
use crate::time::{Playhead, SECOND, Schedule};
use crate::value::{
    aligned, check_coordinates, checked, coordinates, coordinates_mut, dims, from_coordinates,
    rotates,
};
use crate::{Blend, Error, Repeat, Value};

impl<V: Value> Describe for Tween<V> {
    const KIND: u32 = V::KIND;

    #[inline(always)]
    fn describe<R>(
        &self,
        store: &mut Store,
        now: f64,
        put: impl FnOnce(&mut Store, &Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        if let Some(schedule) = self.simple_schedule() {
            let playhead = schedule.begin(now)?;
            let key =
                Key::new(&playhead, self.ease.kind, self.shape, Sections::NONE, dims::<V>() as u8);
            if key.timing == Timing::Compact {
                check_coordinates(COORDINATE, coordinates(&self.points))?;
                return put(
                    store,
                    &Entry {
                        key: Key { timing: Timing::Compact, has_notes: false, ..key },
                        playhead: &playhead,
                        ease: &self.ease,
                        numbers: &bezier_columns(self.shape, &self.points),
                        route: None,
                        orders: None,
                        optional: &SectionNumbers::NONE,
                        shown: &[],
                        tag: self.tag,
                    },
                );
            }
        }
        self.describe_fully(store, now, None, put)
    }

    fn check_alone(&self) -> Result<(), Error> {
        if let Some(schedule) = self.simple_schedule() {
            schedule.begin(0.0)?;
            return check_coordinates(COORDINATE, coordinates(&self.points));
        }
        let mut store = Store::new(Self::KIND, 0);
        if let Some(anchor) = self.anchor {
            store.tables.anchors.pose_as_owner_of(anchor);
        }
        self.describe_to(&mut store, 0.0, &mut |_, _| Ok(()))
    }

    #[cfg(feature = "shots")]
    fn into_any_salvo(self, firing: Firing) -> Arc<AnySalvo> {
        Arc::new(Salvo { firing, motion: self })
    }
}

const COORDINATE: &str = "a coordinate of the tween";

impl<V: Value> Tween<V> {
    /// Its schedule, if it is a Bézier with one lap and no options, as most tweens are. Saying so in constants lets the
    /// compiler fold away most of the work of checking and storing them.
    #[inline(always)]
    fn simple_schedule(&self) -> Option<Schedule> {
        let Schedule { duration, delay, timed, .. } = self.schedule;
        let simple = Schedule { duration, delay, timed, ..Schedule::ONE_SECOND };
        (self.schedule == simple && self.shape.is_bezier() && !self.has_options()).then_some(simple)
    }

    #[inline(always)]
    fn has_options(&self) -> bool {
        self.is_even()
            || self.wave.is_some()
            || self.effect.is_some()
            || self.turn.is_some()
            || self.velocity.is_some()
            || self.smoothing.is_some()
            || self.anchor.is_some()
            || self.hitbox.is_some()
    }

    /// `frame` turns any effect.
    #[inline(never)]
    pub(super) fn describe_fully<R>(
        &self,
        store: &mut Store,
        now: f64,
        frame: Option<&Frame>,
        put: impl FnOnce(&mut Store, &Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let mut playhead = self.schedule.begin(now)?;
        let columns;
        let (rigid, mut ends);
        let numbers = if rotates::<V>() {
            let [from, to] =
                [checked(COORDINATE, self.points[0])?, checked(COORDINATE, self.points[1])?];
            if playhead.repeat == Repeat::Accumulate && self.shape != Shape::Rigid(Blend::Slerp) {
                return Err(Error::Incompatible {
                    what: "accumulating a rotation",
                    needs: "the slerp blend",
                });
            }
            rigid = rigid_columns(from, aligned(to, from));
            &rigid[..]
        } else {
            check_coordinates(COORDINATE, coordinates(&self.points))?;
            let mut points = &self.points;
            if dims::<V>() == 1 {
                ends = self.points;
                self.find_ends(&mut ends)?;
                points = &ends;
            }
            columns = bezier_columns(self.shape, points);
            &columns[..4 * dims::<V>()]
        };
        let (mut shown, mut optional) = (None, &SectionNumbers::NONE);
        let own;
        if self.has_options() {
            own = self.sections(numbers, &mut playhead, &store.tables.anchors, frame)?;
            optional = &own;
            shown = self
                .shown
                .map(|shown| checked("a coordinate of the shown value", shown))
                .transpose()?;
            shown = shown.map(|shown| {
                self.turn.map_or(shown, |turn| nearest_turn(shown, self.points[0], turn))
            });
        }
        put(
            store,
            &Entry {
                key: Key::new(
                    &playhead,
                    self.ease.kind,
                    self.shape,
                    optional.sections,
                    dims::<V>() as u8,
                ),
                playhead: &playhead,
                ease: &self.ease,
                numbers,
                route: None,
                orders: None,
                optional,
                shown: coordinates(shown.as_slice()),
                tag: self.tag,
            },
        )
    }

    /// The ends of a track or an angle, which are not simply those given.
    #[inline]
    fn find_ends(&self, [from, to, ..]: &mut [V; 4]) -> Result<(), Error> {
        if self.shape == Shape::Keyframes {
            self.ease.spline().ok_or(Error::Incompatible {
                what: "a track",
                needs: "its curve, and no other ease",
            })?;
            [*from, *to] = [0.0, 1.0].map(|t| from_coordinates(&[self.ease.sample(t)]));
        } else if let Some(turn) = self.turn {
            *to = nearest_turn(*to, *from, turn);
        }
        Ok(())
    }

    fn sections(
        &self,
        columns: &[f32],
        playhead: &mut Playhead,
        anchors: &Anchors,
        frame: Option<&Frame>,
    ) -> Result<SectionNumbers, Error> {
        let mut optional = SectionNumbers::NONE;
        if self.is_even() {
            optional.add(Stage::Even, &fit_even(columns, dims::<V>(), self.shape.points() - 1));
        }
        if let Some(wave) = &self.wave {
            optional.add(Stage::Wave, &wave.columns(dims::<V>())?);
        }
        if let Some(effect) = &self.effect {
            effect.add_columns(&mut optional, playhead.timetable.duration, frame.copied())?;
        }
        if let Some(velocity) = self.velocity {
            if !matches!(self.ease.kind, EaseKind::Spring { .. }) {
                return Err(Error::Incompatible {
                    what: "a starting velocity",
                    needs: "an ease that is a spring",
                });
            }
            let (mut velocity, lap) = (
                checked("a coordinate of the velocity", velocity)?,
                playhead.timetable.duration / SECOND,
            );
            coordinates_mut(&mut velocity)
                .iter_mut()
                .for_each(|x| *x = (f64::from(*x) * lap) as f32);
            optional.add(Stage::Kick, coordinates(&[velocity]));
        }
        let tolerance = match self.smoothing {
            Some(smoothing) => smoothing.add_columns(&mut optional)?,
            None => None,
        };
        if let Some(anchor) = self.anchor {
            if playhead.repeat == Repeat::Accumulate {
                let needs = "laps that do not accumulate, and so not a ray";
                return Err(Error::Incompatible { what: "ending on an anchor", needs });
            }
            anchors.check(Some(anchor))?;
            if let Some(number) = anchors.number(anchor) {
                optional.add(Stage::Anchor, &[f32::from_bits(number)]);
            }
        }
        if let Some(turn) = self.turn {
            optional.add(Detail::FullTurn, &[turn]);
        }
        if let Some(tolerance) = tolerance {
            optional.add(Detail::Settle, &[tolerance]);
            // One that settles waits at its end as if it held.
            if std::mem::replace(&mut playhead.notes.holds, true) {
                return Err(Error::Incompatible {
                    what: "settling",
                    needs: "a tween that does not hold",
                });
            }
        }
        if let Some(hitbox) = self.hitbox {
            optional.add(Detail::Hitbox, &hitbox.checked()?.columns());
        }
        Ok(optional)
    }
}

/// The angle `to`, and as many whole turns as bring it within half a turn of `near`.
pub(super) fn nearest_turn<V: Value>(to: V, near: V, turn: f32) -> V {
    let [angle, near] = [to, near].map(|value| f64::from(coordinates(&[value])[0]));
    // The nearest `f32` to 2π is off by enough to show after a few turns.
    let exact = if turn == std::f32::consts::TAU { std::f64::consts::TAU } else { turn.into() };
    if (angle - near).abs() <= f64::from(turn) / 2.0 {
        return to;
    }
    let turned = (angle - ((angle - near) / exact).round() * exact) as f32;
    from_coordinates(&[turned.clamp(-MAX_COORDINATE, MAX_COORDINATE)])
}
