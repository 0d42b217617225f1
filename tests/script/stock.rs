//! Eases, curves, paths and colours: making them, and reading them alone.

use tweenswarm::{
    ColorSpace, Curve, Ease, EaseMode, Error, Extrapolation, Jump, Keyframe, Path, PathBuilder,
    Quat, Spatial, Vec2, Vec3, Vec4,
};

use super::dice::Dice;
use super::log::Log;

const FAMILIES: [&str; 10] =
    ["quad", "cubic", "quart", "quint", "sine", "expo", "circ", "bounce", "back", "elastic"];
const MODES: [EaseMode; 4] = [EaseMode::In, EaseMode::Out, EaseMode::InOut, EaseMode::OutIn];

pub fn ease(d: &mut Dice, log: &mut Log) -> Ease {
    let mode = d.pick(&MODES);
    let made = match d.below(16) {
        0 | 1 => Ok(Ease::LINEAR),
        2 => Ok(d.pick(&[Ease::SMOOTHSTEP, Ease::SMOOTHERSTEP, Ease::CONSTANT])),
        3 => Ease::back(mode, d.number(0.0, 4.0)),
        4 => Ease::elastic(mode, d.number(0.1, 1.0)),
        5 => Ease::power(mode, d.number(0.2, 8.0)),
        6 => {
            let [x1, x2] = [(); 2].map(|()| d.number(0.0, 1.0));
            Ease::cubic_bezier(x1, d.number(-1.0, 2.0), x2, d.number(-1.0, 2.0))
        }
        7 => Ease::steps(d.count(9), d.pick(&[Jump::Start, Jump::End, Jump::None, Jump::Both])),
        8 => Ease::spring(d.wide(0.05, 1.0), d.number(-0.9, 0.9)),
        9 => Ease::damped_spring(d.number(10.0, 500.0), d.number(1.0, 50.0)),
        10 => {
            let [tolerance, a, b, kink] = [1e-3, 2.0, 2.0, 1.0].map(|most| d.wide(1e-5, most));
            Ease::from_fn_within(tolerance, |t| if t < kink { a * t * t } else { b - t })
        }
        11 => curve(d, log, 1.5).and_then(|curve| Ease::curve(&curve)),
        12 => {
            let [first, peak, at] =
                [(0.0, 0.5), (-1.0, 2.0), (-20.0, 120.0)].map(|(a, b)| d.number(a, b));
            format!("linear(0, {first} 0%, {peak} {at}%, 0.2 70% 80%, 1)").parse()
        }
        13 if d.one_in(4) => format!("elastic.out({}, 0.4)", d.number(0.5, 2.0)).parse(),
        _ => format!("{}{mode:?}", d.pick(&FAMILIES)).parse(),
    };
    let ease = log.outcome(made).unwrap_or_default();
    read_ease(&ease, d, log);
    ease
}

pub fn read_ease(ease: &Ease, d: &mut Dice, log: &mut Log) {
    log.floats(&[0.0, d.number(0.0, 1.0), 1.0].map(|t| ease.sample(t)));
    log.note((ease.duration(), ease.to_string()));
}

pub fn curve(d: &mut Dice, log: &mut Log, reach: f64) -> Result<Curve, Error> {
    use Extrapolation::{Clamp, Cycle, CycleWithOffset, Linear, Oscillate};
    let (count, mut time) = (d.pick(&[2, 3, 4, 1, 12, 0]), d.wide(-1.0, 1.0));
    let key = |_| {
        time += d.wide(0.05, 0.5);
        let key = [Keyframe::cubic, Keyframe::linear, Keyframe::constant][d.below(3)](
            time,
            d.number(-reach, reach),
        );
        let key = d.maybe(12, key, |key, d| key.weights(d.number(0.0, 1.0), None));
        let key = d.maybe(12, key, |key, d| key.handle_lengths(None, d.number(0.0, 0.05)));
        d.maybe(3, key, |key, d| key.tangents(d.number(-reach, reach), d.number(-reach, reach)))
    };
    let keys: Vec<Keyframe> = (0..count).map(key).collect();
    let ways = [Clamp, Linear, Cycle, CycleWithOffset, Oscillate];
    let builder = Curve::through(&keys).before(d.pick(&ways)).after(d.pick(&ways));
    let builder = d.maybe(4, builder, |builder, _| builder.wrap_tangents());
    let curve = d.maybe(3, builder, |b, d| b.span(d.wide(-3.0, 0.0), d.wide(0.0, 4.0))).build()?;
    let time = d.wide(-5.0, 5.0);
    log.note((curve.span(), curve.sample(time), curve.slope(time)));
    Ok(curve)
}

/// What differs between paths in 2D and in 3D.
pub trait Place: Spatial {
    fn special_path(_: &mut Dice) -> Option<PathBuilder<Self>> {
        None
    }

    fn upright(builder: PathBuilder<Self>, _: &mut Dice) -> PathBuilder<Self> {
        builder
    }

    fn read_facing(path: &Path<Self>, distances: &[f32], log: &mut Log);
}

