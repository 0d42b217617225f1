//! Random timelines against a plain evaluator, and random chains against timelines and themselves.

use tweenswarm::chain::{Chain, ChainHandle, Chains, Timeline};

use crate::model::{FIRST_VALUES, Maker, Model, PROPERTIES, Rig};

/// Added to times on the grid, to miss every start and end.
const OFF_GRID: f64 = 0.0013;

/// Reports the failures with the shortest texts. `TWEENSWARM_SCRIPTS` runs more seeds.
fn each_seed(check: impl Fn(&mut Maker, u32) -> Result<(), String>) {
    let count = std::env::var("TWEENSWARM_SCRIPTS").map_or(600, |count| count.parse().unwrap());
    let failure = |seed: u64| {
        let mut maker = Maker::new(seed);
        let fault = check(&mut maker, (seed / 6 % 3) as u32).err()?;
        Some((maker.text.len(), format!("seed {seed}: {}\n    {fault}\n", maker.text)))
    };
    let mut failures: Vec<_> = (0..count).filter_map(failure).collect();
    failures.sort();
    let shortest: String = failures.iter().take(5).map(|failure| &*failure.1).collect();
    assert!(failures.is_empty(), "{} seeds fail:\n{shortest}", failures.len());
}

struct Player {
    rig: Rig,
    chains: Chains<Rig>,
}

impl Player {
    fn new() -> Self {
        Self { rig: Rig { values: FIRST_VALUES, log: Vec::new() }, chains: Chains::new() }
    }

    fn holding(timeline: &Timeline<Rig>) -> (Self, ChainHandle) {
        let mut player = Self::new();
        let handle = timeline.clone().target(0).hold().start(&mut player.chains).unwrap();
        (player, handle)
    }

    fn step(&mut self, dt: f64) {
        self.chains.step(dt, &mut self.rig).unwrap();
    }

    fn values(&self) -> [[f64; 3]; 3] {
        self.rig.values.map(|values| values.map(f64::from))
    }

    fn shows(&self, expected: [[f64; 3]; 3], when: impl std::fmt::Debug) -> Result<(), String> {
        let got = self.values();
        let mut pairs = got.as_flattened().iter().zip(expected.as_flattened());
        let is_close = pairs.all(|(got, expected)| (got - expected).abs() < 2e-3);
        is_close.then_some(()).ok_or_else(|| format!("{when:?}: {got:.3?}, not {expected:.3?}"))
    }

    fn has_run(&mut self, hooks: &[(u32, bool)], when: impl std::fmt::Debug) -> Result<(), String> {
        let got = std::mem::take(&mut self.rig.log);
        (got == hooks).then_some(()).ok_or_else(|| format!("{when:?}: ran {got:?}, not {hooks:?}"))
    }
}

fn some_time(maker: &mut Maker, model: &Model) -> f64 {
    (maker.rng.f64() * model.duration() * 64.0).floor() / 64.0 + OFF_GRID
}

#[test]
fn playing_a_timeline_gives_the_values_of_the_evaluator() {
    each_seed(|maker, depth| {
        let (timeline, model) = maker.timeline(depth, false);
        assert_eq!(timeline.duration(), Ok(Some(model.duration())), "{}", maker.text);
        let mut times = [(); 20].map(|()| some_time(maker, &model));
        times[0] = model.duration() + 1.0;
        times.sort_by(f64::total_cmp);
        let ((mut player, _), mut now) = (Player::holding(&timeline), 0.0);
        times.into_iter().try_for_each(|time| {
            player.step(time - std::mem::replace(&mut now, time));
            player.shows(model.values(time), time)
        })
    });
}

/// A time, with a hook's number and whether it is crossed backwards.
type TimedHook = (f64, (u32, bool));

/// The hooks that one long step runs, with the model's times. The model has no order for those at one time.
fn timed_hooks(timeline: &Timeline<Rig>, model: &Model) -> Result<Vec<TimedHook>, String> {
    let ((mut player, _), mut expected) = (Player::holding(timeline), model.hooks());
    player.step(model.duration() + 1.0);
    let mut timed = Vec::new();
    for hook in player.rig.log {
        let rank = expected.iter().position(|other| other.1 == hook);
        let rank = rank.filter(|&rank| expected[rank].0 < expected[0].0 + 1e-5);
        timed.push(expected.remove(rank.ok_or(format!("{hook:?} ran before {expected:?}"))?));
    }
    if expected.is_empty() { Ok(timed) } else { Err(format!("{expected:?} never ran")) }
}

