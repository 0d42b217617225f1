//! Random patterns against the reference, and against themselves at another frame rate.

use fastrand::Rng;
use tweenswarm::glam::DVec3;
use tweenswarm::reference::{self, Placing};
use tweenswarm::{
    Ease, EventKind, Follower, Motion, Path, Pattern, Pool, Shot, Spatial, Tween, Vec2, Vec3,
};

use crate::random::{
    Cast, Space, Stage, TICK, assert_near, between, each_seed, maybe, point, seconds, tolerances,
    wide,
};

/// Where an entity is or where something happened, and what else must be the same about that.
#[derive(Clone, Copy, Debug)]
struct Mark {
    at: DVec3,
    /// An age, or the clock at an event.
    time: f64,
    label: (u64, Option<EventKind>),
}

fn population<M: Motion<Value: Spatial>>(pool: &Pool<M>) -> Vec<Mark> {
    let (mut values, mut ages, mut tags) = (Vec::<M::Value>::new(), Vec::<f32>::new(), Vec::new());
    pool.sample().values(&mut values).ages(&mut ages).tags(&mut tags).write().unwrap();
    let mark = |row: usize| Mark {
        at: wide(values[row]),
        time: ages[row].into(),
        label: (tags[row], None),
    };
    (0..pool.len()).map(mark).collect()
}

/// Steps, and returns a mark for each event.
fn step<V: Spatial, M: Motion<Value = V>>(stage: &mut Stage<M>, dt: f64) -> Vec<Mark> {
    let (events, now) = (stage.step(dt), stage.pools[0].time());
    let mark = |event: tweenswarm::Event<V>| Mark {
        at: wide(event.value()),
        time: now - event.left_over(),
        label: (event.tag(), Some(event.kind())),
    };
    events.into_iter().map(mark).collect()
}

/// The two lists have the same marks, in any order.
#[track_caller]
fn assert_same(what: &str, got: &[Mark], mut wanted: Vec<Mark>, tolerance: f64) {
    assert_eq!(got.len(), wanted.len(), "{what}");
    for mark in got {
        let fits = |&index: &usize| {
            wanted[index].label == mark.label && (wanted[index].time - mark.time).abs() < TICK / 2.0
        };
        let distance = |&index: &usize| wanted[index].at.distance_squared(mark.at).to_bits();
        let nearest = (0..wanted.len()).filter(fits).min_by_key(distance);
        let nearest = nearest.unwrap_or_else(|| panic!("{what}: {mark:?} is not among {wanted:?}"));
        assert_near(what, mark.at, wanted.swap_remove(nearest).at, tolerance);
    }
}

/// A plan that may split, up to `depth` generations deep, and fly on after that.
fn family<V: Space>(cast: &Cast, rng: &mut Rng, depth: u32) -> Shot<V> {
    let plan = cast.plan::<V>(rng, false, true);
    let plan = maybe(rng, 4, plan, |plan, rng| plan.delay(seconds(rng, 0.0, 0.2)));
    if depth == 0 || rng.u8(..3) == 0 {
        return plan;
    }
    let child = cast.aimed(family::<V>(cast, rng, depth - 1), rng);
    // After a leg of its own, since which way a flight to a place is facing as it comes to rest is only estimated.
    let last =
        Shot::new().velocity(point::<V>(rng, 100.0)).turn(1.0).lasting(seconds(rng, 0.0, 0.3));
    let plan = plan.then(last).split(cast.pattern(rng, 2).of(child));
    maybe(rng, 3, plan, |plan, _| plan.then(Shot::new().lasting(0.5))).into()
}

