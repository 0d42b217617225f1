//! Describing a timeline in Bevy's types.

use bevy_ecs::prelude::*;
use tweenswarm::chain::{self, At, Stagger};
use tweenswarm::{Repeat, Seconds};

use super::builder::{Animation, Notes, UNBOUND, tween};
use crate::properties::access::Stage;
use crate::{Cause, IntoEase};

/// Begins a [`Timeline`].
pub fn timeline() -> Timeline {
    Timeline { inner: chain::Timeline::new().target(UNBOUND), notes: Notes::default() }
}

/// [`Animation`]s and other timelines, each placed at a time. It can be [reversed and sought](crate::Control).
///
/// It is the core's [`chain::Timeline`], whose methods of the same names say more. It belongs to the entity that it
/// is started on, and ends when that is despawned.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_math::prelude::*;
/// use bevy_tweenswarm::prelude::*;
///
/// fn deal(mut commands: Commands, table: Entity, cards: Vec<Entity>) {
///     let slide = tween().from(0.3, TRANSLATION, Vec3::ZERO);
///     commands.entity(table).animate(timeline().stagger(cards, Stagger::each(0.1), slide).hold());
/// }
///
/// fn gather(mut commands: Commands, table: Entity) {
///     commands.entity(table).animations().reverse();
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "a timeline does nothing until it is given to `animate`"]
pub struct Timeline {
    pub(super) inner: chain::Timeline<Stage>,
    pub(super) notes: Notes,
}

impl From<Animation> for Timeline {
    fn from(Animation { chain, notes, .. }: Animation) -> Self {
        Self { inner: chain.into(), notes }
    }
}

impl Timeline {
    fn change(self, change: impl FnOnce(chain::Timeline<Stage>) -> chain::Timeline<Stage>) -> Self {
        Self { inner: change(self.inner), ..self }
    }

    /// As [`Animation::target`], for the items that have no target of their own.
    pub fn target(mut self, entity: Entity) -> Self {
        self.notes.target = Some(entity);
        self
    }

    /// As [`Animation::tag`].
    pub fn tag(mut self, tag: u64) -> Self {
        self.notes.tag = tag;
        self
    }

    /// As [`Animation::real_time`].
    pub fn real_time(mut self) -> Self {
        self.notes.is_real_time = true;
        self
    }

    /// It stays when it reaches either end, to be reversed or sought later.
    pub fn hold(self) -> Self {
        self.change(chain::Timeline::hold)
    }

    /// Adds an animation or another timeline, at the end. It must have an end itself.
    pub fn then(mut self, item: impl Into<Self>) -> Self {
        let item = item.into();
        let target = self.notes.join(item.notes);
        self.change(|inner| inner.then(item.inner.target(target)))
    }

    /// Adds an item for each of `targets`, one after another, at the end.
    pub fn stagger(
        mut self,
        targets: impl IntoIterator<Item = Entity>,
        stagger: Stagger,
        item: impl Into<Self>,
    ) -> Self {
        let item = item.into();
        self.notes.join(item.notes);
        let targets = targets.into_iter().inspect(|&target| self.notes.others.push(target));
        Self { inner: self.inner.stagger(targets, stagger, item.inner), ..self }
    }

    /// Adds an [`Animation::mark`] at the end. It is sent whenever the playhead crosses it, in either direction.
    pub fn mark(self, name: &'static str) -> Self {
        self.then(tween().mark(name))
    }

    /// Adds an [`Animation::call`] at the end. It runs whenever the playhead crosses it, in either direction.
    pub fn call(self, hook: impl Fn(EntityWorldMut<'_>) + Send + Sync + 'static) -> Self {
        self.then(tween().call(hook))
    }

    /// Names the time at the end, to place items at and to seek to.
    pub fn label(self, name: impl Into<String>) -> Self {
        self.change(|inner| inner.label(name))
    }

    /// Moves the item or the label before to another place: a time, a label's name, or an [`At`].
    pub fn at<'a>(self, place: impl Into<At<'a>>) -> Self {
        self.change(|inner| inner.at(place))
    }

    /// Plays `count` laps in all.
    pub fn laps(self, count: u32, repeat: Repeat) -> Self {
        self.change(|inner| inner.laps(count, repeat))
    }

    /// Plays laps until it is stopped.
    pub fn endless(self, repeat: Repeat) -> Self {
        self.change(|inner| inner.endless(repeat))
    }

    /// A rest between laps.
    pub fn gap(self, gap: impl Seconds) -> Self {
        self.change(|inner| inner.gap(gap))
    }

    /// Makes it so many times as fast.
    pub fn rate(self, rate: f32) -> Self {
        self.change(|inner| inner.rate(rate))
    }

    /// Eases the time of each lap.
    pub fn ease_laps(mut self, ease: impl IntoEase) -> Self {
        match self.notes.accept(ease.into_ease().map_err(|error| Cause::Animation(error.into()))) {
            Some(ease) => self.change(|inner| inner.ease_laps(ease)),
            None => self,
        }
    }
}
