//! Describing a timeline.

use std::fmt;
use std::sync::Arc;

use super::at::At;
use super::draft::{Content, Draft, ENDLESS_PART, Item, Landmarks, Latest, checked};
use super::stagger::Stagger;
use super::warp::LapOptions;
use crate::chain::action::{Action, ENDLESS, Hook, Trigger};
use crate::chain::builder::ticks;
use crate::chain::cast::{Cast, Roles};
use crate::chain::context::stored;
use crate::chain::{Chain, Context, Error, Host, SECOND};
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
///     .then(fade_in.clone())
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
    pub(super) draft: Result<Arc<Draft<H>>, Error>,
    pub(super) cast: Cast<H::Target>,
    pub(super) tag: u64,
    pub(super) holds: bool,
}

/// Building.
impl<H: Host> Timeline<H> {
    /// A timeline with no target yet, to be part of another or to be given one later.
    pub fn new() -> Self {
        let (items, labels, hooks, landmarks, score) = Default::default();
        let (options, latest) = (LapOptions::PLAIN, Latest::Nothing);
        let draft = Draft {
            items,
            labels,
            options,
            hooks,
            landmarks,
            latest,
            is_closed: false,
            size: 0,
            depth: 0,
            score,
        };
        Self { draft: Ok(Arc::new(draft)), cast: Cast::new(), tag: 0, holds: false }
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
        let ticks = self.draft.as_ref().map_err(Error::clone)?.duration()?;
        Ok(ticks.map(|ticks| ticks as f64 / SECOND))
    }

    fn change(
        mut self,
        change: impl FnOnce(&mut Draft<H>, &mut Cast<H::Target>) -> Result<(), Error>,
    ) -> Self {
        self.draft = self.draft.and_then(|mut shared| {
            let draft = Arc::make_mut(&mut shared);
            draft.score.take();
            change(draft, &mut self.cast).map(|()| shared)
        });
        self
    }

