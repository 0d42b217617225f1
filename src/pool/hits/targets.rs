//! Making targets of a pool's own entities.

use bytemuck::Pod;
use glam::Vec3;

use crate::hit::check_count;
use crate::kernel::{self, StepTimes, Travel};
use crate::lanes::{BLOCK, CacheLine};
use crate::limits::MAX_COORDINATE;
use crate::storage::make_room;
use crate::value::dims;
use crate::{Error, Hitbox, Motion, Pool, Spatial, Target};

impl<M: Motion<Value: Spatial>, P: Pod> Pool<M, P> {
    /// Replaces the contents of `targets` with this pool's entities as they moved in its latest step, for
    /// another pool to [step against](Pool::step_against). Step this pool first, and by the same time.
    ///
    /// Each is a circle or a sphere with its [hitbox's](Hitbox) radius. Its id is its handle and its mask is its
    /// layers. One that curved is several targets with one id, and one that is in its delay is none. Those that
    /// finished in the step are there only if the pool [keeps them](Pool::keep_finished).
    ///
    /// Call it straight after the step. It [looks back](crate::Sample::at) from each entity's present timing, so
    /// after a spawn, a seek, a new distance, a pause or a new rate it gives a way that the entity never took.
    /// Likewise one that a pattern fired within the step, [part-way along](crate::Follower::start_at) or with a
    /// negative delay, is there before its birth. A follower that [reports its start](crate::Follower::report_start)
    /// is never behind the distance that it starts at.
    ///
    /// # Errors
    /// If there would be more than [`MAX_TARGETS`](crate::limits::MAX_TARGETS), or there is no memory for them. It is then left empty.
    pub fn write_targets(&self, targets: &mut Vec<Target<M::Value>>) -> Result<(), Error> {
        let (now, mut result) = (self.now(), Ok(()));
        let step = StepTimes { before: self.clock.before(), now, recent: now };
        let mut sampler = self.sampler(now);
        sampler.with_finished = true;
        targets.clear();
        let (strips, rules) = (&mut sampler.strips(), (step, self.rules.tolerance));
        kernel::each_travel(self.engine, strips, rules, &mut |travel| {
            if result.is_ok() {
                result = add(targets, travel, self.rules.hitbox);
            }
            result.is_ok()
        });
        result.inspect_err(|_| targets.clear())
    }
}

/// `usual` is the hitbox of those with none of their own.
fn add<V: Spatial>(
    targets: &mut Vec<Target<V>>,
    travel: Travel<'_>,
    usual: Hitbox,
) -> Result<(), Error> {
    let mut make_room = |more: usize| {
        let len = targets.len() + more;
        check_count(len).and_then(|()| make_room(targets, len))
    };
    match travel {
        Travel::Straight { rows, range, ends } => {
            make_room(range.len())?;
            targets.extend(range.clone().zip(&rows.handles[range]).map(|(row, &handle)| {
                let point = |[x, y, z]: &[CacheLine; 3]| {
                    let lane = row % BLOCK;
                    Vec3::new(x.0[lane], y.0[lane], if dims::<V>() == 3 { z.0[lane] } else { 0.0 })
                };
                let (from, to) = (point(&ends[0]), point(&ends[1]));
                let hitbox = rows.hitbox(row).unwrap_or(usual);
                Target::passing(handle.into(), hitbox, [to, to - from], [0.0, 1.0])
            }));
        }
        Travel::Traced { handle, hitbox, chords } => {
            make_room(chords.len())?;
            // An ease can overshoot the range that a target must be in.
            let confine =
                |v: Vec3| v.clamp(Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE));
            targets.extend(chords.iter().map(|chord| {
                let [from, to] = chord.points.map(|point| confine(point.as_vec3()));
                let (hitbox, during) = (hitbox.unwrap_or(usual), chord.shares.map(|it| it as f32));
                Target::passing(handle.into(), hitbox, [to, confine(to - from)], during)
            }));
        }
    }
    Ok(())
}
