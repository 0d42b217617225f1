//! A whole flight: where it starts, its first leg, and the shared list of what follows.

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::{Leg, Salvo, Spot};
use crate::Error;
use crate::anchors::Anchor;
use crate::anchors::note;
use crate::error::in_range;
use crate::limits::{MAX_LEGS, MAX_PATTERN_ENTITIES, MAX_SECONDS, MAX_SPLIT_DEPTH};
use crate::storage::Checksum;
use crate::time::ticks;

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub dims: u8,
    /// `None` is the origin.
    pub from: Option<Spot>,
    /// The heading that the first leg keeps, if it has none of its own.
    pub facing: Vec3,
    pub delay: f64,
    pub leg: Leg,
    pub orders: Option<Arc<Orders>>,
}

/// Something that a shot does when the leg before is over.
#[derive(Clone)]
pub(crate) enum Order {
    Fly(Leg),
    Split(Arc<Salvo<Launch>>),
}

/// What follows a first leg. It is checked as it is built, so that each spawn need not.
#[derive(Clone, Default)]
pub(crate) struct Orders {
    /// Each with the ticks of the legs before it.
    list: Vec<(Order, f64)>,
    /// The ticks of them all.
    ticks: f64,
    /// The first thing that is wrong. Nothing is added after it, which bounds the size and the nesting.
    fault: Option<Error>,
    /// One of the anchors that they refer to.
    anchor: Option<Anchor>,
    /// The shots that its splits make, and theirs in turn, and the generations of those.
    offspring: f64,
    depth: u32,
    checksum: OnceLock<u64>,
}

const ENDLESS: Error = Error::Incompatible {
    what: "a leg that something follows",
    needs: "an end: call `lasting` before `then` or `split`",
};

impl Launch {
    /// Checks its numbers, and returns one of its anchors for a pool to check.
    #[inline(always)]
    pub fn check(&self) -> Result<Option<Anchor>, Error> {
        let mut anchor = match self.from {
            Some(from) => from.check("a coordinate of the point to fire from")?,
            None => None,
        };
        ticks("the delay", self.delay, -MAX_SECONDS)?;
        self.leg.check(&mut anchor)?;
        if let Some(orders) = &self.orders {
            self.leg.duration.ok_or(ENDLESS)?;
            orders.fault.clone().map_or(Ok(()), Err)?;
            note(&mut anchor, orders.anchor)?;
        }
        Ok(anchor)
    }

    /// The shots that one becomes, itself included.
    pub fn family(&self) -> f64 {
        1.0 + self.orders.as_ref().map_or(0.0, |orders| orders.offspring)
    }

    pub fn then(&mut self, next: &Self) {
        self.add(|orders| {
            if next.from.is_some() || next.delay != 0.0 {
                return Err(Error::Incompatible {
                    what: "a place to fire from, or a delay,",
                    needs: "the first leg: a later one starts where and when the one before ends",
                });
            }
            orders.push(Order::Fly(next.leg))?;
            let Some(later) = &next.orders else { return Ok(()) };
            later.list.iter().try_for_each(|(order, _)| orders.push(order.clone()))?;
            later.fault.clone().map_or(Ok(()), Err)
        });
    }

    pub fn split(&mut self, salvo: Result<Salvo<Self>, Error>) {
        self.add(|orders| orders.push(Order::Split(Arc::new(salvo?))));
    }

    fn add(&mut self, add: impl FnOnce(&mut Orders) -> Result<(), Error>) {
        let orders = Arc::make_mut(self.orders.get_or_insert_default());
        if orders.fault.is_none() {
            // The first leg is number 0. A fault in a plan within this one is named once, where it is.
            orders.fault = add(orders).err().map(|fault| match fault {
                Error::Item { .. } => fault,
                _ => fault.in_item("leg", orders.list.len() + 1),
            });
            orders.checksum.take();
        }
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        Spot::add_option_to(self.from, checksum);
        checksum.add(&[self.delay]);
        self.leg.add_to(checksum);
        checksum.add(&[self.orders.as_ref().map_or(0, |orders| orders.checksum())]);
    }
}

impl Orders {
    fn push(&mut self, order: Order) -> Result<(), Error> {
        in_range("the number of legs and splits", self.list.len() as u32 + 2, 1, MAX_LEGS as u32)?;
        if self.ticks == f64::INFINITY {
            return Err(ENDLESS);
        }
        let before = self.ticks;
        match &order {
            Order::Fly(leg) => {
                leg.check(&mut self.anchor)?;
                self.ticks += leg.ticks();
            }
            Order::Split(salvo) => {
                let Salvo { firing, motion } = &**salvo;
                note(&mut self.anchor, motion.check()?)?;
                note(&mut self.anchor, firing.check(motion.family())?)?;
                let refuse = |needs| Err(Error::Incompatible { what: "a split", needs });
                if firing.from.is_some() || motion.from.is_some() {
                    return refuse(
                        "a pattern with no `from`: it is fired from the shot that splits",
                    );
                }
                if firing.bursts() == f64::INFINITY {
                    return refuse("a pattern that ends: call `bursts` after `every`");
                }
                let depth = 1 + motion.orders.as_ref().map_or(0, |orders| orders.depth);
                let depth = in_range("the depth of splits", depth, 1, MAX_SPLIT_DEPTH as u32)?;
                self.depth = self.depth.max(depth);
                self.offspring += firing.bursts() * firing.formation.size() * motion.family();
                let most = MAX_PATTERN_ENTITIES as f64;
                in_range("the number of shots that one splits into", self.offspring, 0.0, most)?;
            }
        }
        self.list.push((order, before));
        Ok(())
    }

    pub fn get(&self, index: usize) -> Option<&Order> {
        self.list.get(index).map(|(order, _)| order)
    }

    /// The ticks of the legs from `index` on, or `None` if nothing is left.
    pub fn ticks_from(&self, index: usize) -> Option<f64> {
        self.list.get(index).map(|(_, before)| self.ticks - before)
    }

    pub fn checksum(&self) -> u64 {
        let add = |checksum: &mut Checksum, order: &Order| {
            checksum.add(&[u8::from(matches!(order, Order::Split(_)))]);
            match order {
                Order::Fly(leg) => leg.add_to(checksum),
                Order::Split(salvo) => {
                    salvo.firing.add_to(checksum);
                    salvo.motion.add_to(checksum);
                }
            }
        };
        *self.checksum.get_or_init(|| {
            Checksum::of(|checksum| self.list.iter().for_each(|(order, _)| add(checksum, order)))
        })
    }
}

// Splits share their plans, so printing them in full could take very long.
impl fmt::Debug for Orders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        for (order, _) in &self.list {
            match order {
                Order::Fly(leg) => list.entry(leg),
                Order::Split(salvo) => list.entry(&salvo.firing),
            };
        }
        list.entries(&self.fault).finish()
    }
}
