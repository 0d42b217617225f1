//! An entity is swept for exactly the time that it is under way, and only where it goes.

use std::f32::consts::TAU;

use EventKind::{Finished, Hit, LeftBounds, Looped, Started};
use tweenswarm::{
    Ease, EventKind, Follower, Hitbox, Jump, Path, Pattern, Repeat, Shot, Shots, Smoothing, Target,
    Tween, Tweens, Vec2,
};

use crate::{assert_hit, ids, kinds, pool_of, post, shot, step};

const GHOST: Hitbox = Hitbox::new(0.0).only_report();

/// From the origin to x = 100 in a second.
fn line() -> Tween<Vec2> {
    Tween::line([0.0, 0.0], [100.0, 0.0])
}

/// It crosses the X axis at `x`, at this share of the step.
fn crossing(id: u64, x: f32, share: f32) -> Target<Vec2> {
    Target::circle(id, [x, 1000.0 * (1.0 - share)], 1.0).moved_by([0.0, 1000.0])
}

#[test]
fn one_that_starts_and_lands_within_a_step_is_there_only_between() {
    let targets = [
        crossing(0, 0.0, 0.2),
        crossing(1, 0.0, 0.25),
        crossing(2, 50.0, 0.5),
        crossing(3, 100.0, 0.75),
        crossing(4, 100.0, 0.8),
        post(5, 102.0, 1.0),
        post(6, -2.0, 1.0),
    ];
    let path = Path::polyline(&[[0.0, 0.0], [100.0, 0.0]]).build().unwrap();
    let follower = Follower::new(&path).duration(0.5).delay(0.25).hitbox(GHOST);
    let outcomes = [
        step(&mut pool_of(shot(200.0).lasting(0.5).delay(0.25).hitbox(GHOST)).0, 1.0, &targets),
        step(&mut pool_of(line().duration(0.5).delay(0.25).hitbox(GHOST)).0, 1.0, &targets),
        step(&mut pool_of(follower).0, 1.0, &targets),
    ];
    for (hits, events) in outcomes {
        assert_eq!((ids(&hits), kinds(&events)), (vec![1, 2, 3], vec![Finished]));
        assert_eq!(hits[0].time(), 0.25);
    }
}

#[test]
fn a_shot_hits_nothing_beyond_the_bounds() {
    let (mut pool, _) = pool_of(shot(100.0).hitbox(GHOST));
    pool.set_bounds([-9.0, -9.0], [50.0, 9.0]).unwrap();
    let (hits, events) = step(&mut pool, 1.0, &[post(0, 49.0, 0.5), post(1, 51.0, 0.5)]);
    assert_eq!((ids(&hits), kinds(&events)), (vec![0], vec![LeftBounds]));
}

#[test]
fn a_lap_that_restarts_does_not_sweep_the_screen() {
    let targets = [post(0, 50.0, 30.0), post(1, 99.0, 0.1), post(2, 1.0, 0.1)];
    let path = Path::polyline(&[[0.0, 0.0], [100.0, 0.0]]).build().unwrap();
    let follower = Follower::new(&path).duration(1.0).endless(Repeat::Restart).delay(-0.95);
    let tween = line().endless(Repeat::Restart).delay(-0.95).hitbox(GHOST);
    assert_eq!(ids(&step(&mut pool_of(tween.clone()).0, 0.1, &targets).0), [1, 2]);
    assert_eq!(ids(&step(&mut pool_of(follower.hitbox(GHOST)).0, 0.1, &targets).0), [1, 2]);

    // Nor when the step ends or begins just as the lap does.
    let (mut pool, _) = pool_of(tween);
    assert_eq!([(); 2].map(|()| ids(&step(&mut pool, 0.05, &targets).0)), [[1], [2]]);
}

