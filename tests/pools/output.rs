//! Buffers, batches, sampling between steps, and threads.

use tweenswarm::{Backend, Buffer, Ease, Error, Handle, Repeat, Tween, Tweens, Vec3, reference};

use crate::{assert_near, percent, pool_of, step};

fn tween(tag: u64) -> Tween<Vec3> {
    let x = (tag % 1000) as f32;
    let ease = [Ease::QUAD_OUT, Ease::SINE_IN, Ease::BACK_OUT][tag as usize % 3].clone();
    let laps = if tag.is_multiple_of(11) { 3 } else { 1 };
    let curve = Tween::quadratic([x, 1.0, 2.0], [3.0, -x, 4.0], [5.0, 6.0, x]).ease(ease);
    curve.delay((tag % 10) as f64 * 0.1).laps(laps, Repeat::PingPong).tag(tag)
}

fn swarm(count: u64) -> Tweens<Vec3> {
    let mut pool = Tweens::new();
    pool.spawn_batch((0..count).map(tween), &mut Vec::new()).unwrap();
    step(&mut pool, 0.55);
    pool
}

type Frame = (Vec<Vec3>, Vec<Vec3>, Vec<f32>, Vec<u64>);

fn frame(pool: &Tweens<Vec3>, offset: f64) -> Frame {
    let n = pool.len();
    let mut frame = (vec![Vec3::NAN; n], vec![Vec3::NAN; n], vec![f32::NAN; n], vec![u64::MAX; n]);
    let sample = pool.sample().at(offset).values(&mut frame.0).directions(&mut frame.1);
    assert_eq!(sample.fractions(&mut frame.2).tags(&mut frame.3).write(), Ok(n));
    frame
}

#[test]
fn every_kind_of_buffer_gets_the_same_rows_and_nothing_else() {
    for count in [0, 1, 15, 16, 17, 47, 255, 256, 257, 1000] {
        let (pool, n) = (swarm(count), count as usize);
        let (mut values, mut arrays, mut flat) =
            (vec![Vec3::MAX; n + 20], vec![[0.0; 3]; n], vec![0.0; 3 * n]);
        assert_eq!(pool.write_values(&mut values[..]), Ok(n));
        assert_eq!(values.split_off(n), [Vec3::MAX; 20]);
        pool.write_values(&mut arrays[..]).unwrap();
        pool.write_values(&mut flat).unwrap();
        assert_eq!(
            (bytemuck::cast_slice(&arrays), bytemuck::cast_slice(&flat)),
            (&values[..], &values[..])
        );

        for (offset, stride) in [(0, 12), (1, 12), (4, 32), (3, 13), (20, 32)] {
            let mut bytes = vec![0xAB_u8; offset + n * stride];
            let mut expected = bytes.clone();
            for (row, value) in values.iter().enumerate() {
                expected[offset + row * stride..][..12].copy_from_slice(bytemuck::bytes_of(value));
            }
            // The last row needs no padding after it.
            let end = bytes.len().saturating_sub(stride - 12);
            pool.write_values(Buffer::strided(&mut bytes[..end], offset, stride)).unwrap();
            assert_eq!(bytes, expected);
        }
    }
}

#[test]
fn batches_hold_what_buffers_and_handles_give() {
    let pool = swarm(2000);
    for offset in [0.0, 0.01] {
        let mut all = Frame::default();
        let visited = pool.for_each_batch_at(offset, |batch| {
            all.0.extend(batch.values());
            all.1.extend(batch.directions());
            all.2.extend(batch.fractions());
            all.3.extend(batch.tags());
        });
        assert_eq!((visited, all), (Ok(()), frame(&pool, offset)));
    }
    pool.for_each_batch(|batch| {
        assert!(!batch.has_started(batch.tags().len()));
        for (row, &handle) in batch.handles().iter().enumerate() {
            let tag = batch.tags()[row];
            assert_eq!(
                (pool.tag(handle), pool.value(handle)),
                (Some(tag), Some(batch.values()[row]))
            );
            assert_eq!(batch.has_started(row), tag % 10 <= 5);
            assert_eq!(batch.fractions()[row] == -1.0, tag % 10 > 5);
        }
    });
}

