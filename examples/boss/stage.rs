//! What the fight's script decides, whatever moves the bullets: the time, the ships, and how things look.

use bytemuck::{Pod, Zeroable};
use tweenswarm::Vec2;

pub const FIELD: Vec2 = Vec2::new(1280.0, 720.0);
pub const FRAMES: u32 = 600;
/// In a second. A frame takes four, or one in slow motion.
pub const TICKS: u32 = 240;
const SLOW_FRAMES: std::ops::Range<u32> = 330..390;
const BOMB_FRAME: u32 = 390;

pub const PLAYER_RADIUS: f32 = 3.0;
pub const GRAZE_RADIUS: f32 = 24.0;
pub const ENEMY_RADIUS: f32 = 6.0;
pub const BULLET_RADIUS: f32 = 3.0;
pub const SHOT_RADIUS: f32 = 1.0;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Look {
    pub size: f32,
    pub colour: [u8; 4],
}

pub const PETAL: Look = Look { size: 2.5, colour: [255, 30, 140, 255] };
pub const SPARK: Look = Look { size: 1.5, colour: [230, 230, 255, 255] };
pub const MISSILE: Look = Look { size: 6.0, colour: [255, 130, 10, 255] };
pub const SHOT: Look = Look { size: 8.0, colour: [10, 120, 255, 24] };
pub const ITEM: Look = Look { size: 1.5, colour: [255, 220, 20, 255] };

/// What a GPU would be given for each thing to draw.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub at: [f32; 2],
    pub angle: f32,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    pub enemies_hit: usize,
    pub player_hit: usize,
    pub grazes: usize,
    pub items: usize,
}

/// It bounces between two corners.
#[derive(Clone, Copy)]
pub struct Ship {
    pub at: Vec2,
    /// In the latest frame.
    pub moved: Vec2,
    velocity: Vec2,
    corners: [Vec2; 2],
}

impl Ship {
    fn new(at: [f32; 2], velocity: Vec2, corners: [[f32; 2]; 2]) -> Self {
        Self { at: at.into(), moved: Vec2::ZERO, velocity, corners: corners.map(Vec2::from) }
    }

    fn fly(&mut self, dt: f32) {
        self.moved = self.velocity * dt;
        self.at += self.moved;
        let is_out = self.at.cmplt(self.corners[0]) | self.at.cmpgt(self.corners[1]);
        self.velocity = Vec2::select(is_out, -self.velocity, self.velocity);
    }
}

pub struct Stage {
    frame: u32,
    /// The length of the latest frame.
    pub ticks: u32,
    pub boss: Ship,
    pub player: Ship,
    pub enemies: Vec<Ship>,
    entities: usize,
}

impl Stage {
    /// About this many things fly at once in the example, on average. Some 5,000 are the player's shots.
    pub const USUAL: usize = 8_000;

    pub fn new(entities: usize) -> Self {
        let enemy = |index: u16| {
            let at = [60.0 + 40.0 * f32::from(index % 30), 50.0 + 25.0 * f32::from(index / 30)];
            let velocity = Vec2::from_angle(2.4 * f32::from(index)) * 70.0;
            Ship::new(at, velocity, [[30.0, 30.0], [1250.0, 300.0]])
        };
        Self {
            frame: 0,
            ticks: 0,
            boss: Ship::new([520.0, 340.0], Vec2::new(70.0, 9.0), [[400.0, 320.0], [880.0, 380.0]]),
            player: Ship::new([400.0, 650.0], Vec2::X * 190.0, [[200.0, 600.0], [1080.0, 680.0]]),
            enemies: (0..300).map(enemy).collect(),
            entities,
        }
    }

    /// The size of a burst that is `usual` in a fight of the usual size.
    pub fn scaled(&self, usual: usize) -> u32 {
        (usual * self.entities).div_ceil(Self::USUAL) as u32
    }

    /// The length of the latest frame, in seconds.
    pub fn dt(&self) -> f64 {
        f64::from(self.ticks) / f64::from(TICKS)
    }

    pub fn is_bomb(&self) -> bool {
        self.frame == BOMB_FRAME
    }

    pub fn next_frame(&mut self) {
        self.ticks = if SLOW_FRAMES.contains(&self.frame) { 1 } else { 4 };
        self.frame += 1;
        let dt = self.dt() as f32;
        [&mut self.boss, &mut self.player].into_iter().for_each(|ship| ship.fly(dt));
        self.enemies.iter_mut().for_each(|ship| ship.fly(dt));
    }
}
