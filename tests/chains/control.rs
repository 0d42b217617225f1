//! Steering chains, chains that share a property, and targets that go away.

use std::sync::Arc;

use tweenswarm::chain::{Chain, ChainHandle, Chains, Select, tween};

use crate::{Scene, Stage, X, Y, say};

/// Four chains of 10 s: tags 1 and 2 on each of targets 0 and 1.
fn four() -> (Stage, [ChainHandle; 4]) {
    let mut stage = Stage::new();
    let start = |(target, tag, property)| {
        tween(target).to(10.0, property, 10.0).tag(tag).start(&mut stage.tweens).unwrap()
    };
    let handles = [(0, 1, X), (0, 2, Y), (1, 1, X), (1, 2, Y)].map(start);
    stage.step(1.0);
    (stage, handles)
}

fn values(stage: &Stage) -> Vec<f32> {
    stage.scene.nodes[..2].iter().flatten().flat_map(|node| [node.x, node.y]).collect()
}

#[test]
fn every_control_works_by_handle_tag_target_and_for_all() {
    type Control = fn(&mut Stage, Select<usize>) -> usize;
    let controls: [(Control, f32); 4] = [
        (|stage, select| stage.tweens.stop(select), 1.0),
        (|stage, select| stage.tweens.pause(select), 1.0),
        (|stage, select| stage.tweens.set_rate(select, 3.0).unwrap(), 4.0),
        (|stage, select| stage.tweens.finish(select, &mut stage.scene), 10.0),
    ];
    let selections = [
        (Select::Chain(four().1[2]), [0, 0, 1, 0]),
        (Select::Tag(2), [0, 1, 0, 1]),
        (Select::Target(0), [1, 1, 0, 0]),
        (Select::All, [1; 4]),
        (Select::Chain(ChainHandle::default()), [0; 4]),
    ];
    for ((control, changed), (select, chosen)) in
        controls.into_iter().flat_map(|control| selections.map(|selection| (control, selection)))
    {
        let (mut stage, count) = (four().0, chosen.iter().sum());
        assert_eq!((stage.tweens.running(select), control(&mut stage, select)), (count, count));
        stage.step(1.0);
        assert_eq!(values(&stage), chosen.map(|chosen| if chosen == 1 { changed } else { 2.0 }));
    }
}

#[test]
fn a_stale_handle_never_selects_a_later_chain() {
    let (mut stage, [first, ..]) = four();
    assert_eq!([stage.tweens.stop(first), stage.tweens.stop(first)], [1, 0]);
    tween(0).delay(1.0).start(&mut stage.tweens).unwrap();
    assert_eq!((stage.tweens.stop(first), stage.tweens.len()), (0, 4));
}

#[test]
fn a_paused_chain_leaves_its_property_to_the_host() {
    let mut stage = Stage::playing(tween(0).to(1.0, X, 8.0).on_update(say("update")));
    stage.tweens.pause(Select::All);
    stage.step(5.0);
    stage.tweens.resume(Select::All);
    stage.step(0.25);
    stage.tweens.pause(Select::All);
    stage.scene.node(0).unwrap().x = -1.0;
    assert_eq!((stage.step(5.0).x, stage.log()), (-1.0, "update".into()));
    stage.tweens.resume(Select::All);
    assert_eq!(stage.step(0.25).x, 4.0);
}

#[test]
fn finishing_runs_everything_at_once_and_ends_an_endless_repeat_with_its_lap() {
    let lap = Chain::new().by(1.0, X, 1.0).call(say("half")).by(1.0, X, 10.0);
    let mut stage = Stage::playing(
        tween(0).then(lap).repeat_forever().on_complete(say("end")).by(1.0, X, 100.0).repeat(2),
    );
    stage.step(2.5);
    stage.tweens.pause(Select::All);
    assert_eq!(stage.tweens.finish(Select::All, &mut stage.scene), 1);
    assert_eq!(
        (stage.scene.node(0).unwrap().x, stage.log(), stage.tweens.len()),
        (222.0, "half half end".into(), 0)
    );
}