#[test]
fn a_bad_buffer_is_refused_before_anything_is_written() {
    let pool = swarm(10);
    let mut values = [Vec3::ZERO; 10];
    let error = pool.sample().values(&mut values).tags(&mut [0; 9]).write().unwrap_err();
    assert!(matches!(error, Error::BufferTooShort { needed: 10, room: 9, .. }));
    assert_eq!(values, [Vec3::ZERO; 10]);

    let mut strided =
        |offset, stride| pool.write_values(Buffer::strided(&mut values, offset, stride));
    assert!(matches!(strided(0, 8), Err(Error::StrideTooSmall { stride: 8, size: 12, .. })));
    assert!(matches!(strided(1, 12), Err(Error::BufferTooShort { room: 9, .. })));
    assert!(matches!(strided(usize::MAX, 12), Err(Error::BufferTooShort { room: 0, .. })));
    assert!(matches!(strided(0, usize::MAX), Err(Error::BufferTooShort { room: 1, .. })));
    assert_eq!(swarm(1).write_values(Buffer::strided(&mut values, 0, usize::MAX)), Ok(1));
    assert!(pool.write_values(Buffer::strided(&mut [(); 5], 0, 12)).is_err());
}

#[test]
fn sampling_between_steps_gives_what_a_step_would() {
    let mut pool = swarm(500);
    pool.set_time_scale(0.5).unwrap();
    let (now, ahead) = (frame(&pool, 0.0), frame(&pool, 0.7));
    assert!(step(&mut pool, 0.7).is_empty());
    assert_ne!(now, ahead);
    assert_eq!((frame(&pool, 0.0), frame(&pool, -0.7)), (ahead.clone(), now));
    pool.pause_clock();
    assert_eq!(frame(&pool, 0.3), ahead);
}

#[test]
fn sampling_between_steps_crosses_laps() {
    let (mut pool, _) = pool_of(percent().endless(Repeat::PingPong));
    step(&mut pool, 0.875);
    let mut value = [0.0];
    pool.sample().at(0.375).values(&mut value).write().unwrap();
    assert_eq!(value, [75.0]);
}

#[test]
fn a_pool_large_enough_for_threads_is_right_on_all_of_them() {
    let mut pool = swarm(150_001);
    let on_threads = |threads, pool: &Tweens<Vec3>| {
        let mut padded = vec![[Vec3::ZERO; 2]; pool.len()];
        let frame =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                pool.write_values(Buffer::strided(&mut padded, 12, 24)).unwrap();
                frame(pool, 0.0)
            });
        assert!(padded.iter().zip(&frame.0).all(|(pair, &value)| *pair == [Vec3::ZERO, value]));
        frame
    };
    let expected = on_threads(1, &pool);
    for (value, &tag) in expected.0.iter().zip(&expected.3) {
        let mut model = reference::Tween::new(&tween(tag)).unwrap();
        model.playhead.step(0.55).unwrap();
        (0..3).for_each(|axis| assert_near(value[axis], model.value()[axis], 1000.0 * 1e-6));
    }
    for backend in Backend::available() {
        pool.set_backend(backend).unwrap();
        for threads in [1, 2, 7] {
            assert!(on_threads(threads, &pool) == expected, "{backend} on {threads} threads");
        }
    }
}

