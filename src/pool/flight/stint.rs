//! A stint as a row: how long it lasts, how it is stored, and what follows it.

use std::f32::consts::TAU;
use std::sync::Arc;

use super::begin::{AnchorsAt, Course};
use super::exit::Exit;
use crate::bound::Bound;
use crate::ease::{Ease, EaseKind};
use crate::flight::{Launch, Leg, LegOptions, Order, Orders, Salvo};
use crate::hit::Hitbox;
use crate::kernel::{
    Detail, Flight, Key, Rows, SectionNumbers, Sections, Shape, ShotPose, Stage, Timing,
};
use crate::pool::{Entry, Store};
use crate::time::{Notes, Playhead, Repeat, SECOND, Timetable, round};

#[derive(Clone, Copy)]
pub(super) struct Stint<const D: usize> {
    pub flight: Flight<f32, D>,
    /// The number of the anchor that it homes on, if it does.
    anchor: u32,
    /// The seconds that the shot had flown before.
    flown: f32,
    /// The ticks to the end of its leg, or infinity.
    pub leg_ticks: f64,
    /// The index of the order that follows its leg.
    next_order: usize,
    /// 0 keeps the tag.
    pub tag: u64,
    /// `None` keeps the hitbox.
    pub hitbox: Option<Hitbox>,
}

/// How a new stint's time runs.
#[derive(Clone, Copy)]
pub(super) struct StintTime {
    /// Its own ticks at present: negative in a delay, and positive if it began earlier in the step.
    pub elapsed: f64,
    pub rate: f64,
    pub paused: bool,
    pub report_start: bool,
}

/// How long a row lasts.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub ticks: f64,
    pub renews: bool,
}

/// What follows a row.
pub(super) enum Sequel<const D: usize> {
    /// With whether it is to report its start.
    Stint(Stint<D>, bool),
    End,
}

impl<const D: usize> Stint<D> {
    /// As [`Flight::begin`].
    #[inline(always)]
    pub fn begin(
        leg: &Leg,
        options: LegOptions,
        course: Course,
        anchors_at: AnchorsAt<'_>,
    ) -> Self {
        let mut flight = Flight::begin(leg, options, course, anchors_at);
        let target = leg.homing.filter(|_| options.has(LegOptions::HOMING));
        let anchor = target.and_then(|(anchor, _)| anchors_at.0.number(anchor));
        flight.stages = flight
            .stages
            .with(Stage::Anchor, anchor.is_some())
            .with(Stage::Homing, anchor.is_some());
        Self {
            flight,
            anchor: anchor.unwrap_or(0),
            flown: 0.0,
            leg_ticks: storable(leg.ticks()),
            next_order: 0,
            tag: leg.tag,
            hitbox: leg.hitbox,
        }
    }

    pub fn of_row(rows: &Rows, row: usize) -> Self {
        let has = |detail| rows.key.has(detail);
        Self {
            flight: Flight::of_row(rows, row, rows.key.sections.stages()),
            anchor: rows.anchor(row).unwrap_or(0),
            flown: if has(Detail::Flown) { rows.section::<1>(row, Detail::Flown)[0] } else { 0.0 },
            leg_ticks: rows.leg_ticks(row),
            next_order: if has(Detail::Plan) {
                rows.section::<2>(row, Detail::Plan)[1] as usize
            } else {
                0
            },
            tag: 0,
            hitbox: rows.hitbox(row),
        }
    }

    /// The rest of the leg from `ticks` on.
    pub fn rest_from(self, ticks: f64) -> Self {
        let flight = self.flight.rest_from(self.flight.time_at(ticks));
        Self {
            flight,
            flown: self.flown + (ticks / SECOND) as f32,
            leg_ticks: storable(self.leg_ticks - ticks),
            ..self
        }
    }

