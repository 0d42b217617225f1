//! One frame of the GIF.

use tweenswarm::{Vec2, Vec3};

use crate::picture::Canvas;
use crate::stage::{PLAYER, Sighting, Stage};

pub const WIDTH: usize = 400;
pub const HEIGHT: usize = 480;
/// The pixel where the body starts. A pixel is one unit.
const ORIGIN: Vec2 = Vec2::new(200.0, 150.0);

/// One for each `<bullet>` of the document, in turn.
const COLOURS: [Vec3; 5] = [
    Vec3::new(1.0, 0.04, 0.3),
    Vec3::new(0.03, 0.4, 1.0),
    Vec3::new(1.0, 0.45, 0.03),
    Vec3::new(0.08, 1.0, 0.3),
    Vec3::new(0.4, 0.1, 1.0),
];

pub fn frame(stage: &Stage) -> Canvas {
    let mut canvas = Canvas::new(WIDTH, HEIGHT);
    canvas.arrow(ORIGIN + PLAYER, Vec2::NEG_Y, 7.0, Vec3::splat(3.0));
    if let Some(body) = stage.body() {
        canvas.circle(ORIGIN + body, 8.0, Vec3::splat(1.5));
    }
    stage.for_each_bullet(|sighting| bullet(&mut canvas, &sighting));
    canvas
}

/// A bright head, and a tail that is longer for a faster bullet.
fn bullet(canvas: &mut Canvas, sighting: &Sighting) {
    const TAIL: f32 = 14.0;
    let head = ORIGIN + sighting.position;
    if head.clamp(Vec2::ZERO, canvas.size()).distance(head) > TAIL {
        return;
    }
    let colour = COLOURS[sighting.kind % COLOURS.len()];
    canvas.line(head, head - (sighting.velocity * 4.0).clamp_length_max(TAIL), colour * 0.5);
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        canvas.spark(head + side, colour * 3.0);
    }
    canvas.spark(head, colour * 4.0 + 2.0);
}
