//! Path geometry: from a description of curves to a table by arc length.
//!
//! Baking is done in `f64` and in three dimensions; a 2D path lies in the plane z = 0.

mod bake;
mod cells;
mod closest;
mod corners;
mod cubic;
pub(crate) mod formula;
mod frame;
mod lookup;
mod outline;
#[cfg(feature = "svg")]
mod pasted;
mod route;
mod segment;
#[cfg(feature = "svg")]
mod svg;
mod upright;

use cubic::Cubic;
pub(crate) use cubic::row_width;
pub(crate) use lookup::RouteTable;
pub(crate) use outline::{Outline, Part};
pub(crate) use route::{Mark, Route};
pub(crate) use segment::Ellipse;
