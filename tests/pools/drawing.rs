//! Which rows a sample has, where they go, and the outputs that say how far along each is.

use tweenswarm::{
    Buffer, Ease, Error, Follower, Followers, Handle, Motion, Path, Pool, Repeat, Smoothing,
    Snapshot, Tween, Tweens, Vec2, Vec3,
};

use crate::backends::Backends;
use crate::{assert_near, percent, point, pool_of, step};

fn road() -> Path<Vec2> {
    Path::polyline(&[[0.0, 0.0], [100.0, 0.0]]).build().unwrap()
}

/// Pool `x` has `count` rows at x, every third of which is waiting.
fn line_up(x: f32, count: u64) -> Tweens<Vec2> {
    let mut pool = Tweens::new();
    let one =
        |tag: u64| Tween::line([x, tag as f32], [x, -1.0]).delay(f64::from(tag % 3 == 1)).tag(tag);
    pool.spawn_batch((0..count).map(one), &mut Vec::new()).unwrap();
    pool
}

#[test]
fn a_vec_of_instances_is_resized_to_the_rows_unless_the_sample_is_refused() {
    let (pool, mut instances) = (line_up(1.0, 2), vec![[9.0_f32; 3]; 5]);
    let sample = || pool.sample().values(Buffer::field(4));
    assert_eq!(sample().instance_vec(&mut instances).write(), Ok(2));
    assert_eq!(sample().instance_vec(&mut instances).after(2).write(), Ok(4));
    let wanted = [[9.0, 1.0, 0.0], [9.0, 1.0, 1.0], [0.0, 1.0, 0.0], [0.0, 1.0, 1.0]];
    assert_eq!(instances, wanted);

    let past_the_end = sample().instance_vec(&mut instances).ages(Buffer::field(12)).write();
    assert!(matches!(past_the_end, Err(Error::StrideTooSmall { stride: 12, size: 16, .. })));
    assert!(sample().instance_vec(&mut instances).tags(&mut [0; 1]).write().is_err());
    let endless = sample().instance_vec(&mut instances).after(usize::MAX).write();
    assert_eq!((endless, instances), (Err(Error::OutOfMemory), wanted.to_vec()));
}

#[test]
fn a_field_that_ends_past_all_memory_is_refused_even_with_no_rows() {
    let pool = line_up(1.0, 0);
    let sample = pool.sample().instances(&mut [0_u8; 0], usize::MAX);
    let written =
        sample.values(Buffer::field(usize::MAX)).fractions(Buffer::field(usize::MAX)).write();
    assert!(matches!(written, Err(Error::Incompatible { what: "a field", .. })));
}

#[test]
fn several_pools_fill_one_buffer() {
    let pools = [line_up(1.0, 21), line_up(2.0, 0), line_up(3.0, 600)];
    let (mut instances, mut tags, mut rows) = (vec![[9.0_f32; 3]; 630], vec![7; 999], 0);
    for pool in &pools {
        let sample = pool.sample().after(rows).instances(&mut instances, 12);
        rows = sample.values(Buffer::field(4)).tags(&mut tags).write().unwrap();
    }
    assert_eq!((rows, tags.len()), (621, 621));
    for (row, &instance) in instances.iter().enumerate() {
        let x = if row < 21 { 1.0 } else { 3.0 };
        assert_eq!(instance, tags.get(row).map_or([9.0; 3], |&tag| [9.0, x, tag as f32]));
    }

    let short =
        pools[0].sample().after(610).instances(&mut instances, 12).values(Buffer::field(0)).write();
    assert!(matches!(short, Err(Error::BufferTooShort { needed: 631, room: 630, .. })));
    assert_eq!(
        pools[0].sample().after(usize::MAX).tags(&mut tags).write(),
        Err(Error::OutOfMemory)
    );
    assert!(pools[0].sample().after(usize::MAX).tags(&mut tags[..]).write().is_err());
}