#[test]
fn the_later_of_two_chains_has_the_say_for_as_long_as_it_plays() {
    for eases in [["linear", "steps(2)"], ["steps(1000)", "linear"], ["linear"; 2]] {
        let mut stage = Stage::playing(tween(0).to(10.0, X, 10.0).ease(eases[0].parse().unwrap()));
        stage.step(1.0);
        let later = tween(0)
            .to(2.0, X, -9.0)
            .ease(eases[1].parse().unwrap())
            .start(&mut stage.tweens)
            .unwrap();
        assert_eq!(stage.step(1.0).x, -4.0);
        stage.tweens.pause(later);
        assert_eq!(stage.step(1.0).x, 3.0);
        stage.tweens.resume(later);
        assert_eq!(stage.xs(0.0), [-4.0]);
        assert_eq!(stage.step(2.0).x, 5.0);
    }
}

#[test]
fn the_later_of_two_branches_has_the_say_and_stopping_a_chain_gives_it_back() {
    let mut stage = Stage::playing(
        tween(0).parallel([Chain::new().to(4.0, X, 4.0), Chain::new().to(4.0, X, 40.0)]),
    );
    let later = tween(0).to(4.0, X, 400.0).start(&mut stage.tweens).unwrap();
    assert_eq!(stage.step(1.0).x, 100.0);
    stage.tweens.stop(later);
    assert_eq!(stage.xs(1.0), [20.0, 30.0, 40.0]);
}

#[test]
fn replacing_stops_only_the_chains_on_the_same_target_and_property() {
    let (mut stage, handles) = four();
    tween(0).delay(1.0).to(1.0, X, 0.0).replacing().start(&mut stage.tweens).unwrap();
    assert_eq!(handles.map(|handle| stage.tweens.running(handle)), [0, 1, 1, 1]);
}

#[test]
fn a_target_that_goes_away_drops_its_chains_and_their_closures() {
    let held = Arc::new(());
    let chains: [fn(Chain<Scene>) -> Chain<Scene>; 3] =
        [|chain| chain.by(1.0, X, 1.0), |chain| chain.delay(1.0), |chain| chain.delay(1e6)];
    for (make, paused) in chains.into_iter().flat_map(|make| [(make, false), (make, true)]) {
        let shared = Arc::clone(&held);
        let hook =
            move |cx: tweenswarm::chain::Context<Scene>| cx.host.log.push(format!("{shared:?}"));
        let mut stage = Stage::playing(make(tween(0)).on_complete(hook).repeat_forever());
        stage.step(0.5);
        if paused {
            stage.tweens.pause(Select::All);
        }
        stage.scene.nodes[0] = None;
        stage.step(0.75);
        assert_eq!(
            (stage.tweens.len(), stage.log(), Arc::strong_count(&held)),
            (0, String::new(), 1)
        );
    }
}

#[test]
fn a_hook_that_destroys_its_target_is_the_last() {
    let mut stage = Stage::playing(
        tween(0)
            .call(|cx: tweenswarm::chain::Context<Scene>| cx.host.nodes[0] = None)
            .call(say("never")),
    );
    stage.step(0.0);
    assert_eq!((stage.tweens.len(), stage.log()), (0, String::new()));
}

#[test]
fn chains_can_be_sent_to_other_threads() {
    let mut stage = Stage::playing(tween(0).to(1.0, X, 8.0));
    let tweens: &Chains<Scene> = &stage.tweens;
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| tweens.len()).join().unwrap()), 1);
    assert_eq!(std::thread::spawn(move || stage.step(0.5).x).join().unwrap(), 4.0);
}

#[test]
fn a_target_and_a_tag_together_select_only_the_chains_that_have_both() {
    let (mut stage, handles) = four();
    assert_eq!(stage.tweens.latest(Select::TargetAndTag(1, 1)), Some(handles[2]));
    assert_eq!(stage.tweens.latest(Select::Target(0)), Some(handles[1]));
    assert_eq!(stage.tweens.latest(Select::TargetAndTag(1, 0)), None);
    assert_eq!(stage.tweens.stop(Select::TargetAndTag(0, 2)), 1);
    stage.step(1.0);
    assert_eq!(values(&stage), [2.0, 1.0, 2.0, 2.0]);
}

#[test]
fn the_end_of_a_timeline_says_which_way_it_was_playing() {
    let mut stage = Stage::new();
    let scene = tweenswarm::chain::timeline(0).then(tween(0).to(2.0, X, 1.0));
    let [forwards, backwards] = [(); 2].map(|()| scene.start(&mut stage.tweens).unwrap());
    stage.step(0.5);
    stage.tweens.reverse(backwards).unwrap();
    stage.step(9.0);
    let ends = stage.tweens.ended().iter().map(|end| (end.handle(), end.is_heading_back()));
    assert_eq!(ends.collect::<Vec<_>>(), [(backwards, true), (forwards, false)]);
}
