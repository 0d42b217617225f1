//! Timelines, with known values.

use tweenswarm::chain::{
    At, Chain, ChainHandle, Context, Error, Select, Stagger, Timeline, timeline, tween,
};
use tweenswarm::{Ease, EventKind, Repeat};

use crate::{Scene, Stage, X, Y};

fn playing(timeline: Timeline<Scene>) -> (Stage, ChainHandle) {
    let mut stage = Stage::new();
    let handle = timeline.start(&mut stage.tweens).unwrap();
    (stage, handle)
}

fn all_xs(stage: &mut Stage) -> [f32; 4] {
    [0, 1, 2, 3].map(|id| stage.scene.node(id).unwrap().x)
}

/// Logs the word, after a minus if it is crossed backwards.
fn mark(word: &'static str) -> impl Fn(Context<Scene>) + Send + Sync {
    move |cx| cx.host.log.push(format!("{}{word}", if cx.is_heading_back { "-" } else { "" }))
}

#[test]
fn a_menu_that_is_closed_half_way_retraces_its_way_and_opens_again() {
    let menu = timeline(0).stagger(0..4, Stagger::each(0.25), Chain::new().to(1.0, X, 8.0)).hold();
    let (mut stage, menu) = playing(menu);
    let frames = |stage: &mut Stage| [(); 4].map(|()| (stage.step(0.25), all_xs(stage)).1);
    let opening = frames(&mut stage);
    assert_eq!(opening[3], [8.0, 6.0, 4.0, 2.0]);
    stage.tweens.reverse(menu).unwrap();
    assert_eq!(frames(&mut stage), [opening[2], opening[1], opening[0], [0.0; 4]]);
    assert_eq!(stage.tweens.ended()[0].kind(), EventKind::Arrived);
    stage.step(9.0);
    stage.tweens.play(menu).unwrap();
    assert_eq!((frames(&mut stage), stage.tweens.time(menu)), (opening, Some(1.0)));
}

#[test]
fn from_shows_its_value_from_the_start_and_a_set_is_undone() {
    let (mut stage, handle) =
        playing(timeline(0).then(tween(0).set(Y, 1.0).delay(1.0).from(1.0, X, 8.0)).hold());
    assert_eq!((stage.xs(0.5), stage.step(0.0).y), ([8.0, 8.0, 4.0, 0.0], 1.0));
    stage.tweens.reverse(handle).unwrap();
    let node = stage.step(5.0);
    assert_eq!((node.x, node.y), (8.0, 0.0));
}

#[test]
fn hooks_run_once_for_each_crossing_in_the_order_of_time() {
    let seen = |cx: Context<Scene>| {
        cx.host.log.push(format!("x={}", cx.host.nodes[0].as_ref().unwrap().x))
    };
    let inner = Timeline::new()
        .call(mark("in"))
        .at(0.25)
        .then(Chain::new().delay(0.25))
        .laps(2, Repeat::PingPong);
    let all = (timeline(0).on_start(mark("start")).on_complete(mark("end")))
        .then(tween(0).to(1.0, X, 8.0).on_complete(seen).set(X, 1.0))
        .then(inner)
        .call(mark("early"))
        .at(0.5);
    for dt in [9.0, 0.3, 0.25] {
        let (mut stage, handle) = playing(all.clone().hold());
        stage.xs::<9>(dt);
        assert_eq!(stage.log(), "start early x=8 in -in end");
        stage.tweens.reverse(handle).unwrap();
        stage.xs::<9>(dt);
        assert_eq!(stage.log(), "-end in -in x=8 -early -start");
        stage.tweens.seek_with_hooks(handle, 1.3, &mut stage.scene).unwrap();
        assert_eq!(stage.log(), "start early x=8 in");
        stage.tweens.seek(handle, 0.7, &mut stage.scene).unwrap();
        stage.step(0.25);
        assert_eq!(stage.log(), "-early");
    }
}