    /// What follows a row that lasted for `term`. Each split on the way is given to `split`.
    pub fn sequel(
        &self,
        term: Term,
        orders: Option<&Arc<Orders>>,
        anchors_at: AnchorsAt<'_>,
        mut split: impl FnMut(&Arc<Salvo<Launch>>, Course),
    ) -> Sequel<D> {
        if term.renews {
            let mut rest = self.rest_from(term.ticks);
            rest.flight.stages = rest.flight.stages.with(Stage::Residue, true);
            return Sequel::Stint(rest, false);
        }
        let Some(orders) = orders.filter(|_| term.ticks >= self.leg_ticks) else {
            return Sequel::End;
        };
        let course = self.flight.course(self.flight.time_at(term.ticks));
        for index in self.next_order.. {
            match orders.get(index) {
                Some(Order::Split(salvo)) => split(salvo, course),
                Some(Order::Fly(leg)) => {
                    let stint =
                        Self::begin(leg, leg.options, course.starting(leg, anchors_at), anchors_at);
                    let flown = self.flown + (term.ticks / SECOND) as f32;
                    return Sequel::Stint(
                        Self {
                            flown,
                            next_order: index + 1,
                            hitbox: stint.hitbox.or(self.hitbox),
                            ..stint
                        },
                        leg.report_start,
                    );
                }
                None => break,
            }
        }
        Sequel::End
    }

    /// How long its row is to last: until its leg ends, it leaves the bounds, or it must be
    /// renewed.
    ///
    /// It has `elapsed` ticks already, of which the first `settled` are known to be inside the
    /// bounds.
    #[inline(always)]
    pub fn term(&self, bounds: Option<&[[f32; 3]; 2]>, settled: f64, elapsed: f64) -> Term {
        /// A row that lasts no longer than this has the shortest timing.
        const LONGEST: f32 = 600.0;
        /// After many more turns or waves than this, an `f32` angle would be visibly coarse.
        const MOST_CYCLES: f32 = 64.0;
        let flight = &self.flight;
        let mut seconds = LONGEST;
        if flight.stages.has(Stage::Turning) || flight.stages.has(Stage::Weave) {
            seconds = (MOST_CYCLES / (flight.turn.abs() / TAU + flight.frequency))
                .at_most(LONGEST)
                .at_least(1.0);
        }
        // A row lasts at least until the present, however far behind it began. Otherwise a long
        // step would renew it very many times.
        let ticks =
            round(f64::from(seconds) * SECOND).at_least(round(elapsed)).at_most(self.leg_ticks);
        let whole = Term { ticks, renews: ticks < self.leg_ticks };
        let Some(bounds) = bounds else { return whole };

        // The search for the exit takes steps of at least this many seconds, so that one that is
        // far behind still ends soon.
        let stride = (((elapsed - settled) / (64.0 * SECOND)) as f32).at_least(1.0 / 240.0);
        let end = flight.time_at(ticks);
        let (time, renews) = match flight.exit(bounds, [flight.time_at(settled), end], stride) {
            Exit::At(time) => (time, false),
            Exit::NotBefore(time) if time < end => (time, true),
            Exit::NotBefore(_) => return whole,
        };
        // The row ends on the first tick after that time. As an `f32`, the time may have been
        // rounded to before the ticks that are settled, and the row must outlast those.
        let after = round(f64::from(time + flight.since) * SECOND + 0.501).at_least(settled + 1.0);
        if after < self.leg_ticks {
            Term { ticks: after, renews }
        } else {
            Term { ticks: self.leg_ticks, renews: false }
        }
    }

    /// As [`Self::term`] for a new row. Where a homing shot will go is not known, so only the
    /// flight that it has had so far is tested against the bounds. Each step tests the rest.
    #[inline(always)]
    pub fn first_term(&self, bounds: Option<&[[f32; 3]; 2]>, elapsed: f64) -> Term {
        if !self.flight.stages.has(Stage::Homing) {
            return self.term(bounds, 0.0, elapsed);
        }
        bounds
            .and_then(|bounds| self.left_by(bounds, elapsed))
            .unwrap_or_else(|| self.term(None, 0.0, elapsed))
    }

    /// The term of a row that has left the bounds within its first `elapsed` ticks.
    #[inline(never)]
    fn left_by(&self, bounds: &[[f32; 3]; 2], elapsed: f64) -> Option<Term> {
        let at = ShotPose::of(&self.flight, elapsed.at_most(self.leg_ticks)).position;
        let is_outside =
            (0..D).any(|axis| at[axis] < bounds[0][axis] || at[axis] > bounds[1][axis]);
        is_outside
            .then(|| self.term(Some(bounds), 0.0, elapsed))
            .filter(|term| term.ticks <= elapsed)
    }

