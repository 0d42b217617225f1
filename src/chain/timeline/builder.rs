//! Describing a timeline.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::at::{At, Base};
use super::score::Score;
use super::stagger::Stagger;
use super::warp::Pace;
use crate::chain::action::{Action, ENDLESS, Hook, Trigger};
use crate::chain::builder::{Script, ticks};
use crate::chain::cast::{Cast, Roles};
use crate::chain::{Chain, Context, Error, Host, MAX_DEPTH, MAX_TIMELINE_ACTIONS, SECOND};
use crate::limits::MAX_FACTOR;
use crate::{Ease, Repeat, Seconds};

/// Begins a timeline that belongs to `target`. It is dropped when that goes away, and its items and hooks that
/// have no target of their own take that one.
pub fn timeline<H: Host>(target: H::Target) -> Timeline<H> {
    Timeline::new().target(target)
}

/// Chains and other timelines, each placed at a time. Begin one with [`timeline`].
///
/// Its values depend only on where its playhead is, so it can be [reversed](crate::chain::Chains::reverse) and
/// [sought](crate::chain::Chains::seek). Like a chain it is a value, whose mistakes are reported when it is started.
///
/// ```
/// # use tweenswarm::chain::{At, Chain, Chains, Property, Stagger, timeline, tween};
/// # const OPACITY: Property<Vec<f32>, f32> = Property::field(&|all: &mut Vec<f32>, id| all.get_mut(id));
/// let (mut scene, mut tweens, panel, buttons) = (vec![0.0; 4], Chains::new(), 0, 1..4);
/// let fade_in = Chain::new().to(0.4, OPACITY, 1.0);
/// let menu = timeline(panel)
///     .play(fade_in.clone())
///     .stagger(buttons, Stagger::each(0.1), fade_in).at(At::END.plus(-0.2))
///     .hold()
///     .start(&mut tweens)?;
///
/// tweens.step(0.5, &mut scene)?;
/// tweens.reverse(menu)?;
/// tweens.step(0.1, &mut scene)?;
/// assert_eq!(scene, [1.0, 0.5, 0.25, 0.0]);
/// # Ok::<(), tweenswarm::chain::Error>(())
/// ```
#[must_use = "a timeline does nothing until it is started"]
pub struct Timeline<H: Host> {
    pub(super) plan: Result<Arc<Plan<H>>, Error>,
    pub(super) cast: Cast<H::Target>,
    pub(super) tag: u64,
    pub(super) holds: bool,
}

pub(super) enum Part<H: Host> {
    Chain(Arc<Script<H>>),
    Timeline(Arc<Plan<H>>),
}

pub(super) struct Item<H: Host> {
    pub start: u64,
    pub roles: Roles,
    pub part: Part<H>,
}

/// The times that places count from.
#[derive(Clone, Copy, Default)]
struct Marks {
    end: u64,
    /// The start and the end of the latest item.
    last: [u64; 2],
}

/// What [`Timeline::at`] moves.
#[derive(Clone)]
enum Latest {
    Nothing,
    /// With the time that a label of that name had before.
    Label(String, Option<u64>),
    /// The items from this index on, with the marks as they were before those.
    Items(usize, Marks),
}

/// The score, and the other role that the timeline's own target had when that was laid out.
type Compiled<H> = (Option<u32>, Result<Arc<Score<H>>, Error>);

pub(super) struct Plan<H: Host> {
    pub items: Vec<Item<H>>,
    /// Never iterated, so its order cannot affect results.
    pub labels: Arc<HashMap<String, u64>>,
    pub pace: Pace,
    pub hooks: Vec<(Trigger, Hook<H>)>,
    marks: Marks,
    latest: Latest,
    /// For the limits.
    size: usize,
    depth: usize,
    pub score: OnceLock<Compiled<H>>,
}

impl<H: Host> Plan<H> {
    /// Of a lap.
    pub fn length(&self) -> u64 {
        self.marks.end
    }

    /// `None` if it is endless.
    pub fn duration(&self) -> Result<Option<u64>, Error> {
        match self.pace.laps {
            None if self.length() + self.pace.gap == 0 => Err(Error::EndlessInstant),
            None => Ok(None),
            Some(_) => ticks(self.pace.duration(self.length()) / SECOND).map(Some),
        }
    }

