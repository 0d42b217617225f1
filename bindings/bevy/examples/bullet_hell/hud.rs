//! The score, the keys, and the time that the swarms take.

use std::time::Instant;

use bevy::prelude::*;
use bevy_tweenswarm::prelude::*;

use crate::boss::{Boss, FULL_HEALTH};
use crate::player::Player;

#[derive(Resource, Default)]
pub struct Score {
    pub points: u64,
}

pub const SCORE: Counter = counter!(resource Score, points);

/// Times each of the two system sets of the swarms.
#[derive(Resource, Default)]
struct Stopwatches([Stopwatch; 2]);

#[derive(Default)]
struct Stopwatch {
    began: Option<Instant>,
    /// A running average.
    milliseconds: f32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Score>()
        .init_resource::<Stopwatches>()
        .add_systems(Startup, spawn)
        .add_systems(Update, show);

    let start = |index: usize| {
        move |mut watches: ResMut<Stopwatches>| watches.0[index].began = Some(Instant::now())
    };
    let stop = |index: usize| {
        move |mut watches: ResMut<Stopwatches>| {
            let watch = &mut watches.0[index];
            let taken = watch.began.map_or(0.0, |began| 1000.0 * began.elapsed().as_secs_f32());
            watch.milliseconds = watch.milliseconds.lerp(taken, 0.2);
        }
    };
    let (step, fill) = (TweenswarmSystems::StepSwarms, TweenswarmSystems::FillInstances);
    app.add_systems(PostUpdate, start(0).after(TweenswarmSystems::AnimateRealTime).before(step))
        .add_systems(PostUpdate, stop(0).after(step).before(TransformSystems::Propagate))
        .add_systems(
            PostUpdate,
            start(1)
                .after(bevy::camera::visibility::VisibilitySystems::CheckVisibility)
                .before(fill),
        )
        .add_systems(PostUpdate, stop(1).after(fill));
}

#[derive(Component)]
struct Readout;

fn spawn(mut commands: Commands) {
    let panel = |node: Node| {
        let node = Node { position_type: PositionType::Absolute, padding: px(8).all(), ..node };
        (node, TextFont::from_font_size(16.0), BackgroundColor(Color::BLACK.with_alpha(0.8)))
    };
    commands.spawn((Readout, Text::default(), panel(Node::default())));
    let keys = "Arrows move   Shift slows   Z shoots   X bombs   M: a million bullets";
    commands.spawn((Text::new(keys), panel(Node { bottom: px(0), ..default() })));
}

fn show(
    mut text: Single<&mut Text, With<Readout>>,
    swarms: Query<&ShotSwarm2d>,
    (player, boss): (Single<&Player>, Single<&Boss>),
    (score, watches, time): (Res<Score>, Res<Stopwatches>, Res<Time<Real>>),
) {
    let lines = [
        format!("bullets    {:>9}", swarms.iter().map(|swarm| swarm.len()).sum::<usize>()),
        format!("simulation {:>6.2} ms", watches.0[0].milliseconds),
        format!("sampling   {:>6.2} ms", watches.0[1].milliseconds),
        format!("frame      {:>6.1} ms", 1000.0 * time.delta_secs()),
        String::new(),
        format!("score      {:>9}", score.points),
        format!("boss       {:>8}%", 100 * boss.health / FULL_HEALTH),
        format!("lives {}      bombs {}", player.lives, player.bombs),
    ];
    text.0 = lines.join("\n");
}
