//! The bounds of a pool of shots, and their velocities.

use bytemuck::Pod;
use glam::Vec3;

use super::Shots;
use crate::error::in_range;
use crate::flight::{speed_in_range, unit};
use crate::kernel::{Output, Quantity};
use crate::limits::MAX_FACTOR;
use crate::value::{checked_box, dims, in_space};
use crate::{Error, Handle, IntoValue, Spatial};

impl<V: Spatial, P: Pod> Shots<V, P> {
    /// Ends each shot as it leaves the box from `low` to `high`, with an
    /// [`EventKind::LeftBounds`](crate::EventKind::LeftBounds). A coordinate may be infinite, which leaves that
    /// side open.
    ///
    /// A shot leaves when it is beyond a face and moving away from it. So one that is fired from outside can
    /// fly in.
    ///
    /// The moment of leaving is found when a leg begins, so steps pay nothing for it. New bounds find it again
    /// for every shot, which costs about as much as spawning them all: for a camera that scrolls, move generous
    /// bounds now and then, and not in every frame.
    ///
    /// # Errors
    /// If a coordinate is NaN, or one of `high` is less than that of `low`.
    pub fn set_bounds(
        &mut self,
        low: impl IntoValue<Value = V>,
        high: impl IntoValue<Value = V>,
    ) -> Result<(), Error> {
        let corners = checked_box(low, high)?;
        let is_open =
            |axis: usize| corners.map(|corner| corner[axis]) == [f32::NEG_INFINITY, f32::INFINITY];
        self.change_bounds((!(0..dims::<V>()).all(is_open)).then_some(corners))
    }

    /// What [`Shots::set_velocity`] sets. Unlike [`Pool::velocity`](crate::Pool::velocity) it leaves out any wave,
    /// and a delay, a pause or a [rate](crate::Pool::set_rate) does not change it.
    #[must_use]
    pub fn own_velocity(&self, handle: Handle) -> Option<V> {
        self.read(handle, Quantity::Output(Output::Velocities))
    }

    /// Changes the shot's [own velocity](Shots::own_velocity), with no jump. Returns whether it was there.
    ///
    /// The rest of its leg and its plan go on from there: it still accelerates, turns, falls and ends as it was
    /// told to, and its speed stays within its limits, unless it has gravity, which they do not bind.
    /// A velocity of zero leaves it facing as it was.
    ///
    /// # Errors
    /// If `velocity` is out of range, or the pool cannot grow.
    pub fn set_velocity(
        &mut self,
        handle: Handle,
        velocity: impl IntoValue<Value = V>,
    ) -> Result<bool, Error> {
        let velocity = checked(velocity)?;
        self.redirect(handle, |_| Some(velocity))
    }

    /// [`Shots::set_velocity`] for many shots, each with a velocity of its own. Returns how many were there.
    ///
    /// # Errors
    /// If the lists differ in length, or [`Error::Item`] with the first velocity that is out of range. If
    /// memory runs out part-way, the shots before that have been changed.
    pub fn set_velocity_batch(
        &mut self,
        handles: &[Handle],
        velocities: &[impl IntoValue<Value = V>],
    ) -> Result<usize, Error> {
        if handles.len() != velocities.len() {
            return Err(Error::Incompatible {
                what: "a batch of velocities",
                needs: "one for each handle",
            });
        }
        for (index, &velocity) in velocities.iter().enumerate() {
            checked(velocity).map_err(|cause| cause.in_item("velocity", index))?;
        }
        let pairs = handles.iter().zip(velocities);
        pairs.map(|(&handle, &velocity)| self.set_velocity(handle, velocity).map(usize::from)).sum()
    }

    /// Bounces the shot off a surface that faces along `normal`, as [`Shots::set_velocity`] would. It keeps
    /// its velocity along the surface, and leaves with `restitution` times its speed into it.
    ///
    /// One that is already moving away is left alone, so it is safe to call this in every frame that a shot
    /// overlaps a wall.
    ///
    /// # Errors
    /// If `normal` is zero or out of range, `restitution` is not from 0 to [`MAX_FACTOR`], or the pool
    /// cannot grow.
    pub fn bounce(
        &mut self,
        handle: Handle,
        normal: impl IntoValue<Value = V>,
        restitution: f32,
    ) -> Result<bool, Error> {
        let (normal, share) = (
            unit_normal(normal)?,
            1.0 + in_range("the restitution", restitution, 0.0, MAX_FACTOR)?,
        );
        self.redirect(handle, |velocity| {
            let outwards = velocity.dot(normal);
            (outwards < 0.0).then(|| velocity - normal * (outwards * share))
        })
    }

    /// Mirrors the shot's velocity in a surface that lies across `normal`, whichever side it comes from.
    ///
    /// # Errors
    /// If `normal` is zero or out of range, or the pool cannot grow.
    pub fn reflect(
        &mut self,
        handle: Handle,
        normal: impl IntoValue<Value = V>,
    ) -> Result<bool, Error> {
        let normal = unit_normal(normal)?;
        self.redirect(handle, |velocity| Some(velocity - normal * (2.0 * velocity.dot(normal))))
    }
}

fn checked<V: Spatial>(velocity: impl IntoValue<Value = V>) -> Result<Vec3, Error> {
    let velocity = in_space(velocity);
    for x in velocity.to_array() {
        speed_in_range("a coordinate of the velocity", x)?;
    }
    Ok(velocity)
}

fn unit_normal<V: Spatial>(normal: impl IntoValue<Value = V>) -> Result<Vec3, Error> {
    let normal = in_space(normal);
    in_range("the length of the normal", normal.length(), 1e-18, 1e18).map(|_| unit(normal))
}
