//! What a step against targets tells the host.

use bytemuck::Pod;

use crate::{Handle, Value};

/// An entity's touch of a [`Target`](crate::Target), during a [step against it](crate::Pool::step_against).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<V, P = ()> {
    pub(super) handle: Handle,
    pub(super) tag: u64,
    pub(super) target: u64,
    pub(super) time: f64,
    pub(super) point: V,
    pub(super) normal: V,
    pub(super) is_graze: bool,
    pub(super) is_last: bool,
    pub(super) payload: P,
}

impl<V: Value, P: Pod> Hit<V, P> {
    /// The entity's handle, which is stale if it has left the pool.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// The entity's tag.
    #[must_use]
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// The entity's [payload](crate::Pool::with_payload).
    #[must_use]
    pub fn payload(&self) -> P {
        self.payload
    }

    /// The target's id. For [an entity of another pool](crate::Pool::write_targets), `.into()` gives its handle.
    #[must_use]
    pub fn target(&self) -> u64 {
        self.target
    }

    /// Seconds on the pool's clock from the start of the step to the touch, so that sorting by it gives the order of
    /// time. An event's [`left_over`](crate::Event::left_over) is the rest of the step.
    #[must_use]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Where they touched, on the target's surface as it was then. If they overlapped from the start, it is
    /// the point of that surface that was nearest to the entity. For a graze, the surface is that of the second radius.
    #[must_use]
    pub fn point(&self) -> V {
        self.point
    }

    /// The unit vector out of the target at that point.
    #[must_use]
    pub fn normal(&self) -> V {
        self.normal
    }

    /// Whether it only came within the target's [second radius](crate::Target::graze). If it goes on to touch
    /// the target itself, that is another hit.
    #[must_use]
    pub fn is_graze(&self) -> bool {
        self.is_graze
    }

    /// Whether this hit ended the entity. The step then has an [`EventKind::Hit`](crate::EventKind::Hit) for it too.
    #[must_use]
    pub fn is_last(&self) -> bool {
        self.is_last
    }
}