    fn grow(&mut self, size: usize) -> Result<(), Error> {
        self.size = self.size.saturating_add(size);
        if self.size > MAX_TIMELINE_ACTIONS { Err(Error::TimelineTooLarge) } else { Ok(()) }
    }

    /// Adds items that take this long together at the end. Each one's start counts from there.
    fn append(&mut self, items: impl Iterator<Item = Item<H>>, duration: u64) -> Result<(), Error> {
        let start = self.marks.end;
        self.latest = Latest::Items(self.items.len(), self.marks);
        self.items.extend(items.map(|item| Item { start: start + item.start, ..item }));
        self.marks = Marks { end: checked(start + duration)?, last: [start, start + duration] };
        Ok(())
    }

    /// Checks a part, and returns its duration.
    fn admit(&mut self, part: &Self) -> Result<u64, Error> {
        // A chain becomes a timeline of its own, which does not count.
        self.depth = self.depth.max(part.depth + 1);
        if self.depth > MAX_DEPTH + 1 {
            return Err(Error::TooDeep);
        }
        part.duration()?.ok_or(ENDLESS_PART)
    }

    fn place(&self, At { base, offset }: At<'_>, marks: Marks) -> Result<u64, Error> {
        let base = match base {
            Base::Start => 0,
            Base::End => marks.end,
            Base::LastStart => marks.last[0],
            Base::LastEnd => marks.last[1],
            Base::Label(name) => {
                *self.labels.get(name).ok_or_else(|| Error::no_such_label(name))?
            }
        };
        let distance = ticks(offset.abs())?;
        checked(if offset < 0.0 { base.saturating_sub(distance) } else { base + distance })
    }
}

const ENDLESS_PART: Error = Error::NotInTimeline {
    what: "a part of a timeline must end: give it a count, or make the whole timeline `endless`",
};

fn checked(time: u64) -> Result<u64, Error> {
    ticks(time as f64 / SECOND).map(|_| time)
}

/// Building.
impl<H: Host> Timeline<H> {
    /// A timeline with no target yet, to be part of another or to be given one later.
    pub fn new() -> Self {
        let (items, labels, hooks, marks, score) = Default::default();
        let (pace, latest) = (Pace::PLAIN, Latest::Nothing);
        let plan = Plan { items, labels, pace, hooks, marks, latest, size: 0, depth: 0, score };
        Self { plan: Ok(Arc::new(plan)), cast: Cast::new(), tag: 0, holds: false }
    }

    /// The same timeline for another target. Any items that were given other targets keep those.
    pub fn target(mut self, target: H::Target) -> Self {
        self.cast.own = Some(target);
        self
    }

    /// Your own number, to [select](crate::chain::Select::Tag) it by.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// It stays when it reaches either end, to be reversed or sought later, until it is stopped. Otherwise it
    /// finishes there, and its handle goes stale.
    pub fn hold(self) -> Self {
        Self { holds: true, ..self }
    }

    /// How many seconds it takes, with its laps and its rate, or `None` if it is endless.
    ///
    /// # Errors
    /// The first mistake in building it, if there was one.
    pub fn duration(&self) -> Result<Option<f64>, Error> {
        let ticks = self.plan.as_ref().map_err(Error::clone)?.duration()?;
        Ok(ticks.map(|ticks| ticks as f64 / SECOND))
    }

    fn change(
        mut self,
        change: impl FnOnce(&mut Plan<H>, &mut Cast<H::Target>) -> Result<(), Error>,
    ) -> Self {
        self.plan = self.plan.and_then(|mut shared| {
            let plan = Arc::make_mut(&mut shared);
            plan.score.take();
            change(plan, &mut self.cast).map(|()| shared)
        });
        self
    }

    /// Adds a [`Chain`] or another timeline, at the end. It must have an end itself, and its tag is ignored.
    pub fn play(self, item: impl Into<Self>) -> Self {
        let item = item.into();
        self.change(|plan, cast| {
            let part = item.plan?;
            let duration = plan.admit(&part)?;
            plan.grow(part.size.max(1))?;
            let item = Item { start: 0, roles: cast.join(&item.cast), part: Part::Timeline(part) };
            plan.append([item].into_iter(), duration)
        })
    }