#[test]
fn an_ease_that_leaps_hits_only_where_it_lands() {
    let targets = [post(0, 25.0, 9.0), post(1, 75.0, 9.0), post(2, 100.0, 1.0)];
    let stairs = [Jump::Start, Jump::End].map(|jump| Ease::steps(2, jump).unwrap());
    for ease in stairs {
        for frames in [1, 7, 60] {
            let (mut pool, _) = pool_of(line().ease(ease.clone()).delay(0.1));
            let dt = 1.2 / f64::from(frames);
            let hit: Vec<_> =
                (0..frames).flat_map(|_| ids(&step(&mut pool, dt, &targets).0)).collect();
            assert_eq!(hit, [2], "{ease:?} in {frames} steps");
        }
    }
}

#[test]
fn a_tween_that_takes_no_time_hits_at_its_end() {
    let targets = [post(0, 50.0, 9.0), post(1, 100.0, 1.0)];
    for tween in [line(), line().ease(Ease::QUAD_IN), line().laps(3, Repeat::PingPong)] {
        let (hits, events) = step(&mut pool_of(tween.duration(0.0).delay(0.5)).0, 1.0, &targets);
        assert_eq!((ids(&hits), kinds(&events)), (vec![1], vec![Hit]));
        assert_eq!((hits[0].time(), events[0].value()), (0.5, Vec2::new(100.0, 0.0)));
    }
}

#[test]
fn what_stands_still_is_hit_by_what_moves() {
    let (mut shots, _) = pool_of(Shot::<Vec2>::new().from([50.0, 0.0]));
    let paused = shots.spawn(shot(50.0)).unwrap();
    let (mut tweens, _) = pool_of(line().duration(0.5).hold());
    step(&mut shots, 1.0, &[]);
    step(&mut tweens, 1.0, &[]);
    shots.pause(paused);
    let hits = [
        step(&mut shots, 1.0, &[crossing(0, 50.0, 0.5)]).0,
        step(&mut tweens, 1.0, &[crossing(0, 100.0, 0.5)]).0,
    ];
    assert_eq!(hits.concat().len(), 3);
    for (hit, x) in hits.concat().iter().zip([50.0, 50.0, 100.0]) {
        assert_hit(hit, 0.499, [x, 0.0], [0.0, 1.0]);
    }
}

#[test]
fn in_a_step_of_no_time_only_the_targets_move() {
    let smoothed = line().smooth(Smoothing::half_life(0.1));
    for (tween, is_paused) in [line(), line().ease(Ease::QUAD_OUT), smoothed]
        .iter()
        .flat_map(|one| [(one, false), (one, true)])
    {
        let (mut pool, handle) = pool_of(tween.clone());
        pool.spawn(tween.clone().delay(5.0)).unwrap();
        step(&mut pool, 0.5, &[]);
        if is_paused {
            pool.pause_clock();
        }
        let at = pool.value(handle).unwrap();
        let targets = [post(0, 0.0, 1.0), post(1, at.x / 2.0, 1.0), crossing(2, at.x, 0.5)];
        let (hits, events) = step(&mut pool, f64::from(is_paused), &targets);
        assert_eq!((ids(&hits), kinds(&events)), (vec![2], vec![Hit]), "{tween:?}, {is_paused}");
        assert_hit(&hits[0], 0.0, at.to_array(), [0.0, 1.0]);
        assert_eq!((events[0].value(), events[0].left_over(), pool.len()), (at, 0.0, 1));
    }
}

#[test]
fn times_are_on_the_pools_clock() {
    let (mut pool, _) = pool_of(shot(100.0));
    pool.set_time_scale(0.5).unwrap();
    let (hits, _) = step(&mut pool, 1.0, &[post(0, 26.0, 1.0)]);
    assert_hit(&hits[0], 0.25, [25.0, 0.0], [-1.0, 0.0]);
}

#[test]
fn a_step_of_hours_is_swept() {
    let targets = [post(0, 51.0, 1.0)];
    let hits = [
        step(&mut pool_of(line()).0, 9000.0, &targets).0,
        step(&mut pool_of(line().duration(8000.0)).0, 9000.0, &targets).0,
        step(&mut pool_of(shot(1.0 / 64.0)).0, 9000.0, &targets).0,
    ];
    for (hits, time) in hits.iter().zip([0.5, 4000.0, 3200.0]) {
        assert!(hits.len() == 1 && (hits[0].time() - time).abs() < 1e-3, "{hits:?}");
    }
}

