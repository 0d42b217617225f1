//! The shape stage of followers: a lookup in a shared route, a sideways offset and a placement.

use glam::{DQuat, DVec3};

use super::prefetch::prefetch_ahead;
use super::section::{Detail, Stage};
use super::tile::{Pose, Rates, Span, Tile, Wants, each_lane, each_part};
use crate::ease::EaseKind;
use crate::geometry::{Route, RouteTable, formula, row_width};
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, CacheLine, Lanes, Scalar, common_bits, ones, vector};
use crate::value::{MAX_COORDINATES, MAX_DIMS};

/// From the tile's fractions of the way to poses on each row's route, facing forwards.
pub(super) fn follow<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    wants: Wants,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let (key, count) = (span.key(), span.count);
    if key.has(Stage::Wrap) && key.ease != EaseKind::Linear {
        each_part!(l, count, |block, part| {
            let way = l.load(&tile.fraction[block], part);
            l.store(way - l.floor(way), &mut pose.parameter[block], part);
        });
    } else {
        pose.parameter[..count].copy_from_slice(&tile.fraction[..count]);
    }
    let numbers = span.source.rows.shape.blocks(span.blocks());
    if span.source.prefetch.pays() {
        numbers.iter().for_each(|line| prefetch_ahead(std::slice::from_ref(line)));
    }
    let sidesteps = wants.position && key.has(Stage::Sidestep);
    let needs = Wants {
        direction: wants.direction || sidesteps,
        rotation: wants.rotation || sidesteps && span.dims() == 3,
        ..wants
    };
    let routes = |number| span.source.tables.routes.get(number).map(|route| &**route);
    look_up(l, span.dims(), numbers, &routes, needs, pose);
    if sidesteps {
        sidestep(l, span, pose);
    }
    if key.has(Stage::Placement) {
        place(l, span, wants, pose);
    }
}

/// Evaluates the pose's parameters, as fractions of the length, on the routes with these `numbers`.
pub(super) fn look_up<'t, L: Lanes, const N: usize>(
    l: L,
    dims: usize,
    numbers: &'t [CacheLine],
    routes: &impl Fn(u32) -> Option<&'t Route>,
    wants: Wants,
    pose: &mut Pose<N>,
) {
    if dims == 2 {
        look_up_rows::<L, N, 2, { row_width(2) }>(l, numbers, routes, wants, pose);
    } else {
        look_up_rows::<L, N, 3, { row_width(3) }>(l, numbers, routes, wants, pose);
    }
}

/// A block on one route reads that route's cells directly, and then does again any lane that was
/// in a marked one. A block on several routes finds each lane's row by itself.
fn look_up_rows<'t, L: Lanes, const N: usize, const D: usize, const WIDTH: usize>(
    l: L,
    numbers: &'t [CacheLine],
    routes: &impl Fn(u32) -> Option<&'t Route>,
    wants: Wants,
    pose: &mut Pose<N>,
) {
    let table = |number| routes(number).map(RouteTable::<WIDTH>);
    let Pose {
        position,
        direction,
        rotation,
        parameter: fractions,
        cell: cells,
        place: places,
        ..
    } = pose;
    // A lane that holds no entity may have no route, and keeps whichever row it had.
    let (mut shared, mut rows) = ([None; N], [&[[0.0; 4]; WIDTH]; BLOCK]);
    l.enter(
        #[inline(always)]
        |l| {
            // A loop of its own, so that the next one's loads need not wait for it.
            for (block, numbers) in (0..N).zip(numbers) {
                shared[block] = common_bits(l, numbers).and_then(table);
                for part in 0..L::PARTS {
                    let x = clamp(l, l.load(&fractions[block], part), l.splat(0.0), l.splat(1.0));
                    l.store(x, &mut fractions[block], part);
                    if let Some(table) = shared[block] {
                        let (cell, place) = table.split(l, x);
                        l.store(cell, &mut cells[block], part);
                        l.store(place, &mut places[block], part);
                    }
                }
            }
            for (block, numbers) in (0..N).zip(numbers) {
                let mut out = (&mut position[block], &mut direction[block], &mut rotation[block]);
                if let Some(table) = shared[block] {
                    let (find, cells) = (table.cells(), &cells[block]);
                    let marked = evaluate::<L, D, WIDTH>(
                        l,
                        #[inline(always)]
                        |lane| find(cells.0[lane]),
                        &places[block],
                        wants,
                        &mut out,
                    );
                    for lane in ones(marked) {
                        let row;
                        (row, places[block].0[lane]) = table.locate(fractions[block].0[lane]);
                        evaluate::<Scalar, D, WIDTH>(
                            Scalar::of_row(lane),
                            |_| row,
                            &places[block],
                            wants,
                            &mut out,
                        );
                    }
                    continue;
                }
                for lane in l.lanes() {
                    if let Some(table) = table(numbers.0[lane].to_bits()) {
                        (rows[lane], places[block].0[lane]) =
                            table.locate(fractions[block].0[lane]);
                    }
                }
                evaluate::<L, D, WIDTH>(
                    l,
                    #[inline(always)]
                    |lane| rows[lane],
                    &places[block],
                    wants,
                    &mut out,
                );
            }
        },
    );
}

