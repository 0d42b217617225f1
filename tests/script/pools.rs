//! The calls that every pool has, and what must hold after each.

use std::collections::BTreeSet;

use bytemuck::bytes_of;
use tweenswarm::limits::MAX_ENTITIES;
use tweenswarm::{
    Backend, Buffer, EventKind, Follower, Handle, Pool, Quat, Shot, Snapshot, Transform, Tween,
    Vec2, Vec3, Vec4,
};

use super::dice::Dice;
use super::log::Log;
use super::motions::{Done, Subject};
use super::patterns::Props;

/// [`play`] for each kind of pool.
pub const KINDS: [fn(Dice, Backend) -> u64; 10] = [
    play::<Tween<f32>>,
    play::<Tween<Vec2>>,
    play::<Tween<Vec3>>,
    play::<Tween<Vec4>>,
    play::<Tween<Quat>>,
    play::<Tween<Transform>>,
    play::<Follower<Vec2>>,
    play::<Follower<Vec3>>,
    play::<Shot<Vec2>>,
    play::<Shot<Vec3>>,
];

/// Plays a past and saves it, and then two futures from there. The first is then played again,
/// both in the pool that has seen the second and in an unrelated one. Returns a hash of it all.
fn play<M: Subject>(mut d: Dice, backend: Backend) -> u64 {
    let (past, future, other_future) = (d.split(3), d.split(2), d);
    let (mut game, mut unrelated) = (Game::<M>::new(backend), Game::new(Backend::Scalar));
    let (mut log, mut saved) = (Log::default(), Snapshot::new());
    log.note(unrelated.run(other_future));
    unrelated.pool.save(&mut saved).unwrap();

    log.note(game.run(past));
    game.pool.save(&mut saved).unwrap();
    let (roll, checksum) = (game.roll.clone(), game.pool.checksum());
    assert_eq!([saved.checksum(), game.pool.clone().checksum()], [checksum; 2]);
    let first_time = game.run(future);
    let again = |game: &mut Game<M>, d| {
        game.pool.restore(&saved).unwrap();
        assert_eq!(game.pool.checksum(), checksum);
        game.roll = roll.clone();
        game.run(d)
    };
    log.note((first_time, again(&mut game, other_future)));
    assert_eq!(again(&mut game, future), first_time, "after a rollback");
    assert_eq!(again(&mut unrelated, future), first_time, "in another pool, on scalar");
    log.hash()
}

/// The host's own account of its entities.
#[derive(Clone, Default)]
struct Roll {
    spawned: Vec<Handle>,
    /// Those that have not been removed, and whose last event has not come.
    open: BTreeSet<Handle>,
    /// Those of them that were finished or stopped by a call.
    leaving: usize,
    props: Props,
}

impl Roll {
    /// Takes in an entity that a pattern has fired, unless it is known.
    fn adopt(&mut self, handle: Handle) {
        if self.open.insert(handle) {
            assert!(self.props.may_fire && !self.spawned.contains(&handle), "{handle:?}");
            self.spawned.push(handle);
        }
    }
}

struct Game<M: Subject> {
    pool: Pool<M>,
    roll: Roll,
}

impl<M: Subject> Game<M> {
    fn new(backend: Backend) -> Self {
        let mut pool = Pool::new();
        pool.set_backend(backend).unwrap();
        Self { pool, roll: Roll::default() }
    }

    fn run(&mut self, mut d: Dice) -> u64 {
        let (mut log, mut checksum) = (Log::default(), self.pool.checksum());
        while !d.is_spent() {
            let handles = [(); 3].map(|()| self.handle(&mut d));
            let done = self.call(&handles, &mut d, &mut log);
            let before = std::mem::replace(&mut checksum, self.pool.checksum());
            assert!(done == Ok(true) || checksum == before, "{done:?} changed the pool");
            assert_eq!(self.pool.len(), self.roll.open.len() - self.roll.leaving);
            let done = log.outcome(done);
            log.note((done, checksum));
            self.read(handles[0], &mut d, &mut log);
        }
        log.hash()
    }

    /// Mostly a recent one.
    fn handle(&self, d: &mut Dice) -> Handle {
        let (spawned, back) = (&self.roll.spawned, d.byte());
        let back = usize::from(if back < 200 { back % 3 } else { back - 200 });
        spawned.iter().rev().nth(back).copied().unwrap_or(Handle::from(u64::MAX - back as u64))
    }

