//! What a hit does to an entity, and whose hitbox it has.

use tweenswarm::{
    EventKind, Hit, Hitbox, Index, Pattern, Pool, Shot, Shots, Smoothing, Target, Tween, Tweens,
    Vec2,
};

use crate::{assert_hit, ids, pool_of, post, shot, step};

/// Each hit's target, and whether it was a graze and the last.
fn summary(hits: &[Hit<Vec2>]) -> Vec<(u64, bool, bool)> {
    hits.iter().map(|hit| (hit.target(), hit.is_graze(), hit.is_last())).collect()
}

fn flight(pool: &mut Shots<Vec2>, frames: u32, targets: &[Target<Vec2>]) -> Vec<Hit<Vec2>> {
    (0..frames).flat_map(|_| step(pool, 1.0 / f64::from(frames), targets).0).collect()
}

#[test]
fn a_piercing_shot_hits_each_once_at_any_frame_rate() {
    let targets = [
        post(3, 70.0, 9.0),
        post(1, 30.0, 9.0),
        post(1, 40.0, 9.0),
        post(2, 50.0, 9.0),
        post(4, 90.0, 9.0),
    ];
    for frames in [1, 3, 60] {
        let (mut pool, _) = pool_of(shot(100.0).hitbox(Hitbox::new(1.0).pierce(2)));
        let hits = flight(&mut pool, frames, &targets);
        assert_eq!(summary(&hits), [(1, false, false), (2, false, false), (3, false, true)]);
        assert!(pool.is_empty());
    }
}

#[test]
fn one_that_only_reports_does_so_once_a_step_whatever_its_legs() {
    let leg = || shot(100.0).lasting(0.1);
    let plan =
        leg().hitbox(Hitbox::new(0.0).only_report()).then(leg()).then(leg()).then(shot(100.0));
    let hits = flight(&mut pool_of(plan).0, 4, &[post(1, 30.0, 29.0)]);
    assert_eq!(summary(&hits), [(1, false, false); 3]);
}

#[test]
fn what_an_earlier_leg_only_reported_uses_up_no_piercing() {
    let plan = (shot(100.0).lasting(0.5).hitbox(Hitbox::new(0.0).only_report()))
        .then(shot(100.0).hitbox(Hitbox::new(0.0).pierce(1)));
    let targets = [post(1, 20.0, 1.0), post(2, 70.0, 1.0), post(3, 80.0, 1.0)];
    for frames in [1, 10] {
        let hits = flight(&mut pool_of(plan.clone()).0, frames, &targets);
        assert_eq!(summary(&hits[hits.len() - 2..]), [(2, false, false), (3, false, true)]);
    }
}

#[test]
fn a_leg_that_can_end_does_so_on_what_an_earlier_one_only_reported() {
    let plan = (shot(100.0).lasting(0.5).hitbox(Hitbox::new(0.0).only_report()))
        .then(shot(100.0).hitbox(Hitbox::new(0.0)));
    for frames in [1, 2] {
        let hits = flight(&mut pool_of(plan.clone()).0, frames, &[post(1, 50.0, 5.0)]);
        assert_eq!(summary(&hits), [(1, false, false), (1, false, true)]);
    }
}

#[test]
fn a_leg_that_only_reports_does_so_for_what_an_earlier_one_pierced() {
    let plan = (shot(100.0).lasting(0.5).hitbox(Hitbox::new(0.0).pierce(1)))
        .then(shot(100.0).hitbox(Hitbox::new(0.0).only_report()));
    let hits = flight(&mut pool_of(plan).0, 5, &[post(1, 60.0, 35.0)]);
    assert_eq!(summary(&hits), [(1, false, false); 4]);
}

#[test]
fn a_graze_comes_once_and_before_the_hit() {
    let targets = [Target::circle(1, [30.0, 5.0], 1.0).graze(9.0), post(2, 80.0, 1.0).graze(9.0)];
    for frames in [1, 60] {
        let hits = flight(&mut pool_of(shot(100.0)).0, frames, &targets);
        assert_eq!(summary(&hits), [(1, true, false), (2, true, false), (2, false, true)]);
        assert!(hits[1].point().abs_diff_eq(Vec2::new(71.0, 0.0), 1e-4));
    }
}

#[test]
fn layers_must_meet_the_mask() {
    let targets =
        [post(1, 20.0, 1.0).mask(0b01), post(2, 40.0, 1.0).mask(0), post(3, 60.0, 1.0).mask(0b110)];
    // As a float, the last is a signalling NaN.
    for (layers, wanted) in [(0, &[][..]), (0b1, &[1]), (0b101, &[1, 3]), (0x7f80_0002, &[3])] {
        let (mut pool, _) = pool_of(shot(100.0).hitbox(Hitbox::new(0.0).layers(layers).pierce(9)));
        assert_eq!(ids(&flight(&mut pool, 1, &targets)), wanted);
    }
}

