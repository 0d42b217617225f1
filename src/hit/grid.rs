//! Finding the few targets that an entity might touch.
//!
//! Space is cut into cells of about a target's size, and the grid of them wraps round. So its memory follows
//! the number of targets however far apart they are, and cells that share a place in it only cost a test.
//!
//! Each target is entered in the cells within a *margin* of it. An entity that stays that near to one point
//! throughout the step then needs to look in only one cell. Results never depend on the margin or the cells.

use glam::{Vec3, Vec3A, Vec4};

use super::aabb::Aabb;
use super::contact::axes_of;
use super::target::{Body, Core};
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::lanes::Lanes;
use crate::lanes::math::clamp;
use crate::limits::MAX_TARGETS;
use crate::storage::{grown, lengthen, make_room};

/// The ball of a target that has no bounds.
const EVERYWHERE: Vec4 = Vec4::new(0.0, 0.0, 0.0, f32::INFINITY);

/// One of the targets in a cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    pub target: u32,
    /// The cell's next link, or 0.
    pub next: u32,
}

impl Body {
    /// The center and the radius of a ball that holds its [box](Self::aabb), or at least its shape.
    #[inline(always)]
    pub(super) fn ball(&self, Aabb { low, high }: Aabb) -> Vec4 {
        let (center, radius) = match self.core {
            Core::Point(center) => {
                let half = Vec3A::from(self.moved) * 0.5;
                (Vec3A::from(center) - half, self.graze.unwrap_or(self.radius) + half.length())
            }
            Core::Outside(_) => return EVERYWHERE,
            _ => ((low + high) * 0.5, (high - low).length() * 0.5),
        };
        center.extend(radius * 1.0001 + center.abs().max_element() * 2e-6)
    }

    /// All the places that it covers during the step, with its graze.
    #[inline(always)]
    pub(super) fn aabb(&self) -> Aabb {
        let Aabb { low, high } = match self.core {
            Core::Point(center) => Aabb::between(center, center),
            Core::Segment([start, end]) => Aabb::between(start, end),
            Core::Box { center, size, rotation } => {
                let half = axes_of(rotation).abs() * size.as_dvec3() / 2.0;
                Aabb::between(center, center).widened(half.as_vec3())
            }
            Core::Outside(_) => return Aabb::ALL,
        };
        let moved = Vec3A::from(self.moved);
        Aabb { low: low.min(low - moved), high: high.max(high - moved) }
            .padded(self.graze.unwrap_or(self.radius))
    }
}

/// Cells from the origin. Six times this is where an `f32` counts in whole numbers.
const MOST_COUNT: f32 = (1 << 21) as f32;

/// How one coordinate is turned into a part of a cell's number.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Axis {
    origin: f32,
    /// Cells in a unit.
    scale: f32,
    /// One less than the cells before it wraps, which are a power of two.
    wrap: u32,
    shift: u32,
}

impl Axis {
    /// A number whose bits count the cells up to `x`. They never fall as `x` rises, whatever the rounding.
    #[inline(always)]
    pub fn count<L: Lanes>(self, l: L, x: L::F) -> L::F {
        clamp(l, (x - self.origin) * self.scale, l.splat(-MOST_COUNT), l.splat(MOST_COUNT))
            + 6.0 * MOST_COUNT
    }

    /// For the bits of a [count](Self::count).
    #[inline(always)]
    pub fn part(self, count: u32) -> u32 {
        (count & self.wrap) << self.shift
    }
}

/// The cells that a box covers: for each axis, the first one's count and how many there are.
#[derive(Clone, Copy)]
struct Cover([[u32; 2]; 3]);

impl Cover {
    #[inline(always)]
    fn len(self) -> usize {
        self.0.iter().map(|[_, len]| *len as usize).product()
    }

    #[inline(always)]
    fn each(self, [x, y, z]: [Axis; 3], mut visit: impl FnMut(usize)) {
        let [columns, rows, layers] = self.0.map(|[first, len]| first..first + len);
        for layer in layers {
            for row in rows.clone() {
                let first = z.part(layer) | y.part(row);
                columns.clone().for_each(|column| visit((first | column & x.wrap) as usize));
            }
        }
    }
}

/// The targets of one step.
#[derive(Debug)]
pub(crate) struct Grid {
    /// Each target's.
    pub aabbs: Vec<Aabb>,
    /// Each target's center and radius, and then those of a target that is everywhere and stands for them all.
    pub balls: Vec<Vec4>,
    /// The targets that are the outside of a box. They are in no cell.
    pub outsides: Vec<u32>,
    /// Nothing in here can touch one of those.
    pub clear: Aabb,
    /// Round all the other targets.
    pub all: Aabb,
    pub margin: f32,
    pub axes: [Axis; 3],
    /// For each cell, 1 if any target is in it. There are a power of two.
    pub occupied: Vec<u8>,
    /// For each cell that is occupied, its first link.
    pub heads: Vec<u32>,
    /// The first is in no cell, and has the last of the balls.
    pub links: Vec<Link>,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            aabbs: Vec::new(),
            balls: Vec::new(),
            outsides: Vec::new(),
            clear: Aabb::ALL,
            all: Aabb::EMPTY,
            margin: 0.0,
            axes: [Axis::default(); 3],
            occupied: Vec::new(),
            heads: Vec::new(),
            links: Vec::new(),
        }
    }
}

