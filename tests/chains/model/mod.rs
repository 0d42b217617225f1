//! Random chains and timelines, each with a plain model of what it should do.
//!
//! Their times are all on a binary grid, so that starts and ends often meet exactly.

mod maker;

pub use maker::Maker;
use std::collections::HashMap;

use fastrand::Rng;
use tweenswarm::chain::{At, Chain, Context, Host, Property, Stagger, Timeline};
use tweenswarm::{Ease, Repeat, reference};

pub const TARGETS: usize = 3;
pub const FIRST_VALUES: [[f32; 3]; TARGETS] = [[1.0, 2.0, 3.0], [-4.0, 5.0, 0.0], [7.0, -8.0, 9.0]];
/// Only additive moves move this property.
const ADDED: usize = 2;

pub struct Rig {
    pub values: [[f32; 3]; TARGETS],
    /// The number of each hook that has run, and whether it was crossed backwards.
    pub log: Vec<(u32, bool)>,
}

impl Host for Rig {
    type Target = usize;

    fn exists(&self, _: usize) -> bool {
        true
    }
}

const fn property<const N: usize>() -> Property<Rig, f32> {
    Property::field(&|rig: &mut Rig, id| Some(&mut rig.values[id][N]))
}
pub const PROPERTIES: [Property<Rig, f32>; 3] = [property::<0>(), property::<1>(), property::<2>()];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    To(f64),
    By(f64),
    From(f64),
    FromTo(f64, f64),
    Add(f64),
}

/// Its part in a chain's ping-pong. The two legs have one number.
#[derive(Clone, Copy, Debug)]
enum Leg {
    Only,
    Out(u64),
    Back(u64),
}

#[derive(Clone, Debug)]
struct Move {
    property: usize,
    verb: Verb,
    ease: Ease,
    backwards: bool,
    leg: Leg,
}

#[derive(Clone, Debug)]
enum Deed {
    Move(Move),
    Hook(u32),
    /// A timeline with laps or an ease.
    Nested(Model),
}

#[derive(Clone, Debug)]
struct Item {
    start: f64,
    end: f64,
    target: Option<usize>,
    deed: Deed,
}

#[derive(Clone, Debug)]
pub struct Model {
    items: Vec<Item>,
    length: f64,
    laps: u32,
    ping_pong: bool,
    gap: f64,
    rate: f64,
    ease: Option<Ease>,
}

/// A time within a timeline.
#[derive(Clone, Copy)]
enum Time {
    Before,
    /// At its start, having played backwards to there.
    Rewound,
    At(f64),
}

impl Model {
    fn empty(length: f64) -> Self {
        let items = Vec::new();
        Self { items, length, laps: 1, ping_pong: false, gap: 0.0, rate: 1.0, ease: None }
    }

    fn of(length: f64, deed: Deed) -> Self {
        let items = vec![Item { start: 0.0, end: length, target: None, deed }];
        Self { items, ..Self::empty(length) }
    }

    pub fn duration(&self) -> f64 {
        (f64::from(self.laps) * (self.length + self.gap) - self.gap) / self.rate
    }

    fn add(&mut self, part: &Self, start: f64, target: Option<usize>) {
        let end = start + part.duration();
        self.length = self.length.max(end);
        if part.laps > 1 || part.ease.is_some() {
            return self.items.push(Item { start, end, target, deed: Deed::Nested(part.clone()) });
        }
        self.items.extend(part.items.iter().cloned().map(|mut item| {
            if let Deed::Nested(inner) = &mut item.deed {
                inner.rate *= part.rate;
            }
            let [start, end] = [item.start, item.end].map(|time| start + time / part.rate);
            Item { start, end, target: item.target.or(target), ..item }
        }));
    }

    /// A copy whose ping-pongs are told apart from the original's.
    fn renumbered(&self, salt: u64) -> Self {
        let mut copy = self.clone();
        for item in &mut copy.items {
            if let Deed::Move(Move { leg: Leg::Out(number) | Leg::Back(number), .. }) =
                &mut item.deed
            {
                *number ^= salt;
            }
        }
        copy
    }

    fn moves(&self, property: usize) -> bool {
        let is_plain =
            |what: &Move| what.property == property && !matches!(what.verb, Verb::Add(_));
        self.items.iter().any(|item| matches!(&item.deed, Deed::Move(what) if is_plain(what)))
    }

    fn mirrored(mut self) -> Self {
        self.items.reverse();
        for item in &mut self.items {
            (item.start, item.end) = (self.length - item.end, self.length - item.start);
            if let Deed::Move(Move { backwards, leg, .. }) = &mut item.deed {
                *backwards ^= true;
                *leg = match *leg {
                    Leg::Only => Leg::Only,
                    Leg::Out(number) => Leg::Back(number),
                    Leg::Back(number) => Leg::Out(number),
                };
            }
        }
        self
    }

