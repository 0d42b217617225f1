//! Shakes, punches and jumps.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use fastrand::Rng;
use tweenswarm::limits::{MAX_COORDINATE, MAX_SWINGS};
use tweenswarm::{
    Ease, Effect, Error, EventKind, Motion, Pattern, Quat, Repeat, Smoothing, Snapshot, Spatial,
    Transform, Tween, Tweens, Value, Vec2, Vec3, Vec4, Vector, Wave, reference,
};

use crate::backends::Backends;
use crate::{assert_near, final_value, numbers, percent, point, pool_of, step, value_after};

/// A shake or a punch, for the model tests.
pub fn swinging<V: Value>(kind: &mut Rng, rng: &mut Rng, strength: V) -> Effect<V> {
    let effect = kind.choice([Effect::shake(strength), Effect::punch(strength)]).unwrap();
    effect.seed(rng.u64(..)).swings(rng.u32(1..6))
}

/// The same, or a jump.
pub fn any_effect<V: Vector>(kind: &mut Rng, rng: &mut Rng, strength: V) -> Effect<V> {
    match kind.u8(..3) {
        0 => Effect::jump(strength).swings(rng.u32(1..4)),
        _ => swinging(kind, rng, strength),
    }
}

fn all_three<V: Vector>(strength: V) -> [Effect<V>; 3] {
    [Effect::shake(strength), Effect::punch(strength), Effect::jump(strength)]
}

fn bare<V: Vector>(effect: Effect<V>) -> Tween<V> {
    Tween::line(V::zeroed(), V::zeroed()).effect(effect)
}

/// The values at `count + 1` even times from 0 to `seconds`.
fn plot<V: Value>(tween: Tween<V>, seconds: f64, count: u32) -> Vec<V> {
    let (mut pool, handle) = pool_of(tween);
    let at = |index| {
        pool.seek(handle, seconds * f64::from(index) / f64::from(count)).unwrap();
        pool.value(handle).unwrap()
    };
    (0..=count).map(at).collect()
}

/// The peaks of a shake of strength 1, without their fading.
fn noise(seed: u64) -> Vec<Vec4> {
    let values = plot(bare(Effect::shake(Vec4::ONE).seed(seed).swings(1000)), 1.0, 2000);
    (0..1000).map(|peak| values[2 * peak + 1] / (1.0 - peak as f32 / 1000.0)).collect()
}

#[test]
fn a_punch_peaks_at_its_strength_and_dies_away() {
    assert_eq!(
        plot(bare(Effect::punch(32.0)), 1.0, 8),
        [0.0, 32.0, 7.0, -18.0, -5.0, 8.0, 3.0, -2.0, 0.0]
    );
    assert_eq!(plot(bare(Effect::punch(32.0).swings(1)), 1.0, 4), [0.0, 24.0, 32.0, 16.0, 0.0]);
    for swings in [1, 2, 3, 10] {
        let values = plot(bare(Effect::punch([3.0, -6.0]).swings(swings)), 1.0, 600);
        assert!(values.iter().all(|value| value.x.abs() <= 3.0 && value.y == -2.0 * value.x));
        assert_eq!(values[300 / swings as usize].x, 3.0);
        let crossings =
            values[1..600].windows(2).filter(|two| (two[0].x < 0.0) != (two[1].x < 0.0));
        assert_eq!(crossings.count() as u32, swings - 1);
    }
}

#[test]
fn a_jump_is_parabolas_on_top_of_the_motion() {
    assert_eq!(plot(bare(Effect::jump(8.0)), 1.0, 4), [0.0, 6.0, 8.0, 6.0, 0.0]);
    let hops = Tween::line([0.0, 1.0], [80.0, 1.0]).effect(Effect::jump([0.0, 8.0]).swings(2));
    let (xs, ys): (Vec<_>, Vec<_>) = plot(hops, 1.0, 8).iter().map(|at| (at.x, at.y)).unzip();
    assert_eq!(xs, [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 80.0]);
    assert_eq!(ys, [1.0, 7.0, 9.0, 7.0, 1.0, 7.0, 9.0, 7.0, 1.0]);
}

#[test]
fn a_shake_is_smooth_and_fades_within_its_strength() {
    let (strength, mut largest) = (Vec3::new(5.0, 0.0, -2.0), Vec3::ZERO);
    for seed in 0..40 {
        let values = plot(bare(Effect::shake(strength).seed(seed)), 1.0, 1000);
        for (index, two) in values.windows(2).enumerate() {
            // A swing is 50 of these, and the first peak is half a swing in.
            let fade = (1.03 - index as f32 / 1000.0).min(1.0);
            assert!(two[0].abs().cmple(strength.abs() * fade).all(), "{seed}, {index}");
            assert!((two[1] - two[0]).abs().cmple(strength.abs() * 4.0 / 50.0).all());
            largest = largest.max(two[0].abs());
        }
    }
    assert!(largest.cmpge(strength.abs() * 0.9).all(), "{largest}");
}