#[test]
fn any_way_to_a_time_gives_the_values_of_playing_and_the_hooks_on_the_way() {
    each_seed(|maker, depth| {
        let (timeline, model) = maker.timeline(depth, false);
        let hooks = timed_hooks(&timeline, &model)?;
        let ((mut player, handle), mut now, mut way) = (Player::holding(&timeline), -1_f64, vec![]);
        let mut is_reversed = false;
        for _ in 0..16 {
            let how =
                maker.pick(&["seek", "seek_with_hooks", "set_rate", "head", "head", "finish"]);
            let time = match how {
                "finish" => maker.pick(&[-1.0, model.duration() + 1.0]),
                _ => some_time(maker, &model),
            };
            let (Player { rig, chains }, from) = (&mut player, now.clamp(0.0, model.duration()));
            let (backwards, speed) = (time < from, maker.pick(&[0.25, 1.0, 3.0_f32]));
            way.push((how, time));
            match how {
                "seek" => chains.seek(handle, time, rig),
                "seek_with_hooks" => chains.seek_with_hooks(handle, time, rig),
                "set_rate" if is_reversed && backwards => chains.set_rate(handle, speed),
                "set_rate" if !is_reversed => {
                    chains.set_rate(handle, if backwards { -speed } else { speed })
                }
                _ if backwards => chains.reverse(handle),
                _ => chains.play(handle),
            }
            .unwrap();
            if how == "head" || how == "finish" || how == "set_rate" && is_reversed {
                is_reversed = backwards;
            }
            if how == "finish" {
                chains.finish(handle, rig);
            } else if !how.starts_with("seek") {
                let dt = (time - from).abs() / f64::from(chains.rate(handle).unwrap().abs());
                let steps = maker.rng.u32(1..6);
                (0..steps).for_each(|_| player.step(dt / f64::from(steps)));
            }

            let is_crossed = |at: f64| how != "seek" && (at < now) != (at < time);
            let crossed = hooks.iter().filter(|hook| is_crossed(hook.0)).map(|hook| hook.1);
            let mut crossed: Vec<_> = crossed.map(|(id, way)| (id, way != backwards)).collect();
            if backwards {
                crossed.reverse();
            }
            player.has_run(&crossed, &way)?;
            if time > 0.0 {
                let (mut played, _) = Player::holding(&timeline);
                played.step(time);
                player.shows(played.values(), &way)?;
            }
            now = time;
        }
        Ok(())
    });
}

#[test]
fn a_time_at_which_moves_start_and_end_has_the_same_values_from_either_side() {
    each_seed(|maker, depth| {
        let (timeline, model) = maker.timeline(depth, false);
        let ((mut player, handle), mut way) = (Player::holding(&timeline), Vec::new());
        (0..16).try_for_each(|_| {
            let time = (some_time(maker, &model) * 4.0).ceil() / 4.0;
            let (Player { rig, chains }, has_hooks) = (&mut player, maker.rng.bool());
            let seek = if has_hooks { Chains::seek_with_hooks } else { Chains::seek };
            seek(chains, handle, time, rig).unwrap();
            way.push((has_hooks, time));
            if !has_hooks {
                player.has_run(&[], &way)?;
            }
            player.rig.log.clear();
            let (mut played, _) = Player::holding(&timeline);
            played.step(time);
            player.shows(played.values(), &way)
        })
    });
}

#[test]
fn a_chain_in_a_timeline_does_what_it_does_by_itself() {
    each_seed(|maker, depth| {
        // A timeline shows the value of a `from` early, if that is a property's first move.
        let first = Chain::new().set(PROPERTIES[0], 1.0).and(PROPERTIES[1], 2.0).target(0);
        let (chain, model) = maker.hooked_chain(depth + 1);
        let (chain, mut alone) = (first.then(chain), Player::new());
        chain.start(&mut alone.chains).unwrap();
        let (mut placed, _) = Player::holding(&chain.into());
        let (dt, mut now) = (maker.pick(&[0.0625, 0.25, 1.75]), 0.0);
        while now < model.duration() + dt {
            let dt = if now == 0.0 { OFF_GRID } else { dt };
            now += dt;
            alone.step(dt);
            placed.step(dt);
            // Of two branches, a chain gives the say to the later one, and a timeline to the later move.
            if !maker.has_rivals {
                placed.shows(alone.values(), (now, dt))?;
            }
            placed.has_run(&std::mem::take(&mut alone.rig.log), (now, dt))?;
        }
        Ok(())
    });
}

#[test]
fn rival_chains_that_steer_each_other_give_the_same_at_any_frame_rate() {
    each_seed(|maker, depth| {
        (maker.properties, maker.steers) = (1, true);
        let mut players = [1, 4, 7, 30].map(|steps| (steps, Player::new()));
        for tag in 1..4 {
            let delay = maker.pick(&[0.0, 0.25, 0.5]);
            maker.text += &format!("\n  tag {tag}: delay({delay})");
            let chain = Chain::new().delay(delay).then(maker.hooked_chain(depth).0);
            for (_, player) in &mut players {
                chain.clone().target(0).tag(tag).start(&mut player.chains).unwrap();
            }
        }
        for second in 1..6 {
            for (steps, player) in &mut players {
                (0..*steps).for_each(|_| player.step(1.0 / f64::from(*steps)));
            }
            let [(_, coarse), others @ ..] = &mut players;
            let hooks = std::mem::take(&mut coarse.rig.log);
            for (steps, player) in others {
                player.shows(coarse.values(), (second, *steps))?;
                player.has_run(&hooks, (second, *steps))?;
            }
        }
        Ok(())
    });
}
