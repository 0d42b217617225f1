//! Mistakes, and limits.

use tweenswarm::Ease;
use tweenswarm::chain::{Chain, Error, MAX_DEPTH, Select, tween};

use crate::{PLACE, Scene, Stage, X, say};

#[track_caller]
fn refusal(chain: Chain<Scene>) -> Error {
    let mut stage = Stage::playing(tween(0).to(1.0, X, 1.0));
    let error = chain.replacing().start(&mut stage.tweens).unwrap_err();
    assert_eq!(stage.tweens.len(), 1);
    error
}

#[test]
fn an_endless_repeat_of_actions_that_take_no_time_is_refused() {
    for instant in [
        tween(0).call(say("")),
        tween(0).set(X, 1.0),
        tween(0).delay(1e-9),
        tween(0).delay(1.0).repeat(0),
        tween(0).union(),
    ] {
        assert_eq!(refusal(instant.repeat_forever()), Error::EndlessInstant);
    }
}

#[test]
fn the_first_mistake_is_reported_when_the_chain_is_started() {
    let words = |chain| refusal(chain).to_string();
    assert!(
        words(tween(0).to(-1.0, X, 1.0).repeat(2).to(1.0, X, f32::NAN))
            .starts_with("the duration is -1")
    );
    assert!(words(tween(0).then(Chain::new().by(1.0, X, f32::NAN))).contains("is NaN"));

    assert_eq!(words(tween(0).repeat(2)), "`repeat` must come straight after an action");
    assert!(
        words(tween(0).delay(1.0).ease(Ease::QUAD_IN))
            .starts_with("`ease` must come straight after a move")
    );
    let short = refusal(tween(0).bezier_to(1.0, PLACE, &[[0.0, 0.0]]));
    assert!(matches!(short, Error::BezierPoints { count: 1, .. }));
    assert_eq!(refusal(Chain::new().delay(1.0)), Error::NoTarget);
    assert_eq!(refusal(tween(0).to(1.0, X, 1.0).reverse()), Error::ReversedAbsolute);
    assert_eq!(refusal(tween(0).delay(1.0).repeat_forever().ping_pong()), Error::ReversedEndless);
}

#[test]
fn nesting_is_limited_and_never_overflows_the_stack() {
    let nest = |depth| {
        (0..depth).fold(tween(0).by(1.0, X, 1.0), |inner, _| {
            Chain::new().parallel([inner, Chain::new().delay(0.5)]).on_update(|_| {})
        })
    };
    assert_eq!(Stage::playing(nest(MAX_DEPTH)).step(0.5).x, 0.5);
    assert_eq!(refusal(nest(MAX_DEPTH + 1)), Error::TooDeep);
    assert_eq!(refusal(nest(200_000)), Error::TooDeep);
    assert_eq!(
        refusal((0..200_000).fold(tween(0).delay(1.0), |chain, _| chain.union())),
        Error::TooDeep
    );
}

#[test]
fn size_is_limited_however_it_comes_about() {
    let leaf = tween(0).by(1.0, X, 1.0);
    let doubled =
        (0..60).fold(leaf.clone(), |chain, _| Chain::new().parallel([chain.clone(), chain]));
    let folded = (0..60).fold(leaf.clone(), |chain, _| chain.ping_pong());
    let endless = tween(0).sequence(std::iter::repeat(leaf.clone()));
    for chain in [doubled, folded, endless, leaf.clone().repeat(u32::MAX).ping_pong()] {
        assert_eq!(refusal(chain), Error::TooManyActions);
    }
    let long = (0..50_000).fold(tween(0), |chain, _| chain.by(1.0, X, 1.0));
    assert_eq!(Stage::playing(long).step(9000.5).x, 9000.5);
    assert_eq!(leaf.stagger(0.., 0.0, &mut Stage::new().tweens), Err(Error::TooManyChains));
}

#[test]
fn bad_times_and_scales_change_nothing() {
    let mut stage = Stage::playing(tween(0).to(1.0, X, 8.0));
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(
            stage.tweens.step(bad, &mut stage.scene).is_err()
                && stage.tweens.set_rate(Select::All, bad).is_err()
        );
        assert!(tween(0).delay(1.0).stagger([1, 2], bad, &mut stage.tweens).is_err());
    }
    assert!(tween(0).delay(1.0).stagger([1, 2, 3], 9e8, &mut stage.tweens).is_err());
    assert_eq!((stage.step(0.5).x, stage.tweens.len()), (4.0, 1));
}

#[test]
fn a_move_from_a_value_that_is_not_a_number_fails_and_says_so() {
    let mut stage = Stage::playing(tween(0).delay(1.0).by(1.0, X, 1.0).call(say("never")));
    tween(0).delay(2.0).set(X, 3.0).start(&mut stage.tweens).unwrap();
    stage.scene.node(0).unwrap().x = f32::NAN;
    stage.step(1.5);
    let [failure] = stage.tweens.failures() else { panic!() };
    assert!(failure.target() == 0 && failure.error().to_string().contains("is NaN"));
    assert_eq!(
        (stage.step(9.0).x, stage.tweens.failures().len(), stage.log()),
        (3.0, 0, String::new())
    );
}