impl Place for Vec2 {
    fn special_path(d: &mut Dice) -> Option<PathBuilder<Self>> {
        let mut data = format!("M{} 0", d.number(-99.0, 99.0));
        for _ in 0..1 + d.below(5) {
            let (command, numbers) = d.pick(&[
                ('L', 2),
                ('h', 1),
                ('V', 1),
                ('q', 4),
                ('T', 2),
                ('C', 6),
                ('s', 4),
                ('A', 7),
                ('a', 7),
                ('m', 2),
                ('Z', 0),
            ]);
            data.push(command);
            for place in 0..numbers {
                let is_flag = numbers == 7 && matches!(place, 3 | 4);
                let number = if is_flag { f32::from(d.one_in(2)) } else { d.number(-99.0, 99.0) };
                data += &format!("{number:e} ").replace("e0", "");
            }
        }
        Some(Path::svg(&data))
    }

    fn read_facing(path: &Path<Self>, distances: &[f32], log: &mut Log) {
        let mut angles = vec![0.0; distances.len()];
        path.sample(distances).angles(&mut angles).write().unwrap();
        assert_eq!(path.angle(distances[0]), angles[0]);
        log.floats(&angles);
    }
}

impl Place for Vec3 {
    fn upright(builder: PathBuilder<Self>, d: &mut Dice) -> PathBuilder<Self> {
        builder.upright(if d.one_in(2) { Vec3::Y } else { d.value() })
    }

    fn read_facing(path: &Path<Self>, distances: &[f32], log: &mut Log) {
        let mut rotations = vec![Quat::IDENTITY; distances.len()];
        path.sample(distances).rotations(&mut rotations).write().unwrap();
        assert_eq!(path.rotation(distances[0]), rotations[0]);
        assert!(rotations.iter().all(|rotation| rotation.is_normalized()), "{rotations:?}");
        log.floats(&rotations);
    }
}

pub fn path<V: Place>(d: &mut Dice, log: &mut Log) -> Option<Path<V>> {
    let (count, mut last) = (d.pick(&[2, 3, 4, 5, 9, 1]), d.value::<V>());
    let next = |_| {
        last = if d.one_in(8) { last } else { d.value() };
        last
    };
    let points: Vec<V> = (0..count).map(next).collect();
    let builder = match d.below(6) {
        0 => Path::polyline(&points),
        1 => Path::bezier(&points),
        2 => points.iter().fold(Path::starting_at(d.value::<V>()), |path, &to| match d.below(3) {
            0 => path.line_to(to),
            1 => path.quadratic_to(d.value::<V>(), to),
            _ => path.cubic_to(d.value::<V>(), d.value::<V>(), to),
        }),
        3 => Path::catmull_rom(&points),
        _ => V::special_path(d).unwrap_or_else(|| Path::catmull_rom(&points)),
    };
    let builder = d.maybe(3, builder, |path, _| path.closed());
    let builder = d.maybe(4, builder, |path, d| path.rounded(d.number(0.0, 30.0)));
    let builder = d.maybe(3, builder, V::upright);
    let path =
        log.outcome(d.maybe(2, builder, |path, d| path.tolerance(d.number(0.01, 2.0))).build())?;
    read_path(&path, d, log);
    let marks: Vec<f32> = (0..d.below(4)).map(|_| path.length() * d.number(0.0, 1.0)).collect();
    Some(log.outcome(path.with_marks(&marks)).unwrap_or(path))
}

pub fn read_path<V: Place>(path: &Path<V>, d: &mut Dice, log: &mut Log) {
    log.note((path.length(), path.is_closed(), path.bounds()));
    let along = (0..=32_u8).map(|i| path.length() * (f32::from(i) / 32.0));
    let distances: Vec<f32> = [d.number(-300.0, 900.0)].into_iter().chain(along).collect();
    let [mut positions, mut directions] = [(); 2].map(|()| vec![V::zeroed(); distances.len()]);
    path.sample(&distances).positions(&mut positions).directions(&mut directions).write().unwrap();
    assert_eq!(
        (path.position(distances[0]), path.direction(distances[0])),
        (positions[0], directions[0])
    );
    log.floats(&positions);
    log_directions(&directions, log);
    V::read_facing(path, &distances, log);
    if let Some(closest) = log.outcome(path.closest(d.value::<V>())) {
        assert!((0.0..=path.length()).contains(&closest.distance_along()));
        log.floats(&[closest.position()]);
    }
}

pub fn log_directions<V: tweenswarm::Value>(directions: &[V], log: &mut Log) {
    for direction in directions {
        let numbers: &[f32] = bytemuck::cast_slice(std::slice::from_ref(direction));
        assert!((numbers.iter().map(|x| x * x).sum::<f32>() - 1.0).abs() < 1e-4, "{direction:?}");
    }
    log.floats(directions);
}

pub fn colors(d: &mut Dice, log: &mut Log) {
    let spaces = [
        ColorSpace::Srgb,
        ColorSpace::Linear,
        ColorSpace::Oklab,
        ColorSpace::PremultipliedSrgb,
        ColorSpace::PremultipliedLinear,
        ColorSpace::PremultipliedOklab,
    ];
    let (from, to) = (d.pick(&spaces), d.pick(&spaces));
    let mut colors = [(); 17].map(|()| Vec4::from_array([(); 4].map(|()| d.number(-0.2, 1.2))));
    let first = from.convert(colors[0], to);
    from.convert_batch(&mut colors, to);
    assert_eq!(first, colors[0]);
    log.floats(&colors);
}