#[test]
fn a_shot_that_is_ended_has_no_later_legs_or_splits() {
    let plan = (shot(100.0).lasting(0.25).report_start())
        .then(shot(100.0).lasting(0.25).tag(1).report_start())
        .split(Pattern::fan(3, 1.0).of(shot(1.0).tag(2)))
        .then(shot(100.0).tag(3).report_start());
    let cases = [(20.0, vec![Started, Hit], 0), (30.0, vec![Started, Started, Hit], 1)];
    for (x, wanted, tag) in cases {
        let (mut pool, handle) = pool_of(plan.clone());
        let (hits, events) = step(&mut pool, 1.0, &[post(0, x + 1.0, 1.0)]);
        assert_eq!((hits.len(), hits[0].handle(), hits[0].tag()), (1, handle, tag));
        assert_eq!(kinds(&events), wanted);
        assert!(events.last().unwrap().value().abs_diff_eq(Vec2::new(x, 0.0), 1e-3));
        assert_eq!((step(&mut pool, 1.0, &[]).1, pool.len()), (vec![], 0));
    }
}

#[test]
fn a_tween_that_is_ended_reports_only_the_laps_before() {
    let (mut pool, _) = pool_of(line().laps(9, Repeat::Accumulate).report_laps().report_start());
    let (_, events) = step(&mut pool, 20.0, &[post(0, 251.0, 1.0)]);
    assert_eq!(kinds(&events), [Started, Looped { times: 2 }, Hit]);
    assert_eq!(
        events.iter().map(|event| event.left_over()).collect::<Vec<_>>(),
        [20.0, 18.0, 17.5]
    );
}

#[test]
fn one_that_is_fired_part_way_through_its_motion_was_never_at_its_start() {
    let targets = [post(0, 10.0, 1.0), post(1, 41.0, 1.0)];
    let (mut shots, mut tweens) = (Shots::new(), Tweens::new());
    shots.emit(Pattern::ring(1).of(shot(100.0).delay(-0.25)).delay(0.5)).unwrap();
    tweens.emit(Pattern::ring(1).of(line().delay(-0.25)).delay(0.5)).unwrap();
    for (hits, _) in [step(&mut shots, 1.0, &targets), step(&mut tweens, 1.0, &targets)] {
        assert_eq!(ids(&hits), [1]);
        assert_hit(&hits[0], 0.65, [40.0, 0.0], [-1.0, 0.0]);
    }
}

#[test]
fn every_shot_of_a_stream_of_rings_hits_when_it_gets_there() {
    let spokes = (0..40).map(|id| (id, Vec2::from_angle(id as f32 * TAU / 40.0)));
    let targets = Vec::from_iter(spokes.map(|(id, out)| Target::circle(id, out * 101.0, 1.0)));
    for (frames, bullet) in [(1, shot(400.0)), (60, shot(400.0)), (1, shot(400.0).lasting(0.3))] {
        let (mut pool, mut counts) = (Shots::new(), [0; 40]);
        pool.set_bounds([-110.0; 2], [110.0; 2]).unwrap();
        pool.emit(Pattern::ring(40).of(bullet).delay(0.01).every(0.1)).unwrap();
        for _ in 0..frames {
            let began = pool.time();
            for hit in step(&mut pool, 1.0 / f64::from(frames), &targets).0 {
                let count = &mut counts[hit.target() as usize];
                let bursts = (began + hit.time() - 0.26) / 0.1;
                assert!((bursts - bursts.round()).abs() < 1e-4, "{hit:?}");
                *count += 1;
            }
        }
        assert_eq!((counts, pool.len()), ([8; 40], 80));
    }
}

