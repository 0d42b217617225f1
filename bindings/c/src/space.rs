//! The builder calls that the core has in only one of 2D and 3D, or spells differently in each.

use tweenswarm::{Follower, Motion, Pattern, Quat, Shot, Spatial, Target, Vec2, Vec3};

use crate::choice::{Maybe, nonzero};
use crate::status::{Result, forbid, incompatible};

/// The fields of a shot or a pattern that belong to one space.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub angle: Option<f32>,
    pub axis: Vec3,
}

impl Bearing {
    fn angle(self) -> Result<Option<f32>> {
        forbid(self.axis != Vec3::Z, "`axis`", "a pool of vec3").map(|()| self.angle)
    }

    fn axis(self) -> Result<Option<Vec3>> {
        forbid(self.angle.is_some(), "`angle`", "a pool of vec2: in 3D, use `heading`")?;
        Ok((self.axis != Vec3::Z).then_some(self.axis))
    }
}

/// The fields of a follower or a box that turn it, of which each space has one.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Turn {
    pub angle: f32,
    pub rotation: Quat,
}

impl Turn {
    fn angle(self) -> Result<f32> {
        forbid(self.rotation != Quat::IDENTITY, "`rotation`", "vec3: in 2D, use `angle`")?;
        Ok(self.angle)
    }

    fn rotation(self) -> Result<Quat> {
        forbid(self.angle != 0.0, "`angle`", "vec2: in 3D, use `rotation`")?;
        Ok(self.rotation)
    }
}

pub trait Space: Spatial {
    fn turned(follower: Follower<Self>, turn: Turn) -> Result<Follower<Self>>;

    fn set_bearing(shot: &mut Shot<Self>, bearing: Bearing) -> Result;

    fn pattern_with<M: Motion<Value = Self>>(
        pattern: Pattern<M>,
        bearing: Bearing,
    ) -> Result<Pattern<M>>;

    /// A cone with this angle, or else a sphere.
    fn solid<M: Motion<Value = Self>>(count: u32, cone: Option<f32>) -> Result<Pattern<M>>;

    fn ball(id: u64, center: Self, radius: f32) -> Target<Self>;

    fn turned_box(id: u64, center: Self, size: Self, turn: Turn) -> Result<Target<Self>>;
}

impl Space for Vec2 {
    fn turned(follower: Follower<Self>, turn: Turn) -> Result<Follower<Self>> {
        Ok(follower.maybe(nonzero(turn.angle()?), Follower::<Self>::rotate))
    }

    #[inline]
    fn set_bearing(shot: &mut Shot<Self>, bearing: Bearing) -> Result {
        shot.set(bearing.angle()?, Shot::angle);
        Ok(())
    }

    fn pattern_with<M: Motion<Value = Self>>(
        pattern: Pattern<M>,
        bearing: Bearing,
    ) -> Result<Pattern<M>> {
        Ok(pattern.maybe(bearing.angle()?, Pattern::angle))
    }

    fn solid<M: Motion<Value = Self>>(_: u32, _: Option<f32>) -> Result<Pattern<M>> {
        Err(incompatible("a cone or a sphere", "a pool of vec3"))
    }

    #[inline]
    fn ball(id: u64, center: Self, radius: f32) -> Target<Self> {
        Target::circle(id, center, radius)
    }

    fn turned_box(id: u64, center: Self, size: Self, turn: Turn) -> Result<Target<Self>> {
        Ok(Target::rectangle(id, center, size, turn.angle()?))
    }
}

impl Space for Vec3 {
    fn turned(follower: Follower<Self>, turn: Turn) -> Result<Follower<Self>> {
        Ok(follower.maybe(nonzero(turn.rotation()?), Follower::<Self>::rotate))
    }

    #[inline]
    fn set_bearing(shot: &mut Shot<Self>, bearing: Bearing) -> Result {
        shot.set(bearing.axis()?, Shot::axis);
        Ok(())
    }

    fn pattern_with<M: Motion<Value = Self>>(
        pattern: Pattern<M>,
        bearing: Bearing,
    ) -> Result<Pattern<M>> {
        Ok(pattern.maybe(bearing.axis()?, Pattern::axis))
    }

    fn solid<M: Motion<Value = Self>>(count: u32, cone: Option<f32>) -> Result<Pattern<M>> {
        Ok(cone.map_or(Pattern::sphere(count), |angle| Pattern::cone(count, angle)))
    }

    #[inline]
    fn ball(id: u64, center: Self, radius: f32) -> Target<Self> {
        Target::sphere(id, center, radius)
    }

    fn turned_box(id: u64, center: Self, size: Self, turn: Turn) -> Result<Target<Self>> {
        Ok(Target::cuboid(id, center, size, turn.rotation()?))
    }
}
