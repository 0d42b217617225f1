//! Firing a tween in a pattern.

use glam::Vec3;

use super::Tween;
use crate::flight::{Burst, Placing};
use crate::pattern::by_reference;
use crate::pool::{Ammunition, Describe, Discharge, Store};
use crate::storage::Checksum;
use crate::value::{coordinates_mut, dims};
use crate::{Ease, Error, Spatial, Value};

by_reference!(Tween);

impl<V: Value> Ammunition for Tween<V> {
    fn tag(&self) -> u64 {
        self.tag
    }

    fn check(&self, store: &Store) -> Result<(), Error> {
        self.check_alone()?;
        store.tables.anchors.check(self.anchor)
    }

    fn fire(
        &self,
        store: &mut Store,
        burst: Burst<'_>,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error> {
        let fire = |placing: &Placing| self.fire_one(store, placing, discharge);
        if const { dims::<V>() == 2 } { burst.each::<2, _>(fire) } else { burst.each::<3, _>(fire) }
    }

    fn add_to(&self, checksum: &mut Checksum) {
        checksum.add_fields(&Self { ease: Ease::LINEAR, even: self.is_even(), ..self.clone() });
        self.ease.add_to(checksum);
    }
}

impl<V: Value> Tween<V> {
    fn fire_one(
        &self,
        store: &mut Store,
        &Placing { at, frame, speed }: &Placing,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error> {
        let place = |value: &mut V, shift: Vec3| {
            let (coordinates, mut own) = (coordinates_mut(value), [0.0; 3]);
            own.iter_mut().zip(&*coordinates).for_each(|(to, from)| *to = *from);
            let placed = frame.turn(own.into()) + shift;
            coordinates.iter_mut().zip(placed.to_array()).for_each(|(to, from)| *to = from);
        };
        let mut tween = self.clone();
        tween.points[..self.shape.points()]
            .iter_mut()
            .chain(&mut tween.shown)
            .for_each(|point| place(point, at));
        if let Some(velocity) = &mut tween.velocity {
            place(velocity, Vec3::ZERO);
        }
        if let Some(wave) = tween.wave.as_mut().filter(|_| dims::<V>() == 3) {
            wave.axis = frame.turn(wave.axis);
        }
        tween.schedule.duration /= f64::from(speed);
        tween.schedule.hasten(discharge.lag);
        if tween.effect.is_some() {
            return tween.describe_fully(store, discharge.now, Some(&frame), |store, entry| {
                discharge.insert(store, entry)
            });
        }
        tween.describe(
            store,
            discharge.now,
            #[inline(always)]
            |store, entry| discharge.insert(store, entry),
        )
    }
}
