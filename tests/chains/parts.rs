//! Other targets, counters, durations, the list of those that ended, and rolling back.

use tweenswarm::chain::{
    Chain, ChainSnapshot, Chains, Context, Error, MAX_COUNT, Select, Timeline, properties, tween,
};
use tweenswarm::{Ease, Effect, EventKind, Repeat};

use crate::{Scene, Stage, X, Y};

#[test]
fn parts_may_have_other_targets_and_outlive_them() {
    let note = |cx: Context<Scene>| cx.host.log.push(cx.target.to_string());
    let inner =
        tween(1).to(1.0, X, 8.0).call(note).then(tween(2).to(1.0, X, 4.0).ping_pong().call(note));
    let scene = tween(0).parallel([Chain::new().to(1.0, X, 2.0), inner]).call(note);
    let mut stage = Stage::playing(scene.clone().target(3));
    stage.step(1.5);
    assert_eq!([0, 1, 2, 3].map(|id| stage.scene.node(id).unwrap().x), [0.0, 8.0, 2.0, 2.0]);
    stage.scene.nodes[2] = None;
    stage.step(1.25);
    assert_eq!((stage.log(), stage.tweens.len()), ("1".into(), 1));
    stage.step(0.25);
    assert_eq!((stage.log(), stage.tweens.len()), ("3".into(), 0));

    let mut stage = Stage::playing(scene);
    stage.step(0.5);
    tween(1).to(9.0, X, 0.0).replacing().start(&mut stage.tweens).unwrap();
    assert_eq!(stage.tweens.running(Select::Target(0)), 0);
}

#[derive(Clone, Default)]
struct Hud {
    score: i64,
    lives: u8,
}

properties! {
    |huds: Vec<Hud>, id| huds.get_mut(id);
    SCORE: Counter = score;
    LIVES: Counter = lives;
}

#[test]
fn a_counter_is_exact_and_never_overshoots() {
    for [from, to] in [
        [0, 123_456_789],
        [123_456_780, 123_456_789],
        [MAX_COUNT, -MAX_COUNT + 1],
        [7, -16_777_217],
    ] {
        for as_timeline in [false, true] {
            let (mut huds, mut tweens) = (vec![Hud { score: from, lives: 3 }], Chains::new());
            let count =
                tween(0).count_to(1.0, SCORE, to).ease(Ease::QUAD_OUT).count_by(0.0, LIVES, 2);
            if as_timeline {
                Timeline::from(count).start(&mut tweens)
            } else {
                count.start(&mut tweens)
            }
            .unwrap();
            for _ in 0..1000 {
                let before = huds[0].score;
                tweens.step(1e-3, &mut huds).unwrap();
                assert!((before.min(to)..=before.max(to)).contains(&huds[0].score));
            }
            assert_eq!((huds[0].score, huds[0].lives), (to, 5));
        }
    }
    let (mut huds, mut tweens) = (vec![Hud { score: 123_456_789, lives: 0 }], Chains::new());
    tween(0).count_by(0.5, SCORE, 100_000_001).stagger([0; 3], 0.1, &mut tweens).unwrap();
    (0..60).for_each(|_| tweens.step(0.017, &mut huds).unwrap());
    assert_eq!(huds[0].score, 423_456_792);
    assert_eq!(
        tween(0).count_to(1.0, SCORE, i64::MAX).start(&mut tweens),
        Err(Error::CountTooLarge)
    );
}

#[test]
fn a_counter_stops_at_the_limits_of_its_type() {
    use tweenswarm::chain::Counter;
    const SMALL: Counter<Vec<i8>> = Counter::field(&|all: &mut Vec<i8>, id| all.get_mut(id));
    const UNSIGNED: Counter<Vec<u16>> = Counter::field(&|all: &mut Vec<u16>, id| all.get_mut(id));
    let (mut small, mut tweens) = (vec![100, 100], Chains::new());
    tween(0).count_by(1.0, SMALL, 400).start(&mut tweens).unwrap();
    tween(1).count_to(1.0, SMALL, -900).start(&mut tweens).unwrap();
    let (mut health, mut others) = (vec![30], Chains::new());
    tween(0).count_by(1.0, UNSIGNED, -100).start(&mut others).unwrap();
    for _ in 0..3 {
        tweens.step(0.4, &mut small).unwrap();
        others.step(0.4, &mut health).unwrap();
        assert_eq!((&small[..], health[0]), (&[127, -128][..], 0));
    }
}

#[test]
fn a_chain_knows_its_duration_and_its_progress() {
    let chain = tween(0).to(1.0, X, 1.0).ping_pong().repeat(2);
    assert_eq!(
        (chain.duration(), chain.clone().repeat_forever().duration()),
        (Ok(Some(4.0)), Ok(None))
    );
    let mut stage = Stage::new();
    let handle = chain.start(&mut stage.tweens).unwrap();
    stage.step(1.0);
    let tweens = &stage.tweens;
    assert_eq!(
        (tweens.time(handle), tweens.duration(handle), tweens.progress(handle)),
        (Some(1.0), Some(4.0), Some(0.25))
    );
}

#[test]
fn each_end_is_listed_once_with_the_time_left_over() {
    let mut stage = Stage::new();
    for (tag, seconds) in [(1, 0.75), (2, 0.25), (3, 9.0), (4, 9.0), (5, 1.5)] {
        tween(tag as usize % 4).to(seconds, X, 1.0).tag(tag).start(&mut stage.tweens).unwrap();
    }
    stage.tweens.stop(Select::Tag(4));
    stage.scene.nodes[3] = None;
    let mut ends = || {
        stage.step(1.0);
        stage
            .tweens
            .ended()
            .iter()
            .map(|end| (end.tag(), end.kind(), end.left_over()))
            .collect::<Vec<_>>()
    };
    let (finished, stopped) = (EventKind::Finished, EventKind::Stopped);
    assert_eq!(
        ends(),
        [(4, stopped, 0.0), (3, stopped, 1.0), (2, finished, 0.75), (1, finished, 0.25)]
    );
    assert_eq!((ends(), ends()), (vec![(5, finished, 0.5)], vec![]));
}

#[test]
fn a_replay_from_a_snapshot_is_the_same() {
    let (mut stage, mut saved) = (Stage::new(), ChainSnapshot::new());
    let wobble = tween(0).by(0.3, X, 7.0).ping_pong().effect(0.4, Y, Effect::punch(2.0)).union();
    wobble.clone().repeat_forever().stagger([0, 0, 1], 0.11, &mut stage.tweens).unwrap();
    Timeline::from(wobble.target(2)).endless(Repeat::PingPong).start(&mut stage.tweens).unwrap();
    stage.xs::<20>(0.037);
    stage.tweens.save(&mut saved).unwrap();
    let (nodes, checksum) = (stage.scene.nodes.clone(), stage.tweens.checksum());
    let play = |stage: &mut Stage| {
        tween(3).to(0.2, crate::Z, 1.0).start(&mut stage.tweens).unwrap();
        let frame = |_| {
            stage.step(0.037);
            (
                stage.tweens.checksum(),
                [0, 1, 2, 3].map(|id| stage.scene.node(id).map(|node| [node.x, node.y, node.z])),
            )
        };
        (0..50).map(frame).collect::<Vec<_>>()
    };
    let first = play(&mut stage);
    assert!(first.iter().all(|frame| frame.0 != checksum));
    for mut stage in [stage, Stage::new()] {
        stage.tweens.restore(&saved).unwrap();
        stage.scene.nodes.clone_from(&nodes);
        assert_eq!((stage.tweens.checksum(), play(&mut stage)), (checksum, first.clone()));
    }
}
