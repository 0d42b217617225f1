//! Checking a follower, and turning it into a row.

#[cfg(feature = "shots")]
use {
    crate::flight::{Firing, Salvo},
    crate::pool::AnySalvo,
    std::sync::Arc,
};

use super::{Follower, Placement};
use crate::error::in_range;
use crate::kernel::{Detail, Key, SectionNumbers, Shape, Stage};
use crate::limits::{MAX_COORDINATE, MAX_FACTOR};
use crate::pool::{Describe, Entry, Store};
use crate::time::{AgeScale, PathUnits, SECOND, Schedule, round};
use crate::value::{VALUE_KINDS, check_coordinates, coordinates, dims, unit_rotation};
use crate::{Error, Repeat, Spatial};

impl<V: Spatial> Describe for Follower<V> {
    const KIND: u32 = VALUE_KINDS + V::KIND;
    const IS_FOLLOWER: bool = true;

    fn describe<R>(
        &self,
        store: &mut Store,
        now: f64,
        put: impl FnOnce(&mut Store, &Entry<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let route = &self.path.route;
        check_coordinates("the starting distance", self.start.as_slice())?;
        if self.rate < 0.0 {
            let needs = "a rate from 0 up: to send it the other way, use `backwards`";
            return Err(Error::Incompatible { what: "spawning a follower", needs });
        }
        let rate = in_range("the rate", self.rate, 0.0, MAX_FACTOR)?;
        let Schedule { laps, repeat, duration, .. } = self.schedule;
        if !matches!(repeat, Repeat::Restart | Repeat::PingPong) {
            return Err(Error::Incompatible {
                what: "a follower",
                needs: "laps that restart or ping-pong, and not swapped or accumulated ones",
            });
        }
        // At a speed, a path of no length is covered at once, however many times.
        let covered = PathUnits::is_point(route.length) && laps.is_some() && self.speed.is_some();
        // Of laps that take no time, only as many are kept as end at the same place.
        let instant = self.speed.is_none() && round(duration * SECOND) == 0.0;
        let laps = laps.map(|laps| match laps {
            2.. if instant && repeat.turns_back() => 2 - laps % 2,
            2.. if instant || covered => 1,
            _ => laps,
        });
        let schedule = Schedule { laps, ..self.schedule };
        let (mut playhead, units) = match self.speed {
            Some(speed) => PathUnits::at_speed(
                route.length,
                in_range("the speed", speed, 0.0, MAX_COORDINATE)?,
                schedule,
                now,
            )?,
            None => PathUnits::in_duration(route.length, schedule, now)?,
        };
        if rate != 1.0 {
            playhead.notes.rate *= f64::from(rate.abs());
            playhead.timetable.rate = playhead.notes.rate;
        }
        let fraction = match self.start.map(|start| route.way(start.into())) {
            _ if covered => 1.0,
            // The seam of a closed path is where it would have started anyway.
            Some(way) if self.backwards && (way > 0.0 || !route.closed) => {
                self.ease.time_of(1.0 - way)
            }
            Some(way) if way > 0.0 => self.ease.time_of(way),
            _ => 0.0,
        };
        let unmoved = AgeScale::new(units, &playhead.timetable);
        let age = unmoved.age(&playhead.timetable, now);
        playhead.start_at(fraction, self.report_marks);

        let mut optional = SectionNumbers::NONE;
        if self.backwards {
            optional.add(Stage::Backwards, &[]);
        }
        if route.closed {
            optional.add(Stage::Wrap, &[]);
        }
        if let Some(offset) = self.offset {
            check_coordinates("the offset", &[offset])?;
            optional.add(Stage::Sidestep, &[offset]);
        }
        if let Some(placement) = &self.placement {
            placement.add_columns(&mut optional)?;
        }
        optional.add(Detail::Units, &units.columns());
        optional.add(Detail::Age, &unmoved.giving(age, &playhead.timetable, now).columns());
        if covered {
            optional.add(Detail::PointPath, &[]);
        }
        if let Some(hitbox) = self.hitbox {
            optional.add(Detail::Hitbox, &hitbox.checked()?.columns());
        }
        put(
            store,
            &Entry {
                key: Key::new(
                    &playhead,
                    self.ease.kind,
                    Shape::Path,
                    optional.sections,
                    dims::<V>() as u8,
                ),
                playhead: &playhead,
                ease: &self.ease,
                numbers: &[],
                route: Some(route),
                orders: None,
                shown: &[],
                optional: &optional,
                tag: self.tag,
            },
        )
    }

    fn check_alone(&self) -> Result<(), Error> {
        self.describe_to(&mut Store::new(Self::KIND, 0), 0.0, &mut |_, _| Ok(()))
    }

    #[cfg(feature = "shots")]
    fn into_any_salvo(self, firing: Firing) -> Arc<AnySalvo> {
        Arc::new(Salvo { firing, motion: self })
    }
}

impl<V: Spatial> Placement<V> {
    fn add_columns(&self, columns: &mut SectionNumbers) -> Result<(), Error> {
        let scale = in_range("the scale", self.scale, 0.0, MAX_FACTOR)?;
        check_coordinates("a coordinate of the translation", coordinates(&[self.translation]))?;
        let unit = unit_rotation(self.rotation.to_array())?;
        let [_, _, z, w] = unit.map(f64::from);
        columns.add(Stage::Placement, &[scale]);
        columns.add(Stage::Placement, coordinates(&[self.translation]));
        if dims::<V>() == 2 {
            columns.add(
                Stage::Placement,
                &[w * w - z * z, 2.0 * z * w].map(|x| (x / (w * w + z * z)) as f32),
            );
        } else {
            columns.add(Stage::Placement, &unit);
        }
        Ok(())
    }
}
