//! Batches of tweens and followers, from columns. The reply is their handles.

use std::any::Any;

use tweenswarm::limits::MAX_ENTITIES;
use tweenswarm::{
    Ease, Error, Follower, Motion, Path, Pool, Repeat, Spatial, Tween, Vec2, Vec3, Vector, Wave,
};

use crate::column::Column;
use crate::failure::Failure;
use crate::host::{Outcome, Reply, mismatch};
use crate::memory::growing_call;
use crate::pool::AnyPool;

// The bits of `flags`, as in `batch.ts`.
const REPORT_START: u32 = 1;
const REPORT_LAPS: u32 = 2;
const REPORT_MARKS: u32 = 4;
const CONSTANT_SPEED: u32 = 8;
const HOLD: u32 = 16;

/// As in `batch.ts`.
const REPEATS: [Repeat; 4] =
    [Repeat::Restart, Repeat::PingPong, Repeat::PingPongSwapped, Repeat::Accumulate];

/// Builder calls that are made only if their option was given.
trait Optional: Sized {
    #[inline]
    fn with<T>(self, option: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match option {
            Some(given) => set(self, given),
            None => self,
        }
    }

    #[inline]
    fn when(self, wanted: bool, set: impl FnOnce(Self) -> Self) -> Self {
        if wanted { set(self) } else { self }
    }
}
impl<T> Optional for T {}

/// What tweens and followers have in common.
struct Batch {
    count: usize,
    flags: u32,
    ease: Ease,
    /// 0 is endless.
    laps: u32,
    repeat: Repeat,
    /// Duration, delay and tag.
    columns: [Column; 3],
}

impl Batch {
    fn spawn<M: Motion>(
        &self,
        pool: &mut Pool<M>,
        reply: &mut Reply,
        describe: impl Fn(usize) -> M,
    ) -> Outcome {
        // The core checks this too, but the room for so many handles would be refused first.
        if self.count > MAX_ENTITIES - pool.len() {
            return Err(Error::TooManyEntities.into());
        }
        // Before the spawn, so that a lack of memory for the handles changes nothing.
        reply.bytes(self.count.saturating_mul(8))?;
        let mut handles = Vec::new();
        handles.try_reserve_exact(self.count)?;
        pool.spawn_batch((0..self.count).map(describe), &mut handles)?;
        reply.handles(&handles)
    }
}

struct TweenBatch {
    batch: Batch,
    /// From, two controls, to and gap, and then the wave's cycles, amplitudes and phase.
    columns: [Column; 9],
}

impl TweenBatch {
    #[inline]
    fn tween<V: Vector>(&self, index: usize) -> Tween<V> {
        let Batch { flags, ease, laps, repeat, columns: [duration, delay, tag], .. } = &self.batch;
        let [from, first, second, to, gap, ..] = &self.columns;
        let (from, to) = (from.point::<V>(index), to.point::<V>(index));
        let shape = match (first.value::<V>(index), second.value::<V>(index)) {
            (Some(first), Some(second)) => Tween::cubic(from, first, second, to),
            (Some(control), None) => Tween::quadratic(from, control, to),
            (None, _) => Tween::line(from, to),
        };
        let repeated = match *laps {
            0 => shape.endless(*repeat),
            laps => shape.laps(laps, *repeat),
        };
        let tween = repeated
            .ease(ease.clone())
            .with(duration.number(index), Tween::duration)
            .with(delay.number(index), Tween::delay)
            .with(gap.number(index), Tween::gap)
            .with(tag.number(index), |tween, tag| tween.tag(tag as u64));
        // Each `when` copies the tween, and most batches have no flags.
        if *flags == 0 {
            return tween;
        }
        tween
            .when(flags & HOLD != 0, Tween::hold)
            .when(flags & REPORT_START != 0, Tween::report_start)
            .when(flags & REPORT_LAPS != 0, Tween::report_laps)
            .when(flags & CONSTANT_SPEED != 0, Tween::constant_speed)
    }

    #[inline]
    fn waving<V: Spatial>(&self, index: usize) -> Tween<V> {
        let [.., cycles, amplitude, end_amplitude, phase] = &self.columns;
        let wave = cycles.narrow(index).zip(amplitude.narrow(index)).map(|(cycles, amplitude)| {
            Wave::new(cycles, amplitude)
                .with(end_amplitude.narrow(index), Wave::end_amplitude)
                .with(phase.narrow(index), Wave::phase)
        });
        self.tween(index).with(wave, Tween::wave)
    }
}

