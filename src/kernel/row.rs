//! One row by itself, through the same stages and so with the same bits as a batch.

use bytemuck::Zeroable;

use super::key::Shape;
use super::output::Output;
use super::section::Stage;
#[cfg(feature = "shots")]
use super::shot::ShotPose;
use super::smooth::{self, Shown};
use super::source::Source;
use super::tile::{Pose, Rates, Span, Tile, Wants};
use super::{ease, even, phase, pose, velocity};
use crate::ease::spring::Spring;
use crate::lanes::math::atan2;
use crate::lanes::{BLOCK, CacheLine, Scalar, rigid, vector};
use crate::time::{Phase, Repeat, SampleTime};
use crate::value::{MAX_COORDINATES, MAX_DIMS};

type Numbers = [f32; MAX_COORDINATES];

/// What to read from one row. None of these is smoothed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    Output(Output),
    /// The value without any wave or effect.
    Curve,
    /// The value without any effect.
    Waving,
    /// How far along its shape the ease has taken it.
    Way,
    /// A Bézier's own parameter there.
    Parameter,
}

impl Quantity {
    pub const VALUE: Self = Self::Output(Output::Values);
}

#[inline(always)]
fn alone(source: Source<'_>, row: usize) -> (Scalar, usize, Span<'_>) {
    (Scalar::of_row(row), row % BLOCK, Span::whole(source, row / BLOCK, 1))
}

pub(crate) fn sample_row(
    source: Source<'_>,
    row: usize,
    phase: Phase,
    quantity: Quantity,
) -> Numbers {
    let ((l, lane, span), mut tile) = (alone(source, row), Tile::<1>::zeroed());
    phase::put(&mut tile, 0, lane, phase);
    match quantity {
        Quantity::VALUE if span.key().is_plain() => {
            let (mut out, mut numbers) = ([0.0; BLOCK * MAX_DIMS], [0.0; MAX_COORDINATES]);
            pose::plain_values(l, span, &mut tile, &mut out);
            numbers[..MAX_DIMS].copy_from_slice(&out[lane * span.dims()..][..MAX_DIMS]);
            numbers
        }
        Quantity::Output(output) => {
            let mut pose = Pose::zeroed();
            pose::find(l, span, Wants::of(|other| other == output), &mut tile, &mut pose);
            read(&pose, lane, output)
        }
        Quantity::Curve | Quantity::Waving => {
            let mut pose = Pose::zeroed();
            let wants = if quantity == Quantity::Curve { Wants::CURVE } else { Wants::WAVING };
            pose::find(l, span, wants, &mut tile, &mut pose);
            read(&pose, lane, Output::Values)
        }
        Quantity::Way | Quantity::Parameter => {
            ease::ease(l, span, &mut tile, &mut []);
            if quantity == Quantity::Way || !span.key().has(Stage::Even) {
                return [tile.fraction[0].0[lane]; MAX_COORDINATES];
            }
            let mut pose = Pose::zeroed();
            even::even_out(l, span, &tile, &mut pose);
            [pose.parameter[0].0[lane]; MAX_COORDINATES]
        }
    }
}

/// The value, and a vector along the direction of travel. That is zeros for a rotation or a transform.
pub(crate) fn row_pose(source: Source<'_>, row: usize, phase: Phase) -> [Numbers; 2] {
    let ((l, lane, span), mut tile, mut pose) =
        (alone(source, row), Tile::<1>::zeroed(), Pose::zeroed());
    let direction = !matches!(span.key().shape, Shape::Rigid(_));
    phase::put(&mut tile, 0, lane, phase);
    pose::find(l, span, Wants { direction, ..Wants::POSITION }, &mut tile, &mut pose);
    let tangent = std::array::from_fn(|axis| pose.direction[0][axis % MAX_DIMS].0[lane]);
    [read(&pose, lane, Output::Values), tangent]
}

/// The velocity that a sample gives.
pub(crate) fn row_velocity(source: Source<'_>, row: usize, when: SampleTime) -> [f32; MAX_DIMS] {
    let ((l, lane, span), mut pose) = (alone(source, row), Pose::zeroed());
    velocity::find(l, span, when, (&mut Tile::<1>::zeroed(), &mut pose), &mut Rates::zeroed());
    pose.velocity[0].map(|line| line.0[lane])
}

