//! What a description of an entity hands a pool.

use std::sync::Arc;

use crate::ease::Ease;
use crate::flight::Orders;
use crate::geometry::Route;
use crate::kernel::{Key, SectionNumbers};
use crate::time::Playhead;

/// A checked entity, ready to be stored. Its timetable's epoch is the present.
pub(crate) struct Entry<'a> {
    pub key: Key,
    pub playhead: &'a Playhead,
    pub ease: &'a Ease,
    /// Begins with the shape's columns.
    pub numbers: &'a [f32],
    /// In place of those, for a follower.
    pub route: Option<&'a Arc<Route>>,
    /// For a shot with more to do, what [`Detail::Plan`](crate::kernel::Detail::Plan) is to name.
    pub orders: Option<&'a Arc<Orders>>,
    pub optional: &'a SectionNumbers,
    /// Where a smoothed value starts. If this is empty, it starts at the entity's own value.
    pub shown: &'a [f32],
    pub tag: u64,
}
