//! Paths from any SVG text, any bits as points, and the script's own.

#![no_main]

use script::dice::Dice;
use script::log::Log;
use script::stock::{Place, path, read_path};
use tweenswarm::{Path, PathBuilder, Vec2, Vec3};

fn build<V: Place>(builder: PathBuilder<V>, d: &mut Dice, log: &mut Log) {
    let builder = d.maybe(2, builder, |builder, _| builder.closed());
    let builder = d.maybe(2, builder, |builder, d| builder.tolerance(d.number(0.001, 1.0)));
    if let Some(path) = log.outcome(builder.build()) {
        read_path(&path, d, log);
    }
}

fn through<V: Place>(bytes: &[u8], d: &mut Dice, log: &mut Log) {
    let points: Vec<V> =
        bytes.chunks_exact(size_of::<V>()).map(bytemuck::pod_read_unaligned).collect();
    build([Path::polyline, Path::catmull_rom, Path::bezier][d.below(3)](&points), d, log);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(([kind, choices @ ..], rest)) = bytes.split_first_chunk::<8>() else { return };
    let (d, log) = (&mut Dice::new(choices, 64), &mut Log::default());
    match kind % 6 {
        0 => through::<Vec2>(rest, d, log),
        1 => through::<Vec3>(rest, d, log),
        2 => drop(path::<Vec2>(&mut Dice::new(rest, choices[0]), log)),
        3 => drop(path::<Vec3>(&mut Dice::new(rest, choices[0]), log)),
        _ => build(Path::svg(&String::from_utf8_lossy(rest)), d, log),
    }
});