/// Only a 2D or 3D pool is given a wave.
#[unsafe(no_mangle)]
extern "C" fn spawn_tweens(
    id: usize,
    count: usize,
    flags: u32,
    ease: isize,
    laps: u32,
    repeat: usize,
) -> f64 {
    growing_call(|host| {
        let [duration, delay, tag, columns @ ..] = host.columns::<12>();
        let (ease, repeat) = (host.objects.ease(ease)?, REPEATS[repeat]);
        let batch = Batch { count, flags, ease, laps, repeat, columns: [duration, delay, tag] };
        let (all, reply) = (TweenBatch { batch, columns }, &mut host.replies[0]);
        match host.objects.get(id)? {
            AnyPool::Tweens1(pool) => all.batch.spawn(pool, reply, |index| all.tween(index)),
            AnyPool::Tweens2(pool) => all.batch.spawn(pool, reply, |index| all.waving(index)),
            AnyPool::Tweens3(pool) => all.batch.spawn(pool, reply, |index| all.waving(index)),
            AnyPool::Tweens4(pool) => all.batch.spawn(pool, reply, |index| all.tween(index)),
            _ => Err(Failure::incompatible("a tween needs a pool of tweens")),
        }
    })
}

struct FollowerBatch {
    batch: Batch,
    /// Speed, starting distance, offset, translation, scale and angle.
    columns: [Column; 6],
}

impl FollowerBatch {
    #[inline]
    fn follower<V: Spatial>(&self, path: &Path<V>, index: usize) -> Follower<V> {
        let Batch { flags, ease, laps, repeat, columns: [duration, delay, tag], .. } = &self.batch;
        let [speed, start, offset, translation, scale, _] = &self.columns;
        let repeated = match *laps {
            0 => Follower::new(path).endless(*repeat),
            laps => Follower::new(path).laps(laps, *repeat),
        };
        repeated
            .ease(ease.clone())
            .with(duration.number(index), Follower::duration)
            .with(speed.narrow(index), Follower::speed)
            .with(delay.number(index), Follower::delay)
            .with(start.narrow(index), Follower::start_at)
            .with(offset.narrow(index), Follower::offset)
            .with(translation.value::<V>(index), Follower::translate)
            .with(scale.narrow(index), Follower::scale)
            .with(tag.number(index), |follower, tag| follower.tag(tag as u64))
            .when(flags & HOLD != 0, Follower::hold)
            .when(flags & REPORT_START != 0, Follower::report_start)
            .when(flags & REPORT_LAPS != 0, Follower::report_laps)
            .when(flags & REPORT_MARKS != 0, Follower::report_marks)
    }
}

fn as_path<V: Spatial>(object: &dyn Any) -> Outcome<&Path<V>> {
    object.downcast_ref().ok_or_else(mismatch)
}

/// Only a 2D pool is given angles.
#[unsafe(no_mangle)]
extern "C" fn spawn_followers(
    id: usize,
    count: usize,
    flags: u32,
    ease: isize,
    laps: u32,
    repeat: usize,
    path: usize,
) -> f64 {
    growing_call(|host| {
        let [duration, delay, tag, columns @ ..] = host.columns::<9>();
        let (ease, repeat) = (host.objects.ease(ease)?, REPEATS[repeat]);
        let batch = Batch { count, flags, ease, laps, repeat, columns: [duration, delay, tag] };
        let (all, reply) = (FollowerBatch { batch, columns }, &mut host.replies[0]);
        match host.objects.pair(id, path)? {
            (AnyPool::Followers2(pool), path) => {
                let (path, [.., angle]) = (as_path::<Vec2>(path)?, &all.columns);
                let turned =
                    |i| all.follower(path, i).with(angle.narrow(i), Follower::<Vec2>::rotate);
                all.batch.spawn(pool, reply, turned)
            }
            (AnyPool::Followers3(pool), path) => {
                let path = as_path::<Vec3>(path)?;
                all.batch.spawn(pool, reply, |index| all.follower(path, index))
            }
            _ => Err(Failure::incompatible("a follower needs a pool of followers")),
        }
    })
}
