//! Hits of straight motion, against parry2d's `cast_shapes`.

use fastrand::Rng;
use parry2d::math::{Pose, Vector};
use parry2d::query::{ShapeCastHit, ShapeCastOptions, cast_shapes};
use parry2d::shape::{Ball, SharedShape};
use tweenswarm::{Hit, Hitbox, Shot, Shots, Target, Vec2};

/// parry iterates in `f32`, so it casts a ball that is this much smaller and one that is this much larger.
const SLACK: f32 = 0.01;

/// A bullet and a target that both move steadily for a second.
#[derive(Debug)]
struct Case {
    from: Vec2,
    velocity: Vec2,
    radius: f32,
    target: Target<Vec2>,
    /// The target, as the second begins.
    pose: Pose,
    shape: SharedShape,
    moved: Vec2,
}

fn theirs(vector: Vec2) -> Vector {
    vector.to_array().into()
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let mut point = |most: f32| (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * most;
        let (center, moved, from, aim) = (point(10.0), point(30.0), point(60.0), point(25.0));
        let (size, angle) = (point(20.0).abs() + 0.1, 7.0 * rng.f32());
        let half = Vec2::from_angle(angle) * size.x;
        let (target, shape) = match rng.u8(..3) {
            0 => (Target::circle(0, center, size.x), SharedShape::ball(size.x)),
            1 => (
                Target::capsule(0, center - half, center + half, size.y / 4.0),
                SharedShape::capsule_x(size.x, size.y / 4.0),
            ),
            _ => (
                Target::rectangle(0, center, size, angle),
                SharedShape::cuboid(size.x / 2.0, size.y / 2.0),
            ),
        };
        Self {
            from,
            velocity: (aim - from) * 3.0 * rng.f32(),
            radius: 2.0 * SLACK + 4.0 * rng.f32(),
            target: target.moved_by(moved),
            pose: Pose::new(theirs(center - moved), angle),
            shape,
            moved,
        }
    }

    fn hit(&self) -> Option<Hit<Vec2>> {
        let (mut pool, mut hits) = (Shots::new(), Vec::new());
        let shot = Shot::new().from(self.from).velocity(self.velocity);
        pool.spawn(shot.hitbox(Hitbox::new(self.radius))).unwrap();
        pool.step_against(1.0, &[self.target], &mut Vec::new(), &mut hits).unwrap();
        hits.pop()
    }

    fn cast(&self, growth: f32) -> Option<ShapeCastHit> {
        let (start, ball) = (Pose::new(theirs(self.from), 0.0), Ball::new(self.radius + growth));
        let [moved, velocity] = [self.moved, self.velocity].map(theirs);
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        cast_shapes(&self.pose, moved, &*self.shape, &start, velocity, &ball, options).unwrap()
    }
}

#[test]
fn straight_hits_agree_with_parry() {
    let (mut rng, mut hits, mut misses) = (Rng::with_seed(17), 0, 0);
    for case in std::iter::repeat_with(|| Case::random(&mut rng)).take(20_000) {
        let (smaller, larger) = (case.cast(-SLACK), case.cast(SLACK));
        let Some(hit) = case.hit() else {
            assert!(smaller.is_none(), "missed: {case:?}");
            misses += 1;
            continue;
        };
        let (time, early) = (hit.time() as f32, larger.unwrap_or_else(|| panic!("{case:?}")));
        assert!(early.time_of_impact <= time, "{hit:?} is early: {case:?}");
        let Some(late) = smaller.filter(|_| early.time_of_impact > 0.0) else { continue };
        assert!(time <= late.time_of_impact, "{hit:?} is late: {case:?}");

        // A cast's own point drifts along a flat side, but a projection is in closed form.
        let (center, shift) = (theirs(case.from + case.velocity * time), theirs(case.moved) * time);
        let point = case.shape.project_point(&case.pose, center - shift, false).point + shift;
        assert!(theirs(hit.point()).distance(point) < 1e-3, "{hit:?} is not at {point}: {case:?}");
        let normal = (center - point) / case.radius;
        assert!(theirs(hit.normal()).distance(normal) < 2e-3, "{hit:?} is not {normal}: {case:?}");
        hits += 1;
    }
    assert!(hits > 4000 && misses > 4000, "{hits} hits and {misses} misses");
}
