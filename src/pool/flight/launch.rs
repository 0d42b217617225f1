//! A shot's first row, whether the host fires it or a pattern does.

use glam::Vec3;

use super::begin::{Course, narrow};
use super::stint::Term;
use super::{Stint, StintTime};
use crate::Error;
use crate::anchors::NO_MUZZLE;
use crate::bound::Bound;
use crate::flight::{AnchorTime, Burst, Launch, LegOptions, Placing};
use crate::kernel::{Detail, SHORT_TICKS, Sections};
use crate::limits::MAX_SHOT_SPEED;
use crate::pool::store::Mould;
use crate::pool::{Ammunition, Discharge, Entry, Store};
use crate::storage::Checksum;
use crate::time::{SECOND, round};

impl Launch {
    /// As [`Describe::describe`](crate::pool::Describe::describe), in `D` dimensions.
    #[inline(always)]
    pub fn describe<const D: usize, R>(
        &self,
        store: &mut Store,
        now: f64,
        put: impl FnOnce(&mut Store, &Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let anchors = &store.tables.anchors;
        anchors.check(self.check()?)?;
        let at = self.from.map_or(Some(Vec3::ZERO), |from| from.find(anchors, AnchorTime::Latest));
        let Some(at) = at else { return Err(NO_MUZZLE) };
        let course = Course { at, heading: self.facing, speed: 0.0 }
            .starting(&self.leg, (anchors, AnchorTime::Latest));
        let stint_time = (self.stint_time(0.0), now);
        // Most shots have one leg, which is straight or simply curves. Saying so in constants lets the
        // compiler fold away most of the work of storing them.
        if self.leg.options == LegOptions::NONE && self.orders.is_none() {
            return Stint::<D>::begin(
                &self.leg,
                LegOptions::NONE,
                course,
                (anchors, AnchorTime::Latest),
            )
            .describe(store, None, stint_time, put);
        }
        self.describe_with_options::<D, _>(store, course, stint_time, put)
    }

    #[inline(never)]
    fn describe_with_options<const D: usize, R>(
        &self,
        store: &mut Store,
        course: Course,
        stint_time: (StintTime, f64),
        put: impl FnOnce(&mut Store, &Entry<'_>) -> R,
    ) -> R {
        let anchors_at = (&store.tables.anchors, AnchorTime::Latest);
        if self.leg.options == LegOptions::CURVING && self.orders.is_none() {
            return Stint::<D>::begin(&self.leg, LegOptions::CURVING, course, anchors_at)
                .describe(store, None, stint_time, put);
        }
        Stint::<D>::begin(&self.leg, self.leg.options, course, anchors_at).describe(
            store,
            self.orders.as_ref(),
            stint_time,
            put,
        )
    }

    /// The shots of a burst mostly differ only in where and how fast they set off, and so in when they leave the
    /// bounds. One is described, and the rest are stored as it is with those numbers changed.
    fn fire_burst<const D: usize, const STRAIGHT: bool>(
        &self,
        store: &mut Store,
        burst: Burst<'_>,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error> {
        let (options, speed) = (
            if STRAIGHT { LegOptions::NONE } else { self.leg.options },
            self.leg.speed.unwrap_or(discharge.speed),
        );
        let course = |placing: &Placing| Course {
            at: placing.at,
            heading: placing.frame.forward,
            speed: (speed * placing.speed).at_least(-MAX_SHOT_SPEED).at_most(MAX_SHOT_SPEED),
        };
        let usual = Course { at: burst.muzzle, heading: burst.frame.forward, speed };
        let mut model = Stint::<D>::begin(
            &self.leg,
            options,
            usual,
            (&store.tables.anchors, AnchorTime::Back(discharge.back)),
        );
        model.hitbox = model.hitbox.or(discharge.hitbox);
        let (stint_time, bounds) = (self.stint_time(discharge.lag), store.bounds);
        // The shots cannot share the model's other columns if those depend on the heading or the
        // speed, or if beginning the model has changed either.
        let differ = options.has(LegOptions::WAVE | LegOptions::VEER | LegOptions::GOAL)
            || options.has(LegOptions::LIMITS)
                && !(burst.formation.has_one_speed() && model.flight.speed == speed)
            || speed < 0.0
            || model.flight.heading != narrow(usual.heading);
        model.describe(store, self.orders.as_ref(), (stint_time, discharge.now), |store, entry| {
            let entry = &Entry { tag: discharge.tag_for(entry), ..*entry };
            let Some(mut mould) = Mould::of(entry, discharge.payload).filter(|_| !differ) else {
                return burst.each::<D, _>(|placing| {
                    self.fire_alone::<D>(store, course(placing), discharge)
                });
            };
            let (usual, mut stint) = (model.first_term(None, stint_time.elapsed), model);
            if STRAIGHT {
                (stint.flight.stages, stint.flight.residue, stint.flight.since) =
                    (Sections::NONE, [0.0; D], 0.0);
            }
            let (bounds, renewed) = (bounds.as_ref(), entry.key.has(Detail::Renews));
            burst.each::<D, _>(
                #[inline(always)]
                |placing| {
                    let (course, mut stint) = (course(placing), stint);
                    (stint.flight.origin, stint.flight.heading) =
                        (narrow(course.at), narrow(course.heading));
                    stint.flight.speed = course.speed;
                    let Term { ticks, renews } = if bounds.is_some() {
                        stint.first_term(bounds, stint_time.elapsed)
                    } else {
                        usual
                    };
                    if renews == renewed && (1.0..SHORT_TICKS).contains(&ticks) {
                        mould.add(store, &stint.flight.shape_columns()[..2 * D + 1], ticks)
                    } else {
                        self.fire_alone::<D>(store, course, discharge)
                    }
                },
            )?;
            mould.empty_into(store)
        })
    }

    #[inline(never)]
    fn fire_alone<const D: usize>(
        &self,
        store: &mut Store,
        course: Course,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error> {
        let mut stint = Stint::<D>::begin(
            &self.leg,
            self.leg.options,
            course,
            (&store.tables.anchors, AnchorTime::Back(discharge.back)),
        );
        stint.hitbox = stint.hitbox.or(discharge.hitbox);
        let stint_time = (self.stint_time(discharge.lag), discharge.now);
        stint.describe(store, self.orders.as_ref(), stint_time, |store, entry| {
            discharge.insert(store, entry)
        })
    }

    /// For one that was fired `lag` ticks ago.
    #[inline(always)]
    fn stint_time(&self, lag: f64) -> StintTime {
        StintTime::fresh(lag - round(self.delay * SECOND), self.leg.report_start)
    }
}

impl Ammunition for Launch {
    fn tag(&self) -> u64 {
        self.leg.tag
    }

    fn check(&self, store: &Store) -> Result<(), Error> {
        store.tables.anchors.check(self.check()?)
    }

    fn family(&self) -> f64 {
        self.family()
    }

    fn fire(
        &self,
        store: &mut Store,
        burst: Burst<'_>,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error> {
        match (self.dims, self.leg.options) {
            (2, LegOptions::NONE) => self.fire_burst::<2, true>(store, burst, discharge),
            (2, _) => self.fire_burst::<2, false>(store, burst, discharge),
            _ => self.fire_burst::<3, false>(store, burst, discharge),
        }
    }

    fn add_to(&self, checksum: &mut Checksum) {
        self.add_to(checksum);
    }
}
