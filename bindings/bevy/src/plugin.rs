//! The plugin and its system sets.

use bevy_app::prelude::*;
use bevy_ecs::intern::Interned;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Real, Time, Virtual};
use bevy_transform::TransformSystems;

use crate::clock::{self, Clock, Step};
use crate::{Look, SwarmEvent, SwarmHit, animation, follow, interpolate, swarm};

/// Plays animations, moves followers and steps swarms. With the `draw` feature it also draws the swarms.
///
/// ```
/// # use bevy_app::prelude::*;
/// use bevy_tweenswarm::prelude::*;
///
/// App::new().add_plugins(TweenswarmPlugin::default().clock(Clock::Fixed));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TweenswarmPlugin {
    clock: Clock,
    schedule: Option<Interned<dyn ScheduleLabel>>,
}

impl TweenswarmPlugin {
    /// Runs on this clock, and not on the virtual one.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Runs in this schedule, and not in `PostUpdate`, or for a fixed clock `FixedPostUpdate`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: Some(schedule.intern()), ..self }
    }
}

/// The plugin's systems, to order yours against or to give run conditions to.
///
/// Those in `PostUpdate` run before transforms are propagated and the UI is laid out.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TweenswarmSystems {
    /// Moves followers and plays animations, in the plugin's schedule.
    Animate,
    /// Then steps swarms and finds their hits.
    StepSwarms,
    /// Plays the animations that are in [real time](crate::Animation::real_time), in `PostUpdate`.
    AnimateRealTime,
    /// With a fixed clock, puts the blend of the last two steps in each moving `Transform`, until that has been
    /// propagated. A system in `PostUpdate` that reads or writes a `Transform` should run before this.
    Interpolate,
    /// Fills the swarms' instance buffers, late in `PostUpdate`.
    FillInstances,
}

impl Plugin for TweenswarmPlugin {
    fn build(&self, app: &mut App) {
        use TweenswarmSystems::{Animate, AnimateRealTime, Interpolate, StepSwarms};

        let is_fixed = self.clock == Clock::Fixed;
        let usual = if is_fixed { FixedPostUpdate.intern() } else { PostUpdate.intern() };
        let schedule = self.schedule.unwrap_or(usual);

        app.insert_resource(Step::new(self.clock))
            .init_resource::<Time<Real>>()
            .init_resource::<Time<Virtual>>()
            .init_resource::<Time<Fixed>>()
            .init_resource::<animation::Animations>()
            .init_resource::<follow::Following2d>()
            .init_resource::<follow::Following3d>()
            .init_resource::<swarm::Kinds>()
            .add_message::<animation::AnimationFinished>()
            .add_message::<animation::AnimationMark>()
            .add_message::<follow::PathFinished>()
            .add_message::<follow::PathMark>()
            .add_message::<SwarmEvent<Look>>()
            .add_message::<SwarmHit<Look>>()
            .configure_sets(schedule, (Animate, StepSwarms).chain())
            .configure_sets(PostUpdate, (Animate, AnimateRealTime, StepSwarms, Interpolate).chain())
            .configure_sets(PostUpdate, Interpolate.before(TransformSystems::Propagate))
            .add_systems(schedule, clock::tick.before(Animate))
            .add_systems(schedule, (animate.in_set(Animate), swarm::step_all.in_set(StepSwarms)))
            .add_systems(PostUpdate, animation::step_real_time.in_set(AnimateRealTime));

        if is_fixed {
            let before = interpolate::note_before.after(clock::tick).before(animate);
            let blend = interpolate::blend.in_set(Interpolate);
            app.add_systems(
                schedule,
                (before, interpolate::note_after.after(animate)).in_set(Animate),
            )
            .add_systems(
                PostUpdate,
                (blend, interpolate::restore.after(TransformSystems::Propagate)),
            );
        }

        #[cfg(feature = "ui")]
        app.configure_sets(PostUpdate, AnimateRealTime.before(bevy_ui::UiSystems::Prepare));
    }

    #[cfg(feature = "draw")]
    fn finish(&self, app: &mut App) {
        crate::draw::finish(app);
    }
}

fn animate(world: &mut World) {
    if let Some(seconds) = world.resource::<Step>().due {
        follow::step(world, seconds);
        animation::step(world, seconds);
    }
}