#[test]
fn a_boomerang_that_forgets_its_hits_can_hit_again() {
    let (hitbox, targets) = (Hitbox::new(0.0).pierce(1), [post(1, 50.0, 1.0)]);
    let (mut pool, handle) = pool_of(shot(100.0).hitbox(hitbox));
    let mut counts = Vec::new();
    for forgets in [false, true, true] {
        counts.push(flight(&mut pool, 1, &targets).len());
        pool.reflect(handle, [1.0, 0.0]).unwrap();
        assert!(!forgets || pool.forget_hits(handle));
    }
    assert_eq!(counts, [1, 0, 1]);
    assert!(pool.remove(handle) && !pool.forget_hits(handle));
}

#[test]
fn a_blast_that_grows_hits_each_once() {
    let ((mut pool, blast), mut hits) = (pool_of(shot(0.0)), Vec::new());
    for radius in 0..60_u8 {
        pool.set_hitbox(blast, Hitbox::new(radius.into()).pierce(u32::MAX)).unwrap();
        hits.extend(flight(&mut pool, 1, &[post(1, 10.0, 1.0), post(2, 40.0, 1.0).graze(5.0)]));
    }
    assert_eq!(summary(&hits), [(1, false, false), (2, true, false), (2, false, false)]);
}

#[test]
fn an_index_gives_each_its_own_hitbox_or_else_the_default() {
    let ((mut pool, _), mut index) = (pool_of(shot(0.0)), Index::new());
    pool.set_default_hitbox(Hitbox::new(2.0).layers(4)).unwrap();
    let mut hitbox_near = |pool: &Shots<Vec2>, x: f32| {
        pool.write_index(&mut index).unwrap();
        let hitbox = index.nearest([x, 0.0], 99.0, |_| true).unwrap().unwrap().hitbox();
        (hitbox.radius(), hitbox.layer_bits())
    };
    assert_eq!(hitbox_near(&pool, 0.0), (2.0, 4));
    pool.spawn(shot(0.0).from([50.0, 0.0]).hitbox(Hitbox::new(7.0))).unwrap();
    assert_eq!([0.0, 50.0].map(|x| hitbox_near(&pool, x)), [(2.0, 4), (7.0, u32::MAX)]);
}

#[test]
fn an_entity_in_a_used_slot_has_pierced_nothing() {
    let mut pool = Shots::new();
    pool.set_default_hitbox(Hitbox::new(0.0).pierce(1)).unwrap();
    let stayer = pool.spawn(shot(0.0).from([50.0, 0.0])).unwrap();
    let hits: Vec<_> = (0..1000)
        .flat_map(|_| {
            pool.spawn(shot(100.0).lasting(0.9)).unwrap();
            flight(&mut pool, 2, &[post(1, 50.0, 9.0)])
        })
        .collect();
    assert_eq!(summary(&hits), [(1, false, false); 1001]);
    assert!(pool.contains(stayer));
}

#[test]
fn legs_splits_and_new_motions_keep_a_hitbox_unless_they_have_one() {
    let [common, first, second] = [1.0, 2.0, 3.0].map(Hitbox::new);
    let plan = (shot(1.0).lasting(1.0).hitbox(first).then(shot(1.0).lasting(1.0)))
        .split(Pattern::ring(1).of(shot(1.0).tag(1)))
        .split(Pattern::ring(1).of(shot(1.0).tag(2).hitbox(second)))
        .then(shot(1.0).lasting(1.0).hitbox(second))
        .then(shot(1.0));
    let (mut pool, handle) = pool_of(plan);
    let plain = pool.spawn(shot(1.0).tag(3)).unwrap();
    assert_eq!(pool.hitbox(plain), Some(Hitbox::new(0.0)));
    pool.set_default_hitbox(common).unwrap();
    step(&mut pool, 1.5, &[]);
    assert_eq!(pool.hitbox(handle), Some(first));
    step(&mut pool, 2000.0, &[]);
    let mut all = Vec::new();
    pool.for_each_batch(|batch| all.extend(batch.handles()));
    all.sort_by_key(|&one| pool.tag(one));
    assert_eq!(
        Vec::from_iter(all.iter().filter_map(|&one| pool.hitbox(one))),
        [second, first, second, common]
    );

    pool.set_velocity(handle, [0.0, 5.0]).unwrap();
    pool.set_motion(handle, shot(2.0).turn(1.0)).unwrap();
    assert_eq!(pool.hitbox(handle), Some(second));
    pool.set_motion(handle, shot(2.0).hitbox(first)).unwrap();
    assert_eq!(pool.hitbox(handle), Some(first));
    pool.remove(handle);
    assert_eq!((pool.hitbox(handle), pool.set_hitbox(handle, first)), (None, Ok(false)));
}