fn shots_follow_the_reference<V: Space>(rng: &mut Rng) {
    let mut stage = Stage::<Shot<V>>::new(rng);
    let (cast, shot) = (stage.cast, family::<V>(&stage.cast, rng, 2));
    let pattern = cast.pattern(rng, 3).of(&shot).from(cast.base);
    let emitter = stage.all(|pool| pool.emit(pattern.clone()).unwrap());
    let mut model = reference::Emitter::new(&pattern, &stage.scene).unwrap();
    let (mut shots, mut top_speed) = (Vec::new(), 0.0_f64);
    for _ in 0..40 {
        stage.disturb_anchor(rng);
        model.paused = rng.u8(..6) == 0;
        stage.all(|pool| {
            if model.paused { pool.pause_emitter(emitter) } else { pool.resume_emitter(emitter) }
        });
        let longest = if rng.u8(..8) == 0 { 1.0 } else { 0.15 };
        let got = step(&mut stage, seconds(rng, 0.0, longest));

        let (scene, now) = (&stage.scene, stage.pools[0].time());
        let fire = |placing| reference::Shot::fired(&shot, &placing, scene).unwrap();
        shots.extend(model.step(scene).into_iter().map(fire));
        let (mut events, mut alive, mut index) = (Vec::new(), Vec::new(), 0);
        while let Some(shot) = shots.get_mut(index) {
            let mut offspring = Vec::new();
            for event in shot.step(scene, &mut offspring) {
                let label = (event.state.tag, Some(event.kind));
                events.push(Mark { at: event.state.position, time: now - event.left_over, label });
            }
            let state = shot.state();
            top_speed = top_speed.max(state.motion.length());
            if !shot.has_ended() {
                alive.push(Mark { at: state.position, time: state.age, label: (state.tag, None) });
            }
            shots.append(&mut offspring);
            index += 1;
        }
        let [_, tolerance] = tolerances(top_speed, now);
        assert_same("emitted shot's event", &got, events, tolerance);
        assert_same("emitted shot", &population(&stage.pools[0]), alive, tolerance);
    }
}

#[test]
fn patterns_of_shots_and_their_splits_follow_the_reference() {
    each_seed(32, shots_follow_the_reference::<Vec2>);
    each_seed(32, shots_follow_the_reference::<Vec3>);
}

/// Plays `frames` thirtieths of a second in `steps` steps each, while the anchors fly straight through each frame.
/// Calls `visit` after every step, and returns the population after each frame, and every event.
fn play<V: Space, M: Motion<Value = V>>(
    stage: &mut Stage<M>,
    (frames, steps): (u8, u8),
    rng: &mut Rng,
    mut visit: impl FnMut(&Stage<M>),
) -> Vec<Vec<Mark>> {
    let Cast { targets: [one, other], base } = stage.cast;
    let (mut marks, mut events) = (Vec::new(), Vec::new());
    for _ in 0..frames {
        let moves = [one, other, base]
            .map(|anchor| (anchor, stage.pools[0].anchor(anchor).unwrap(), point::<V>(rng, 10.0)));
        for done in 1..=steps {
            for (anchor, from, way) in moves {
                let to = from + way * (f32::from(done) / f32::from(steps));
                stage.all(|pool| pool.move_anchor(anchor, to)).unwrap();
                stage.scene.move_anchor(anchor, to);
            }
            events.extend(step(stage, 1.0 / 30.0 / f64::from(steps)));
            visit(stage);
        }
        marks.push(population(&stage.pools[0]));
    }
    marks.push(events);
    marks
}

fn assert_frame_rates_agree<V: Space, M: Motion<Value = V> + Clone>(
    rng: &mut Rng,
    frames: u8,
    make: impl Fn(&Cast, &mut Rng) -> Pattern<M>,
) {
    let [slow, fast] = [1, 8].map(|steps| {
        let rng = &mut rng.clone();
        let mut stage = Stage::<M>::new(rng);
        stage.pools.truncate(1);
        let pattern = make(&stage.cast, rng).from(stage.cast.base);
        let pattern = maybe(rng, 2, pattern, |all, _| all.scatter(0.5).scatter_speed(0.3));
        stage.all(|pool| pool.emit(pattern.clone()).unwrap());
        play(&mut stage, (frames, steps), rng, |_| {})
    });
    assert!(slow.iter().any(|marks| !marks.is_empty()));
    for (slow, fast) in slow.iter().zip(fast) {
        assert_same("frame rate", slow, fast, tolerances(0.0, f64::from(frames) / 30.0)[1]);
    }
}