/// Evaluates each lane's row into a position, direction and rotation. Returns a bit for each
/// lane whose row was a marked cell.
#[inline(always)]
fn evaluate<'t, L: Lanes, const D: usize, const WIDTH: usize>(
    l: L,
    row: impl Fn(usize) -> &'t [[f32; 4]; WIDTH],
    places: &CacheLine,
    wants: Wants,
    (position, direction, rotation): &mut (
        &mut [CacheLine; MAX_COORDINATES],
        &mut [CacheLine; MAX_DIMS],
        &mut [CacheLine; MAX_DIMS],
    ),
) -> u32 {
    let mut marked = 0;
    for part in 0..L::PARTS {
        let (u, first) = (l.load(places, part), l.first_lane(part));
        let cubics = formula::coefficients::<L, D>(
            l,
            #[inline(always)]
            |lane| row(first + lane),
            0,
        );
        marked |=
            (l.bits(l.lt(cubics[0][0], l.splat(f32::INFINITY))) ^ ((1 << L::WIDTH) - 1)) << first;
        vector::store(l, formula::position::<L, D>(&cubics, u), *position, part);
        if wants.direction {
            vector::store(l, formula::tangent::<L, D>(&cubics, u), *direction, part);
        }
        if D == 3 && wants.rotation {
            let frame = formula::coefficients(
                l,
                #[inline(always)]
                |lane| row(first + lane),
                D,
            );
            vector::store(
                l,
                formula::rotation(l, &frame, u, vector::load(l, *direction, part)),
                *rotation,
                part,
            );
        }
    }
    marked
}

/// Moves each row to its left: +Y of +X in 2D, and -Z of the frame in 3D.
fn sidestep<L: Lanes, const N: usize>(l: L, span: Span<'_>, pose: &mut Pose<N>) {
    let (offsets, flat) = (span.section(Stage::Sidestep), span.dims() == 2);
    each_part!(l, span.count, |block, part| {
        let ([offset], zero) = (offsets.load(l, block, part, 0), l.splat(0.0));
        let left = if flat {
            let [x, y] = vector::normalize(l, vector::load(l, &pose.direction[block], part));
            [zero - y, x, zero]
        } else {
            vector::rotate(
                l,
                vector::load(l, &pose.rotation[block], part),
                [zero, zero, l.splat(-1.0)],
            )
        };
        let position = vector::load(l, &pose.position[block], part);
        vector::store(
            l,
            vector::add_scaled::<L, 3>(position, left, offset),
            &mut pose.position[block],
            part,
        );
    });
}