    /// Adds a [`Chain`] or another timeline, at the end. It must have an end itself, and its tag and
    /// [`hold`](Timeline::hold) are ignored.
    pub fn then(self, item: impl Into<Self>) -> Self {
        let item = item.into();
        self.change(|draft, cast| {
            let part = item.draft?;
            let duration = draft.admit(&part)?;
            draft.grow(part.size.max(1))?;
            let item =
                Item { start: 0, roles: cast.join(&item.cast), part: Content::Timeline(part) };
            draft.append([item].into_iter(), duration)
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
        let Self { draft: part, cast: its_cast, .. } = item.into();
        self.change(|draft, cast| {
            let part = part?;
            let duration = draft.admit(&part)?;
            let (roles, first) =
                (cast.join(&Cast { own: None, ..its_cast }), cast.others.len() as u32 + 1);
            for target in targets {
                draft.grow(part.size.max(1))?;
                cast.add(target);
            }
            let delays = stagger.delays(cast.others.len() + 1 - first as usize)?;
            let duration = delays.iter().max().map_or(0, |last| last + duration);
            let item = |(own, start)| Item {
                start,
                roles: Roles { own, ..roles },
                part: Content::Timeline(Arc::clone(&part)),
            };
            draft.append((first..).zip(delays).map(item), duration)
        })
    }

    /// Adds a hook at the end, as an item that takes no time. It runs each time that the playhead crosses it, in
    /// [either direction](Context::is_heading_back).
    pub fn call(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.then(Chain::new().call(hook))
    }

    /// Names the time at the end, to place items at and to seek to. A label that has the name already is moved.
    pub fn label(self, name: impl Into<String>) -> Self {
        let name = name.into();
        self.change(|draft, _| {
            let old = Arc::make_mut(&mut draft.labels).insert(name.clone(), draft.landmarks.end);
            draft.latest = Latest::Label(name, old);
            draft.grow(1)
        })
    }

    /// Moves the item or the label before to another place: a time, a label's name, or an [`At`].
    pub fn at<'a>(self, place: impl Into<At<'a>>) -> Self {
        self.change(|draft, _| {
            match draft.latest.clone() {
                Latest::Nothing => {
                    return Err(Error::Misplaced { method: "at", after: "an item or a label" });
                }
                Latest::Label(name, old) => {
                    let labels = Arc::make_mut(&mut draft.labels);
                    match old {
                        Some(old) => labels.insert(name.clone(), old),
                        None => labels.remove(&name),
                    };
                    let time = draft.place(place.into(), draft.landmarks)?;
                    Arc::make_mut(&mut draft.labels).insert(name, time);
                }
                Latest::Items(first, before) => {
                    let (start, [old, old_end]) =
                        (draft.place(place.into(), before)?, draft.landmarks.last);
                    draft.items[first..]
                        .iter_mut()
                        .for_each(|item| item.start = item.start - old + start);
                    let end = checked(old_end - old + start)?;
                    draft.landmarks = Landmarks { end: before.end.max(end), last: [start, end] };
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
        self.change(|draft, _| {
            (draft.options.laps, draft.options.ping_pong) = (laps, repeat == Repeat::PingPong);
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
        self.change(|draft, _| ticks(gap).map(|gap| draft.options.gap = gap))
    }

    /// Makes it so many times as fast, and its duration that much shorter. It must be above 0.
    pub fn rate(self, rate: f32) -> Self {
        self.change(|draft, _| {
            draft.options.rate = rate.into();
            let what =
                "a timeline's own rate must be from 1e-6 to 1e6: to play it from its end, start it, `reverse` it and `seek` to `At::END`";
            (1.0 / MAX_FACTOR..=MAX_FACTOR)
                .contains(&rate)
                .then_some(())
                .ok_or(Error::NotInTimeline { what })
        })
    }

    /// Eases the time of each lap of the whole timeline, which never goes past either end. An ease that turns back, as a bounce does,
    /// takes the values with it, but each hook runs only the first time that it is reached.
    pub fn ease_laps(self, ease: Ease) -> Self {
        self.change(|draft, _| {
            draft.options.ease = Some(ease).filter(|ease| *ease != Ease::LINEAR);
            Ok(())
        })
    }
}

/// The whole timeline's hooks. They go before all its items or after them all, since in between one would seem to
/// belong to the item before it, as it does in a chain.
impl<H: Host> Timeline<H> {
    /// Runs `hook` as the playhead leaves its start, and as it comes [back](Context::is_heading_back) to there.
    pub fn on_start(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked(Trigger::Start, stored(hook))
    }

    /// Runs `hook` in each step that it plays in, the last included, once its values are written.
    pub fn on_update(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked(Trigger::Update, stored(hook))
    }

    /// Runs `hook` as the playhead reaches its end, and as it leaves there [backwards](Context::is_heading_back).
    pub fn on_complete(self, hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Self {
        self.hooked(Trigger::Complete, stored(hook))
    }

    fn hooked(self, trigger: Trigger, hook: Hook<H>) -> Self {
        self.change(|draft, _| {
            draft.hooks.push((trigger, hook));
            draft.is_closed = !draft.items.is_empty();
            draft.grow(1)
        })
    }
}

/// A timeline of that chain alone, with its target and its tag.
impl<H: Host> From<Chain<H>> for Timeline<H> {
    fn from(Chain { script, cast, tag, replaces }: Chain<H>) -> Self {
        Self { cast, tag, ..Self::new() }.change(|draft, _| {
            let script = script?;
            if replaces {
                let what = "a chain in a timeline cannot be `replacing`: `stop` the others as you start it";
                return Err(Error::NotInTimeline { what });
            }
            let duration = Some(Action::total(&script.actions)).filter(|&ticks| ticks != ENDLESS);
            let duration = checked(duration.ok_or(ENDLESS_PART)?)?;
            script.actions.iter().try_for_each(|action| draft.grow(action.bulk.unrolled))?;
            let item = Item { start: 0, roles: Roles::default(), part: Content::Chain(script) };
            draft.append([item].into_iter(), duration)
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
        Self { draft: self.draft.clone(), cast: self.cast.clone(), ..*self }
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
