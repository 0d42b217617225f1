//! A timeline as it was described.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::at::{At, Base};
use super::score::Score;
use super::warp::LapOptions;
use crate::chain::action::{Hook, Trigger};
use crate::chain::builder::{Script, ticks};
use crate::chain::cast::Roles;
use crate::chain::{Error, Host, MAX_DEPTH, MAX_TIMELINE_ACTIONS, SECOND};

pub(super) enum Content<H: Host> {
    Chain(Arc<Script<H>>),
    Timeline(Arc<Draft<H>>),
}

pub(super) struct Item<H: Host> {
    pub start: u64,
    pub roles: Roles,
    pub part: Content<H>,
}

/// The times that places count from.
#[derive(Clone, Copy, Default)]
pub(super) struct Landmarks {
    pub end: u64,
    /// The start and the end of the latest item.
    pub last: [u64; 2],
}

/// What [`Timeline::at`] moves.
#[derive(Clone)]
pub(super) enum Latest {
    Nothing,
    /// With the time that a label of that name had before.
    Label(String, Option<u64>),
    /// The items from this index on, with the landmarks as they were before those.
    Items(usize, Landmarks),
}

/// A cached score, with the key that it is valid for: which of the other roles, if any, had the same target as the
/// timeline itself. Roles with one target share their tracks, so another key needs another score.
type Compiled<H> = (Option<u32>, Result<Arc<Score<H>>, Error>);

pub(super) struct Draft<H: Host> {
    pub items: Vec<Item<H>>,
    /// Never iterated, so its order cannot affect results.
    pub labels: Arc<HashMap<String, u64>>,
    pub options: LapOptions,
    pub hooks: Vec<(Trigger, Hook<H>)>,
    pub landmarks: Landmarks,
    pub latest: Latest,
    /// Whether a hook for the whole has come after an item, so that no more items may.
    pub is_closed: bool,
    /// For the limits.
    pub size: usize,
    pub depth: usize,
    pub score: OnceLock<Compiled<H>>,
}

impl<H: Host> Draft<H> {
    /// Of a lap.
    pub fn length(&self) -> u64 {
        self.landmarks.end
    }

    /// `None` if it is endless.
    pub fn duration(&self) -> Result<Option<u64>, Error> {
        match self.options.laps {
            None if self.length() + self.options.gap == 0 => Err(Error::EndlessInstant),
            None => Ok(None),
            Some(_) => ticks(self.options.duration(self.length()) / SECOND).map(Some),
        }
    }

    pub fn grow(&mut self, size: usize) -> Result<(), Error> {
        self.size = self.size.saturating_add(size);
        if self.size > MAX_TIMELINE_ACTIONS { Err(Error::TimelineTooLarge) } else { Ok(()) }
    }

    /// Adds items that take this long together at the end. Each one's start counts from there.
    pub fn append(
        &mut self,
        items: impl Iterator<Item = Item<H>>,
        duration: u64,
    ) -> Result<(), Error> {
        if self.is_closed {
            return Err(ITEM_AFTER_HOOK);
        }
        let start = self.landmarks.end;
        self.latest = Latest::Items(self.items.len(), self.landmarks);
        self.items.extend(items.map(|item| Item { start: start + item.start, ..item }));
        self.landmarks =
            Landmarks { end: checked(start + duration)?, last: [start, start + duration] };
        Ok(())
    }

    /// Checks a part, and returns its duration.
    pub fn admit(&mut self, part: &Self) -> Result<u64, Error> {
        // One level more than the limit is allowed, since a chain is wrapped in a timeline that the user did not
        // write.
        self.depth = self.depth.max(part.depth + 1);
        if self.depth > MAX_DEPTH + 1 {
            return Err(Error::TooDeep);
        }
        part.duration()?.ok_or(ENDLESS_PART)
    }

    pub fn place(&self, At { base, offset }: At<'_>, landmarks: Landmarks) -> Result<u64, Error> {
        let base = match base {
            Base::Start => 0,
            Base::End => landmarks.end,
            Base::LastStart => landmarks.last[0],
            Base::LastEnd => landmarks.last[1],
            Base::Label(name) => {
                *self.labels.get(name).ok_or_else(|| Error::no_such_label(name))?
            }
        };
        let distance = ticks(offset.abs())?;
        checked(if offset < 0.0 { base.saturating_sub(distance) } else { base + distance })
    }
}

const ITEM_AFTER_HOOK: Error = Error::NotInTimeline {
    what: "a timeline's `on_start`, `on_update` and `on_complete` are for the whole of it, so they cannot come \
           between items: for one item, put the hook on that item, or `call` it after it",
};

pub(super) const ENDLESS_PART: Error = Error::NotInTimeline {
    what: "a part of a timeline must end: give it a count, or make the whole timeline `endless`",
};

pub(super) fn checked(time: u64) -> Result<u64, Error> {
    ticks(time as f64 / SECOND).map(|_| time)
}

/// A draft is cloned only in order to change it, so the clone does not keep the score.
impl<H: Host> Clone for Draft<H> {
    fn clone(&self) -> Self {
        let item = |item: &Item<H>| {
            let part = match &item.part {
                Content::Chain(script) => Content::Chain(Arc::clone(script)),
                Content::Timeline(draft) => Content::Timeline(Arc::clone(draft)),
            };
            Item { part, ..*item }
        };
        Self {
            items: self.items.iter().map(item).collect(),
            labels: Arc::clone(&self.labels),
            options: self.options.clone(),
            hooks: self.hooks.clone(),
            latest: self.latest.clone(),
            score: OnceLock::new(),
            ..*self
        }
    }
}
