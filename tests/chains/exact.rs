//! Results that must not depend on the frame rate, or on how many chains there are.

use tweenswarm::chain::{Chain, Context, Error, Select, timeline, tween};

use crate::{Scene, Stage, X, Y, say};

/// Node 0's x after `seconds`, in one step and in many.
fn at_any_rate(chains: &[Chain<Scene>], seconds: f64, expected: f32) {
    for steps in [1, 2, 3, 7, 60, 240] {
        let mut stage = Stage::new();
        chains.iter().for_each(|chain| _ = chain.start(&mut stage.tweens).unwrap());
        let x = (0..steps).map(|_| stage.step(seconds / f64::from(steps)).x).last().unwrap();
        assert!((x - expected).abs() < 1e-3, "{x} in {steps} steps, and not {expected}");
    }
}

#[test]
fn a_move_begins_where_another_has_brought_its_property() {
    let (out, back) = (tween(0).to(2.0, X, 200.0), tween(0).delay(1.0).to(2.0, X, 0.0));
    at_any_rate(&[out.clone(), back.clone()], 2.0, 50.0);
    at_any_rate(&[out.clone(), back.clone()], 2.5, 25.0);
    at_any_rate(&[tween(0).parallel([out.clone(), back.clone()])], 2.0, 50.0);
    // The earlier chain is overruled until the later has ended.
    at_any_rate(&[back, out.clone()], 2.5, 25.0);
    at_any_rate(&[out, tween(0).delay(0.5).by(1.0, X, 10.0).by(1.0, X, 10.0)], 2.0, 65.0);
}

#[test]
fn finishing_goes_in_the_order_of_time() {
    let mut stage = Stage::playing(tween(0).delay(2.0).to(1.0, X, 1.0).call(say("late")));
    tween(0).to(1.0, X, 0.0).call(say("early")).start(&mut stage.tweens).unwrap();
    let fast = tween(1).delay(6.0).call(say("fast")).start(&mut stage.tweens).unwrap();
    timeline(2).call(say("timeline")).at(2.5).start(&mut stage.tweens).unwrap();
    stage.tweens.set_rate(fast, 3.0).unwrap();
    stage.tweens.finish(Select::All, &mut stage.scene);
    assert_eq!((stage.step(0.0).x, stage.log()), (1.0, "early fast timeline late".into()));
}

#[test]
fn a_hook_pauses_at_its_own_time() {
    for dt in [0.1, 0.25, 1.0] {
        let pause = |cx: Context<Scene>| _ = cx.chains.pause(Select::All);
        let mut stage = Stage::playing(tween(0).to(0.25, X, 10.0).call(pause).to(0.5, X, 110.0));
        tween(0).to(0.5, Y, 100.0).call(say("over")).start(&mut stage.tweens).unwrap();
        let node = (0..10).map(|_| stage.step(dt)).last().unwrap();
        assert_eq!((node.x, node.y), (10.0, 50.0));
        stage.tweens.resume(Select::All);
        let node = stage.step(0.0);
        assert_eq!((node.x, node.y, stage.log()), (10.0, 50.0, String::new()));
        let node = stage.step(0.125);
        assert_eq!((node.x, node.y), (35.0, 75.0));
    }
}

#[test]
fn a_hook_resumes_and_changes_a_rate_at_its_own_time() {
    let slide = tween(0).to(4.0, X, 400.0).tag(1);
    let steer =
        (tween(1).delay(0.5).call(|cx: Context<Scene>| _ = cx.chains.pause(Select::Tag(1))))
            .delay(0.25)
            .call(|cx| _ = cx.chains.resume(Select::Tag(1)))
            .delay(0.25)
            .call(|cx| _ = cx.chains.set_rate(Select::Tag(1), 2.0));
    at_any_rate(&[slide, steer], 2.0, 275.0);
}

#[test]
fn the_latest_of_many_on_one_property_has_the_say_as_they_end_in_any_order() {
    let (mut stage, mut rng) = (Stage::new(), fastrand::Rng::with_seed(1));
    let lengths: Vec<u32> = (0..2000).map(|_| rng.u32(1..50)).collect();
    for (rank, &length) in (1_u16..).zip(&lengths) {
        let chain = tween(0).from_to(f64::from(length), X, f32::from(rank), f32::from(rank));
        chain.tag(rank.into()).start(&mut stage.tweens).unwrap();
    }
    stage.step(0.5);
    for second in 1..48 {
        let latest = lengths.iter().rposition(|&length| length > second).unwrap();
        assert_eq!(stage.step(1.0).x, latest as f32 + 1.0);
    }
    let left = stage.tweens.len();
    assert_eq!((1..=2000).map(|tag| stage.tweens.stop(Select::Tag(tag))).sum::<usize>(), left);
}

#[test]
fn a_negative_rate_points_to_timelines() {
    let mut stage = Stage::new();
    let chain = tween(0).delay(1.0).start(&mut stage.tweens).unwrap();
    let error = stage.tweens.set_rate(chain, -1.0).unwrap_err();
    assert!(error == Error::NegativeRate && error.to_string().contains("Timeline"));
    assert_eq!(stage.tweens.reverse(chain), Err(Error::NotATimeline));
}
