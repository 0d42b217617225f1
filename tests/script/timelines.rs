//! Timelines of any items, places and paces, for the script of chains.

use tweenswarm::Repeat;
use tweenswarm::chain::{At, Stagger, Timeline};

use super::chains::{Scene, chain, hook};
use super::dice::Dice;
use super::log::Log;
use super::stock;

pub fn place(d: &mut Dice) -> At<'static> {
    let time = At::from(d.wide(0.0, 2.0));
    let base =
        d.pick(&[time, time, time, At::END, At::WITH_LAST, At::AFTER_LAST, At::label("cue")]);
    d.maybe(3, base, |base, d| base.plus(d.wide(-1.0, 1.0)))
}

fn stagger(d: &mut Dice, log: &mut Log) -> Stagger {
    let time = d.wide(0.0, 0.3);
    let stagger = d.pick(&[Stagger::each(time), Stagger::total(time)]);
    let stagger = match d.below(4) {
        0 => stagger.from_end(),
        1 => stagger.from_center(),
        2 => stagger.from_cell(d.count(3) as usize, d.pick(&[0, 1, usize::MAX])),
        _ => stagger,
    };
    let stagger = d.maybe(3, stagger, |stagger, d| stagger.grid(d.below(4)));
    d.maybe(3, stagger, |stagger, d| stagger.ease(stock::ease(d, log)))
}

pub fn timeline(depth: usize, d: &mut Dice, log: &mut Log) -> Timeline<Scene> {
    let all = (0..=d.below(3)).fold(Timeline::new().label("cue"), |so_far, _| {
        let item = match d.below(4) {
            0 if depth > 0 => timeline(depth - 1, d, log),
            kind => chain(kind / 3, d, log).into(),
        };
        let longer = match d.below(8) {
            0 => so_far.stagger(0..d.below(5), stagger(d, log), item),
            1 => so_far.then(item.target(d.below(4))),
            2 => so_far.then(item).label("cue"),
            3 => so_far.then(item).call(hook(d)),
            _ => so_far.then(item),
        };
        d.maybe(2, longer, |longer, d| longer.at(place(d)))
    });
    (0..d.below(4)).fold(all, |all, _| {
        let repeat = d.pick(&[Repeat::Restart, Repeat::PingPong]);
        match d.below(10) {
            0..3 => all.laps(d.count(4), repeat),
            3 if depth == 2 => all.endless(repeat),
            3 | 4 => all.gap(d.wide(0.0, 0.5)),
            5 => all.rate(d.number(0.25, 4.0)),
            6 => all.ease_laps(stock::ease(d, log)),
            7 => all.on_start(hook(d)),
            8 => all.on_update(hook(d)),
            _ => all.on_complete(hook(d)),
        }
    })
}
