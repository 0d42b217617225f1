//! The instance buffer that a frame fills.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
use tweenswarm::{Buffer, Motion, Pool, Vec2};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sprite {
    pub at: [f32; 2],
    pub facing: [f32; 2],
}

impl Sprite {
    #[inline]
    pub fn new(at: Vec2, facing: Vec2) -> Self {
        Self { at: at.into(), facing: facing.into() }
    }
}

pub fn blank(count: usize) -> Vec<Sprite> {
    vec![Sprite::default(); count]
}

pub fn draw<M: Motion<Value = Vec2>>(pool: &Pool<M>, sprites: &mut [Sprite]) {
    let sample = pool.sample().instances(sprites, size_of::<Sprite>());
    sample.values(Buffer::field(0)).directions(Buffer::field(8)).write().unwrap();
    black_box(sprites);
}

/// For a side that draws nothing.
pub fn at_places(places: impl Iterator<Item = Vec2>) -> Vec<Sprite> {
    places.map(|at| Sprite::new(at, Vec2::ZERO)).collect()
}

pub fn of_pool<M: Motion<Value = Vec2>>(pool: &Pool<M>) -> Vec<Sprite> {
    let mut places = Vec::<Vec2>::new();
    pool.write_values(&mut places).unwrap();
    at_places(places.into_iter())
}
