//! bevy_tweening, in a world that has nothing else in it.

use std::hint::black_box;
use std::time::Duration;

use bevy::ecs::message::Messages;
use bevy::prelude::{Component, EaseFunction, Transform, World};
use bevy_tweening::lens::TransformPositionLens;
use bevy_tweening::{
    AnimCompletedEvent, CycleCompletedEvent, Tween, TweenAnim, TweenResolver, Tweenable,
};

use crate::inputs::Flight;
use crate::side::{Boxed, Row, Side, row};

#[derive(Component)]
struct Id(usize);

struct Entities {
    world: World,
    out: Vec<[f32; 3]>,
}

impl Side for Entities {
    fn frame(&mut self, dt: f32) {
        TweenAnim::step_all(&mut self.world, Duration::from_secs_f32(dt));
        let mut transforms = self.world.query::<&Transform>();
        for (transform, out) in transforms.iter(&self.world).zip(black_box(&mut self.out)) {
            *out = transform.translation.to_array();
        }
    }

    fn checked_frame(&mut self, dt: f32) -> Vec<Row> {
        self.frame(dt);
        self.world
            .query::<&Id>()
            .iter(&self.world)
            .zip(&self.out)
            .map(|(id, &value)| row(id.0, value))
            .collect()
    }
}

pub fn bevy_tweening(flights: &[Flight]) -> Boxed {
    let mut world = World::new();
    world.init_resource::<TweenResolver>();
    world.init_resource::<Messages<CycleCompletedEvent>>();
    world.init_resource::<Messages<AnimCompletedEvent>>();
    for (id, flight) in flights.iter().enumerate() {
        let [start, _, _, end] = flight.points.map(|point| point.to_array().into());
        let duration = Duration::from_secs_f32(flight.duration);
        let mut tween =
            Tween::new(EaseFunction::QuadraticOut, duration, TransformPositionLens { start, end });
        tween.set_elapsed(Duration::from_secs_f32(flight.elapsed));
        world.spawn((Id(id), Transform::default(), TweenAnim::new(tween)));
    }
    Box::new(Entities { world, out: vec![[1.0; 3]; flights.len()] })
}
