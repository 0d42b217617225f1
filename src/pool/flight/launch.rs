//! A shot's first row, whether the host fires it or a pattern does.

use glam::Vec3;

use super::begin::{Course, Scene};
use super::{Stint, Tempo};
use crate::Error;
use crate::bound::Bound;
use crate::flight::{Launch, NO_MUZZLE, Options, Placing};
use crate::limits::MAX_SHOT_SPEED;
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
        let at =
            self.from.map_or(Some(Vec3::ZERO), |from| from.find(anchors, None)).ok_or(NO_MUZZLE)?;
        let course =
            Course { at, heading: Vec3::X, speed: 0.0 }.starting(&self.leg, (anchors, None));
        self.set_off::<D, _>(store, course, None, (0.0, now), put)
    }

    /// It was fired `lag` ticks before the clock time `now`, which is `back` in the latest step.
    #[inline(always)]
    fn set_off<const D: usize, R>(
        &self,
        store: &mut Store,
        course: Course,
        back: Option<f32>,
        (lag, now): (f64, f64),
        put: impl FnOnce(&mut Store, &Entry<'_>) -> R,
    ) -> R {
        let tempo = (Tempo::fresh(lag - round(self.delay * SECOND), self.leg.report_start), now);
        // Most shots have one leg, which is straight or simply curves. Saying so in constants lets the
        // compiler fold away most of the work of storing them.
        if self.leg.options == Options::NONE && self.orders.is_none() {
            let scene: Scene<'_> = (&store.tables.anchors, back);
            return Stint::<D>::begin(&self.leg, Options::NONE, course, scene)
                .describe(store, None, tempo, put);
        }
        self.set_off_with_options::<D, R>(store, course, back, tempo, put)
    }

    #[inline(never)]
    fn set_off_with_options<const D: usize, R>(
        &self,
        store: &mut Store,
        course: Course,
        back: Option<f32>,
        tempo: (Tempo, f64),
        put: impl FnOnce(&mut Store, &Entry<'_>) -> R,
    ) -> R {
        let scene = (&store.tables.anchors, back);
        if self.leg.options == Options::CURVING && self.orders.is_none() {
            return Stint::<D>::begin(&self.leg, Options::CURVING, course, scene)
                .describe(store, None, tempo, put);
        }
        Stint::<D>::begin(&self.leg, self.leg.options, course, scene).describe(
            store,
            self.orders.as_ref(),
            tempo,
            put,
        )
    }
}

impl Ammunition for Launch {
    fn dims(&self) -> usize {
        self.dims.into()
    }

    fn tag(&self) -> u64 {
        self.leg.tag
    }

    fn check(&self, store: &Store) -> Result<(), Error> {
        store.tables.anchors.check(self.check()?)
    }

    fn family(&self) -> f64 {
        self.family()
    }

    #[inline(always)]
    fn fire<const D: usize>(
        &self,
        store: &mut Store,
        placing: &Placing,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error> {
        let speed = (self.leg.speed.unwrap_or(discharge.speed) * placing.speed)
            .at_least(-MAX_SHOT_SPEED)
            .at_most(MAX_SHOT_SPEED);
        let course = Course { at: placing.at, heading: placing.frame.forward, speed };
        self.set_off::<D, _>(
            store,
            course,
            Some(discharge.back),
            (discharge.lag, discharge.now),
            #[inline(always)]
            |store, entry| discharge.insert(store, entry),
        )
    }

    fn add_to(&self, checksum: &mut Checksum) {
        self.add_to(checksum);
    }
}