#[test]
fn one_pass_fills_several_fields_of_each_instance() {
    let pool = swarm(140_000);
    let (values, directions, progress, tags) = frame(&pool, 0.0);
    let mut instances = vec![[9.0_f32; 10]; pool.len()];
    let sample = pool
        .sample()
        .instances(&mut instances, 40)
        .values(Buffer::field(0))
        .fractions(Buffer::field(12));
    sample.directions(Buffer::field(20)).tags(Buffer::field(32)).write().unwrap();
    for (row, got) in instances.iter().enumerate() {
        assert_eq!((Vec3::from_slice(got), got[3], got[4]), (values[row], progress[row], 9.0));
        assert_eq!(Vec3::from_slice(&got[5..]), directions[row]);
        assert_eq!(bytemuck::cast::<_, u64>([got[8], got[9]]), tags[row]);
    }
    assert!(
        pool.write_values(Buffer::field(0)).unwrap_err().to_string().contains("call `instances`")
    );
    let overhanging = pool.sample().instances(&mut instances, 40).values(Buffer::field(32)).write();
    assert!(matches!(overhanging, Err(Error::StrideTooSmall { stride: 40, size: 44, .. })));
}

#[test]
fn each_row_of_a_sample_has_its_handle() {
    let (mut pool, mut spawned) = (Tweens::new(), Vec::new());
    let tween = |i: u32| Tween::line(i as f32, 0.0).laps(1 + i % 2, Repeat::Restart);
    pool.spawn_batch((0..140_000).map(tween), &mut spawned).unwrap();
    let (mut values, mut handles) = (vec![0.0; pool.len()], vec![Handle::NULL; pool.len()]);
    pool.sample().values(&mut values).handles(&mut handles).write().unwrap();
    assert!(values.iter().zip(&handles).all(|(&value, &handle)| spawned[value as usize] == handle));
}

#[test]
fn a_vec_is_resized_to_the_rows_unless_the_sample_is_refused() {
    let (mut pool, handle) = pool_of(Tween::line([1.0, 2.0], [0.0, 0.0]).tag(7));
    let (mut flat, mut tags) = (Vec::<f32>::new(), vec![9; 3]);
    assert!(
        pool.sample().values(&mut flat).tags(&mut tags).handles(&mut [0_u64; 0]).write().is_err()
    );
    assert!(pool.sample().values(&mut flat).tags(&mut tags).at(f64::NAN).write().is_err());
    assert!(flat.is_empty() && tags == [9; 3]);
    assert_eq!(pool.sample().values(&mut flat).tags(&mut tags).write(), Ok(1));
    assert!(flat == [1.0, 2.0] && tags == [7]);
    pool.remove(handle);
    assert_eq!((pool.write_values(&mut flat), flat), (Ok(0), vec![]));
}

#[test]
fn fields_that_overlap_are_refused() {
    let (pool, mut memory) = (pool_of(Tween::line([1.0, 2.0], [1.0, 9.0])).0, [0.0_f32; 3]);
    for (values, angles, fits) in
        [(0, 4, false), (4, 4, false), (3, 0, false), (4, 0, true), (0, 8, true)]
    {
        let sample = pool.sample().instances(&mut memory, 12).values(Buffer::field(values));
        assert_eq!(sample.angles(Buffer::field(angles)).write().is_ok(), fits);
    }
}

#[test]
fn a_buffer_may_outlive_the_borrow_of_the_pool() {
    fn draw(pool: &Tweens<f32>, buffer: Buffer<'_, f32>) {
        pool.write_values(buffer).unwrap();
    }
    let mut values = Vec::<f32>::new();
    draw(&pool_of(Tween::line(3.0, 4.0)).0, (&mut values).into());
    assert_eq!(values, [3.0]);
}

#[test]
fn instances_that_are_too_few_say_what_to_do() {
    let (pool, mut instances) = (crate::pool_of(crate::percent()).0, Vec::<[f32; 5]>::new());
    let write = |instances: &mut Vec<[f32; 5]>| {
        pool.sample().values(Buffer::field(0)).instances(instances, 20).write()
    };
    let refusal = write(&mut instances).unwrap_err().to_string();
    assert!(refusal.contains("room for 0 rows, but 1 are needed: lengthen it first"), "{refusal}");
    instances.resize(pool.len(), [0.0; 5]);
    assert_eq!(write(&mut instances), Ok(1));
}
