//! What entities can hit.

use std::marker::PhantomData;

use glam::{Quat, Vec2, Vec3, Vec3A};

use crate::error::in_range;
use crate::limits::MAX_COORDINATE;
use crate::value::{check_coordinates, checked_box, dims, in_space, unit_rotation};
use crate::{Error, Hitbox, IntoValue, Spatial};

/// Something for a pool to [step against](crate::Pool::step_against): a shape, where it is as the step ends.
///
/// Its `id` is your own number, which comes back with each hit. Targets with the same id are parts of one
/// thing, which an entity hits only once. Its numbers are checked in the step.
///
/// ```
/// use tweenswarm::Target;
///
/// let player = Target::circle(0, [640.0, 650.0], 3.0).graze(24.0).moved_by([5.0, 0.0]);
/// let laser = Target::capsule(1, [0.0, 100.0], [1280.0, 300.0], 8.0).mask(0b10);
/// let targets = [player, laser, Target::rectangle(2, [200.0, 400.0], [80.0, 20.0], 0.3)];
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Target<V> {
    pub(crate) body: Body,
    value: PhantomData<V>,
}

/// A target of either number of dimensions. In 2D every z is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub id: u64,
    pub mask: u32,
    pub is_flat: bool,
    /// The shape is all that is within `radius` of this.
    pub core: Core,
    pub radius: f32,
    /// The radius that grazes.
    pub graze: Option<f32>,
    /// The part of the step in which it is there, as shares from 0 to 1, and how far it moves in that.
    pub during: [f32; 2],
    pub moved: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Core {
    Point(Vec3),
    Segment([Vec3; 2]),
    Box {
        center: Vec3,
        size: Vec3,
        rotation: [f32; 4],
    },
    /// All that is outside the box with this low corner and high one.
    Outside([Vec3; 2]),
}

impl<V: Spatial> Target<V> {
    #[inline]
    pub(crate) fn new(id: u64, core: Core, radius: f32) -> Self {
        let (mask, is_flat, during) = (u32::MAX, dims::<V>() == 2, [0.0, 1.0]);
        let body = Body { id, mask, is_flat, core, radius, graze: None, during, moved: Vec3::ZERO };
        Self { body, value: PhantomData }
    }

    /// An entity that gets to `end` by a straight move, in a part of the step.
    #[inline(always)]
    pub(crate) fn passing(
        id: u64,
        hitbox: Hitbox,
        [end, moved]: [Vec3; 2],
        during: [f32; 2],
    ) -> Self {
        let body = Self::new(id, Core::Point(end), hitbox.radius).body;
        Self { body: Body { mask: hitbox.layers, moved, during, ..body }, value: PhantomData }
    }

    /// All that is within `radius` of the line from `start` to `end`: a laser, a blade or a wall.
    #[inline]
    pub fn capsule(
        id: u64,
        start: impl IntoValue<Value = V>,
        end: impl IntoValue<Value = V>,
        radius: f32,
    ) -> Self {
        Self::new(id, Core::Segment([in_space(start), in_space(end)]), radius)
    }

    /// All that is outside the box from `low` to `high`, whose coordinates may be infinite. It culls tweens
    /// and followers in the pass that finds their hits. Shots have [bounds](crate::Shots::set_bounds), which
    /// need no pass.
    ///
    /// It ends an entity even if that pierces or only reports, once all of its hitbox is beyond a face of the box
    /// and it is heading away from that face. So one that starts outside can wait there, and fly in.
    pub fn outside(
        id: u64,
        low: impl IntoValue<Value = V>,
        high: impl IntoValue<Value = V>,
    ) -> Self {
        Self::new(id, Core::Outside([in_space(low), in_space(high)]), 0.0)
    }

    /// It got to where it is by moving this far during the step, steadily and without turning.
    #[inline]
    pub fn moved_by(mut self, displacement: impl IntoValue<Value = V>) -> Self {
        self.body.moved = in_space(displacement);
        self
    }

