//! Finding the cubics at a fraction of a route's length: in its [cells](super::cells), or else in its pieces.

use super::{Route, row_width};
use crate::knots::WHOLE;
use crate::lanes::{Lanes, Scalar};

impl Route {
    /// As [`RouteTable::locate`]. `dims` is the route's, from a caller that may know it as a constant.
    #[inline(always)]
    pub fn locate(&self, dims: usize, x: f32) -> (&[[f32; 4]], f32) {
        if dims == 2 {
            let (row, u) = RouteTable::<{ row_width(2) }>(self).locate(x);
            (row, u)
        } else {
            let (row, u) = RouteTable::<{ row_width(3) }>(self).locate(x);
            (row, u)
        }
    }
}

/// A route whose rows are `WIDTH` cubics.
#[derive(Clone, Copy)]
pub(crate) struct RouteTable<'t, const WIDTH: usize>(pub &'t Route);

impl<'t, const WIDTH: usize> RouteTable<'t, WIDTH> {
    /// The cell that holds `x`, which must be in `0..=1`, and the place within it.
    #[inline(always)]
    pub fn split<L: Lanes>(self, l: L, x: L::F) -> (L::F, L::F) {
        let cell = l.floor(x * self.0.cell_count);
        (cell + WHOLE, x * self.0.cell_count - cell)
    }

    /// Finds a cell's row from what [`Self::split`] gave. If the cell is marked, it is all NaN.
    #[inline(always)]
    pub fn cells(self) -> impl Fn(f32) -> &'t [[f32; 4]; WIDTH] {
        let (cells, _) = self.0.cells.as_chunks();
        #[inline(always)]
        move |cell| &cells[usize::from(cell.to_bits() as u16)]
    }

    /// The row that holds `x`, which must be in `0..=1`, and the place within it.
    #[inline(always)]
    pub fn locate(self, x: f32) -> (&'t [[f32; 4]; WIDTH], f32) {
        let (cell, place) = self.split(Scalar::ALL, x);
        let row = self.cells()(cell);
        if row[0][0].is_nan() { self.piece(x) } else { (row, place) }
    }

    #[cold]
    fn piece(self, x: f32) -> (&'t [[f32; 4]; WIDTH], f32) {
        let (piece, place) = self.0.knots.locate(x);
        (&self.0.cubics.as_chunks().0[piece], place)
    }
}