    fn is_backwards(&self, lap: u32) -> bool {
        self.ping_pong && lap % 2 == 1
    }

    fn eased(&self, time: f64) -> f64 {
        match &self.ease {
            Some(ease) if time < self.length => {
                self.length * reference::ease(ease, time / self.length).clamp(0.0, 1.0)
            }
            _ => time,
        }
    }

    /// The time within its lap, if it starts at `start`.
    fn inner(&self, start: f64, time: Time) -> Time {
        let own = match time {
            Time::At(time) if time >= start => (time - start) * self.rate,
            Time::Rewound if start == 0.0 => return time,
            _ => return Time::Before,
        };
        let period = self.length + self.gap;
        let lap = (1..self.laps).filter(|&lap| f64::from(lap) * period < own).count() as u32;
        let within = (own - f64::from(lap) * period).min(self.length);
        match self.is_backwards(lap) {
            true if within == self.length => Time::Rewound,
            true => Time::At(self.eased(self.length - within)),
            false => Time::At(self.eased(within)),
        }
    }

    /// When a lap crosses a time. Under an ease, only the crossing nearest to the lap's own start counts.
    fn outer(&self, lap: u32, mut time: f64) -> f64 {
        if self.ease.is_some() && time > 0.0 {
            let (is_there, step) = (|probe: f64| self.eased(probe) >= time, self.length / 1024.0);
            let mut high = (1..).map(|n| f64::from(n) * step).find(|&at| is_there(at)).unwrap();
            for halving in 1..30 {
                let lower = high - step / f64::from(1 << halving);
                high = if is_there(lower) { lower } else { high };
            }
            time = high;
        }
        let within = if self.is_backwards(lap) { self.length - time } else { time };
        (f64::from(lap) * (self.length + self.gap) + within) / self.rate
    }

    /// The time of every crossing of a hook, with what it logs when the whole is played forwards.
    pub fn hooks(&self) -> Vec<(f64, (u32, bool))> {
        let of_item = |item: &Item| match &item.deed {
            Deed::Move(_) => Vec::new(),
            Deed::Hook(number) => vec![(item.start, (*number, false))],
            Deed::Nested(inner) => {
                inner.hooks().into_iter().map(|(time, hook)| (item.start + time, hook)).collect()
            }
        };
        let own: Vec<_> = self.items.iter().flat_map(of_item).collect();
        let in_lap = |lap| {
            own.iter().map(move |&(time, (number, backwards))| {
                (self.outer(lap, time), (number, backwards != self.is_backwards(lap)))
            })
        };
        let mut all: Vec<_> = (0..self.laps).flat_map(in_lap).collect();
        all.sort_by(|one, other| one.0.total_cmp(&other.0));
        all
    }

    /// Every property of every target, when the timeline's own target is 0.
    pub fn values(&self, time: f64) -> [[f64; 3]; TARGETS] {
        let time = self.inner(0.0, Time::At(time));
        std::array::from_fn(|target| {
            std::array::from_fn(|property| {
                let track = Track { own: 0, target, property };
                self.value(track, FIRST_VALUES[target][property].into(), time)
            })
        })
    }

    /// The items that move a track, with their times, in the order of their starts.
    fn spans(&self, track: Track) -> Vec<([f64; 2], &Item)> {
        let times = |item: &Item| match &item.deed {
            Deed::Move(Move { verb: Verb::Add(_), .. }) | Deed::Hook(_) => None,
            Deed::Move(what) => track.has(item, what).then_some([item.start, item.end]),
            Deed::Nested(inner) => {
                let (spans, lap) = (inner.spans(track.within(item)), inner.laps - 1);
                let first = spans.first()?.0[0];
                let last = spans.iter().map(|span| span.0[1]).fold(0.0, f64::max);
                let end = match inner.is_backwards(lap) {
                    true => inner.outer(lap, first),
                    false if inner.ease.is_some() => inner.duration(),
                    false => inner.outer(lap, last),
                };
                Some([item.start + inner.outer(0, first), item.start + end])
            }
        };
        let mut spans: Vec<_> =
            self.items.iter().filter_map(|item| Some((times(item)?, item))).collect();
        spans.sort_by(|one, other| one.0[0].total_cmp(&other.0[0]));
        spans
    }