#[test]
fn those_in_their_delay_can_be_left_out() {
    for count in [0, 1, 2, 17, 1500] {
        let pool = line_up(5.0, count);
        let expected: Vec<u64> = (0..count).filter(|tag| tag % 3 != 1).collect();
        let (mut values, mut tags) = (vec![Vec2::MAX; expected.len() + 20], Vec::new());
        let written = pool.sample().only_started().values(&mut values[..]).tags(&mut tags).write();
        assert_eq!((written, &tags), (Ok(expected.len()), &expected));
        assert_eq!(values.split_off(expected.len()), [Vec2::MAX; 20]);
        assert!(values.iter().copied().eq(expected.iter().map(|&tag| Vec2::new(5.0, tag as f32))));
        assert_eq!(
            pool.sample().only_started().values(&mut values[..]).write(),
            Ok(expected.len())
        );
        assert_eq!(pool.sample().only_started().at(1.0).write(), Ok(count as usize));
    }
    let (mut pool, _) = pool_of(Follower::new(&road()).start_at(50.0).delay(1.0));
    assert_eq!(pool.sample().only_started().write(), Ok(0));
    step(&mut pool, 1.0);
    assert_eq!(pool.sample().only_started().write(), Ok(1));
}

/// The value and the tag of each row, with those that have finished.
fn with_finished<M: Motion>(pool: &Pool<M>, offset: f64) -> Vec<(u64, M::Value)> {
    let (mut values, mut tags) = (Vec::<M::Value>::new(), Vec::new());
    pool.sample().with_finished().at(offset).values(&mut values).tags(&mut tags).write().unwrap();
    tags.into_iter().zip(values).collect()
}

#[test]
fn those_that_finished_in_the_last_step_can_be_drawn_where_they_landed() {
    let (mut pool, landing) = pool_of(percent().tag(1));
    let error = pool.sample().with_finished().write().unwrap_err();
    assert!(error.to_string().contains("keep_finished(true)"), "{error}");
    pool.keep_finished(true);
    pool.spawn(percent().duration(4.0).tag(2)).unwrap();
    step(&mut pool, 0.75);
    step(&mut pool, 0.5);
    assert_eq!(with_finished(&pool, 0.0), [(2, 31.25), (1, 100.0)]);
    assert_eq!(with_finished(&pool, -0.5), [(2, 18.75), (1, 75.0)]);
    assert_eq!((pool.len(), pool.contains(landing), pool.remove_tagged(1)), (1, false, 0));
    assert_eq!(pool.sample().write(), Ok(1));

    let mut snapshot = Snapshot::new();
    pool.save(&mut snapshot).unwrap();
    assert!(step(&mut pool, 0.0).is_empty());
    assert_eq!(with_finished(&pool, 0.0), [(2, 31.25)]);
    pool.restore(&snapshot).unwrap();
    assert_eq!(with_finished(&pool, 0.0).len(), 2);
    pool.clear();
    assert_eq!(with_finished(&pool, 0.0), []);
}

#[test]
fn every_kind_that_finishes_is_drawn_with_the_value_of_its_event() {
    for dt in [3.0, 1e4, 1e9] {
        let mut pool = Tweens::new();
        pool.keep_finished(true);
        let tweens = [
            percent(),
            percent().ease(Ease::from_fn(|t| 0.5 * t * t).unwrap()),
            percent().laps(2, Repeat::PingPong),
            percent().laps(2, Repeat::Accumulate),
            percent().duration(0.0),
            percent().smooth(Smoothing::half_life(0.5)),
            percent().smooth(Smoothing::interp_speed(0.9).settle(1.0)),
            percent().delay(-0.5),
            percent().delay(-0.5),
        ];
        let handles: Vec<Handle> =
            (0..).zip(tweens).map(|(tag, one)| pool.spawn(one.tag(tag)).unwrap()).collect();
        pool.set_rate(handles[7], -1.0).unwrap();
        pool.set_rate(handles[8], 0.5).unwrap();
        let mut landed: Vec<_> =
            step(&mut pool, dt).iter().map(|event| (event.tag(), event.value())).collect();
        let mut drawn = with_finished(&pool, 0.0);
        assert_eq!(drawn, with_finished(&pool, 0.5));
        landed.sort_by_key(|row| row.0);
        drawn.sort_by_key(|row| row.0);
        assert_eq!((landed.len(), landed), (9, drawn));
    }
}

fn age<M: Motion>(pool: &Pool<M>) -> f32 {
    let mut age = [f32::NAN];
    pool.sample().ages(&mut age).write().unwrap();
    pool.for_each_batch(|batch| assert_eq!(batch.ages(), age));
    age[0]
}