    /// Adds a chain or a timeline for each of `targets`, at the end and as one item. Its own target is ignored.
    ///
    /// If parts of the chain have other targets, begin it with [`tween`](crate::chain::tween) and any target. Otherwise
    /// the first of those [becomes its own](Chain::then).
    pub fn stagger(
        self,
        targets: impl IntoIterator<Item = H::Target>,
        stagger: Stagger,
        item: impl Into<Self>,
    ) -> Self {
        let Self { plan: part, cast: its_cast, .. } = item.into();
        self.change(|plan, cast| {
            let part = part?;
            let duration = plan.admit(&part)?;
            let (roles, first) =
                (cast.join(&Cast { own: None, ..its_cast }), cast.others.len() as u32 + 1);
            for target in targets {
                plan.grow(part.size.max(1))?;
                cast.add(target);
            }
            let delays = stagger.delays(cast.others.len() + 1 - first as usize)?;
            let duration = delays.iter().max().map_or(0, |last| last + duration);
            let item = |(own, start)| Item {
                start,
                roles: Roles { own, ..roles },
                part: Part::Timeline(Arc::clone(&part)),
            };
            plan.append((first..).zip(delays).map(item), duration)
        })
    }

    /// Adds a hook at the end, as an item that takes no time. It runs each time that the playhead crosses it, in
    /// [either direction](Context::backwards).
    pub fn call(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.play(Chain::new().call(hook))
    }

    /// Names the time at the end, to place items at and to seek to. A label that has the name already is moved.
    pub fn label(self, name: impl Into<String>) -> Self {
        let name = name.into();
        self.change(|plan, _| {
            let old = Arc::make_mut(&mut plan.labels).insert(name.clone(), plan.marks.end);
            plan.latest = Latest::Label(name, old);
            plan.grow(1)
        })
    }

    /// Moves the item or the label before to another place: a time, a label's name, or an [`At`].
    pub fn at<'a>(self, place: impl Into<At<'a>>) -> Self {
        self.change(|plan, _| {
            match plan.latest.clone() {
                Latest::Nothing => {
                    return Err(Error::Misplaced { method: "at", after: "an item or a label" });
                }
                Latest::Label(name, old) => {
                    let labels = Arc::make_mut(&mut plan.labels);
                    match old {
                        Some(old) => labels.insert(name.clone(), old),
                        None => labels.remove(&name),
                    };
                    let time = plan.place(place.into(), plan.marks)?;
                    Arc::make_mut(&mut plan.labels).insert(name, time);
                }
                Latest::Items(first, before) => {
                    let (start, [old, old_end]) =
                        (plan.place(place.into(), before)?, plan.marks.last);
                    plan.items[first..]
                        .iter_mut()
                        .for_each(|item| item.start = item.start - old + start);
                    let end = checked(old_end - old + start)?;
                    plan.marks = Marks { end: before.end.max(end), last: [start, end] };
                }
            }
            Ok(())
        })
    }
}

/// The whole timeline's pace. These can come anywhere among its items.
impl<H: Host> Timeline<H> {
    /// Plays `count` laps in all, at least 1. Every lap has the same values, and with [`Repeat::PingPong`] every
    /// second one is played backwards.
    pub fn laps(self, count: u32, repeat: Repeat) -> Self {
        self.repeated(Some(count), repeat)
    }

    /// Plays laps until it is stopped or told to finish. Then it cannot be part of another.
    pub fn endless(self, repeat: Repeat) -> Self {
        self.repeated(None, repeat)
    }

    fn repeated(self, laps: Option<u32>, repeat: Repeat) -> Self {
        self.change(|plan, _| {
            (plan.pace.laps, plan.pace.ping_pong) = (laps, repeat == Repeat::PingPong);
            let what = match (laps, repeat) {
                (Some(0), _) => "a timeline must have at least 1 lap, which is once through",
                (_, Repeat::Restart | Repeat::PingPong) => return Ok(()),
                _ => "a timeline's laps are all alike: use `Repeat::Restart` or `Repeat::PingPong`",
            };
            Err(Error::NotInTimeline { what })
        })
    }