impl Grid {
    /// Checks the targets and measures them. [`Self::fill`] must follow.
    #[inline]
    pub fn measure<'a>(
        &mut self,
        bodies: impl ExactSizeIterator<Item = &'a Body>,
    ) -> Result<(), Error> {
        check_count(bodies.len())?;
        self.aabbs.clear();
        self.outsides.clear();
        self.balls.clear();
        make_room(&mut self.aabbs, bodies.len())?;
        make_room(&mut self.balls, bodies.len() + 1)?;
        let (mut all, mut clear) = (Aabb::EMPTY, Aabb::ALL);
        for (index, body) in bodies.enumerate() {
            body.check().map_err(|cause| cause.in_item("target", index))?;
            let aabb = body.aabb();
            self.aabbs.push(aabb);
            self.balls.push(body.ball(aabb));
            if let Core::Outside(corners) = body.core {
                self.outsides.try_reserve(1).map_err(Error::out_of_memory)?;
                self.outsides.push(index as u32);
                let inset = body.moved.abs() + body.graze.unwrap_or(0.0);
                let [low, high] = corners.map(|corner| corner.clamp(Vec3::MIN, Vec3::MAX));
                let inset = inset + (low.abs().min(high.abs()) + inset) * 1e-6;
                clear.low = clear.low.max((low + inset + low.abs() * 1e-6).into());
                clear.high = clear.high.min((high - inset - high.abs() * 1e-6).into());
            } else {
                all = all.joined(aabb);
            }
        }
        self.balls.push(EVERYWHERE);
        (self.all, self.clear) = (all, clear);
        Ok(())
    }

    /// In place of [`Self::measure`], for a grid that has been given only boxes. They must be finite.
    pub(super) fn measure_aabbs(&mut self) {
        self.all = self.aabbs.iter().copied().fold(Aabb::EMPTY, Aabb::joined);
    }

    /// Enters the targets in cells that suit them, and this many entities in `dims` dimensions.
    pub fn fill(&mut self, dims: usize, entities: usize, margin: f32) -> Result<(), Error> {
        if dims == 2 {
            self.fill_in::<2>(entities, margin)
        } else {
            self.fill_in::<3>(entities, margin)
        }
    }

    fn fill_in<const D: usize>(&mut self, entities: usize, margin: f32) -> Result<(), Error> {
        let targets = (self.aabbs.len() - self.outsides.len()).max(1);
        let cells = (entities / 2)
            .clamp(12 * targets, 64 * targets + 1024)
            .min(1 << 21)
            .next_power_of_two();
        self.margin = margin;
        self.lay_out::<D>(cells, entities);

        // A few targets may be far larger than the rest. If many are, the cells grow.
        let most_links =
            4 * cells + (2 << D) * targets + (entities * 8).min(128 * targets).min(1 << 24);
        while !self.enter_all::<D>(cells, most_links)? {
            self.axes.iter_mut().for_each(|axis| axis.scale /= 4.0);
        }
        Ok(())
    }

    /// Shares the cells among the axes, and sizes them for a typical target.
    fn lay_out<const D: usize>(&mut self, cells: usize, entities: usize) {
        const SAMPLES: usize = 7;
        let (spread, count) = (self.all.high - self.all.low + 2.0 * self.margin, self.aabbs.len());
        let sample: [Aabb; SAMPLES] = std::array::from_fn(|index| {
            let aabb = self.aabbs.get((2 * index + 1) * count / (2 * SAMPLES));
            aabb.copied().filter(|aabb| aabb.low.is_finite()).unwrap_or(self.all)
        });
        let median = |of: &dyn Fn(Aabb) -> f32| {
            *sample.map(of).select_nth_unstable_by(SAMPLES / 2, f32::total_cmp).1
        };
        let size = median(&|aabb| (aabb.high - aabb.low).max_element());
        // This much costs next to nothing.
        self.margin = self.margin.at_least(size / 32.0);
        let size = (size + 2.0 * self.margin).at_least(1e-20);
        // Finer cells give each target more links, and each entity fewer targets to test. With this many across
        // a target the sum of the two is least, if the entities are evenly spread among the targets.
        let share: f32 = (0..D).map(|axis| size / spread[axis].at_least(size)).product();
        let across = libm::powf(2.0 * entities as f32 * share, 1.0 / (D + 1) as f32);
        let across = across.at_least(0.5).at_most(if D == 2 { 8.0 } else { 4.0 });

        let (mut bits, mut widths) = ([0_u32; D], spread);
        for _ in 0..cells.ilog2() {
            let widest =
                (1..D).fold(0, |best, axis| if widths[axis] > widths[best] { axis } else { best });
            bits[widest] += 1;
            widths[widest] /= 2.0;
        }
        self.axes = [Axis::default(); 3];
        for axis in 0..D {
            self.axes[axis] = Axis {
                origin: median(&|aabb| aabb.low[axis]).at_most(f32::MAX),
                scale: 1.0 / (widths[axis] * 1.02).at_least(size / across).at_most(size * 2.0),
                wrap: (1 << bits[axis]) - 1,
                shift: bits[..axis].iter().sum(),
            };
        }
    }

    /// Returns `false` if that would take more than `most_links`.
    fn enter_all<const D: usize>(
        &mut self,
        cells: usize,
        most_links: usize,
    ) -> Result<bool, Error> {
        self.occupied.clear();
        lengthen(&mut self.occupied, cells, 0)?;
        lengthen(&mut self.heads, cells, 0)?;
        lengthen(&mut self.links, 1, Link::default())?;
        self.links[0] = Link { target: self.aabbs.len() as u32, next: 0 };
        let mut len = 1;
        let (axes, margin) = (self.axes, self.margin * 1.001);
        let (occupied, heads) = (&mut self.occupied[..], &mut self.heads[..cells]);
        for (target, aabb) in (0..).zip(&self.aabbs).filter(|(_, aabb)| aabb.low.x.is_finite()) {
            let cover = cover::<D>(axes, aabb.padded(margin));
            let end = len + cover.len();
            if end > most_links {
                return Ok(false);
            }
            if end > self.links.len() {
                lengthen(&mut self.links, grown(end), Link::default())?;
            }
            let links = &mut self.links[..];
            cover.each(axes, |cell| {
                links[len] = Link { target, next: heads[cell] * u32::from(occupied[cell]) };
                (occupied[cell], heads[cell]) = (1, len as u32);
                len += 1;
            });
        }
        Ok(true)
    }

    /// Whether a point's cell is occupied, as it is for any point within the margin of a box.
    #[inline(always)]
    pub(super) fn is_occupied_at<const D: usize>(&self, point: Vec3A) -> bool {
        let Cover(spans) = cover::<D>(self.axes, Aabb { low: point, high: point });
        let cell = (0..D).fold(0, |cell, axis| cell | self.axes[axis].part(spans[axis][0]));
        self.occupied[cell as usize] != 0
    }

    /// The targets in a cell that is occupied.
    #[inline(always)]
    fn in_cell(&self, cell: usize) -> impl Iterator<Item = u32> {
        let at = |link: u32| (link != 0).then(|| self.links[link as usize]);
        std::iter::successors(at(self.heads[cell]), move |link| at(link.next))
            .map(|link| link.target)
    }

    /// Visits at least once each target that is in a cell, and within `radius` of the line between two points.
    pub fn near_line<const D: usize>(
        &self,
        [from, to]: [Vec3; 2],
        radius: f32,
        mut visit: impl FnMut(u32),
    ) {
        /// A line is looked up in parts that cross about this many cells, since its box may hold far more.
        const CELLS_IN_A_PART: f32 = 4.0;
        let whole = Aabb::between(from, to).padded(radius);
        if !whole.overlaps(self.all) {
            return;
        }
        let mut offer = |target: u32| {
            let aabb = self.aabbs[target as usize];
            if aabb.overlaps(whole) && aabb.low.x.is_finite() {
                visit(target);
            }
        };
        let scales = Vec3::from_array(self.axes.map(|axis| axis.scale));
        let parts = (((to - from).abs() * scales).max_element() / CELLS_IN_A_PART) as usize;
        let parts = parts.saturating_add(1);
        let rounding = from.abs().max(to.abs()).max_element() * 1e-6;
        let part = |index: usize| {
            let [start, end] =
                [index, index + 1].map(|end| from.lerp(to, end as f32 / parts as f32));
            cover::<D>(self.axes, Aabb::between(start, end).padded(radius + rounding))
        };
        if part(0).len().saturating_mul(parts) > self.aabbs.len() {
            return (0..self.aabbs.len() as u32).for_each(offer);
        }
        for index in 0..parts {
            part(index).each(self.axes, |cell| {
                if self.occupied[cell] != 0 {
                    self.in_cell(cell).for_each(&mut offer);
                }
            });
        }
    }
}

#[inline]
pub(crate) fn check_count(targets: usize) -> Result<(), Error> {
    in_range("the number of targets", targets as f64, 0.0, MAX_TARGETS as f64).map(drop)
}

/// As [`Axis::count`], for both corners and all the axes at once.
#[inline(always)]
fn cover<const D: usize>(axes: [Axis; 3], Aabb { low, high }: Aabb) -> Cover {
    let [origin, scale] =
        [axes.map(|axis| axis.origin), axes.map(|axis| axis.scale)].map(Vec3A::from);
    let count = |corner: Vec3A| {
        let cells = ((corner - origin) * scale).max(Vec3A::splat(-MOST_COUNT));
        cells.min(Vec3A::splat(MOST_COUNT)) + 6.0 * MOST_COUNT
    };
    let (low, high, mut spans) = (count(low), count(high), [[0, 1]; 3]);
    for axis in 0..D {
        let (first, last) = (low[axis].to_bits(), high[axis].to_bits());
        spans[axis] = [first, last.wrapping_sub(first).min(axes[axis].wrap) + 1];
    }
    Cover(spans)
}
