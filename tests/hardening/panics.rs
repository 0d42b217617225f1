//! A panic in any of the host's code leaves the library usable.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tweenswarm::chain::{
    Chain, Chains, Context, Host, Property, Stagger, Timeline, timeline, tween,
};
use tweenswarm::{Ease, Effect, Repeat, Tween, Tweens};

#[track_caller]
fn assert_panics<R>(call: impl FnOnce() -> R) {
    assert!(catch_unwind(AssertUnwindSafe(call)).is_err());
}

#[test]
fn a_pool_is_unchanged_by_a_panic_in_an_iterator_or_a_visitor() {
    let (mut pool, mut handles) = (Tweens::<f32>::new(), Vec::new());
    pool.spawn_batch(vec![Tween::line(0.0, 8.0); 700], &mut handles).unwrap();
    pool.remove_batch(&handles[..50]);
    let before = (pool.checksum(), handles.clone());

    let custom = |i| Ease::from_fn(|t| if i == 99 && t > 0.5 { panic!("in an ease") } else { t });
    let tweens = (0..).map(|i| Tween::line(0.0, 1.0).ease(custom(i).unwrap()));
    assert_panics(|| pool.spawn_batch(tweens.take(200), &mut handles));
    assert_panics(|| pool.for_each_batch(|batch| panic!("{:?}", batch.directions().len())));
    assert_panics(|| pool.for_each_batch_at(0.1, |_| panic!("in a visitor")));
    assert_eq!((pool.checksum(), handles), before);

    let mut values = [0.0; 650];
    pool.step(0.5, &mut Vec::new()).unwrap();
    assert_eq!((pool.write_values(&mut values), values), (Ok(650), [4.0; 650]));
}

/// Every call into it burns the fuse, and the one that ends the fuse panics.
struct Fused {
    levels: [f32; 3],
    fuse: Cell<i32>,
}

impl Fused {
    fn burn(&self) {
        assert!(self.fuse.replace(self.fuse.get() - 1) != 0, "the fuse has burnt down");
    }
}

impl Host for Fused {
    type Target = usize;

    fn exists(&self, _: usize) -> bool {
        self.burn();
        true
    }
}

const LEVEL: Property<Fused, f32> = Property::new(
    &|host: &Fused, id| (host.burn(), Some(host.levels[id])).1,
    &|host: &mut Fused, id, level| (host.burn(), host.levels[id] = level, Some(())).2,
);

#[test]
fn chains_play_to_their_ends_whichever_call_into_the_host_panics() {
    let hook = |cx: Context<Fused>| cx.host.burn();
    let rise =
        |to| Chain::new().to(0.25, LEVEL, to).on_start(hook).on_update(hook).on_complete(hook);
    let chain = tween(0).then(rise(1.0).ping_pong()).parallel([rise(2.0), Chain::new().delay(0.1)]);
    let chain = chain.call(hook).to(0.3, LEVEL, 9.0);
    for fuse in 0.. {
        let (mut host, mut chains) = (Fused { levels: [0.0; 3], fuse: fuse.into() }, Chains::new());
        chain.stagger(0..3, 0.1, &mut chains).unwrap();
        for _ in 0..16 {
            _ = catch_unwind(AssertUnwindSafe(|| chains.step(0.15, &mut host).unwrap()));
        }
        assert_eq!((host.levels, chains.len()), ([9.0; 3], 0), "with a fuse of {fuse}");
        if host.fuse.get() >= 0 {
            return assert!(fuse > 100);
        }
    }
}

/// Starts something for each fuse that it outlasts, and checks the levels that it ends on.
fn ends_on_whichever_call_panics(levels: [f32; 3], start: impl Fn(&mut Chains<Fused>)) {
    let mut wrong = Vec::new();
    for fuse in 0.. {
        let (mut host, mut chains) = (Fused { levels: [1.0; 3], fuse: fuse.into() }, Chains::new());
        start(&mut chains);
        for _ in 0..24 {
            _ = catch_unwind(AssertUnwindSafe(|| chains.step(0.1875, &mut host).unwrap()));
        }
        if (host.levels, chains.len()) != (levels, 0) {
            wrong.push((fuse, host.levels, chains.len()));
        }
        if host.fuse.get() >= 0 {
            return assert!(fuse > 50 && wrong.is_empty(), "of {fuse} fuses: {wrong:?}");
        }
    }
}

#[test]
fn timelines_play_to_their_ends_whichever_call_into_the_host_panics() {
    let hook = |cx: Context<Fused>| cx.host.burn();
    let rise = Chain::new().by(0.25, LEVEL, 2.0).on_start(hook).on_update(hook).on_complete(hook);
    let swing = Timeline::from(rise.clone()).laps(3, Repeat::PingPong);
    let all = timeline(0).stagger(0..3, Stagger::each(0.125), swing).call(hook);
    let all = all.stagger(0..3, Stagger::each(0.125), rise).on_update(hook).on_complete(hook);
    ends_on_whichever_call_panics([5.0; 3], |chains| _ = all.start(chains).unwrap());
    let plain = timeline(0).stagger(0..3, Stagger::each(0.5), Chain::new().by(2.0, LEVEL, 2.0));
    let plain = plain.then(Chain::new().from(0.5, LEVEL, 7.0));
    ends_on_whichever_call_panics([3.0; 3], |chains| _ = plain.start(chains).unwrap());
}

#[test]
fn offsets_are_added_once_whichever_call_into_the_host_panics() {
    let nudge = tween(0).by(0.5, LEVEL, 4.0).additive().effect(0.5, LEVEL, Effect::punch(3.0));
    ends_on_whichever_call_panics([9.0, 5.0, 1.0], |chains| {
        nudge.stagger([0, 0, 1], 0.125, chains).unwrap();
    });
    let all = timeline(0).stagger([0, 0, 1], Stagger::each(0.125), nudge);
    ends_on_whichever_call_panics([9.0, 5.0, 1.0], |chains| _ = all.start(chains).unwrap());
}

#[test]
fn a_chain_whose_target_lacks_a_property_goes_no_further_whichever_call_panics() {
    const LACKING: Property<Fused, f32> = Property::field(&|_: &mut Fused, _| None);
    for fuse in 0..9 {
        let (mut host, mut chains) = (Fused { levels: [0.0; 3], fuse: fuse.into() }, Chains::new());
        tween(0).to(0.1, LACKING, 1.0).set(LEVEL, 5.0).start(&mut chains).unwrap();
        for _ in 0..4 {
            _ = catch_unwind(AssertUnwindSafe(|| chains.step(0.15, &mut host).unwrap()));
        }
        assert_eq!((host.levels, chains.len()), ([0.0; 3], 0), "with a fuse of {fuse}");
    }
}

#[test]
fn no_chain_starts_if_the_iterator_of_targets_panics() {
    let mut chains = Chains::<Fused>::new();
    let targets = (0..9).inspect(|&target| assert!(target < 2));
    assert_panics(|| tween(0).delay(1.0).stagger(targets, 0.1, &mut chains));
    assert!(chains.is_empty());
}
