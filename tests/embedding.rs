//! The `chain` module, compiled outside the crate, where only the public API can be reached.

pub use tweenswarm::{
    Backend, Ease, Error, Event, Follower, Handle, IntoValue, Motion, Path, Pool, Quat, Repeat,
    Seconds, Spatial, TICKS_PER_SECOND, Transform, Tween, Tweens, Value, Vector, limits,
};

#[path = "../src/chain/mod.rs"]
pub mod chain;

#[test]
fn chains_need_nothing_that_another_front_end_lacks() {
    let level = chain::Property::field(&|levels: &mut Vec<f32>, id| levels.get_mut(id));
    let (mut levels, mut tweens) = (vec![0.0], chain::Chains::new());
    chain::tween(0).by(1.0, level, 8.0).repeat_forever().start(&mut tweens).unwrap();
    tweens.step(2.5, &mut levels).unwrap();
    assert_eq!(levels, [20.0]);
}