#[test]
fn a_shake_has_twenty_swings_a_second_unless_told() {
    for (seconds, swings) in [(0.01, 2), (0.5, 10), (3.0, 60), (1e6, MAX_SWINGS)] {
        let [usual, told, other] = [None, Some(swings), Some(swings - 1)].map(|count| {
            let effect = count.into_iter().fold(Effect::shake(1.0), Effect::swings);
            plot(bare(effect).duration(seconds), seconds, 7)
        });
        assert!(usual == told && usual != other, "{seconds}");
    }
}

#[test]
fn axes_swings_and_near_seeds_are_unrelated() {
    let seeds = [0, 1, 2, 3, 4, 1 << 32, 1 << 63, u64::MAX];
    let series: Vec<Vec<f32>> = (seeds.map(noise).iter())
        .flat_map(|peaks| (0..4).map(|axis| peaks.iter().map(|peak| peak[axis]).collect()))
        .collect();
    // Evenly spread numbers have a variance of a third. Each limit is five standard deviations.
    let related = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() * 3e-3;
    for (index, a) in series.iter().enumerate() {
        assert_near(a.iter().sum::<f32>() / 1000.0, 0.0, 0.092);
        for (other, b) in series.iter().enumerate() {
            for lag in 0..3 {
                let expected = f64::from(index == other && lag == 0);
                assert_near(related(&a[lag..], b), expected, 0.16);
            }
        }
    }
    assert_eq!(
        plot(bare(Effect::shake(1.0)), 1.0, 9),
        plot(bare(Effect::shake(1.0).seed(0)), 1.0, 9)
    );
}

#[test]
fn it_is_nothing_at_the_ends_in_a_delay_and_in_a_gap() {
    let repeats = [Repeat::Restart, Repeat::PingPong, Repeat::PingPongSwapped, Repeat::Accumulate];
    for (effect, repeat) in all_three(1e9).into_iter().flat_map(|it| repeats.map(|by| (it, by))) {
        let plain = Tween::line(0.1, 0.7).delay(0.5).laps(3, repeat).gap(0.5).report_laps();
        let (mut pool, plain_handle) = pool_of(plain.clone().report_start());
        let handle = pool.spawn(plain.report_start().effect(effect)).unwrap();
        for quarter in 0..18 {
            let is_in_lap = quarter > 2 && matches!((quarter - 2) % 6, 1..4);
            assert_eq!(pool.value(handle) != pool.value(plain_handle), is_in_lap, "{quarter}");
            let events = step(&mut pool, 0.25);
            assert!(events.chunks(2).all(|two| two[0].value() == two[1].value()), "{events:?}");
        }
        assert!(pool.is_empty());
    }
    let instant = percent().duration(0.0).effect(Effect::shake(5.0));
    assert_eq!(final_value(&step(&mut pool_of(instant).0, 0.0)), 100.0);
}

#[test]
fn it_follows_the_time_in_each_lap_and_not_the_ease() {
    for effect in all_three(7.0) {
        let once = plot(bare(effect), 1.0, 16);
        let back: Vec<f32> = once.iter().rev().copied().collect();
        for (repeat, second) in [
            (Repeat::Restart, &once),
            (Repeat::Accumulate, &once),
            (Repeat::PingPong, &back),
            (Repeat::PingPongSwapped, &back),
        ] {
            let values = plot(bare(effect).ease(Ease::BACK_IN).endless(repeat), 2.0, 32);
            assert_eq!((&values[..17], &values[16..]), (&once[..], &second[..]));
        }
        let (mut pool, handle) = pool_of(bare(effect));
        step(&mut pool, 0.875);
        pool.set_rate(handle, -2.0).unwrap();
        step(&mut pool, 0.28125);
        assert_eq!(pool.value(handle), Some(once[5]));
        assert_eq!(pool.stop(handle), Some(once[5]));
    }
}

#[test]
fn a_second_effect_replaces_the_first() {
    let tween = bare(Effect::shake(50.0)).effect(Effect::jump(8.0));
    assert_eq!(value_after(tween, 0.5), 8.0);
}

