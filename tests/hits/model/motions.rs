//! Adding a random shot, tween or follower to a world.

use super::*;

pub(super) fn shot<V: Solid>(world: &mut World<Shot<V>>, rng: &mut Rng) {
    let cast = world.stage.cast;
    if world.spawned == 0 {
        // A shot that homes on something near turns by its last bits.
        let far = narrow::<V>(wide(point::<V>(rng, 1.0)).normalize() * 5000.0);
        world.stage.all(|pool| pool.teleport_anchor(cast.targets[0], far)).unwrap();
        world.stage.scene.put_anchor(cast.targets[0], far);
    }
    let (kind, homes) = (rng.u8(..12), rng.u8(..4) == 0);
    let plan = match kind {
        0..3 => Shot::new().speed(between(rng, 0.0, 50.0).powi(2)).lasting(seconds(rng, 0.0, 0.8)),
        3 => Shot::new()
            .speed(300.0)
            .wave(between(rng, 0.0, 40.0), 9.0)
            .turn(within(rng, 30.0))
            .lasting(0.5),
        _ => cast.plan::<V>(rng, homes, kind == 4),
    };
    let plan = match kind {
        0 | 4 => {
            let piece = Shot::new().speed(150.0).turn(within(rng, 2.0)).lasting(0.3).report_start();
            plan.split(Pattern::ring(3).of(piece)).into()
        }
        _ => plan,
    };
    if kind % 5 == 1 {
        let (plan, bullet) =
            world.arm(plan.report_start().tag(world.next_gun()), Shot::hitbox, rng);
        let own = plan.clone();
        let fire = move |placing: &Placing, scene: &Scene| {
            Model::Shot(reference::Shot::fired(&own, placing, scene).unwrap().into())
        };
        return world.emit((plan, bullet), 2, fire, rng);
    }
    let plan = plan.heading(point::<V>(rng, 1.0)).from(point::<V>(rng, 200.0));
    let plan = maybe(rng, 3, plan, |plan, rng| plan.delay(seconds(rng, 0.0, 0.4)));
    let model = reference::Shot::new(&plan, &world.stage.scene).unwrap();
    world.spawn(world.arm(plan, Shot::hitbox, rng), Model::Shot(model.into()));
}

fn ease(rng: &mut Rng) -> Ease {
    let mode = [EaseMode::In, EaseMode::Out, EaseMode::InOut, EaseMode::OutIn][rng.usize(..4)];
    let ease = match rng.u8(..16) {
        0 => Ease::back(mode, between(rng, 0.0, 4.0)),
        1 => Ease::elastic(mode, between(rng, 0.1, 0.6)),
        2 => Ease::power(mode, between(rng, 1.0, 6.0)),
        3 => Ease::cubic_bezier(between(rng, 0.1, 0.9), within(rng, 2.0), 0.5, within(rng, 2.0)),
        4 => Ease::steps(rng.u32(2..9), [Jump::Start, Jump::End][rng.usize(..2)]),
        5 => Ease::spring(0.5, between(rng, 0.0, 0.7)),
        6 => {
            let keys = [(0.0, 0.0), (0.4, 0.3), (0.43, within(rng, 1.0)), (0.46, 0.4), (1.0, 1.0)];
            let keys = keys.map(|(time, value)| Keyframe::cubic(time, value));
            Ease::curve(&Curve::through(&keys).build().unwrap())
        }
        7 => Ok(Ease::CONSTANT),
        8..12 => {
            let named = [
                Ease::BOUNCE_OUT,
                Ease::BOUNCE_IN_OUT,
                Ease::SINE_IN_OUT,
                Ease::EXPO_OUT,
                Ease::QUAD_IN,
                Ease::CUBIC_OUT_IN,
                Ease::SMOOTHERSTEP,
            ];
            Ok(rng.choice(named).unwrap())
        }
        _ => Ok(Ease::LINEAR),
    };
    ease.unwrap()
}