#[test]
fn steering_a_tween_keeps_its_hitbox() {
    let line = Tween::line([0.0, 0.0], [100.0, 0.0]);
    let (mut pool, handle) = pool_of(line.clone());
    type Steer<'a> = &'a dyn Fn(&mut Tweens<Vec2>) -> bool;
    let steers: [Steer; 5] = [
        &|pool| pool.set_hitbox(handle, Hitbox::new(4.0)).unwrap(),
        &|pool| pool.set_end(handle, [0.0, 9.0]).unwrap(),
        &|pool| pool.retarget(handle, [9.0, 9.0], 2.0).unwrap(),
        &|pool| pool.set_rate(handle, 0.5).unwrap(),
        &|pool| pool.set_motion(handle, line.clone().smooth(Smoothing::half_life(0.1))).unwrap(),
    ];
    for steer in steers {
        assert!(steer(&mut pool));
        step(&mut pool, 0.1, &[]);
        assert_eq!(pool.hitbox(handle), Some(Hitbox::new(4.0)));
    }
}

#[test]
fn a_hit_has_the_tag_and_the_payload() {
    let (mut pool, mut events, mut hits) =
        (Pool::<Shot<Vec2>, u32>::with_payload(), Vec::new(), Vec::new());
    let handle = pool.spawn_with(shot(100.0).tag(5), 77).unwrap();
    pool.step_against(1.0, &[post(9, 51.0, 1.0)], &mut events, &mut hits).unwrap();
    assert_eq!((hits[0].handle(), hits[0].tag(), hits[0].payload()), (handle, 5, 77));
    assert_eq!((events[0].kind(), events[0].tag(), events[0].payload()), (EventKind::Hit, 5, 77));
    pool.step_against(1.0, &[], &mut events, &mut hits).unwrap();
    assert_eq!((hits.len(), events.len()), (0, 0));
}

#[test]
fn one_that_is_kept_is_drawn_where_it_hit_and_hits_no_more() {
    let (mut pool, _) = pool_of(shot(100.0));
    pool.spawn(shot(0.0).accelerate(400.0)).unwrap();
    pool.keep_finished(true);
    let drawn = |pool: &Shots<Vec2>, offset: f64| {
        let mut values = Vec::<Vec2>::new();
        pool.sample().at(offset).with_finished().values(&mut values).write().unwrap();
        Vec::from_iter(values.iter().map(|at| at.x.round()))
    };
    let (hits, _) = step(&mut pool, 1.0, &[post(0, 51.0, 1.0)]);
    assert_hit(&hits[0], 0.5, [50.0, 0.0], [-1.0, 0.0]);
    assert_eq!(
        (pool.len(), drawn(&pool, 0.0), drawn(&pool, 0.3)),
        (0, vec![50.0; 2], vec![50.0; 2])
    );
    assert_eq!(drawn(&pool, -0.7), [30.0, 18.0]);
    assert_eq!(step(&mut pool, 1.0, &[post(0, 51.0, 9.0)]), (vec![], vec![]));
    assert_eq!(drawn(&pool, 0.0), []);
}

#[test]
fn a_shot_that_is_fired_again_from_each_hit_ricochets_between_thin_walls() {
    let walls = [-50.0, 50.0].map(|x| Target::capsule(0, [x, -900.0], [x, 900.0], 0.0));
    let ((mut pool, _), mut sides) = (pool_of(shot(900.0).heading([4.0, 1.0])), Vec::new());
    for _ in 0..60 {
        let (hits, events) = step(&mut pool, 1.0 / 60.0, &walls);
        let ends = events.iter().filter(|event| event.kind() == EventKind::Hit);
        for (hit, end) in hits.iter().filter(|hit| hit.is_last()).zip(ends) {
            let from = end.value() + hit.normal() * 0.05;
            pool.spawn(shot(900.0).from(from).heading(end.direction().reflect(hit.normal())))
                .unwrap();
            sides.push(hit.point().x.round());
        }
    }
    assert_eq!((sides, pool.len()), ([50.0, -50.0].repeat(5)[..9].to_vec(), 1));
}
