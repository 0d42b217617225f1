//! Drawing between fixed steps, for entities whose motion has just changed.

use tweenswarm::{Ease, Handle, Motion, Pool, Snapshot, Tween, Tweens, Vec2};

use crate::{assert_at, pool_of, shot, step};

/// Each started entity's handle, value, direction, fraction and age, by handle.
fn picture<M: Motion<Value = Vec2>>(
    pool: &Pool<M>,
    offset: f64,
) -> Vec<(Handle, [Vec2; 2], [f32; 2])> {
    let (mut handles, mut at, mut facing) =
        (Vec::<Handle>::new(), Vec::<Vec2>::new(), Vec::<Vec2>::new());
    let (mut fractions, mut ages) = (Vec::new(), Vec::new());
    let sample = pool.sample().at(offset).only_started().handles(&mut handles).values(&mut at);
    let count =
        sample.directions(&mut facing).fractions(&mut fractions).ages(&mut ages).write().unwrap();
    let mut rows: Vec<_> = (0..count)
        .map(|row| (handles[row], [at[row], facing[row]], [fractions[row], ages[row]]))
        .collect();
    rows.iter().for_each(|row| assert_eq!(pool.predict(row.0, offset), Ok(Some(row.1[0]))));
    rows.sort_by_key(|row| row.0);
    rows
}

#[test]
fn steering_a_tween_does_not_change_its_past() {
    type Steer = fn(&mut Tweens<Vec2>, &[Handle]);
    let steers: [Steer; 4] = [
        |pool, handles| {
            handles.iter().for_each(|&one| _ = pool.retarget(one, [-9.0, 40.0], 2.0).unwrap())
        },
        |pool, handles| _ = pool.set_end_batch(handles, [500.0, 7.0]).unwrap(),
        |pool, handles| handles.iter().for_each(|&one| _ = pool.restart(one)),
        |pool, handles| {
            handles
                .iter()
                .for_each(|&one| _ = pool.set_motion(one, Tween::ray([0.0; 2], [1.0; 2])).unwrap())
        },
    ];
    let eases = [Ease::QUAD_OUT, Ease::from_fn(f64::sqrt).unwrap()];
    for (first, second) in
        steers.iter().flat_map(|first| steers.iter().map(move |second| (first, second)))
    {
        let (mut pool, mut handles) = (Tweens::new(), Vec::new());
        let arc = |i: u8| {
            Tween::quadratic([0.0; 2], [f32::from(i), 50.0], [100.0, 0.0])
                .ease(eases[usize::from(i % 2)].clone())
        };
        pool.spawn_batch((0..80).map(arc), &mut handles).unwrap();
        step(&mut pool, 0.5);
        let before = picture(&pool, -0.01);
        first(&mut pool, &handles[3..]);
        second(&mut pool, &handles[..60]);
        assert_eq!((picture(&pool, -0.01), before.len()), (before.clone(), 80));

        let (mut saved, mut other) = (Snapshot::new(), Tweens::new());
        pool.save(&mut saved).unwrap();
        other.restore(&saved).unwrap();
        assert_eq!((picture(&other, -0.01), other.checksum()), (before, pool.checksum()));
    }
}

#[test]
fn a_shot_is_seen_on_the_leg_that_it_was_on() {
    let plan = (shot().speed(10.0).lasting(1.0))
        .then(shot().velocity([0.0, 10.0]).lasting(0.1))
        .then(shot().velocity([-10.0, 0.0]));
    let (mut pool, handle) = pool_of(plan.from([0.0; 2]));
    step(&mut pool, 0.8);
    step(&mut pool, 0.4);
    pool.set_velocity(handle, [5.0, 5.0]).unwrap();
    for (offset, at, facing) in
        [(-0.3, [9.0, 0.0], Vec2::X), (-0.15, [10.0, 0.5], Vec2::Y), (-0.05, [9.5, 1.0], -Vec2::X)]
    {
        let (_, [value, direction], [_, age]) = picture(&pool, offset)[0];
        assert_at(value, at, 1e-5);
        assert_eq!(direction, facing);
        assert!((f64::from(age) - 1.2 - offset).abs() < 1e-6);
    }
}