    /// A rest between laps.
    pub fn gap(self, gap: impl Seconds) -> Self {
        self.change(|plan, _| ticks(gap).map(|gap| plan.pace.gap = gap))
    }

    /// Makes it so many times as fast, and its duration that much shorter. It must be above 0.
    pub fn rate(self, rate: f32) -> Self {
        self.change(|plan, _| {
            plan.pace.rate = rate.into();
            let what =
                "a timeline's own rate must be from 1e-6 to 1e6: to play it from its end, start it, `reverse` it and `seek` to `At::END`";
            (1.0 / MAX_FACTOR..=MAX_FACTOR)
                .contains(&rate)
                .then_some(())
                .ok_or(Error::NotInTimeline { what })
        })
    }

    /// Eases the time of each lap, which never goes past either end. An ease that turns back, as a bounce does,
    /// takes the values with it, but each hook runs only the first time that it is reached.
    pub fn ease(self, ease: Ease) -> Self {
        self.change(|plan, _| {
            plan.pace.ease = Some(ease).filter(|ease| *ease != Ease::LINEAR);
            Ok(())
        })
    }
}

/// The whole timeline's hooks.
impl<H: Host> Timeline<H> {
    /// Runs `hook` as the playhead leaves its start, and as it comes [back](Context::backwards) to there.
    pub fn on_start(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked(Trigger::Start, Arc::new(hook))
    }

    /// Runs `hook` in each step that it plays in, the last included, once its values are written.
    pub fn on_update(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked(Trigger::Update, Arc::new(hook))
    }

    /// Runs `hook` as the playhead reaches its end, and as it leaves there [backwards](Context::backwards).
    pub fn on_complete(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked(Trigger::Complete, Arc::new(hook))
    }

    fn hooked(self, trigger: Trigger, hook: Hook<H>) -> Self {
        self.change(|plan, _| {
            plan.hooks.push((trigger, hook));
            plan.grow(1)
        })
    }
}

/// A timeline of that chain alone, with its target and its tag.
impl<H: Host> From<Chain<H>> for Timeline<H> {
    fn from(Chain { script, cast, tag, replaces }: Chain<H>) -> Self {
        Self { cast, tag, ..Self::new() }.change(|plan, _| {
            let script = script?;
            if replaces {
                let what = "a chain in a timeline cannot be `replacing`: `stop` the others as you start it";
                return Err(Error::NotInTimeline { what });
            }
            let duration = Some(Action::total(&script.actions)).filter(|&ticks| ticks != ENDLESS);
            let duration = checked(duration.ok_or(ENDLESS_PART)?)?;
            script.actions.iter().try_for_each(|action| plan.grow(action.bulk.unrolled))?;
            let item = Item { start: 0, roles: Roles::default(), part: Part::Chain(script) };
            plan.append([item].into_iter(), duration)
        })
    }
}

impl<H: Host> Default for Timeline<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> Clone for Timeline<H> {
    fn clone(&self) -> Self {
        Self { plan: self.plan.clone(), cast: self.cast.clone(), ..*self }
    }
}

/// A plan is cloned only in order to change it, so the clone does not keep the score.
impl<H: Host> Clone for Plan<H> {
    fn clone(&self) -> Self {
        let item = |item: &Item<H>| {
            let part = match &item.part {
                Part::Chain(script) => Part::Chain(Arc::clone(script)),
                Part::Timeline(plan) => Part::Timeline(Arc::clone(plan)),
            };
            Item { part, ..*item }
        };
        Self {
            items: self.items.iter().map(item).collect(),
            labels: Arc::clone(&self.labels),
            pace: self.pace.clone(),
            hooks: self.hooks.clone(),
            latest: self.latest.clone(),
            score: OnceLock::new(),
            ..*self
        }
    }
}

impl<H: Host> fmt::Debug for Timeline<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline")
            .field("duration", &self.duration())
            .field("tag", &self.tag)
            .finish_non_exhaustive()
    }
}
