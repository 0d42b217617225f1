//! Firing a follower in a pattern.

use glam::{Mat3, Quat};

use super::Follower;
use crate::flight::{Burst, Frame, Placing};
use crate::hit::Hitbox;
use crate::lanes::{Scalar, vector};
use crate::pattern::by_reference;
use crate::pool::{Ammunition, Describe, Discharge, Store};
use crate::storage::Checksum;
use crate::value::{dims, from_coordinates, in_space};
use crate::{Error, Spatial};

by_reference!(Follower);

impl<V: Spatial> Ammunition for Follower<V> {
    fn tag(&self) -> u64 {
        self.tag
    }

    fn check(&self, _: &Store) -> Result<(), Error> {
        self.check_alone()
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
            path,
            speed,
            schedule,
            ease,
            rate,
            backwards,
            start,
            offset,
            placement,
            report_marks,
            hitbox,
            tag,
        } = self;
        schedule.add_to(checksum);
        checksum.add(&[*rate]);
        checksum.add(&[(*backwards).into(), (*report_marks).into(), *tag]);
        for number in [speed, start, offset] {
            checksum.add_option(*number);
        }
        checksum.add_option(placement.map(|it| it.translation));
        checksum.add_option(placement.map(|it| it.rotation));
        checksum.add_option(placement.map(|it| it.scale));
        checksum.add_option(hitbox.map(Hitbox::columns));
        checksum.add(&[path.route.checksums]);
        ease.add_to(checksum);
    }
}

impl<V: Spatial> Follower<V> {
    fn fire_one(
        &self,
        store: &mut Store,
        &Placing { at, frame, speed }: &Placing,
        discharge: &Discharge<'_>,
    ) -> Result<(), Error> {
        let Frame { forward, left, up } = frame;
        let turn = Quat::from_mat3(&Mat3::from_cols(forward, left, up)).to_array();
        let mut follower = self.clone().placed(|own| {
            own.translation =
                from_coordinates(&(frame.turn(in_space(own.translation)) + at).to_array());
            own.rotation =
                Quat::from_array(vector::compose::<Scalar>(turn, own.rotation.to_array()));
        });
        follower.speed = self.speed.map(|own| own * speed);
        follower.schedule.duration /= f64::from(speed);
        // One that is frozen has gone nowhere since, and can have no delay.
        if follower.speed != Some(0.0) {
            follower.schedule.hasten(discharge.lag * f64::from(self.rate));
        }
        follower.describe(store, discharge.now, |store, entry| discharge.insert(store, entry))
    }
}