/// The derivative of [`follow`]. It overwrites the rest of the pose.
pub(super) fn velocities<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
    rates: &mut Rates<N>,
) {
    let section = |stage: Stage| span.key().has(stage).then(|| span.section(stage));
    let [offsets, placements] = [Stage::Sidestep, Stage::Placement].map(section);
    let rolls = offsets.is_some() && span.dims() == 3;
    follow(l, span, Wants { direction: true, rotation: rolls, ..Wants::NOTHING }, tile, pose);
    if offsets.is_some() {
        each_lane(l, span.count, |block, lane| {
            let route = span.source.route((span.first + block) * BLOCK + lane);
            let x = pose.parameter[block].0[lane];
            let turns = route.map_or([0.0; 2], |route| yaw_and_roll(route, x));
            rates.swerve[block].iter_mut().zip(turns).for_each(|(line, x)| line.0[lane] = x);
        });
    }
    let (units, wraps) = (span.section(Detail::Units), span.key().has(Stage::Wrap));
    each_part!(l, span.count.min(N), |block, part| {
        let ([length], zero, one) = (units.load(l, block, part, 0), l.splat(0.0), l.splat(1.0));
        let (way, mut speed) =
            (l.load(&tile.fraction[block], part), l.load(&rates.way[block], part) * length);
        if !wraps {
            speed = l.select(l.lt(l.min(way, one - way), zero), zero, speed);
        }
        if let Some(placements) = placements {
            speed = speed * placements.load::<L, 1>(l, block, part, 0)[0];
        }
        let mut along = vector::normalize(l, span.in_space(l, &pose.direction[block], part));
        // A lane on the inside of a bend is shorter, and one that is banking rises.
        if let Some(offsets) = offsets {
            let ([offset], [yaw, roll]) =
                (offsets.load(l, block, part, 0), vector::load(l, &rates.swerve[block], part));
            along = vector::scale::<L, 3>(along, one - offset * yaw);
            if rolls {
                let frame = vector::load(l, &pose.rotation[block], part);
                let up = vector::rotate(l, frame, [zero, one, zero]);
                along = vector::add_scaled::<L, 3>(along, up, offset * roll);
            }
        }
        vector::store(l, vector::scale::<L, 3>(along, speed), &mut pose.velocity[block], part);
    });
}

/// At a fraction of its length, the radians for each unit of distance by which a route turns to its left, and by
/// which its left turns towards its up.
fn yaw_and_roll(route: &Route, x: f32) -> [f32; 2] {
    let (row, u) = route.locate(route.dims, x);
    let (mut numbers, u) = ([[0.0; row_width(3)]; 3], f64::from(u));
    for (index, cubic) in row.iter().enumerate() {
        let [c0, c1, c2, c3] = cubic.map(f64::from);
        numbers[0][index] = c0 + (c1 + (c2 + c3 * u) * u) * u;
        numbers[1][index] = c1 + (2.0 * c2 + 3.0 * c3 * u) * u;
        numbers[2][index] = 2.0 * c2 + 6.0 * c3 * u;
    }
    let [_, tangent, bend] = numbers.map(|numbers| DVec3::from_slice(&numbers));
    let [frame, frame_rate, _] = numbers.map(|numbers| DQuat::from_slice(&numbers[3..]));
    let length = tangent.length();
    let (left, roll) = if route.dims == 2 {
        (DVec3::Z.cross(tangent) / length, 0.0)
    } else {
        let roll = 2.0 * frame.conjugate().mul_quat(frame_rate).x / frame.length_squared();
        (frame.normalize() * DVec3::NEG_Z, roll)
    };
    [left.dot(bend) / length, roll]
        .map(|turn| if length > 0.0 { (turn / length) as f32 } else { 0.0 })
}

/// Scales, rotates and then translates.
fn place<L: Lanes, const N: usize>(l: L, span: Span<'_>, wants: Wants, pose: &mut Pose<N>) {
    let placements = span.section(Stage::Placement);
    let Pose { position, direction, rotation, .. } = pose;
    if span.dims() == 2 {
        each_part!(l, span.count, |block, part| {
            let [scale, across, up, cos, sin] = placements.load(l, block, part, 0);
            let [x, y] = vector::load(l, &position[block], part);
            let placed = [(x * cos - y * sin) * scale + across, (x * sin + y * cos) * scale + up];
            vector::store(l, placed, &mut position[block], part);
            if wants.direction {
                let [x, y] = vector::load(l, &direction[block], part);
                vector::store(
                    l,
                    [x * cos - y * sin, x * sin + y * cos],
                    &mut direction[block],
                    part,
                );
            }
        });
    } else {
        each_part!(l, span.count, |block, part| {
            let ([scale], turn) =
                (placements.load(l, block, part, 0), placements.load(l, block, part, 4));
            let turned = vector::rotate(l, turn, vector::load(l, &position[block], part));
            let placed =
                vector::add_scaled::<L, 3>(placements.load(l, block, part, 1), turned, scale);
            vector::store(l, placed, &mut position[block], part);
            if wants.direction {
                let turned = vector::rotate(l, turn, vector::load(l, &direction[block], part));
                vector::store(l, turned, &mut direction[block], part);
            }
            if wants.rotation {
                let turned = vector::compose::<L>(turn, vector::load(l, &rotation[block], part));
                vector::store(l, turned, &mut rotation[block], part);
            }
        });
    }
}