    /// What the additive moves whose ends pass a test have added by a time.
    fn offset(&self, track: Track, time: Time, counts: &dyn Fn(f64) -> bool) -> f64 {
        let offset = |item: &Item| match (&item.deed, time) {
            (Deed::Move(what @ Move { verb: Verb::Add(_), .. }), Time::At(time))
                if track.has(item, what) && counts(item.end) =>
            {
                what.at(item, what.ends(0.0), time)
            }
            (Deed::Nested(inner), _) => {
                inner.offset(track.within(item), inner.inner(item.start, time), counts)
            }
            _ => 0.0,
        };
        self.items.iter().map(offset).sum()
    }

    fn value(&self, track: Track, entry: f64, time: Time) -> f64 {
        let (value, since) = self.plain_value(track, entry, time);
        value + self.offset(track, time, &|end| end > since)
    }

    /// Without offsets, and with the start of the move that gives it.
    fn plain_value(&self, track: Track, entry: f64, time: Time) -> (f64, f64) {
        let spans = self.spans(track);
        // For each span, the value that it finds, the ends of its line, and when it finds that.
        let (mut outsets, mut ways_out) = (Vec::<(f64, [f64; 2], f64)>::new(), HashMap::new());
        let read = |outsets: &[(f64, [f64; 2], f64)], rank: Option<usize>, time: Time| {
            let Some(rank) = rank else { return (entry, -1.0) };
            let (([start, end], item), (found, ends, since)) = (spans[rank], outsets[rank]);
            let value = match (&item.deed, time) {
                (Deed::Nested(inner), _) => {
                    inner.plain_value(track.within(item), found, inner.inner(item.start, time)).0
                }
                (Deed::Move(Move { leg: Leg::Back(_), .. }), Time::At(time)) if time >= end => {
                    found
                }
                (Deed::Move(what), Time::At(time)) if time >= start => what.at(item, ends, time),
                (Deed::Move(what), _) => {
                    let is_rewound = matches!(time, Time::Rewound) && start == 0.0;
                    let is_shown =
                        start < end && (is_rewound || matches!(what.verb, Verb::From(_)));
                    return (if is_shown { what.at(item, ends, start) } else { entry }, -1.0);
                }
                (Deed::Hook(_), _) => unreachable!(),
            };
            (value, since)
        };
        let has_the_say = |begun: usize, is_playing: &dyn Fn(f64) -> bool| {
            let end = |rank: &usize| spans[*rank].0[1];
            let ended_last = (0..begun).max_by(|one, other| end(one).total_cmp(&end(other)));
            (0..begun).rfind(|rank| is_playing(end(rank))).or(ended_last)
        };
        for (rank, &([start, _], item)) in spans.iter().enumerate() {
            let now = Time::At(start);
            let (plain, since) = read(&outsets, has_the_say(rank, &|end| end >= start), now);
            let found = plain + self.offset(track, now, &|end| since < end && end <= start);
            outsets.push(match &item.deed {
                Deed::Move(what) => match what.leg {
                    Leg::Only => (found, what.ends(found), start),
                    Leg::Out(number) => {
                        ways_out.insert(number, (found, what.ends(found), start));
                        ways_out[&number]
                    }
                    Leg::Back(number) => ways_out[&number],
                },
                _ => (found, [0.0; 2], start),
            });
        }
        let rank = match time {
            Time::At(time) => {
                has_the_say(spans.partition_point(|span| span.0[0] <= time), &|end| end > time)
            }
            _ => None,
        };
        read(&outsets, rank.or(spans.first().map(|_| 0)), time)
    }
}

#[derive(Clone, Copy)]
struct Track {
    /// The target of items that have none.
    own: usize,
    target: usize,
    property: usize,
}

impl Track {
    fn within(self, item: &Item) -> Self {
        Self { own: item.target.unwrap_or(self.own), ..self }
    }

    fn has(self, item: &Item, what: &Move) -> bool {
        self.within(item).own == self.target && what.property == self.property
    }
}

impl Move {
    fn ends(&self, found: f64) -> [f64; 2] {
        match self.verb {
            Verb::By(change) | Verb::Add(change) if self.backwards => [found - change, found],
            Verb::By(change) | Verb::Add(change) => [found, found + change],
            Verb::To(to) => [found, to],
            Verb::From(from) => [from, found],
            Verb::FromTo(from, to) => [from, to],
        }
    }

    fn at(&self, item: &Item, [from, to]: [f64; 2], time: f64) -> f64 {
        let gone =
            if time < item.end { (time - item.start) / (item.end - item.start) } else { 1.0 };
        let fraction = if self.backwards { 1.0 - gone.max(0.0) } else { gone.max(0.0) };
        from + (to - from) * reference::ease(&self.ease, fraction)
    }
}
