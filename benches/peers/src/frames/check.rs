//! Whether two sides play the same game. Nothing here depends on the order of rows or events.

use tweenswarm::{Handle, Motion, Pool, Vec2, Vec3};

use super::Side;
use super::spawns::Spawns;
use super::sprite::Sprite;

pub trait Pictured: Side {
    /// What the last frame drew, in any order. Only a side that was made for a check can tell.
    fn picture(&self) -> Vec<Shown>;
}

/// An entity as a frame drew it.
#[derive(Clone, Copy, Debug)]
pub struct Shown {
    /// The same on both sides.
    pub number: usize,
    pub at: Vec3,
    /// Zero where a workload draws none.
    pub facing: Vec2,
}

impl Shown {
    fn new(number: usize, sprite: &Sprite) -> Self {
        Self { number, at: Vec2::from(sprite.at).extend(0.0), facing: sprite.facing.into() }
    }
}

/// The picture in `sprites`, which were drawn from `pool` as it is now.
pub fn pool_picture<M: Motion, const CHECKED: bool>(
    pool: &Pool<M>,
    spawns: &Spawns<Handle, CHECKED>,
    sprites: &[Sprite],
) -> Vec<Shown> {
    let mut handles = Vec::<Handle>::new();
    pool.sample().handles(&mut handles).write().unwrap();
    assert!(handles.len() <= sprites.len(), "the pool has grown");
    let shown = |(handle, sprite)| Shown::new(spawns.number(handle), sprite);
    handles.into_iter().zip(sprites).map(shown).collect()
}

pub fn plain_picture<const CHECKED: bool>(
    spawns: &Spawns<usize, CHECKED>,
    sprites: &[Sprite],
) -> Vec<Shown> {
    let shown = |(index, sprite)| Shown::new(spawns.number(index), sprite);
    sprites.iter().enumerate().map(shown).collect()
}

/// What `side` last drew, in the order of spawning, if that is `count` entities.
pub fn sorted_picture(side: &impl Pictured, count: usize) -> Result<Vec<Shown>, String> {
    let mut picture = side.picture();
    if picture.len() != count {
        return Err(format!("{} entities were drawn, and not {count}", picture.len()));
    }
    picture.sort_unstable_by_key(|shown| shown.number);
    Ok(picture)
}

/// For how long two sides must agree, and how closely.
pub struct Agreement {
    pub frames: usize,
    /// How far apart their positions may be on each axis.
    pub position: f32,
    /// The same for facings, which are unit vectors.
    pub facing: f32,
}

impl Agreement {
    /// The frames whose pictures are compared, counting from 1.
    pub fn pictured_frames(&self) -> [usize; 4] {
        [1, self.frames / 3, self.frames * 2 / 3, self.frames]
    }

    /// In every frame, exactly as many entities must end or hit on each side. In the pictured
    /// frames, the sides must also draw the same entities at the same places.
    pub fn check(
        &self,
        count: usize,
        mut ours: impl Pictured,
        mut plain: impl Pictured,
    ) -> Result<(), String> {
        for frame in 1..=self.frames {
            let (we, it) = (ours.frame(), plain.frame());
            if we != it {
                return Err(format!(
                    "in frame {frame}, {we} ended or hit in the pool and {it} in the plain loop"
                ));
            }
            if !self.pictured_frames().contains(&frame) {
                continue;
            }
            let mut pairs =
                sorted_picture(&ours, count)?.into_iter().zip(sorted_picture(&plain, count)?);
            if let Some((we, it)) = pairs.find(|(we, it)| !self.allows(we, it)) {
                return Err(format!(
                    "in frame {frame}, the pool draws {we:?} and the plain loop {it:?}"
                ));
            }
        }
        Ok(())
    }

    /// False if either has a NaN.
    fn allows(&self, a: &Shown, b: &Shown) -> bool {
        a.number == b.number
            && a.at.abs_diff_eq(b.at, self.position)
            && a.facing.abs_diff_eq(b.facing, self.facing)
    }
}
