//! The ways in which the plain loop finds the enemies that a bullet might touch.

use parry2d::bounding_volume::Aabb;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};
use tweenswarm::Vec2;

use super::{Enemy, MOST_RADIUS, MOST_SPEED};
use crate::frames::grid::Grid;
use crate::inputs::FRAME;

pub trait Search: Send + 'static {
    fn new() -> Self;
    fn fill(&mut self, enemies: &[Enemy]);
    /// For a bullet that goes `way` from `at`.
    fn near(&mut self, at: Vec2, way: Vec2, radius: f32, visit: impl FnMut(usize));
}

/// An enemy is in every cell in which the middle of a bullet's way could be, so a bullet looks in only one.
impl Search for Grid {
    fn new() -> Self {
        Self::new(Vec2::splat(-1024.0), Vec2::splat(1024.0), 32.0)
    }

    fn fill(&mut self, enemies: &[Enemy]) {
        let reach = MOST_RADIUS + MOST_SPEED * FRAME / 2.0;
        self.fill(enemies.iter().map(|enemy| (enemy.at, enemy.moved, enemy.radius + reach)));
    }

    #[inline]
    fn near(&mut self, at: Vec2, way: Vec2, _: f32, visit: impl FnMut(usize)) {
        Self::near(self, at + way / 2.0).for_each(visit);
    }
}

#[inline]
fn corners(at: Vec2, way: Vec2, radius: f32) -> [[f32; 2]; 2] {
    [at.min(at + way) - radius, at.max(at + way) + radius].map(Into::into)
}

#[inline]
fn aabb([low, high]: [[f32; 2]; 2]) -> Aabb {
    Aabb::new(low.into(), high.into())
}

impl Search for Bvh {
    fn new() -> Self {
        Self::new()
    }

    fn fill(&mut self, enemies: &[Enemy]) {
        let boxes = enemies.iter().map(|enemy| aabb(corners(enemy.at, -enemy.moved, enemy.radius)));
        *self = Self::from_iter(BvhBuildStrategy::Binned, boxes.enumerate());
    }

    #[inline]
    fn near(&mut self, at: Vec2, way: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        self.intersect_aabb(&aabb(corners(at, way, radius))).for_each(|leaf| visit(leaf as usize));
    }
}

/// `static_aabb2d_index`, with the stack that its queries share.
pub struct Packed(StaticAABB2DIndex<f32>, Vec<usize>);

impl Search for Packed {
    fn new() -> Self {
        Self(StaticAABB2DIndexBuilder::new(0).build().unwrap(), Vec::new())
    }

    fn fill(&mut self, enemies: &[Enemy]) {
        let mut builder = StaticAABB2DIndexBuilder::new(enemies.len());
        for enemy in enemies {
            let [low, high] = corners(enemy.at, -enemy.moved, enemy.radius);
            builder.add(low[0], low[1], high[0], high[1]);
        }
        self.0 = builder.build().unwrap();
    }

    #[inline]
    fn near(&mut self, at: Vec2, way: Vec2, radius: f32, mut visit: impl FnMut(usize)) {
        let [low, high] = corners(at, way, radius);
        self.0.visit_query_with_stack(low[0], low[1], high[0], high[1], &mut visit, &mut self.1);
    }
}