#[cfg(feature = "shots")]
impl ShotPose {
    /// What a sample would write, except that the velocity is the shot's own.
    pub fn read(self, quantity: Quantity) -> [f32; MAX_DIMS] {
        match quantity {
            Quantity::Output(Output::Directions) => self.direction,
            Quantity::Output(Output::Velocities) => self.velocity,
            Quantity::Output(Output::Angles) => {
                [atan2(Scalar::ALL, self.direction[1], self.direction[0]); MAX_DIMS]
            }
            _ => self.position,
        }
    }
}

/// What a sample would write for one lane of a pose.
fn read(pose: &Pose<1>, lane: usize, output: Output) -> Numbers {
    let of = |lines: &[CacheLine; MAX_DIMS]| lines.each_ref().map(|line| line.0[lane]);
    // Coordinates that the value lacks are 0, and change no bits of the rest.
    let direction = || vector::normalize(Scalar::ALL, of(&pose.direction[0]));
    let vector = match output {
        Output::Directions => direction(),
        Output::Rotations => of(&pose.rotation[0]),
        Output::Angles => [atan2(Scalar::ALL, direction()[1], direction()[0]); MAX_DIMS],
        _ => return pose.position[0].each_ref().map(|line| line.0[lane]),
    };
    std::array::from_fn(|axis| vector[axis % MAX_DIMS])
}

/// The shown value of a smoothed row.
pub(crate) fn shown_row(source: Source<'_>, row: usize, shown: Shown) -> Numbers {
    let ((l, lane, span), mut numbers) = (alone(source, row), [0.0; MAX_COORDINATES]);
    if shown == Shown::Stored {
        numbers.iter_mut().zip(source.rows.state.row(row)).for_each(|(to, from)| *to = from);
        return numbers;
    }
    let (state, mut pose) = (source.rows.state.blocks(span.blocks()), Pose::zeroed());
    smooth::show(l, span, state, shown, &mut Tile::<1>::zeroed(), &mut pose);
    read(&pose, lane, Output::Values)
}

/// The derivative of a spring's value by the fraction of its lap, without any wave or effect. It is `None`
/// for other eases.
///
/// The spring's own derivatives are exact. The shape's is a central difference along them, which
/// for a line is exact too and so can be long.
pub(crate) fn spring_velocity(
    source: Source<'_>,
    row: usize,
    phase: Phase,
) -> Option<[f64; MAX_COORDINATES]> {
    const MOST_TURN: f64 = 1.0 / 128.0;
    let (spring, (l, lane, span)) = (Spring::of(&source.ease(row))?, alone(source, row));
    let repeat = span.key().repeat;
    let (returning, t) = (repeat.returns_on(phase.lap), f64::from(phase.fraction));
    if t >= 1.0 {
        return Some([0.0; MAX_COORDINATES]);
    }
    let [_, [offset_rate, kick_rate]] =
        spring.response(if returning && repeat == Repeat::PingPong { 1.0 - t } else { t });
    let reach = if span.key().shape == Shape::Line { 1.0 } else { 1.0 / 64.0 } / spring.frequency();

    let (mut tile, mut pose) = (Tile::<1>::zeroed(), Pose::zeroed());
    phase::put(&mut tile, 0, lane, phase);
    pose::ease(l, span, &mut tile, &mut pose);
    let (way, kick) = (f64::from(tile.fraction[0].0[lane]), f64::from(pose.kick[0].0[lane]));
    let mut slope = |reach: f64| -> [f64; MAX_COORDINATES] {
        let [behind, ahead] = [-reach, reach].map(|by| {
            let by = if returning { -by } else { by };
            tile.fraction[0].0[lane] = (way - offset_rate * by) as f32;
            pose.kick[0].0[lane] = (kick + kick_rate * by) as f32;
            pose::shape(l, span, Wants::CURVE, &tile, &mut pose);
            read(&pose, lane, Output::Values).map(f64::from)
        });
        std::array::from_fn(|axis| (ahead[axis] - behind[axis]) / (2.0 * reach))
    };
    let rough = slope(reach);
    let Shape::Rigid(_) = span.key().shape else { return Some(rough) };
    // A rotation that has been thrown hard turns too far within that reach for a chord to give its slope.
    let rotation = &rough[rigid::rotation_axis(span.dims())..][..4];
    let turned = reach * rotation.iter().map(|x| x * x).sum::<f64>().sqrt();
    Some(if turned > MOST_TURN { slope(reach * MOST_TURN / turned) } else { rough })
}
