//! Changing one live shot, and changing the bounds under all of them.

use bytemuck::Pod;
use glam::Vec3;

use super::begin::widen;
use super::{Stint, StintTime};
use crate::bound::Bound;
use crate::kernel::{Detail, Key, Stage};
use crate::lanes::Scalar;
use crate::pool::{Event, EventKind, Motion, Pool, Store};
use crate::storage::Address;
use crate::value::dims;
use crate::{Error, Handle};

impl Store {
    /// Finds again how long a shot's row lasts, after the bounds have changed or the shot has
    /// turned to home.
    ///
    /// The shot was in the pool, and inside the bounds, at the clock time `from`. A homing shot's
    /// flight is known only until `now`, so its row is cut short only if it has left by then.
    pub(super) fn fit_to_bounds(
        &mut self,
        address @ Address { group, row }: Address,
        [from, now]: [f64; 2],
    ) {
        let (rows, mut playhead) =
            (&self.groups[group].rows, self.groups[group].playhead(row, from));
        let timetable = &mut playhead.timetable;
        let [settled, elapsed] = [from, now]
            .map(|time| timetable.elapsed(time).at_least(0.0).at_most(StintTime::MOST_TICKS));
        let (bounds, key) = (self.bounds.as_ref(), rows.key);
        let term = match key.dims {
            _ if settled >= timetable.duration => return,
            2 => Stint::<2>::of_row(rows, row).term(bounds, settled, elapsed),
            _ => Stint::<3>::of_row(rows, row).term(bounds, settled, elapsed),
        };
        if key.has(Stage::Homing) && term.ticks > elapsed.at_most(timetable.duration) {
            return;
        }
        (timetable.base, timetable.epoch) = (timetable.exact_elapsed(from), from);
        (timetable.duration, timetable.period) = (term.ticks, term.ticks);
        let key = Key { sections: key.sections.with(Detail::Renews, term.renews), ..key };
        self.refile(address, key.with_playhead(&playhead), &playhead, from);
    }

    /// Begins a new stint from where a shot is, with the velocity that `change` makes of its present one.
    #[inline(never)]
    fn redirect<const D: usize>(
        &mut self,
        address @ Address { group, row }: Address,
        now: f64,
        change: &dyn Fn(Vec3) -> Option<Vec3>,
    ) -> Result<(), Error> {
        let (rows, playhead) = (&self.groups[group].rows, self.groups[group].playhead(row, now));
        let ticks =
            playhead.timetable.elapsed(now).at_least(0.0).at_most(playhead.timetable.duration);
        let old = Stint::<D>::of_row(rows, row);
        let state = old.flight.state_at(old.flight.time_at(ticks));
        let Some(velocity) = change(widen(state.velocity)) else { return Ok(()) };
        let mut stint = old.rest_from(ticks);
        if !stint.flight.stages.has(Stage::Residue) {
            stint.flight.residue = [0.0; D];
        }
        stint.flight.set_velocity(velocity, widen(old.flight.direction(Scalar::ALL, &state)));
        let orders = rows.orders(row).and_then(|number| self.tables.orders.get(number)).cloned();
        let stint_time = (StintTime::following(&playhead, ticks, now), now);
        stint.describe(self, orders.as_ref(), stint_time, |store, entry| {
            store.replace(address, entry, now, now)
        })
    }
}

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Lets `change` give a shot a new velocity, from its present one. Returns whether it was there.
    pub(crate) fn redirect(
        &mut self,
        handle: Handle,
        change: impl Fn(Vec3) -> Option<Vec3>,
    ) -> Result<bool, Error> {
        self.bring_up_to_date(handle);
        match self.store.slots.get(handle) {
            Some(address) if dims::<M::Value>() == 2 => {
                self.store.redirect::<2>(address, self.clock.now(), &change)?
            }
            Some(address) => self.store.redirect::<3>(address, self.clock.now(), &change)?,
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Ends a shot where it is, with an event for the next step. One that was spawned after its whole flight was over
    /// ends as that did.
    pub(in crate::pool) fn end_shot(
        &mut self,
        handle: Handle,
        kind: EventKind,
    ) -> Option<M::Value> {
        self.store.slots.get(handle)?;
        self.bring_up_to_date(handle);
        let Some(address @ Address { group, row }) = self.store.slots.get(handle) else {
            return self.queued.last().map(Event::value);
        };
        let (rows, now) = (&self.store.groups[group].rows, self.clock.now());
        let timetable = rows.timetables.get(row, now);
        let event = Event::of_shot(
            rows,
            row,
            kind,
            timetable.elapsed(now).at_most(timetable.duration),
            0.0,
        );
        self.queued.push(event);
        self.store.remove(address);
        Some(event.value())
    }

    pub(crate) fn change_bounds(&mut self, bounds: Option<[[f32; 3]; 2]>) -> Result<(), Error> {
        if bounds == self.store.bounds {
            return Ok(());
        }
        self.pending_shots.try_reserve(self.len()).map_err(Error::out_of_memory)?;
        self.store.bounds = bounds;
        // By handle, since a row may move to another group.
        for group in self.store.occupied(false).filter(|group| !group.key().has(Stage::Homing)) {
            group.strips().for_each(|strip| self.pending_shots.extend(&group.rows.handles[strip]));
        }
        for handle in self.pending_shots.drain(..) {
            if let Some(address) = self.store.slots.get(handle) {
                self.store.fit_to_bounds(address, [self.clock.now(); 2]);
            }
        }
        Ok(())
    }
}