    /// Only entities with one of these bits in their [layers](crate::Hitbox::layers) touch it. It starts with
    /// every bit.
    #[inline]
    pub fn mask(mut self, mask: u32) -> Self {
        self.body.mask = mask;
        self
    }

    /// A second, larger radius. An entity that comes within it [grazes](crate::Hit::is_graze) the target,
    /// once in its life. For a box it is measured from the surface.
    #[inline]
    pub fn graze(mut self, radius: f32) -> Self {
        self.body.graze = Some(radius);
        self
    }
}

impl Target<Vec2> {
    /// A circle.
    #[inline]
    pub fn circle(id: u64, center: impl IntoValue<Value = Vec2>, radius: f32) -> Self {
        Self::new(id, Core::Point(in_space(center)), radius)
    }

    /// A box with this whole width and height, turned about its center by `angle`, from +X towards +Y.
    #[inline]
    pub fn rectangle(
        id: u64,
        center: impl IntoValue<Value = Vec2>,
        size: impl IntoValue<Value = Vec2>,
        angle: f32,
    ) -> Self {
        let (sin, cos) = libm::sincosf(angle / 2.0);
        let (center, size, rotation) = (in_space(center), in_space(size), [0.0, 0.0, sin, cos]);
        Self::new(id, Core::Box { center, size, rotation }, 0.0)
    }
}

impl Target<Vec3> {
    /// A sphere.
    #[inline]
    pub fn sphere(id: u64, center: impl IntoValue<Value = Vec3>, radius: f32) -> Self {
        Self::new(id, Core::Point(in_space(center)), radius)
    }

    /// A box with this whole width, height and depth, turned about its center. The rotation is normalised.
    #[inline]
    pub fn cuboid(
        id: u64,
        center: impl IntoValue<Value = Vec3>,
        size: impl IntoValue<Value = Vec3>,
        rotation: Quat,
    ) -> Self {
        let (center, size, rotation) = (in_space(center), in_space(size), rotation.to_array());
        Self::new(id, Core::Box { center, size, rotation }, 0.0)
    }
}

impl Body {
    /// Whether it ends every entity that hits it.
    #[inline(always)]
    pub fn culls(&self) -> bool {
        matches!(self.core, Core::Outside(_))
    }

    #[inline(always)]
    pub fn check(&self) -> Result<(), Error> {
        // Most are circles with nothing wrong.
        let is_in_range =
            |vector: Vec3| Vec3A::from(vector).abs().cmple(Vec3A::splat(MAX_COORDINATE));
        if let (Core::Point(center), None) = (self.core, self.graze)
            && (is_in_range(center) & is_in_range(self.moved)).all()
            && (0.0..=MAX_COORDINATE).contains(&self.radius)
        {
            return Ok(());
        }
        self.check_each()
    }

    fn check_each(&self) -> Result<(), Error> {
        let place = |point: Vec3| check_coordinates("a coordinate", &point.to_array());
        in_range("the radius", self.radius, 0.0, MAX_COORDINATE)?;
        if let Some(graze) = self.graze {
            in_range("the radius that grazes", graze, self.radius, MAX_COORDINATE)?;
        }
        check_coordinates("a coordinate of how far it moved", &self.moved.to_array())?;
        match self.core {
            Core::Point(center) => place(center),
            Core::Segment([start, end]) => place(start).and_then(|()| place(end)),
            Core::Box { center, size, rotation } => {
                for side in size.to_array() {
                    in_range("a side of the box", side, 0.0, MAX_COORDINATE)?;
                }
                if self.is_flat {
                    check_coordinates("the angle", &rotation)?;
                }
                unit_rotation(rotation).and_then(|_| place(center))
            }
            Core::Outside([low, high]) => checked_box::<Vec3>(low, high).map(drop),
        }
    }
}