#[test]
fn it_turns_neither_the_direction_nor_a_wave_and_is_no_part_of_a_springs_velocity() {
    let curve = Tween::quadratic([0.0, 0.0], [30.0, 50.0], [100.0, 0.0]).wave(Wave::new(2.0, 9.0));
    let plain = curve.ease(Ease::spring(1.0, 0.3).unwrap()).duration(1.0);
    for effect in all_three(Vec2::new(20.0, 40.0)) {
        let (mut pool, a) = pool_of(plain.clone());
        let b = pool.spawn(plain.clone().effect(effect)).unwrap();
        step(&mut pool, 0.15);
        assert_eq!(pool.direction(a), pool.direction(b));
        assert_eq!(pool.spring_velocity(a), pool.spring_velocity(b));
        assert_eq!(pool.value(b), pool.value(a).map(|at| at + value_after(bare(effect), 0.15)));
    }
}

#[test]
fn a_rotation_swings_about_the_parents_axes() {
    let (own, strength) = (Quat::from_rotation_x(1.0), Quat::from_rotation_z(0.8));
    for strength in [strength, -strength, strength * 3.0] {
        let values = plot(Tween::line(own, own).effect(Effect::punch(strength)), 1.0, 8);
        assert_eq!([values[0], values[8]], [own; 2]);
        assert!(values[1].abs_diff_eq(Quat::from_rotation_z(0.8) * own, 1e-6));
        assert!(values[3].abs_diff_eq(Quat::from_rotation_z(-0.45) * own, 1e-6));
    }
    let (still, angles) = (Tween::line(Quat::IDENTITY, Quat::IDENTITY), Vec3::new(0.3, -2.0, 1.0));
    let turns = still.clone().effect(Effect::shake(Quat::from_scaled_axis(angles)).seed(5));
    let offsets = plot(bare(Effect::shake(angles).seed(5)), 1.0, 100);
    for (turn, offset) in plot(turns, 1.0, 100).into_iter().zip(offsets) {
        assert!(turn.abs_diff_eq(Quat::from_scaled_axis(offset), 1e-6), "{turn}, {offset}");
    }
    assert_eq!(value_after(still.effect(Effect::shake(Quat::IDENTITY)), 0.3), Quat::IDENTITY);
}

/// `tween` takes a second.
fn steer_with_no_jump<V: Value>(tween: Tween<V>, to: V, tolerance: f64) {
    for retargets in [false, true] {
        let (mut pool, handle) = pool_of(tween.clone());
        for _ in 0..3 {
            step(&mut pool, 0.13);
            let before = numbers(pool.value(handle).unwrap());
            if retargets { pool.retarget(handle, to, 1.0) } else { pool.set_end(handle, to) }
                .unwrap();
            for (after, before) in numbers(pool.value(handle).unwrap()).into_iter().zip(before) {
                assert_near(after, before, tolerance);
            }
        }
        assert_eq!(final_value(&step(&mut pool, 1.0)), to);
    }
}

#[test]
fn a_new_end_makes_no_jump() {
    for ease in [Ease::QUAD_IN, Ease::spring(1.0, 0.2).unwrap()] {
        for effect in all_three(Vec2::new(20.0, 40.0)) {
            let line = Tween::line([0.0, 0.0], [100.0, 0.0]).ease(ease.clone()).duration(1.0);
            let (line, to) = (line.effect(effect), Vec2::new(-50.0, 70.0));
            steer_with_no_jump(line.clone(), to, 3e-5);
            steer_with_no_jump(line.wave(Wave::new(2.0, 9.0)), to, 3e-5);
        }
        let turn = Tween::line(Quat::IDENTITY, Quat::from_rotation_x(1.0)).ease(ease).duration(1.0);
        let turn = turn.effect(Effect::punch(Quat::from_rotation_z(1.0)));
        steer_with_no_jump(turn, Quat::from_xyzw(0.0, 0.6, 0.0, 0.8), 1e-6);
    }
}

#[test]
fn an_effect_does_not_choose_the_way_round_to_a_new_end() {
    let spin = Tween::degrees(0.0, 0.0).effect(Effect::jump(300.0));
    for (tween, elapsed) in [(spin.clone(), 0.5), (spin.laps(2, Repeat::Accumulate), 1.5)] {
        let (mut pool, handle) = pool_of(tween);
        step(&mut pool, elapsed);
        pool.set_end(handle, 10.0).unwrap();
        assert_eq!(pool.finish(handle), Some(10.0 * (elapsed as f32 + 0.5)));
    }
}

