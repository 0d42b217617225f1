//! Firing a tween in a pattern.

use glam::Vec3;

use super::smoothing::Form;
use super::{Tween, Wave};
use crate::flight::{Burst, Placing};
use crate::hit::Hitbox;
use crate::pattern::by_reference;
use crate::pool::{Ammunition, Describe, Discharge, Store};
use crate::storage::Checksum;
use crate::value::{coordinates_mut, dims};
use crate::{Error, Spatial, Value};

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
        let Self {
            shape,
            points,
            schedule,
            ease,
            even: _,
            wave,
            effect,
            turn,
            velocity,
            smoothing,
            shown,
            anchor,
            hitbox,
            tag,
        } = self;
        checksum.add(&[shape.code().into(), self.is_even().into(), *tag]);
        checksum.add(points);
        schedule.add_to(checksum);
        ease.add_to(checksum);
        checksum.add_option(wave.map(|Wave { cycles, phase, amplitudes: [first, last], axis }| {
            [cycles, phase, first, last, axis.x, axis.y, axis.z]
        }));
        checksum.add_option(effect.map(|effect| [effect.stage as u64, effect.seed]));
        checksum.add_option(effect.map(|effect| effect.strength));
        checksum.add_option(effect.and_then(|effect| effect.swings));
        checksum.add_option(smoothing.map(|smoothing| match smoothing.form {
            Form::Speed(speed) => [0.0, speed.into()],
            Form::HalfLife(seconds) => [1.0, seconds],
        }));
        checksum.add_option(smoothing.and_then(|smoothing| smoothing.tolerance));
        checksum.add_option(*turn);
        checksum.add_option(*velocity);
        checksum.add_option(*shown);
        checksum.add_option(anchor.map(u64::from));
        checksum.add_option(hitbox.map(Hitbox::columns));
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
