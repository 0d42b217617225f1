//! The targets of a chain or a timeline. Actions name them by number, so that many runs can share those.

/// Role 0 is its own target, and the others are numbered from 1.
#[derive(Clone)]
pub(super) struct Cast<T> {
    pub own: Option<T>,
    pub others: Vec<T>,
}

/// What the roles of a part are in the whole.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Roles {
    pub own: u32,
    /// Added to each of the others.
    pub offset: u32,
}

impl Roles {
    /// For a part of the part that has these.
    pub fn within(self, inner: Self) -> Self {
        let own = if inner.own == 0 { self.own } else { self.offset + inner.own };
        Self { own, offset: self.offset + inner.offset }
    }
}

impl<T: Copy + Eq> Cast<T> {
    pub const fn new() -> Self {
        Self { own: None, others: Vec::new() }
    }

    /// Takes in a part's targets.
    pub fn join(&mut self, part: &Self) -> Roles {
        let offset = self.others.len() as u32;
        self.others.extend(&part.others);
        let own = part.own.filter(|&own| Some(own) != self.own).map_or(0, |own| self.add(own));
        Roles { own, offset }
    }

    /// Returns its role.
    pub fn add(&mut self, target: T) -> u32 {
        self.others.push(target);
        self.others.len() as u32
    }
}