#[test]
fn an_age_is_own_seconds_since_the_delay_ended() {
    let long = percent().duration(4.0);
    let kinds = [
        long.clone(),
        percent().endless(Repeat::PingPong),
        percent().laps(4, Repeat::Restart).gap(0.25),
        percent().duration(9999.0),
    ];
    for tween in kinds {
        let (mut pool, handle) = pool_of(tween.delay(0.5));
        assert_eq!(age(&pool), -0.5);
        step(&mut pool, 2.0);
        pool.pause(handle);
        step(&mut pool, 2.0);
        assert_eq!(age(&pool), 1.5);
        pool.resume(handle);
        pool.set_rate(handle, 0.25).unwrap();
        step(&mut pool, 1.0);
        assert_eq!(age(&pool), 1.75);
    }
    for (tween, end) in [(long, 4.0), (percent().laps(3, Repeat::Restart).gap(0.5), 4.0)] {
        let mut ahead = [0.0];
        pool_of(tween).0.sample().at(9.0).ages(&mut ahead).write().unwrap();
        assert_eq!(ahead, [end]);
    }
}

#[test]
fn a_followers_age_does_not_depend_on_where_it_starts_or_is_put() {
    let longer = Path::polyline(&[[0.0, 0.0], [0.0, 777.0]]).build().unwrap();
    let creep = Follower::new(&road()).start_at(40.0);
    for creep in [
        creep.clone().speed(7.0),
        creep.clone().speed(7.0).endless(Repeat::Restart),
        creep.duration(9.0),
    ] {
        let (mut pool, handle) = pool_of(creep);
        assert_eq!(age(&pool), 0.0);
        step(&mut pool, 1.0);
        pool.knock_back(handle, 30.0).unwrap();
        step(&mut pool, 1.0);
        pool.set_path(handle, &longer, 500.0).unwrap();
        step(&mut pool, 1.0);
        assert_near(age(&pool), 3.0, 1e-4);
        pool.seek(handle, 2.0).unwrap();
        assert_near(age(&pool), 2.0, 1e-4);
        pool.knock_back(handle, 5.0).unwrap();
        pool.restart(handle);
        assert_eq!(age(&pool), 0.0);
    }
}

#[test]
fn followers_give_their_distance_and_what_remains() {
    let (mut pool, _) = pool_of(Follower::new(&road()).speed(50.0).laps(3, Repeat::PingPong));
    step(&mut pool, 2.5);
    let (mut distance, mut remaining) = ([0.0], [0.0]);
    pool.sample().distances(&mut distance).remaining(&mut remaining).write().unwrap();
    assert_near(distance[0], 75.0, 1e-4);
    assert_near(remaining[0], 175.0, 1e-4);

    let square = Path::polyline(&[[0.0, 0.0], [25.0, 0.0], [25.0, 25.0], [0.0, 25.0]])
        .closed()
        .build()
        .unwrap();
    let (mut pools, mut rng) = (Backends::<Follower<Vec2>>::new(), fastrand::Rng::with_seed(1));
    for _ in 0..500 {
        let creep =
            Follower::new(&[road(), square.clone()][rng.usize(..2)]).speed(20.0 + 30.0 * rng.f32());
        let creep =
            creep.start_at(rng.f32() * 50.0).delay(rng.choice([0.0, 0.0, 1.0, 9.0]).unwrap());
        let creep = creep.ease([Ease::LINEAR, Ease::BACK_IN_OUT][rng.usize(..2)].clone());
        let repeat = rng.choice([Repeat::Restart, Repeat::PingPong]).unwrap();
        let creep =
            if rng.bool() { creep.laps(rng.u32(1..4), repeat) } else { creep.endless(repeat) };
        let rate = rng.choice([1.0, 1.0, 0.5, -0.25]).unwrap();
        pools
            .all(|pool| pool.spawn(creep.clone()).and_then(|handle| pool.set_rate(handle, rate)))
            .unwrap();
    }
    let read = |pool: &mut Followers<Vec2>| {
        let (mut handles, mut numbers) = (Vec::<Handle>::new(), vec![[0.0; 3]; pool.len()]);
        let sample =
            pool.sample().handles(&mut handles).instances(&mut numbers, 12).ages(Buffer::field(8));
        sample.distances(Buffer::field(0)).remaining(Buffer::field(4)).write().unwrap();
        let mut lent = Vec::new();
        pool.for_each_batch(|batch| {
            lent.extend(
                (0..batch.tags().len())
                    .map(|row| [batch.distances()[row], batch.remaining()[row], batch.ages()[row]]),
            )
        });
        assert_eq!(lent, numbers);
        (handles, numbers)
    };
    for _ in 0..4 {
        pools.all(|pool| step(pool, 1.3).len());
        let (handles, numbers) = pools.all(read);
        for (handle, [distance, remaining, _]) in handles.into_iter().zip(numbers) {
            assert_near(distance, pools.first().distance(handle).unwrap().into(), 1e-4);
            assert_near(remaining, pools.first().remaining(handle).unwrap().into(), 1e-4);
        }
    }
}