#[test]
fn under_a_bouncing_ease_each_child_completes_once() {
    let child = || Chain::new().by(1.0, X, 1.0).on_complete(mark("done"));
    let bouncing =
        (0..10).fold(Timeline::new(), |all, _| all.then(child())).ease_laps(Ease::BOUNCE_OUT);
    for timeline in [bouncing.clone().target(0), timeline(0).then(bouncing)] {
        let (mut stage, _) = playing(timeline);
        let xs = stage.xs::<100>(0.1);
        assert!(xs.windows(2).any(|pair| pair[1] < pair[0]));
        assert_eq!((xs[99], stage.log(), stage.tweens.len()), (10.0, ["done"; 10].join(" "), 0));
    }
}

#[test]
fn a_hook_can_pause_seek_and_reverse_its_own_timeline() {
    let slide = || timeline(0).then(tween(0).to(4.0, X, 4.0)).label("again").at(0.5);
    let (mut stage, handle) = playing(slide().call(|cx| _ = cx.chains.pause(cx.handle)).at(1.0));
    assert_eq!(stage.xs(0.75), [0.75, 1.0, 1.0]);
    stage.tweens.resume(handle);
    assert_eq!(stage.step(0.5).x, 1.5);
    let (mut stage, _) =
        playing(slide().call(|cx| _ = cx.chains.seek(cx.handle, "again", cx.host)).at(1.0));
    assert_eq!(stage.xs(0.625), [0.625, 0.75, 0.875]);
    let (mut stage, _) = playing(slide().on_complete(|cx| _ = cx.chains.reverse(cx.handle)));
    assert_eq!((stage.xs(3.0), stage.tweens.len()), ([3.0, 2.0, 0.0], 0));
}

#[test]
fn staggers_start_from_where_they_are_told() {
    for (stagger, expected) in [
        (Stagger::each(1.0).from_end(), [1.0, 2.0, 3.0, 4.0]),
        (Stagger::total(2.0).from_center(), [2.0, 4.0, 4.0, 2.0]),
        (Stagger::each(1.0).grid(2).from_cell(1, 0), [3.0, 4.0, 4.0 - 2_f32.sqrt(), 3.0]),
        (Stagger::total(2.25).ease(Ease::QUAD_IN), [4.0, 3.75, 3.0, 1.75]),
    ] {
        let (mut stage, _) =
            playing(timeline(0).stagger(0..4, stagger, Chain::new().to(8.0, X, 8.0)));
        stage.step(4.0);
        let xs = all_xs(&mut stage);
        assert!(xs.iter().zip(expected).all(|(x, expected)| (x - expected).abs() < 1e-5), "{xs:?}");
    }
}

#[test]
fn finishing_skips_to_the_end_and_an_endless_one_ends_with_its_lap() {
    let lap = timeline(0).then(tween(0).to(1.0, X, 8.0)).on_complete(mark("end"));
    let (mut stage, handle) = playing(lap.endless(Repeat::PingPong).gap(1.0).rate(2.0));
    assert_eq!((stage.xs(0.375), stage.tweens.duration(handle)), ([6.0, 8.0, 6.0], None));
    assert!(stage.tweens.seek(handle, At::END, &mut stage.scene).is_err());
    stage.tweens.finish(Select::All, &mut stage.scene);
    assert_eq!((all_xs(&mut stage)[0], stage.log(), stage.tweens.len()), (0.0, "end".into(), 0));
}