    /// Anything but `Ok(true)` claims to have changed nothing.
    fn call(&mut self, handles: &[Handle], d: &mut Dice, log: &mut Log) -> Done {
        let (Self { pool, roll }, handle) = (&mut *self, handles[0]);
        let (call, len) = (d.below(50), pool.len());
        let done = match call {
            0..8 => self.spawn(d, log),
            8..16 => self.step(d.wide(0.0, 0.5), d, log),
            16..23 => M::steer(pool, handles, d, log),
            23 | 24 => pool.set_rate(handle, d.number(-3.0, 5.0)),
            25 | 26 => pool.seek(handle, d.wide(-1.0, 3.0)),
            27 => pool.set_curve_time(handle, d.wide(-1.0, 3.0)),
            28 => Ok(pool.pause(handle)),
            29 | 30 => Ok(pool.resume(handle)),
            31 => Ok(pool.restart(handle)),
            32 => Ok(pool.set_tag(handle, d.below(8) as u64)),
            33 => {
                let value = if d.one_in(2) { pool.finish(handle) } else { pool.stop(handle) };
                log.floats(value.as_slice());
                roll.leaving += usize::from(value.is_some());
                Ok(value.is_some())
            }
            34 => self.remove(handles, d),
            35 => pool.set_time_scale(d.number(0.0, 2.0)).map(|()| true),
            36 => {
                if d.one_in(6) {
                    pool.pause_clock()
                } else {
                    pool.resume_clock()
                }
                Ok(true)
            }
            37 => {
                let count = d.pick(&[0, 1, 300, MAX_ENTITIES + 1, usize::MAX]);
                pool.reserve(count, &M::make(&mut roll.props, d, log)).map(|()| false)
            }
            38 => {
                pool.shrink_to_fit();
                Ok(true)
            }
            39 => pool.set_motion(handle, M::make(&mut roll.props, d, log)),
            40 => {
                pool.keep_finished(!d.one_in(4));
                Ok(true)
            }
            41 => self.step(0.0, d, log),
            42 | 43 => M::HITS.map_or(Ok(false), |hits| (hits.arm)(pool, handle, d)),
            _ => M::direct(pool, &mut roll.props, d, log),
        };
        if !matches!(call, 16..32) {
            return done;
        }
        // A shot that was spawned past the end of its life finishes as it is steered.
        let ended = len - self.pool.len();
        self.roll.leaving += ended;
        done.map(|was_there| was_there || ended > 0)
    }

    fn spawn(&mut self, d: &mut Dice, log: &mut Log) -> Done {
        let Self { pool, roll } = self;
        let (first, before) = (M::make(&mut roll.props, d, log), roll.spawned.len());
        if d.one_in(3) {
            let count = d.pick(&[1, 5, 15, 16, 40, usize::MAX]);
            let batch = std::iter::repeat_n(first, count).chain([M::make(&mut roll.props, d, log)]);
            let mut handles = vec![Handle::NULL];
            pool.spawn_batch(batch, &mut handles)
                .inspect_err(|_| assert_eq!(handles, [Handle::NULL]))?;
            roll.spawned.extend(handles);
        } else {
            let is_sound = first.check().is_ok();
            roll.spawned.push(pool.spawn(first).inspect_err(|_| assert!(!is_sound))?);
            assert!(is_sound);
        }
        for &handle in &roll.spawned[before..] {
            assert!(roll.open.insert(handle));
            log.note(handle);
        }
        Ok(true)
    }

    fn step(&mut self, dt: f64, d: &mut Dice, log: &mut Log) -> Done {
        let mut events = Vec::new();
        match M::HITS.filter(|_| d.one_in(2)) {
            Some(hits) => (hits.step)(&mut self.pool, dt, &mut events, d, log)?,
            None => self.pool.step(dt, &mut events)?,
        }
        for event in &events {
            log.event(event);
            match event.kind() {
                EventKind::Overflowed { .. } => assert_eq!(event.handle(), Handle::NULL),
                EventKind::Finished
                | EventKind::Stopped
                | EventKind::LeftBounds
                | EventKind::Hit => {
                    self.roll.adopt(event.handle());
                    self.roll.open.remove(&event.handle());
                }
                _ => self.roll.adopt(event.handle()),
            }
        }
        self.pool
            .for_each_batch(|batch| batch.handles().iter().for_each(|&one| self.roll.adopt(one)));
        // Its printed form has its direction too.
        log.note(events.last());
        self.roll.leaving = 0;
        Ok(true)
    }