#[test]
fn fields_give_the_same_numbers_in_any_order_and_with_any_gaps() {
    let (mut pool, mut rng) = (Tweens::<Vec2>::new(), fastrand::Rng::with_seed(2));
    for _ in 0..700 {
        let [a, b, c] = [(); 3].map(|()| point::<Vec2>(&mut rng));
        pool.spawn(
            Tween::quadratic(a, b, c).delay(-rng.f64()).laps(rng.u32(1..3), Repeat::PingPong),
        )
        .unwrap();
    }
    let mut apart = [(); 5].map(|()| Vec::<f32>::new());
    let [values, directions, angles, fractions, ages] = &mut apart;
    let sample = pool.sample().values(values).directions(directions).angles(angles);
    sample.fractions(fractions).ages(ages).write().unwrap();
    for _ in 0..60 {
        // Outputs by their index above, and then where each goes, in numbers.
        let (mut order, mut offsets, mut stride) = ([0, 1, 2, 3, 4], [None; 5], 0);
        rng.shuffle(&mut order);
        for output in order.into_iter().take(rng.usize(1..=5)) {
            stride += usize::from(rng.u8(..4) == 0);
            offsets[output] = Some(stride);
            stride += apart[output].len() / 700;
        }
        let (mut got, mut expected) = (vec![9.0_f32; 700 * stride], vec![9.0; 700 * stride]);
        let mut sample = pool.sample().instances(&mut got, 4 * stride);
        for (output, offset) in (0..5).filter_map(|output| Some((output, offsets[output]?))) {
            sample = match output {
                0 => sample.values(Buffer::field(4 * offset)),
                1 => sample.directions(Buffer::field(4 * offset)),
                2 => sample.angles(Buffer::field(4 * offset)),
                3 => sample.fractions(Buffer::field(4 * offset)),
                _ => sample.ages(Buffer::field(4 * offset)),
            };
            for (row, numbers) in apart[output].chunks(apart[output].len() / 700).enumerate() {
                expected[row * stride + offset..][..numbers.len()].copy_from_slice(numbers);
            }
        }
        sample.write().unwrap();
        assert!(got == expected, "{offsets:?}");
    }
}

#[test]
fn a_finishing_event_has_the_direction_of_landing() {
    let [a, b, c] = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 3.0, 4.0]].map(Vec3::from);
    let landing = Vec3::new(0.0, 0.6, 0.8);
    let cases = [
        (Tween::line(b, c), landing),
        (Tween::line(b, b), Vec3::X),
        (Tween::quadratic(a, b, c), landing),
        (Tween::quadratic(b, c, c), landing),
        (Tween::cubic(a, -c, b, c).ease(Ease::BACK_OUT), landing),
        (Tween::cubic(a, b, c, c).constant_speed(), landing),
        (Tween::quadratic(a, b, c).laps(2, Repeat::PingPong), Vec3::NEG_X),
        (Tween::line(b, c).smooth(Smoothing::half_life(0.1)), landing),
    ];
    for (tween, expected) in cases {
        assert_eq!(step(&mut pool_of(tween.clone()).0, 9.0)[0].direction(), expected, "{tween:?}");
    }
    let bend = Path::polyline(&[[0.0, 0.0], [9.0, 0.0], [9.0, 9.0]]).build().unwrap();
    let (mut pool, stopped) = pool_of(Follower::new(&bend));
    pool.spawn(Follower::new(&bend)).unwrap();
    pool.stop(stopped);
    let angles: Vec<f32> = step(&mut pool, 1.0).iter().map(|event| event.angle()).collect();
    assert_eq!(angles, [0.0, std::f32::consts::FRAC_PI_2]);
}
