//! Steering the animations that are playing.

use bevy_ecs::prelude::*;
use tweenswarm::Seconds;
use tweenswarm::chain::{self, Chains, Select};

use super::player::{Animations, OWN_CLOCK, REAL_TIME, with_chains};
use crate::error::{Cause, report};
use crate::properties::access::Stage;

/// Gives a [`Control`].
pub trait ControlAnimations {
    /// Selects the animations that were started on this entity, or on `Commands` all that there are.
    fn animations(&mut self) -> Control<'_>;
}

impl ControlAnimations for Commands<'_, '_> {
    fn animations(&mut self) -> Control<'_> {
        Control { commands: self.reborrow(), entity: None, tag: None }
    }
}

impl ControlAnimations for EntityCommands<'_> {
    fn animations(&mut self) -> Control<'_> {
        Control { entity: Some(self.id()), commands: self.commands(), tag: None }
    }
}

/// Commands for some animations. They select those that are running when the command is applied.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use bevy_tweenswarm::prelude::*;
///
/// const WOBBLE: u64 = 1;
///
/// fn freeze(mut commands: Commands, jelly: Entity) {
///     commands.entity(jelly).animations().tagged(WOBBLE).pause();
/// }
/// ```
#[must_use = "it only selects animations: call `stop`, `pause` or another method"]
pub struct Control<'a> {
    commands: Commands<'a, 'a>,
    entity: Option<Entity>,
    tag: Option<u64>,
}

type Counted = Result<usize, chain::Error>;

impl Control<'_> {
    /// Selects only those with this [tag](crate::Animation::tag).
    pub fn tagged(self, tag: u64) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Ends them where they are.
    pub fn stop(&mut self) -> &mut Self {
        self.queue(|chains, select, _| Ok(chains.stop(select)))
    }

    /// Plays the rest of them at once, with their marks and hooks. An endless one ends with its present lap.
    pub fn finish(&mut self) -> &mut Self {
        self.queue(|chains, select, stage| Ok(chains.finish(select, stage)))
    }

    /// Holds them still.
    pub fn pause(&mut self) -> &mut Self {
        self.queue(|chains, select, _| Ok(chains.pause(select)))
    }

    /// Undoes [`Control::pause`].
    pub fn resume(&mut self) -> &mut Self {
        self.queue(|chains, select, _| Ok(chains.resume(select)))
    }

    /// Has them play `rate` times as fast. Only timelines take a negative rate.
    pub fn set_rate(&mut self, rate: f32) -> &mut Self {
        self.queue(move |chains, select, _| chains.set_rate(select, rate))
    }

    /// Has the timelines among them play forwards from where they are.
    pub fn play(&mut self) -> &mut Self {
        self.queue(|chains, select, _| chains.play(select))
    }

    /// Has the timelines among them play backwards from where they are.
    pub fn reverse(&mut self) -> &mut Self {
        self.queue(|chains, select, _| chains.reverse(select))
    }

    /// Moves the playheads of the timelines among them to a time. No mark is sent and no hook runs.
    pub fn seek(&mut self, time: impl Seconds) -> &mut Self {
        let seconds = time.to_seconds();
        self.queue(move |chains, select, stage| chains.seek(select, seconds, stage))
    }

    /// As [`Control::seek`], to a [label](crate::Timeline::label).
    pub fn seek_label(&mut self, label: impl Into<String>) -> &mut Self {
        let label = label.into();
        self.queue(move |chains, select, stage| chains.seek(select, label.as_str(), stage))
    }

    /// `steer` counts the animations that it applied to.
    fn queue(
        &mut self,
        steer: impl Fn(&mut Chains<Stage>, Select<Entity>, &mut Stage) -> Counted + Send + 'static,
    ) -> &mut Self {
        let (entity, tag) = (self.entity, self.tag);
        let select = match (entity, tag) {
            (Some(entity), Some(tag)) => Select::TargetAndTag(entity, tag),
            (Some(entity), None) => Select::Target(entity),
            (None, Some(tag)) => Select::Tag(tag),
            (None, None) => Select::All,
        };
        self.commands.queue(move |world: &mut World| {
            if let Err(cause) = apply(world, select, &steer) {
                report(world, entity.unwrap_or(Entity::PLACEHOLDER), cause);
            }
        });
        self
    }
}

fn apply(
    world: &mut World,
    select: Select<Entity>,
    steer: &dyn Fn(&mut Chains<Stage>, Select<Entity>, &mut Stage) -> Counted,
) -> Result<(), Cause> {
    let mut steered = None;
    for clock in [OWN_CLOCK, REAL_TIME] {
        let animations = world.get_resource::<Animations>().ok_or(Cause::NoPlugin)?;
        if animations.chains[clock].running(select) > 0 {
            let count = with_chains(world, clock, |chains, stage| steer(chains, select, stage));
            *steered.get_or_insert(0) += count.map_err(Cause::Animation)?;
        }
    }
    // Only the calls for timelines can pass over all that were selected.
    let advice =
        "only a timeline can be reversed or sought: start `Timeline::from(animation).hold()`";
    if steered == Some(0) { Err(Cause::Unsupported(advice)) } else { Ok(()) }
}