fn tween<V: Space>(rng: &mut Rng) -> Tween<V> {
    let [a, b, c, d] = [(); 4].map(|()| point::<V>(rng, 100.0));
    let tween = if rng.bool() { Tween::quadratic(a, b, c) } else { Tween::cubic(a, b, c, d) };
    let tween = maybe(rng, 2, tween, |tween, _| tween.ease(Ease::SMOOTHSTEP).report_start());
    tween.duration(seconds(rng, 0.5, 1.5)).tag(3)
}

fn follower<V: Space>(rng: &mut Rng) -> Follower<V> {
    let path = Path::<V>::catmull_rom(&[(); 4].map(|()| point::<V>(rng, 100.0))).build().unwrap();
    let follower =
        maybe(rng, 2, Follower::new(&path), |one, rng| one.translate(point::<V>(rng, 50.0)));
    if rng.bool() {
        follower.speed(between(rng, 50.0, 200.0)).tag(3)
    } else {
        follower.duration(1.5).tag(3)
    }
}

fn frame_rates_agree<V: Space>(rng: &mut Rng) {
    assert_frame_rates_agree::<V, Shot<V>>(rng, 90, |cast, rng| {
        cast.pattern(rng, 3).of(family::<V>(cast, rng, 1))
    });
    assert_frame_rates_agree::<V, Tween<V>>(rng, 45, |cast, rng| {
        let tween = tween::<V>(rng);
        let tween = maybe(rng, 2, tween, |tween, rng| tween.end_on(cast.target(rng)));
        cast.pattern(rng, 4).of(tween)
    });
    assert_frame_rates_agree::<V, Follower<V>>(rng, 45, |cast, rng| {
        cast.pattern(rng, 4).of(follower::<V>(rng))
    });
}

#[test]
fn patterns_are_the_same_at_30_and_240_steps_a_second() {
    each_seed(16, frame_rates_agree::<Vec2>);
    each_seed(16, frame_rates_agree::<Vec3>);
}

/// Each entity is the one that was described, turned, moved and sped up as the reference's emitter says.
fn assert_placed<V: Space, M: Motion<Value = V> + Clone>(motion: M, rng: &mut Rng) {
    let (mut stage, mut alone) = (Stage::<M>::new(rng), Pool::new());
    let pattern = stage.cast.pattern::<V, M>(rng, 5).of(motion.clone()).from(stage.cast.base);
    let original = alone.spawn(motion).unwrap();
    let life = alone.progress(original).unwrap().total().unwrap();
    stage.all(|pool| pool.emit(pattern.clone()).unwrap());
    let mut model = reference::Emitter::new(&pattern, &stage.scene).unwrap();
    let mut fired: Vec<(f64, Placing)> = Vec::new();
    play(&mut stage, (20, 1), rng, |stage| {
        let now = stage.pools[0].time();
        fired.extend(model.step(&stage.scene).into_iter().map(|one| (now - one.left_over, one)));
        let mut wanted = Vec::new();
        for &(time, Placing { position, rotation, speed, .. }) in &fired {
            let (age, own) = (now - time, (now - time) * speed);
            if (own - life).abs() < 1e-5 {
                return;
            } else if own < life {
                let at = position + rotation * wide(alone.predict(original, own).unwrap().unwrap());
                wanted.push(Mark { at, time: age, label: (3, None) });
            }
        }
        // Its duration and the time to predict for are each rounded to a tick, at speeds of up to 2,000.
        assert_same("placed entity", &population(&stage.pools[0]), wanted, 2e3 * TICK);
    });
    assert!(!fired.is_empty());
}

#[test]
fn tweens_and_followers_are_turned_and_moved_to_the_muzzle() {
    each_seed(32, |rng| {
        assert_placed(tween::<Vec2>(rng), rng);
        assert_placed(tween::<Vec3>(rng), rng);
        assert_placed(follower::<Vec2>(rng), rng);
        assert_placed(follower::<Vec3>(rng), rng);
    });
}
