//! Hooks, and what they may do.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tweenswarm::chain::{Chain, Chains, Context, Error, Select, tween};

use crate::{Scene, Stage, X, Y, say};

#[test]
fn hooks_see_the_values_and_the_progress_of_their_action() {
    let note = |word: &'static str| {
        move |cx: Context<Scene>| {
            let x = cx.host.node(cx.target).unwrap().x;
            cx.host.log.push(format!("{word}:{x}@{}", cx.fraction));
        }
    };
    let chain = tween(0)
        .by(1.0, X, 8.0)
        .on_start(note("start"))
        .on_update(note("update"))
        .on_complete(note("end"));
    let mut stage = Stage::playing(chain.repeat(2).on_complete(note("all")));
    let logs = [0.25, 1.25, 9.0].map(|dt| (stage.step(dt), stage.log()).1);
    assert_eq!(
        logs,
        [
            "start:0@0 update:2@0.25",
            "update:8@1 end:8@1 start:8@0 update:12@0.5",
            "update:16@1 end:16@1 all:16@1"
        ]
    );
}

#[test]
fn a_long_step_runs_all_chains_and_branches_in_the_order_of_time() {
    let at = |time, word| Chain::new().delay(time).call(say(word));
    let mut stage = Stage::playing(tween(0).parallel([at(0.5, "c"), at(0.1, "a"), at(0.5, "d")]));
    tween(1).then(at(0.2, "b")).then(at(0.3, "e")).start(&mut stage.tweens).unwrap();
    stage.step(9.0);
    assert_eq!(stage.log(), "a b c d e");
}

#[test]
fn a_chain_that_stops_itself_does_not_disturb_one_that_ends_with_it() {
    let stop = |cx: Context<Scene>| assert_eq!(cx.chains.stop(cx.handle), 1);
    let mut stage =
        Stage::playing(tween(0).to(1.0, X, 1.0).on_complete(stop).call(say("never")).set(Y, 1.0));
    tween(1).to(1.0, X, 1.0).on_complete(say("b")).start(&mut stage.tweens).unwrap();
    assert_eq!([stage.step(1.0).y, stage.step(1.0).y], [0.0; 2]);
    assert_eq!((stage.log(), stage.tweens.len()), ("b".into(), 0));
}

#[test]
fn a_chain_that_a_hook_stops_runs_nothing_more_and_its_place_can_be_reused() {
    let swap = |cx: Context<Scene>| {
        cx.chains.stop(Select::Target(1));
        tween(1).delay(1.0).call(say("new")).start(cx.chains).unwrap();
    };
    let mut stage = Stage::playing(tween(0).delay(0.5).call(swap));
    tween(1).delay(0.75).call(say("old")).start(&mut stage.tweens).unwrap();
    let logs = [2.0, 0.9, 0.1].map(|dt| (stage.step(dt), stage.log()).1);
    assert_eq!(logs, ["", "", "new"]);
}

fn respawning(target: usize) -> Chain<Scene> {
    tween(target)
        .by(1.0, X, 1.0)
        .on_complete(|cx| assert!(respawning(cx.target).start(cx.chains).is_ok()))
}

#[test]
fn chains_that_are_started_in_a_hook_wait_for_the_next_step() {
    let mut stage = Stage::playing(respawning(0));
    respawning(1).start(&mut stage.tweens).unwrap();
    assert_eq!((stage.step(60.0).x, stage.tweens.len()), (1.0, 2));
    assert_eq!(stage.step(0.5).x, 1.5);
}

fn hasty() -> Chain<Scene> {
    tween(0).by(1.0, X, 1.0).call(|cx| {
        let next = hasty().start(cx.chains).unwrap();
        cx.chains.finish(next, cx.host);
    })
}

#[test]
fn even_if_the_hook_finishes_them() {
    assert_eq!(Stage::playing(hasty()).xs(1.0), [1.0, 2.0, 3.0]);
}

#[test]
fn a_hook_can_pause_its_own_chain_and_finish_another() {
    let wait = |cx: Context<Scene>| {
        assert_eq!((cx.chains.pause(cx.handle), cx.chains.finish(Select::Tag(7), cx.host)), (1, 1));
    };
    let mut stage =
        Stage::playing(tween(0).delay(1.0).call(wait).call(say("resumed")).by(1.0, X, 8.0));
    tween(0).to(60.0, Y, 5.0).call(say("finished")).tag(7).start(&mut stage.tweens).unwrap();
    assert_eq!((stage.step(1.25).y, stage.step(9.0).x, stage.log()), (5.0, 0.0, "finished".into()));
    stage.tweens.resume(Select::All);
    assert_eq!((stage.step(0.25).x, stage.log()), (2.0, "resumed".into()));
}

#[test]
fn a_hook_cannot_step_but_may_replace_everything() {
    let step =
        |cx: Context<Scene>| assert_eq!(cx.chains.step(1.0, cx.host), Err(Error::StepInHook));
    let reset = |cx: Context<Scene>| *cx.chains = Chains::new();
    for chain in [
        tween(0).call(step).call(reset).delay(1.0),
        tween(0).delay(1.0).on_update(step).on_update(reset).on_update(say("never")),
    ] {
        let mut stage = Stage::playing(chain);
        stage.step(0.5);
        assert_eq!((stage.tweens.len(), stage.log()), (0, String::new()));
    }
}

#[test]
fn after_a_hook_panics_the_chains_go_on() {
    let mut stage =
        Stage::playing(tween(0).delay(0.25).call(|_| panic!("in a hook")).to(1.0, X, 8.0));
    tween(0).delay(0.5).to(1.0, Y, 8.0).start(&mut stage.tweens).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| stage.step(0.75))).is_err());
    let node = stage.step(0.25);
    assert_eq!((node.x, node.y), (6.0, 4.0));
}

#[test]
fn a_hook_that_replaces_all_chains_with_one_like_its_own_runs_once_a_step() {
    fn again() -> Chain<Scene> {
        tween(0).by(0.0, X, 1.0).call(|cx| {
            *cx.chains = Chains::new();
            again().start(cx.chains).unwrap();
        })
    }
    assert_eq!(Stage::playing(again()).xs(1.0), [1.0, 2.0]);
}

#[test]
fn a_time_scale_that_a_hook_sets_does_not_reorder_its_step() {
    let hurry = |cx: Context<Scene>| assert_eq!(cx.chains.set_rate(cx.handle, 2.0), Ok(1));
    let mut stage = Stage::playing(tween(0).delay(0.1).call(hurry).delay(0.2).call(say("a")));
    tween(1).delay(0.5).call(say("b")).start(&mut stage.tweens).unwrap();
    stage.step(1.0);
    assert_eq!(stage.log(), "a b");
}

#[test]
fn finishing_keeps_the_order_of_time_after_an_endless_action_with_an_update_hook() {
    let spin =
        tween(0).by(1.0, X, 1.0).repeat_forever().on_update(say("update")).on_complete(say("end"));
    let mut stage =
        Stage::playing(spin.parallel([Chain::new().to(2.0, X, 2.0), Chain::new().to(1.0, X, 1.0)]));
    stage.step(0.5);
    stage.tweens.finish(Select::All, &mut stage.scene);
    assert_eq!((stage.step(0.0).x, stage.log()), (2.0, "update update end".into()));
}