#[test]
fn mistakes_are_named() {
    let mut stage = Stage::new();
    let wait = || Chain::<Scene>::new().delay(1.0);
    let mut refusal = |timeline: Timeline<Scene>| timeline.start(&mut stage.tweens).unwrap_err();
    assert!(refusal(timeline(0).then(wait()).at("+=1")).to_string().contains("\"+=1\""));
    assert!(refusal(timeline(0).then(wait().repeat_forever())).to_string().contains("endless"));
    assert_eq!(refusal(Timeline::new().then(wait())), Error::NoTarget);
    assert_eq!(
        refusal(timeline(0).then(Chain::new().delay(0.0).repeat(u32::MAX))),
        Error::TimelineTooLarge
    );
    assert_eq!(
        refusal(timeline(0).stagger(std::iter::repeat(0), Stagger::each(0.0), wait())),
        Error::TimelineTooLarge
    );
    assert_eq!(
        refusal((0..1000).fold(timeline(0), |inner, _| timeline(0).then(inner))),
        Error::TooDeep
    );
}

#[test]
fn a_hook_sees_the_end_of_a_move_and_what_it_writes_then_stays() {
    let reset = |cx: Context<Scene>| {
        let x = std::mem::replace(&mut cx.host.node(0).unwrap().x, -1.0);
        cx.host.log.push(x.to_string());
    };
    let slide = || timeline(0).then(tween(0).to(1.0, X, 100.0));
    for timeline in [slide().on_complete(reset), slide().call(reset).then(Chain::new().delay(1.0))]
    {
        for dt in [0.25, 0.3, 9.0] {
            let (mut stage, _) = playing(timeline.clone());
            assert_eq!((stage.xs::<9>(dt)[8], stage.log()), (-1.0, "100".into()));
        }
    }
}

#[test]
fn a_seek_leaves_the_hooks_at_its_place_for_the_next_step() {
    let wait = || Chain::new().delay(1.0);
    let all =
        timeline(0).on_start(mark("start")).then(wait()).label("a").call(mark("a")).then(wait());
    let (mut stage, handle) = playing(all);
    stage.tweens.seek(handle, At::END, &mut stage.scene).unwrap();
    assert_eq!(
        (stage.tweens.seek(handle, "a", &mut stage.scene), stage.log()),
        (Ok(1), String::new())
    );
    stage.step(0.5);
    stage.tweens.pause(handle);
    (0..2).for_each(|_| _ = stage.tweens.seek_with_hooks(handle, 0.0, &mut stage.scene));
    assert_eq!(stage.log(), "a -a -start");
}

#[test]
fn an_endless_timeline_that_is_finished_as_a_lap_begins_completes() {
    let lap = timeline(0).call(mark("lap")).then(tween(0).to(1.0, X, 1.0)).on_complete(mark("end"));
    let (mut stage, handle) = playing(lap.endless(Repeat::Restart));
    stage.step(1.0);
    stage.tweens.finish(handle, &mut stage.scene);
    assert_eq!(stage.log(), "lap lap end");
}

#[test]
fn laps_do_not_change_what_an_additive_move_adds() {
    let there_and_back = Timeline::from(tween(0).by(1.0, X, 10.0).additive().to(1.0, X, 0.0));
    let (mut stage, _) = playing(timeline(0).then(there_and_back.laps(2, Repeat::Restart)));
    assert_eq!(stage.xs(0.5), [5.0, 10.0, 5.0, 0.0, 5.0, 10.0, 5.0, 0.0]);
}

#[test]
fn a_reversed_timeline_stays_reversed_at_a_new_rate_until_it_is_played() {
    let (mut stage, handle) = playing(timeline(0).then(tween(0).to(8.0, X, 8.0)));
    stage.step(6.0);
    stage.tweens.reverse(handle).unwrap();
    stage.tweens.set_rate(handle, 2.0).unwrap();
    assert_eq!(stage.step(1.0).x, 4.0);
    stage.tweens.play(handle).unwrap();
    assert_eq!(stage.step(1.0).x, 6.0);
}

#[test]
fn a_hook_for_the_whole_timeline_is_refused_between_its_items() {
    let item = || tween(0).by(1.0, X, 1.0);
    let between = timeline(0).then(item()).on_complete(mark("end")).then(item());
    let refusal = between.start(&mut Stage::new().tweens).unwrap_err();
    assert!(refusal.to_string().contains("between items"), "{refusal}");
}
