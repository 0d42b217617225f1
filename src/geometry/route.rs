//! A baked path, as followers share it.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;

use super::{Cubic, Outline, bake, cells, frame, row_width, upright};
use crate::Error;
use crate::bound::Bound;
use crate::knots::Knots;
use crate::storage::Checksum;

/// A distance at which followers can report.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub distance: f32,
    /// Its place in the list that the user gave.
    pub index: u32,
}

/// A baked path. Clones share the tables.
#[derive(Clone)]
pub(crate) struct Route {
    /// Over the fraction of the length. The last piece starts at 1 and holds the exact end.
    pub knots: Knots,
    /// [`row_width`] cubics for each piece, as coefficients of 1, u, u² and u³.
    pub cubics: Arc<[[f32; 4]]>,
    /// Rows of the same form over equal parts of the length.
    pub(super) cells: Arc<[[f32; 4]]>,
    pub(super) cell_count: f32,
    pub dims: usize,
    pub length: f32,
    pub closed: bool,
    pub bounds: [[f32; 3]; 2],
    /// By distance.
    pub marks: Box<[Mark]>,
    /// Of the curve, and of the marks. With no marks that is 0.
    pub checksums: [u64; 2],
}

impl Route {
    /// `tolerance` is a distance, or `None` for the default. `up` is the unit up of an upright path.
    pub fn bake(
        outline: &Outline,
        dims: usize,
        tolerance: Option<f64>,
        up: Option<DVec3>,
    ) -> Result<Self, Error> {
        let closed = outline.is_closed();
        let mut baked = bake::bake(&outline.segments()?, tolerance)?;
        let frames = match up {
            Some(up) => {
                upright::cut(&mut baked, up)?;
                upright::frames(&baked, closed, up)
            }
            None if dims == 3 => frame::frames(&baked.starts, &baked.pieces, closed, DVec3::Y),
            None => Vec::new(),
        };
        let (starts, pieces, length) = (&baked.starts, &baked.pieces, baked.length);
        let mut cubics = Vec::with_capacity(pieces.len() * row_width(dims));
        for (index, piece) in pieces.iter().enumerate() {
            cubics.extend(piece.rows(dims));
            cubics.extend(frames.get(index).into_iter().flatten());
        }
        let last = pieces.len() - 1;
        let bounds = bounds(if length > 0.0 { &pieces[..last] } else { &[] }, pieces[last].0[0]);
        let cells = cells::cells(&baked, &cubics, dims, up.is_some());
        let checksum = Checksum::of(|checksum| {
            checksum.add(&[length, f32::from(closed)]);
            checksum.add_list(starts);
            checksum.add(&cubics);
            checksum.add_list(&cells);
        });
        Ok(Self {
            checksums: [checksum, 0],
            cell_count: (cells.len() / row_width(dims) - 1) as f32,
            cells: cells.into(),
            knots: Knots::new(starts),
            cubics: cubics.into(),
            dims,
            length,
            closed,
            bounds,
            marks: Box::default(),
        })
    }

    pub fn with_marks(&self, marks: Box<[Mark]>) -> Self {
        let numbers = marks.iter().map(|mark| [mark.distance.to_bits(), mark.index]);
        let checksum =
            if marks.is_empty() { 0 } else { Checksum::of(|checksum| checksum.add_each(numbers)) };
        Self { marks, checksums: [self.checksums[0], checksum], ..self.clone() }
    }

    /// `distance` as a fraction of the length: wrapped if the path is closed, and then clamped.
    /// NaN is 0. It is the division that placed the knots, so a corner's distance hits it exactly.
    #[inline(always)]
    pub fn fraction(&self, distance: f32) -> f32 {
        let length = f64::from(self.length);
        let laps = crate::time::round(f64::from(distance) / length - 0.5);
        let rest = f64::from(distance) - laps * length;
        let wrapped = (if rest >= length { rest - length } else { rest }) as f32;
        let fraction = if self.closed { wrapped } else { distance } / self.length;
        fraction.at_least(0.0).at_most(1.0)
    }

    /// As [`Route::fraction`] for a finite `distance`, in `f64`, except that the length itself is 1.
    pub fn way(&self, distance: f64) -> f64 {
        self.confine(self.share(distance))
    }

    /// `distance` over the length, or 0 on a route of no length.
    pub fn share(&self, distance: f64) -> f64 {
        if self.length > 0.0 { distance / f64::from(self.length) } else { 0.0 }
    }

    /// Brings a fraction of the length into `0..=1`, by wrapping or by clamping.
    pub fn confine(&self, way: f64) -> f64 {
        if self.closed && !(0.0..=1.0).contains(&way) {
            way.rem_euclid(1.0)
        } else {
            way.clamp(0.0, 1.0)
        }
    }

    /// How far the curve between two fractions of its length can be from their chord while its middle is on that,
    /// as a share of the distance between them. Past more than one joint it could be anywhere.
    #[cfg(feature = "hits")]
    pub fn hidden_bend(&self, ways: [f32; 2]) -> f32 {
        let [from, to] = ways.map(|way| self.confine(way.into()) as f32);
        let ((first, begins), (last, ends)) =
            (self.knots.locate(from.at_most(to)), self.knots.locate(to.at_least(from)));
        let size = |piece: usize, power: usize| {
            let row = &self.cubics[piece * row_width(self.dims)..][..self.dims];
            row.iter().map(|cubic| cubic[power].abs()).sum::<f32>()
        };
        let bow = |piece, part: f32| (size(piece, 2) + 3.0 * size(piece, 3)) * part * part / 4.0;
        let (part, distance) = (ends - begins, (to - from).abs() * self.length);
        let bend = match last - first {
            0 => size(first, 3) * part * part * part / 20.0,
            1 => bow(first, 1.0 - begins).at_least(bow(last, ends)),
            _ => return f32::INFINITY,
        };
        if distance > 0.0 { bend / distance } else { 0.0 }
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route")
            .field("length", &self.length)
            .field("closed", &self.closed)
            .field("pieces", &(self.cubics.len() / row_width(self.dims)))
            .field("cells", &self.cell_count)
            .field("marks", &self.marks.len())
            .finish_non_exhaustive()
    }
}

/// The least and greatest coordinates of `pieces` and `end`.
fn bounds(pieces: &[Cubic], end: DVec3) -> [[f32; 3]; 2] {
    let (mut low, mut high) = (end, end);
    for piece in pieces {
        let turning_points = (0..3).flat_map(|axis| {
            let [_, c, b, a] = piece.0.map(|coefficient| coefficient[axis]);
            // The roots of 3au² + 2bu + c, in the form that is stable as `a` vanishes.
            let q = -(b + (b * b - 3.0 * a * c).sqrt().copysign(b));
            [q / (3.0 * a), c / q].into_iter().filter(|u| (0.0..1.0).contains(u))
        });

        for point in turning_points.chain([0.0, 1.0]).map(|u| piece.position(u)) {
            (low, high) = (low.min(point), high.max(point));
        }
    }
    [low, high].map(|corner| corner.as_vec3().to_array())
}