pub(super) fn tween<V: Solid>(world: &mut World<Tween<V>>, rng: &mut Rng) {
    let [a, b, c, d] = [(); 4].map(|()| point::<V>(rng, 200.0));
    let tween = match rng.u8(..4) {
        0 => Tween::quadratic(a, b, c),
        1 => Tween::cubic(a, b, c, d),
        _ => Tween::line(a, b),
    };
    // Several laps of a lively ease in one step would need more than `MAX_CHORDS`.
    let (tween, shortest) = if rng.bool() { (tween.ease(ease(rng)), 0.6) } else { (tween, 0.15) };
    let tween = tween.duration(seconds(rng, shortest, 1.5)).report_start();
    let repeats = [Repeat::Restart, Repeat::PingPong, Repeat::PingPongSwapped, Repeat::Accumulate];
    let repeat = rng.choice(repeats).unwrap();
    let tween = match rng.u8(..6) {
        0 => tween.laps(rng.u32(2..5), repeat).report_laps(),
        1 => tween.laps(3, repeat).gap(seconds(rng, 0.0, 0.1)),
        2 => tween.endless(repeat),
        3 => maybe(rng, 2, tween, |tween, _| tween.hold()),
        _ => tween,
    };
    let kind = rng.u8(..12);
    if kind == 9 && rng.bool() {
        let ray = Tween::ray(a, b).delay(seconds(rng, -0.1, 0.2));
        let model = Model::Tween(reference::Tween::new(&ray).unwrap().into(), None);
        return world.spawn(world.arm(ray, Tween::hitbox, rng), model);
    }
    let tween = maybe(rng, 3, tween, |tween, rng| {
        let strength = point::<V>(rng, 30.0);
        let effects = [Effect::shake(strength), Effect::punch(strength), Effect::jump(strength)];
        let effect = rng.choice(effects).unwrap().seed(rng.u64(..));
        tween.effect(maybe(rng, 2, effect, |effect, rng| effect.swings(rng.u32(1..9))))
    });
    if kind == 0 {
        let model = Model::Tween(reference::Tween::new(&tween).unwrap().into(), None);
        let fire =
            move |placing: &Placing, _: &Scene| Model::Placed(model.clone().into(), *placing);
        return world.emit(
            world.arm(tween.tag(world.next_gun()), Tween::hitbox, rng),
            1,
            fire,
            rng,
        );
    }
    let tween = maybe(rng, 4, tween, |tween, rng| {
        tween.wave(Wave::new(between(rng, 0.0, 12.0), within(rng, 15.0)).phase(within(rng, 3.0)))
    });
    let tween = maybe(rng, 3, tween, |tween, rng| tween.delay(seconds(rng, -0.1, 0.4)));
    let anchor = (kind < 3 && repeat != Repeat::Accumulate).then_some(world.stage.cast.targets[1]);
    let (tween, model) = if kind >= 10 {
        let forms = [Smoothing::half_life(0.08), Smoothing::interp_speed(6.0)];
        let tween = tween.smooth(rng.choice(forms).unwrap());
        (tween.clone(), Model::Smoothed(reference::Smoothed::new(&tween).unwrap().into()))
    } else {
        let model = Model::Tween(reference::Tween::new(&tween).unwrap().into(), anchor);
        (anchor.into_iter().fold(tween, Tween::end_on), model)
    };
    world.spawn(world.arm(tween, Tween::hitbox, rng), model);
}

pub(super) fn follower<V: Solid>(world: &mut World<Follower<V>>, rng: &mut Rng) {
    // The side of a sharp turn depends on the last bits, so one with an offset gets a gentle road.
    let has_offset = rng.u8(..6) == 0;
    let (stride, reach) = if has_offset { (80.0, 20.0) } else { (0.0, 100.0) };
    let ahead = |index: u8| narrow::<V>(DVec3::X * stride * f64::from(index));
    let points: Vec<V> =
        (0..rng.u8(3..9)).map(|index| point::<V>(rng, reach) + ahead(index)).collect();
    let path = match rng.u8(..4) {
        kind if kind == 0 || has_offset => Path::catmull_rom(&points),
        1 => Path::bezier(&points[..points.len().min(4)]),
        _ => Path::polyline(&points),
    };
    let path = if !has_offset && rng.u8(..3) == 0 { path.closed() } else { path }.tolerance(1e-3);
    let (route, path) = (Arc::new(reference::Path::new(&path).unwrap()), path.build().unwrap());
    let duration = seconds(rng, 0.3, 3.0);
    let speed = (route.length() / duration) as f32;
    let follower = Follower::new(&path).duration(duration).report_start();
    let follower = maybe(rng, 3, follower, |follower, rng| follower.ease(ease(rng)));
    let repeat = rng.choice([Repeat::Restart, Repeat::PingPong]).unwrap();
    let follower = match rng.u8(..5) {
        0 => follower.laps(rng.u32(2..4), repeat),
        1 => follower.endless(repeat),
        2 => follower.hold(),
        _ => follower,
    };
    let follower = if has_offset { follower.offset(within(rng, 9.0)) } else { follower };
    let is_fired = rng.u8(..12) == 0;
    let follower = match rng.u8(..4) {
        _ if is_fired => follower,
        0 => follower.delay(seconds(rng, 0.0, 0.4)),
        1 => follower.translate(point::<V>(rng, 100.0)).scale(between(rng, 0.2, 3.0)),
        _ => follower,
    };
    let model = Model::Follower(reference::Follower::new(&follower, route).unwrap().into(), speed);
    let armed =
        world.arm(follower.tag(if is_fired { world.next_gun() } else { 0 }), Follower::hitbox, rng);
    if is_fired {
        let fire =
            move |placing: &Placing, _: &Scene| Model::Placed(model.clone().into(), *placing);
        return world.emit(armed, 1, fire, rng);
    }
    world.spawn(armed, model);
}
