//! What shots and patterns are told to do, as plain data.

mod formation;
mod frame;
mod leg;
mod place;
mod plan;
mod salvo;

pub(crate) use formation::{Burst, Figure, Formation, Placing};
pub(crate) use frame::Frame;
pub(crate) use leg::{Leg, LegOptions, speed_in_range};
pub use place::Place;
pub(crate) use place::{AnchorTime, Heading, Spot, left_of, sin_cos, unit};
pub(crate) use plan::{Launch, Order, Orders};
pub(crate) use salvo::{Firing, Salvo};
