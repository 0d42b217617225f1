//! How the plain loops find swept hits: a uniform grid of moving circles, and a quadratic.

use tweenswarm::Vec2;

pub struct Grid {
    low: Vec2,
    per_unit: f32,
    columns: usize,
    last: Vec2,
    cells: Vec<Vec<u16>>,
}

impl Grid {
    /// The cells on its edges go on for ever.
    pub fn new(low: Vec2, high: Vec2, cell_width: f32) -> Self {
        let counts = ((high - low) / cell_width).ceil();
        let cells = vec![Vec::new(); counts.element_product() as usize];
        Self {
            low,
            per_unit: 1.0 / cell_width,
            columns: counts.x as usize,
            last: counts - 1.0,
            cells,
        }
    }

    #[inline]
    fn cell(&self, at: Vec2) -> [usize; 2] {
        let place = ((at - self.low) * self.per_unit).min(self.last);
        [place.x as u32 as usize, place.y as u32 as usize]
    }

    /// Each circle is where it is now, how far it has just moved, and its radius.
    pub fn fill(&mut self, circles: impl Iterator<Item = (Vec2, Vec2, f32)>) {
        self.cells.iter_mut().for_each(Vec::clear);
        for (index, (at, moved, radius)) in circles.enumerate() {
            let [low, high] =
                [at.min(at - moved) - radius, at.max(at - moved) + radius].map(|at| self.cell(at));
            for row in low[1]..high[1] + 1 {
                for column in low[0]..high[0] + 1 {
                    self.cells[row * self.columns + column].push(index as u16);
                }
            }
        }
    }

    #[inline]
    pub fn near(&self, at: Vec2) -> impl Iterator<Item = usize> {
        let [column, row] = self.cell(at);
        self.cells[row * self.columns + column].iter().map(|&index| index.into())
    }
}

/// The share of `way` after which a point that starts at `gap` is first within `radius` of the origin.
#[inline]
pub fn first_touch(gap: Vec2, way: Vec2, radius: f32) -> Option<f32> {
    let (a, b, c) = (way.length_squared(), gap.dot(way), gap.length_squared() - radius * radius);
    if c <= 0.0 {
        return Some(0.0);
    }
    let discriminant = b * b - a * c;
    if b >= 0.0 || discriminant < 0.0 {
        return None;
    }
    let share = (-b - discriminant.sqrt()) / a;
    (share <= 1.0).then_some(share)
}
