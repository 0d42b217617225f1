//! 100 towers that each pick the creep in range that is nearest the end: an index, beside a scan for each tower.

use tweenswarm::{Event, Follower, Followers, Index, Repeat, Vec2};

use super::creeps::{Table, route};
use super::spawns::Random;
use super::{Course, Side, Workload};
use crate::inputs::FRAME;

pub const WORKLOAD: Workload = Workload {
    name: "towers",
    summary: "100 towers that pick among the creeps",
    course: Course::Steady { warm_up: 5 },
    sides: |count| [Box::new(Ours::new(count)), Box::new(Plain::new(count))],
    check,
};

const RANGE: f32 = 100.0;

/// They stand along the whole route, up to 60 from it.
fn towers() -> Vec<Vec2> {
    let (path, mut random) = (route(), Random::new(1));
    let tower = |index: u8| {
        let distance = path.length() * f32::from(index) / 100.0;
        path.position(distance) + path.direction(distance).perp() * (120.0 * random.unit() - 60.0)
    };
    (0..100).map(tower).collect()
}

/// Each one's distance along the route, and its speed.
fn creeps(count: usize) -> impl Iterator<Item = [f32; 2]> {
    let (length, mut random) = (route().length(), Random::new(0));
    (0..count).map(move |_| [random.unit() * length * 0.99, 30.0 + 90.0 * random.unit()])
}

/// Rounding can decide whether a creep is in range, so a few towers may pick the next one.
fn check(count: usize) -> Result<(), String> {
    let (mut ours, mut plain) = (Ours::new(count), Plain::new(count));
    for frame in 1..=9 {
        let (we, it) = (ours.frame(), plain.frame());
        let agree = |(&we, &it): (&Option<usize>, &Option<usize>)| {
            let distance = |creep: Option<usize>| creep.map_or(-1.0, |at| plain.creeps[at][0]);
            (distance(we) - distance(it)).abs() < 0.1
        };
        let same = ours.picks.iter().zip(&plain.picks).filter(|&pair| agree(pair)).count();
        if we != it || same < 98 {
            return Err(format!("in frame {frame}, only {same} towers pick alike"));
        }
    }
    Ok(())
}

struct Ours {
    towers: Vec<Vec2>,
    pool: Followers<Vec2>,
    index: Index<Follower<Vec2>>,
    events: Vec<Event<Vec2>>,
    picks: Vec<Option<usize>>,
}

impl Ours {
    fn new(count: usize) -> Self {
        let (path, mut pool) = (route(), Followers::new());
        for (tag, [distance, speed]) in (0..).zip(creeps(count)) {
            let creep = Follower::new(&path).start_at(distance).speed(speed).tag(tag);
            pool.spawn(creep.endless(Repeat::Restart)).unwrap();
        }
        Self { towers: towers(), pool, index: Index::new(), events: Vec::new(), picks: Vec::new() }
    }
}

impl Side for Ours {
    fn frame(&mut self) -> usize {
        self.pool.step(FRAME, &mut self.events).unwrap();
        self.pool.write_index(&mut self.index).unwrap();
        self.picks.clear();
        for &tower in &self.towers {
            let leader = self.index.nearest_end(tower, RANGE, |_| true).unwrap();
            self.picks.push(leader.map(|creep| creep.tag() as usize));
        }
        self.picks.iter().flatten().count()
    }
}

struct Plain {
    towers: Vec<Vec2>,
    table: Table,
    creeps: Vec<[f32; 2]>,
    places: Vec<Vec2>,
    picks: Vec<Option<usize>>,
}

impl Plain {
    fn new(count: usize) -> Self {
        let (creeps, places) = (creeps(count).collect(), vec![Vec2::ZERO; count]);
        Self { towers: towers(), table: Table::new(), creeps, places, picks: Vec::new() }
    }
}

impl Side for Plain {
    fn frame(&mut self) -> usize {
        for ([distance, speed], place) in self.creeps.iter_mut().zip(&mut self.places) {
            *place = self.table.advance(distance, *speed).at.into();
        }
        self.picks.clear();
        for &tower in &self.towers {
            let mut best = (-1.0, None);
            for (index, (&[distance, _], place)) in self.creeps.iter().zip(&self.places).enumerate()
            {
                // Few are further along than the best so far, so that is asked first.
                if distance > best.0 && place.distance_squared(tower) <= RANGE * RANGE {
                    best = (distance, Some(index));
                }
            }
            self.picks.push(best.1);
        }
        self.picks.iter().flatten().count()
    }
}