#[test]
fn smoothing_chases_it_and_an_anchor_carries_it() {
    let smoothed = bare(Effect::jump(8.0)).smooth(Smoothing::interp_speed(1.0));
    assert_eq!(value_after(smoothed, 0.5), 4.0);

    let mut pool = Tweens::<Vec2>::new();
    let anchor = pool.add_anchor([10.0, 0.0]).unwrap();
    let coin = Tween::line_to([0.0, 0.0], anchor).effect(Effect::jump([0.0, 8.0]));
    let coin = pool.spawn(coin).unwrap();
    pool.move_anchor(anchor, [40.0, 2.0]).unwrap();
    step(&mut pool, 0.5);
    assert_eq!(pool.value(coin), Some(Vec2::new(20.0, 9.0)));
    assert_eq!(final_value(&step(&mut pool, 0.5)), Vec2::new(40.0, 2.0));
}

fn fired<V: Spatial>(pattern: Pattern<Tween<V>>) -> V {
    let (mut pool, mut values) = (Tweens::new(), Vec::<V>::new());
    pool.emit(pattern).unwrap();
    step(&mut pool, 0.15);
    pool.sample().values(&mut values).write().unwrap();
    values[0]
}

#[test]
fn a_pattern_turns_it_with_the_tween() {
    for effect in all_three(Vec2::new(5.0, 9.0)) {
        let tween = Tween::line([0.0, 0.0], [20.0, 0.0]).effect(effect);
        for angle in [FRAC_PI_4, FRAC_PI_2, 4.0] {
            let got = fired(Pattern::ring(1).of(&tween).angle(angle).from([1.0, 2.0]));
            let turned = Vec2::from_angle(angle).rotate(value_after(tween.clone(), 0.15));
            assert!(got.abs_diff_eq(turned + Vec2::new(1.0, 2.0), 1e-5), "{got}, {turned}");
        }
    }
    let aimed = |tween| fired(Pattern::cone(1, 0.0).of(tween).aimed_at([1.0, 2.0, 3.0]));
    for effect in all_three(Vec3::new(5.0, 9.0, -7.0)) {
        let offset = value_after(bare(effect), 0.15);
        let (got, turned) = (aimed(bare(effect)), aimed(Tween::line(offset, offset)));
        assert!(got.abs_diff_eq(turned, 1e-5), "{got}, {turned}");
    }
}

#[test]
fn a_fired_tween_has_room_for_every_option() {
    let mut pool = Tweens::<Vec3>::new();
    let anchor = pool.add_anchor(Vec3::Y).unwrap();
    let tween = Tween::quadratic(Vec3::ZERO, Vec3::ONE, Vec3::X)
        .constant_speed()
        .wave(Wave::new(1.0, 1.0))
        .effect(Effect::shake(Vec3::ONE))
        .ease(Ease::spring(0.5, 0.2).unwrap())
        .spring_velocity(Vec3::Z)
        .smooth(Smoothing::half_life(0.01).settle(1e-3))
        .end_on(anchor)
        .hitbox(tweenswarm::Hitbox::new(1.0));
    pool.emit(Pattern::cone(1, 0.0).of(tween)).unwrap();
    let events: Vec<_> = (0..100).flat_map(|_| step(&mut pool, 0.1)).collect();
    let end = events.iter().find(|event| event.kind() == EventKind::Finished);
    assert_eq!(end.map(|end| end.value()), Some(Vec3::Y));
}

#[test]
fn snapshots_and_checksums_cover_it() {
    let shake = Effect::shake(Vec2::ONE);
    let effects = [shake, shake.seed(1), shake.swings(3), Effect::shake(Vec2::X)];
    let mut sums = Vec::new();
    for effect in effects.into_iter().chain([Effect::punch(Vec2::ONE), Effect::jump(Vec2::ONE)]) {
        let (mut waiting, mut saved) = (Tweens::new(), Snapshot::new());
        waiting.emit(Pattern::ring(1).of(bare(effect)).delay(1.0)).unwrap();
        let (mut pool, handle) = pool_of(bare(effect));
        sums.extend([pool.checksum(), waiting.checksum()]);

        pool.save(&mut saved).unwrap();
        pool.clear();
        pool.restore(&saved).unwrap();
        step(&mut pool, 0.3);
        assert_eq!(pool.value(handle), Some(value_after(bare(effect), 0.3)));
    }
    sums.sort_unstable();
    sums.dedup();
    assert_eq!(sums.len(), 12);
}

