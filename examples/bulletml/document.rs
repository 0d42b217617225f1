//! A checked BulletML document. Its parts refer to one another by their places in its lists.

use crate::expression::Expression;
use crate::fault::Offset;

pub struct Document {
    /// Whether it is for a game that scrolls sideways.
    pub horizontal: bool,
    /// The actions whose labels begin with `top`.
    pub tops: Vec<Link>,
    pub actions: Vec<Action>,
    pub fires: Vec<Fire>,
    pub bullets: Vec<Bullet>,
}

pub struct Action {
    pub label: Option<String>,
    pub commands: Vec<Command>,
}

pub struct Fire {
    pub direction: Option<Amount>,
    pub speed: Option<Amount>,
    pub bullet: Link,
}

pub struct Bullet {
    pub label: Option<String>,
    pub direction: Option<Amount>,
    pub speed: Option<Amount>,
    /// In the order that they run.
    pub actions: Vec<Link>,
}

pub enum Command {
    Action(Link),
    Repeat { times: Number, action: Link },
    Fire(Link),
    ChangeDirection { direction: Amount, term: Number },
    ChangeSpeed { speed: Amount, term: Number },
    Accel { horizontal: Option<Amount>, vertical: Option<Amount>, term: Number },
    Wait(Number),
    Vanish,
}

/// An action, fire or bullet that is either written in place or referred to by its label.
pub struct Link {
    pub index: usize,
    pub at: Offset,
    /// `None` for one that is written in place, which sees the parameters around it.
    pub parameters: Option<Vec<Number>>,
}

pub struct Number {
    pub expression: Expression,
    pub at: Offset,
}

/// A direction or a speed.
pub struct Amount {
    pub number: Number,
    pub basis: Basis,
}

/// What an amount is added to: its `type`.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Aim,
    Absolute,
    Relative,
    Sequence,
}