    /// Hands `put` its row, for the clock time `now`.
    #[inline(always)]
    pub fn describe<R>(
        &self,
        store: &mut Store,
        orders: Option<&Arc<Orders>>,
        (stint_time, now): (StintTime, f64),
        put: impl FnOnce(&mut Store, &Entry<'_>) -> R,
    ) -> R {
        let term = self.first_term(store.bounds.as_ref(), stint_time.elapsed);
        let playhead = stint_time.playhead(term.ticks, now);
        let numbers = self.flight.shape_columns();
        let plain = Entry {
            key: Key::new(&playhead, EaseKind::Linear, Shape::Shot, Sections::NONE, D as u8),
            playhead: &playhead,
            ease: &Ease::LINEAR,
            numbers: &numbers,
            route: None,
            orders: None,
            optional: &SectionNumbers::NONE,
            shown: &[],
            tag: self.tag,
        };
        // A shot that flies straight until it leaves is stored with its key as a constant.
        let has_details = term.renews
            || self.leg_ticks < f64::INFINITY
            || self.flown != 0.0
            || orders.is_some()
            || self.hitbox.is_some();
        if self.flight.stages == Sections::NONE
            && !has_details
            && plain.key.timing == Timing::Compact
            && !plain.key.has_notes
        {
            return put(
                store,
                &Entry {
                    key: Key { timing: Timing::Compact, has_notes: false, ..plain.key },
                    ..plain
                },
            );
        }
        let mut optional = SectionNumbers::NONE;
        if self.flight.stages.has(Stage::Anchor) {
            optional.add(Stage::Anchor, &[f32::from_bits(self.anchor)]);
        }
        self.flight.add_stages(&mut optional);
        if self.flown != 0.0 {
            optional.add(Detail::Flown, &[self.flown]);
        }
        let leg_ticks =
            [self.leg_ticks as f32, (self.leg_ticks - f64::from(self.leg_ticks as f32)) as f32];
        if self.leg_ticks < f64::INFINITY {
            optional.add(Detail::LegTicks, &leg_ticks);
        }
        let to_come = orders.and_then(|orders| orders.ticks_from(self.next_order));
        if let Some(ticks) = to_come {
            optional.add(Detail::Plan, &[0.0, self.next_order as f32, ticks as f32]);
        }
        if term.renews {
            optional.add(Detail::Renews, &[]);
        }
        if let Some(hitbox) = self.hitbox {
            optional.add(Detail::Hitbox, &hitbox.columns());
        }
        let key = Key { sections: optional.sections, ..plain.key };
        put(store, &Entry { key, orders: to_come.and(orders), optional: &optional, ..plain })
    }
}

/// The nearest number of ticks that the two `f32`s of [`Detail::LegTicks`] can hold: any up to 24
/// years, and any even one beyond.
#[inline(always)]
fn storable(ticks: f64) -> f64 {
    if ticks < (1_u64 << 49) as f64 { ticks } else { round(ticks / 2.0) * 2.0 }
}

impl StintTime {
    /// The most elapsed ticks that a new row can have, which is more than the clock can run for.
    /// Only a rate far above 1 gets so far in one step, and it loses the rest.
    pub const MOST_TICKS: f64 = 3e9 * SECOND;

    #[inline(always)]
    pub fn fresh(elapsed: f64, report_start: bool) -> Self {
        Self { elapsed: elapsed.at_most(Self::MOST_TICKS), rate: 1.0, paused: false, report_start }
    }

    /// For a row that takes over from the one with `playhead`, `ticks` after that began.
    pub fn following(playhead: &Playhead, ticks: f64, now: f64) -> Self {
        let Notes { rate, paused, report_start, .. } = playhead.notes;
        Self {
            rate,
            paused,
            ..Self::fresh(playhead.timetable.exact_elapsed(now) - ticks, report_start)
        }
    }

    #[inline(always)]
    fn playhead(self, duration: f64, now: f64) -> Playhead {
        let Self { elapsed, rate, paused, report_start } = self;
        Playhead {
            timetable: Timetable {
                epoch: now,
                base: elapsed,
                rate: if paused { 0.0 } else { rate },
                duration,
                period: duration,
                last_lap: 0.0,
                start: 0.0,
            },
            repeat: Repeat::Restart,
            notes: Notes { rate, paused, report_start, ..Notes::QUIET },
        }
    }
}