    fn remove(&mut self, handles: &[Handle], d: &mut Dice) -> Done {
        let Self { pool, roll } = self;
        let there: Vec<Handle> =
            roll.open.iter().copied().filter(|&one| pool.contains(one)).collect();
        let count = match d.below(16) {
            0..6 => usize::from(pool.remove(handles[0])),
            6..12 => pool.remove_batch(handles),
            12..15 => pool.remove_tagged(d.below(8) as u64),
            _ => {
                pool.clear();
                (roll.open, roll.leaving) = (BTreeSet::new(), 0);
                assert!(pool.is_empty());
                return Ok(true);
            }
        };
        let gone = there.iter().filter(|&&one| !pool.contains(one) && roll.open.remove(&one));
        assert_eq!(gone.count(), count);
        Ok(count > 0)
    }

    fn read(&self, handle: Handle, d: &mut Dice, log: &mut Log) {
        let pool = &self.pool;
        log.note((pool.time(), pool.time_scale(), pool.is_clock_paused(), pool.tag(handle)));
        log.note((pool.value(handle), pool.rate(handle), pool.curve_time(handle)));
        if let Some(p) = pool.progress(handle) {
            assert!((0.0..=1.0).contains(&p.fraction()));
            log.note((p.fraction(), p.lap(), p.elapsed(), p.total()));
            log.note((p.has_started(), p.is_heading_back(), p.is_paused()));
        }
        pool.for_each_batch(|batch| {
            log.floats(batch.values());
            log.bytes(&batch.handles().iter().map(|&one| one.into()).collect::<Vec<u64>>());
            if let Some(row) = batch.handles().iter().position(|&one| one == handle) {
                let both = [pool.value(handle).unwrap(), batch.values()[row]];
                assert_eq!(bytes_of(&both[0]), bytes_of(&both[1]), "{both:?}");
            }
        });
        match d.below(8) {
            0 | 1 => M::read(pool, handle, d, log),
            2 => {
                let later = log.outcome(pool.predict(handle, d.wide(0.0, 3.0)));
                log.note(later);
            }
            3 => {
                let mut progress = Vec::new();
                let visit = |batch: &tweenswarm::Batch<_>| progress.extend(batch.fractions());
                log.outcome(pool.for_each_batch_at(d.wide(-1.0, 1.0), visit));
                log.floats::<f32>(&progress);
            }
            4 => self.write_instances(d, log),
            5 => self.write_some(d, log),
            6 => M::HITS.into_iter().for_each(|hits| (hits.read)(pool, handle, d, log)),
            _ => {}
        }
    }

    /// With rows left out, added and appended.
    fn write_some(&self, d: &mut Dice, log: &mut Log) {
        let (mut values, mut ages) = (Vec::<M::Value>::new(), Vec::new());
        let mut sample =
            self.pool.sample().at(d.wide(-0.5, 0.5)).after(d.pick(&[0, 0, 3, usize::MAX]));
        if d.one_in(2) {
            sample = sample.only_started();
        }
        if d.one_in(2) {
            sample = sample.with_finished();
        }
        let rows = log.outcome(sample.values(&mut values).ages(&mut ages).write());
        assert_eq!([values.len(), ages.len()], [rows.unwrap_or(0); 2]);
        log.floats(&values);
        log.floats::<f32>(&ages);
    }

    /// Into a buffer that may be too short, at strides and offsets that may be absurd.
    fn write_instances(&self, d: &mut Dice, log: &mut Log) {
        let rows = self.pool.len().saturating_sub(d.one_in(8).into());
        let mut size = |usual| if d.one_in(16) { d.pick(&[0, 3, 61, usize::MAX]) } else { usual };
        let (stride, offsets) = (size(56), [size(12), size(8)]);
        let (mut memory, mut tags) = (vec![7_u8; rows * 56], vec![7_u64; rows * 2]);
        let written = (self.pool.sample().at(d.wide(-0.5, 0.5)))
            .instances(&mut memory, stride)
            .values(Buffer::field(offsets[0]))
            .fractions(Buffer::field(offsets[1]))
            .tags(Buffer::strided(&mut tags, 8, 16))
            .write();
        if log.outcome(written).is_none() {
            assert!(memory.iter().all(|&byte| byte == 7) && tags.iter().all(|&tag| tag == 7));
        } else if (stride, offsets) == (56, [12, 8]) {
            log.floats(&bytemuck::pod_collect_to_vec::<u8, f32>(&memory));
        }
        log.bytes(&memory);
        log.bytes(&tags);
    }
}
