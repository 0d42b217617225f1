//! A Bevy plugin for [`tweenswarm`]: entities that animate themselves, and swarms of a million bullets.
//!
//! Add [`TweenswarmPlugin`]. Then [`animate`](Animate) an entity with a [`tween`] or a [`timeline`], have it
//! [`Follow`] a path, or give it a [`Swarm`].
//!
//! ```
//! # use bevy_ecs::prelude::*;
//! # use bevy_transform::prelude::*;
//! use bevy_tweenswarm::prelude::*;
//! use std::f32::consts::TAU;
//!
//! fn spawn_coin(mut commands: Commands) {
//!     commands.spawn(Transform::default()).animate(tween().by(0.8, ROTATION_Z, TAU).repeat_forever());
//! }
//! ```

mod announce;
mod clock;
mod ease;
mod error;
mod space;
mod value;

mod animation;
mod follow;
mod interpolate;
pub mod properties;
mod swarm;

#[cfg(feature = "draw")]
mod draw;
mod plugin;

pub use animation::{
    Animate, Animation, AnimationFinished, AnimationMark, Animations, Animator, Control,
    ControlAnimations, Playable, Timeline, timeline, tween,
};
pub use clock::Clock;
#[cfg(feature = "draw")]
pub use draw::SwarmSprite;
pub use ease::IntoEase;
pub use error::{Cause, Error};
pub use follow::{
    Follow, Follow2d, Follow3d, Following, Following2d, Following3d, PathFinished, PathMark, Rider,
};
pub use plugin::{TweenswarmPlugin, TweenswarmSystems};
pub use properties::{Counter, Property};
pub use space::Space;
pub use swarm::{
    FollowerSwarm2d, FollowerSwarm3d, Hurtbox, Look, Member, Payload, ShotSwarm2d, ShotSwarm3d,
    Swarm, SwarmEvent, SwarmHit, TweenSwarm2d, TweenSwarm3d,
};
pub use tweenswarm;
pub use value::{ToBevy, Tweenable, ValueOf};

/// The core's path in 2D, which takes Bevy's `Vec2`.
pub type Path2d = tweenswarm::Path<tweenswarm::Vec2>;
/// The core's path in 3D, which takes Bevy's `Vec3`.
pub type Path3d = tweenswarm::Path<tweenswarm::Vec3>;

/// What the macros expand to. It may change in any version.
#[doc(hidden)]
pub mod __private {
    pub use crate::properties::access::*;
    pub use crate::properties::batch::write_batch;
}

/// What most apps use. No name is also in Bevy's prelude, so the core's `Ease` and vectors are left out.
pub mod prelude {
    pub use tweenswarm::chain::{At, Stagger};
    pub use tweenswarm::{
        Effect, EventKind, Follower, Hitbox, IntoValue, Pattern, Repeat, Shot, Tween,
    };

    #[cfg(feature = "draw")]
    pub use crate::SwarmSprite;
    pub use crate::properties::*;
    pub use crate::{
        Animate, Animation, AnimationFinished, AnimationMark, Animations, Animator, Clock,
        ControlAnimations, Follow, Follow2d, Follow3d, FollowerSwarm2d, FollowerSwarm3d,
        Following2d, Following3d, Hurtbox, IntoEase, Look, Path2d, Path3d, PathFinished, PathMark,
        Payload, ShotSwarm2d, ShotSwarm3d, Swarm, SwarmEvent, SwarmHit, Timeline, ToBevy,
        TweenSwarm2d, TweenSwarm3d, TweenswarmPlugin, TweenswarmSystems, counter, property,
        timeline, tween,
    };
}

/// Compiles the examples in the manual.
#[cfg(all(doctest, feature = "window"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