#[test]
fn the_most_swings_follow_the_reference_on_every_backend() {
    let (mut rng, mut pools) = (Rng::with_seed(1), Backends::<Tween<Vec4>>::new());
    let mut models = Vec::new();
    for _ in 0..30 {
        for effect in all_three(point::<Vec4>(&mut rng)) {
            let tween = bare(effect.seed(rng.u64(..)).swings(MAX_SWINGS - rng.u32(..50)));
            let handle = pools.all(|pool| pool.spawn(tween.clone()).unwrap());
            models.push((handle, reference::Tween::new(&tween).unwrap()));
        }
    }
    // An `f32` holds these fractions exactly, and their products with the swings.
    for _ in 0..127 {
        pools.all(|pool| step(pool, 1.0 / 128.0));
        pools.values_at(0.0);
        for (handle, model) in &mut models {
            model.playhead.step(1.0 / 128.0).unwrap();
            let got = numbers(pools.first().value(*handle).unwrap());
            got.into_iter().zip(model.value()).for_each(|(got, it)| assert_near(got, it, 5e-5));
        }
    }
}

#[test]
fn bad_numbers_and_transforms_are_refused() {
    fn refusal<V: Value>(value: V, effect: Effect<V>) -> Error {
        let (tween, mut pool) = (Tween::line(value, value).effect(effect), Tweens::new());
        let error = tween.check().unwrap_err();
        assert_eq!(pool.spawn(tween).unwrap_err().to_string(), error.to_string());
        assert!(pool.is_empty());
        error
    }
    let strengths = [f32::NAN, f32::INFINITY, -2.0 * MAX_COORDINATE].map(all_three);
    let counts = [0, MAX_SWINGS + 1].map(|count| all_three(1.0).map(|it| it.swings(count)));
    for effect in strengths.into_iter().chain(counts).flatten() {
        assert!(matches!(refusal(0.0, effect), Error::OutOfRange { .. }), "{effect:?}");
    }
    for bad in [Quat::NAN, Quat::from_array([0.0; 4])] {
        assert!(matches!(refusal(Quat::IDENTITY, Effect::punch(bad)), Error::OutOfRange { .. }));
    }
    let error = refusal(Transform::IDENTITY, Effect::shake(Transform::IDENTITY));
    assert!(matches!(error, Error::Incompatible { .. }) && error.to_string().contains("its parts"));
    let pattern = Pattern::ring(1).of(bare(Effect::jump(Vec2::NAN)));
    assert!(matches!(Tweens::new().emit(pattern), Err(Error::OutOfRange { .. })));
}

#[test]
fn steering_in_every_frame_keeps_an_effect_within_its_strength() {
    let (to, spring) = (Vec2::new(100.0, 0.0), Ease::spring(1.0, 0.0).unwrap());
    for effect in all_three(Vec2::splat(50.0)) {
        for (ease, retargets) in
            [(Ease::LINEAR, true), (spring.clone(), true), (spring.clone(), false)]
        {
            for laps in [1, 2] {
                let plain = Tween::line(Vec2::ZERO, to)
                    .ease(ease.clone())
                    .duration(1.0)
                    .laps(laps, Repeat::PingPong)
                    .hold();
                let (mut pool, bare) = pool_of(plain.clone());
                let shaken = pool.spawn(plain.effect(effect)).unwrap();
                let mut furthest = 0.0_f32;
                for frame in 0..1200 {
                    step(&mut pool, 1.0 / 60.0);
                    let to = to + Vec2::Y * frame as f32 / 60.0;
                    for handle in [bare, shaken] {
                        if retargets {
                            pool.retarget(handle, to, 1.0)
                        } else {
                            pool.set_end(handle, to)
                        }
                        .unwrap();
                    }
                    let offset = pool.value(shaken).unwrap() - pool.value(bare).unwrap();
                    furthest = furthest.max(offset.abs().max_element());
                }
                assert!((10.0..=50.001).contains(&furthest), "{furthest} with {effect:?}");
                assert!(pool.value(shaken).unwrap().abs_diff_eq(pool.value(bare).unwrap(), 1e-3));
            }
        }
    }
}

#[test]
fn a_hop_that_is_retargeted_lands_at_the_new_end_and_later_laps_hop_in_full() {
    let hop = Tween::line([0.0, 0.0], [100.0, 0.0]).effect(Effect::jump([0.0, 40.0]));
    let (mut pool, frog) = pool_of(hop.laps(2, Repeat::Restart));
    step(&mut pool, 0.5);
    pool.retarget(frog, [150.0, 0.0], 1.0).unwrap();
    for expected in [[100.0, 30.0], [50.0, 0.0], [100.0, 40.0]] {
        step(&mut pool, 0.5);
        assert_eq!(pool.value(frog), Some(expected.into()));
    }
}
