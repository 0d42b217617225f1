//! The calls that need the most stack, on a thread that has little.

use tweenswarm::chain::{Chains, Property, tween};
use tweenswarm::{
    Backend, Ease, Follower, Followers, Mat4, Path, Quat, Smoothing, Transform, Tween, Tweens, Vec3,
};

/// A stack that overflows aborts the tests.
fn on_64_kb(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn transforms_fit_on_a_small_stack() {
    for backend in Backend::available() {
        on_64_kb(move || {
            let (mut pool, mut handles) =
                (Tweens::<Transform, [u64; 32]>::with_payload(), Vec::new());
            pool.set_backend(backend).unwrap();
            let door =
                Tween::line(Transform::IDENTITY, Transform::IDENTITY.with_translation(Vec3::X));
            let door =
                door.smooth(Smoothing::half_life(0.1)).ease(Ease::from_fn(f64::sqrt).unwrap());
            pool.spawn_batch_with(vec![(door, [0; 32]); 600], &mut handles).unwrap();
            pool.set_end_batch(&handles, Transform::IDENTITY.with_scale(Vec3::Y)).unwrap();
            pool.step(0.5, &mut Vec::new()).unwrap();
            let (mut lent, mut written) = (Vec::<Mat4>::new(), Vec::<Mat4>::new());
            pool.for_each_batch(|batch| {
                lent.extend(batch.matrices());
                assert_eq!((batch.fractions()[0], batch.ages()[0]), (0.5, 0.5));
            });
            pool.sample().matrices(&mut written).write().unwrap();
            assert_eq!(lent, written);
        });
    }
}

#[test]
fn followers_and_chains_fit_on_a_small_stack() {
    on_64_kb(|| {
        let path = Path::catmull_rom(&[Vec3::ZERO, Vec3::X, Vec3::ONE]).build().unwrap();
        let (mut pool, mut lent, mut written) = (Followers::new(), Vec::new(), Vec::<Quat>::new());
        pool.spawn_batch(vec![Follower::new(&path).offset(1.0); 600], &mut Vec::new()).unwrap();
        pool.for_each_batch(|batch| {
            lent.extend_from_slice(batch.rotations());
            assert_eq!(
                (batch.directions().len(), batch.distances()[0]),
                (batch.remaining().len(), 0.0)
            );
        });
        pool.sample().rotations(&mut written).write().unwrap();
        assert_eq!(lent, written);

        let pose = Property::field(&|poses: &mut Vec<Transform>, id| poses.get_mut(id));
        let (mut poses, mut chains) = (vec![Transform::IDENTITY], Chains::new());
        tween(0)
            .to(1.0, pose, Transform::IDENTITY.with_translation(Vec3::X))
            .start(&mut chains)
            .unwrap();
        chains.step(0.5, &mut poses).unwrap();
        assert_eq!(poses, [Transform::IDENTITY.with_translation(Vec3::X / 2.0)]);
    });
}