#[test]
fn a_head_start_that_spans_legs_is_not_swept() {
    let plan = shot(100.0).lasting(0.2).delay(-0.25).then(shot(100.0));
    let targets = [post(0, 10.0, 1.0), post(1, 22.0, 1.0), post(2, 41.0, 1.0)];
    assert_eq!(ids(&step(&mut pool_of(plan.clone()).0, 1.0, &targets).0), [2]);
    let mut pool = Shots::new();
    pool.emit(Pattern::ring(1).of(plan).delay(0.5)).unwrap();
    assert_eq!(ids(&step(&mut pool, 1.0, &targets).0), [2]);
}

#[test]
fn a_smoothed_tween_reaches_the_place_where_it_finishes() {
    // After their ends, the last two would be drawn back to their starts.
    let arch = Tween::quadratic([0.0, 0.0], [200.0, 0.0], [0.0, 0.0]).duration(0.5);
    let half_life = Smoothing::half_life(0.05);
    let tweens = [
        line().duration(0.5).smooth(Smoothing::interp_speed(0.9)),
        line().duration(0.5).smooth(half_life),
        line().duration(0.25).laps(2, Repeat::PingPong).smooth(half_life),
        arch.smooth(half_life),
    ];
    for tween in tweens {
        let (mut pool, _) = pool_of(tween);
        let end = step(&mut pool.clone(), 1.0, &[]).1[0].value();
        let (hits, events) = step(&mut pool, 1.0, &[post(0, end.x * 0.9 + 1.0, 1.0)]);
        assert_eq!(kinds(&events), [Hit]);
        assert_hit(&hits[0], 0.45, [end.x * 0.9, 0.0], [-1.0, 0.0]);
        assert!(events[0].value().abs_diff_eq(end * 0.9, 1e-3), "{events:?}");
    }
}

#[test]
fn a_move_between_steps_is_not_swept() {
    let (mut pool, handle) = pool_of(line().ease(Ease::SMOOTHSTEP));
    step(&mut pool, 0.1, &[post(0, 50.0, 9.0)]);
    pool.seek(handle, 0.8).unwrap();
    assert_eq!(ids(&step(&mut pool, 0.1, &[post(0, 50.0, 9.0), post(1, 95.0, 1.0)]).0), [1]);
}

#[test]
fn a_follower_is_followed_through_a_shallow_s_bend() {
    let whole = Path::bezier(&[[0.0, 0.0], [100.0, 2.0], [200.0, -2.0], [300.0, 0.0]]);
    let halves = (Path::starting_at([0.0, 0.0]).quadratic_to([75.0, 1.2], [150.0, 0.0]))
        .quadratic_to([225.0, -1.2], [300.0, 0.0]);
    for path in [whole, halves] {
        let path = path.tolerance(0.1).build().unwrap();
        let targets = [Target::circle(0, path.position(70.0), 0.02), post(1, 70.0, 0.3)];
        let follower = Follower::new(&path).speed(280.0).start_at(10.0).hitbox(GHOST);
        assert_eq!(ids(&step(&mut pool_of(follower).0, 1.0, &targets).0), [0]);
    }
}

#[test]
fn a_shot_is_followed_through_an_s_bend() {
    let swerve = Shot::new().velocity([100.0, 100.0]).fly_to([100.0, 0.0]).arriving([100.0, 100.0]);
    let targets = [post(0, 25.0, 5.0), Target::circle(1, [25.0, 9.375], 0.02)];
    assert_eq!(ids(&step(&mut pool_of(swerve.lasting(1.0)).0, 1.0, &targets).0), [1]);
}

#[test]
fn a_tween_is_followed_where_the_halves_of_its_ease_meet() {
    let tween = Tween::line([-200.0, 0.0], [200.0, 0.0]).ease(Ease::CUBIC_OUT_IN).delay(-0.455);
    let (hits, _) = step(&mut pool_of(tween).0, 0.09, &[post(0, 0.97, 1.0)]);
    let x = 1600.0 * (hits[0].time() - 0.045).powi(3);
    assert!((x + 0.03).abs() <= 0.01, "it was at {x}");
}
