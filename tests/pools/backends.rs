//! One pool on every backend, kept in step.

use std::fmt::Debug;

use bytemuck::cast_slice;
use tweenswarm::{Backend, Handle, Motion, Pool, Vector};

pub struct Backends<M: Motion>(Vec<Pool<M>>);

/// Every output of one row.
pub struct Row<V> {
    pub handle: Handle,
    pub tag: u64,
    pub value: V,
    pub direction: V,
    pub progress: f32,
}

impl<M: Motion> Backends<M> {
    pub fn new() -> Self {
        let pool = |backend| {
            let mut pool = Pool::new();
            pool.set_backend(backend).unwrap();
            pool
        };
        Self(Backend::available().map(pool).collect())
    }

    pub fn first(&self) -> &Pool<M> {
        &self.0[0]
    }

    /// Runs `call` on every backend, which must agree to the bit.
    #[track_caller]
    pub fn all<R: Debug>(&mut self, call: impl FnMut(&mut Pool<M>) -> R) -> R {
        let mut results: Vec<R> = self.0.iter_mut().map(call).collect();
        // Unlike `==`, the printed form tells 0 from -0.
        let printed: Vec<String> = results.iter().map(|result| format!("{result:?}")).collect();
        assert!(printed.iter().all(|one| *one == printed[0]), "{printed:#?}");
        results.swap_remove(0)
    }

    pub fn handles(&self) -> Vec<Handle> {
        let mut handles = Vec::new();
        self.first().for_each_batch(|batch| handles.extend(batch.handles()));
        handles
    }

    /// The values `offset` seconds from now, which must have the same bits on every backend.
    pub fn values_at(&self, offset: f64) -> Vec<M::Value> {
        let bits = self.all_equal(|pool| {
            let mut values = vec![bytemuck::Zeroable::zeroed(); pool.len()];
            pool.sample().at(offset).values(&mut values).write().unwrap();
            cast_slice::<M::Value, u32>(&values).to_vec()
        });
        bits.chunks(size_of::<M::Value>() / 4)
            .map(|bits| bytemuck::pod_read_unaligned(cast_slice(bits)))
            .collect()
    }

    fn all_equal<R: PartialEq>(&self, read: impl Fn(&Pool<M>) -> R) -> R {
        let first = read(self.first());
        self.0[1..].iter().for_each(|other| assert!(read(other) == first, "{}", other.backend()));
        first
    }
}

impl<M: Motion<Value: Vector>> Backends<M> {
    /// The velocities, which must have the same bits on every backend, however they are read.
    pub fn velocities(&self) -> Vec<(Handle, M::Value)> {
        let sampled = |pool: &Pool<M>| {
            let mut velocities = Vec::<M::Value>::new();
            pool.sample().velocities(&mut velocities).write().unwrap();
            velocities
        };
        self.all_equal(|pool| cast_slice::<M::Value, u32>(&sampled(pool)).to_vec());
        let rows: Vec<_> = self.handles().into_iter().zip(sampled(self.first())).collect();
        for &(handle, velocity) in rows.iter().step_by(5) {
            assert_eq!(self.first().velocity(handle), Some(velocity));
        }
        rows
    }

    /// The rows, which must have the same bits on every backend, however they are read.
    pub fn rows(&self) -> Vec<Row<M::Value>> {
        let (n, zero) = (self.first().len(), bytemuck::Zeroable::zeroed());
        let frame = |pool: &Pool<M>| {
            let (mut frame, mut alone) =
                ((vec![zero; n], vec![zero; n], vec![0.0; n], vec![0; n]), vec![zero; n]);
            let sample = pool.sample().values(&mut frame.0).directions(&mut frame.1);
            assert_eq!(sample.fractions(&mut frame.2).tags(&mut frame.3).write(), Ok(n));
            pool.write_values(&mut alone).unwrap();
            let bytes = [
                cast_slice::<M::Value, u8>(&frame.0),
                cast_slice(&frame.1),
                cast_slice(&frame.2),
                cast_slice(&frame.3),
            ]
            .concat();
            assert_eq!(alone, frame.0);
            (frame, bytes)
        };
        let (pool, ((values, directions, progress, tags), bytes)) =
            (self.first(), frame(self.first()));
        self.0[1..]
            .iter()
            .for_each(|other| assert!(frame(other).1 == bytes, "{}", other.backend()));
        let row = |(row, handle): (usize, Handle)| {
            assert_eq!(
                (pool.value(handle), pool.direction(handle)),
                (Some(values[row]), Some(directions[row]))
            );
            Row {
                handle,
                tag: tags[row],
                value: values[row],
                direction: directions[row],
                progress: progress[row],
            }
        };
        self.handles().into_iter().enumerate().map(row).collect()
    }
}
