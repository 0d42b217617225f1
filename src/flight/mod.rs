//! What shots and patterns are told to do, as plain data, and the anchors that they refer to.

mod anchors;
mod formation;
mod leg;
mod place;
mod plan;
mod salvo;

pub use anchors::Anchor;
pub(crate) use anchors::{Anchors, Glide, NO_MUZZLE};
pub(crate) use formation::{Burst, Figure, Formation, Frame, Placing};
pub(crate) use leg::{Leg, Options, speed_in_range};
pub use place::Place;
pub(crate) use place::{Heading, Spot, left_of, sin_cos, unit};
pub(crate) use plan::{Launch, Order, Orders};
pub(crate) use salvo::{Firing, Salvo};
