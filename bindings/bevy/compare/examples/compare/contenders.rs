//! The four ways to make the moves. Each starts the next in the frame after one has finished.

use bevy::prelude::*;

use crate::{Move, Route};

/// A name, and what adds it to an app.
type Contender = (&'static str, fn(&mut App));

pub const ALL: [Contender; 4] = [
    ("bevy_tweenswarm", ours::add),
    ("bevy_tweening", tweening::add),
    ("bevy_tween", tween::add),
    ("by hand", by_hand::add),
];

mod ours {
    use bevy_tweenswarm::prelude::*;

    use super::*;

    fn animation(Move { to, duration, .. }: Move) -> Animation {
        tween().to(duration, TRANSLATION, to).ease(EaseFunction::QuadraticInOut)
    }

    pub fn add(app: &mut App) {
        app.add_plugins(TweenswarmPlugin::default())
            .add_systems(PreUpdate, restart)
            .add_observer(start);
    }

    fn start(
        added: On<Add, Route>,
        mut routes: Query<&mut Route>,
        mut commands: Commands,
    ) -> Result {
        commands.entity(added.entity).animate(animation(routes.get_mut(added.entity)?.next()));
        Ok(())
    }

    fn restart(
        mut ends: MessageReader<AnimationFinished>,
        mut routes: Query<&mut Route>,
        mut commands: Commands,
    ) -> Result {
        for end in ends.read() {
            commands.entity(end.entity).animate(animation(routes.get_mut(end.entity)?.next()));
        }
        Ok(())
    }
}

/// It keeps its component from move to move, which spares it two changes of archetype.
mod tweening {
    use bevy_tweening::lens::TransformPositionLens;
    use bevy_tweening::{AnimCompletedEvent, Tween, TweenAnim, TweeningPlugin};

    use super::*;

    fn tween(Move { from, to, duration }: Move) -> Tween {
        Tween::new(
            EaseFunction::QuadraticInOut,
            duration,
            TransformPositionLens { start: from, end: to },
        )
    }

    pub fn add(app: &mut App) {
        app.add_plugins(TweeningPlugin).add_systems(PreUpdate, restart).add_observer(start);
    }

    fn start(
        added: On<Add, Route>,
        mut routes: Query<&mut Route>,
        mut commands: Commands,
    ) -> Result {
        let animation = TweenAnim::new(tween(routes.get_mut(added.entity)?.next()));
        commands.entity(added.entity).insert(animation.with_destroy_on_completed(false));
        Ok(())
    }

    fn restart(
        mut ends: MessageReader<AnimCompletedEvent>,
        mut entities: Query<(&mut Route, &mut TweenAnim)>,
    ) -> Result {
        for end in ends.read() {
            let (mut route, mut animation) = entities.get_mut(end.anim_entity)?;
            animation.set_tweenable(tween(route.next()))?;
        }
        Ok(())
    }
}

/// Its tween is on the entity that it moves, which spares it a child.
mod tween {
    use bevy_tween::bevy_time_runner::TimeRunnerEnded;
    use bevy_tween::interpolate::translation;
    use bevy_tween::prelude::*;

    use super::*;

    fn insert(commands: &mut Commands, entity: Entity, Move { from, to, duration }: Move) {
        let tween = entity.into_target().with(translation(from, to));
        commands.entity(entity).animation().insert_tween_here(
            duration,
            EaseKind::QuadraticInOut,
            tween,
        );
    }

    pub fn add(app: &mut App) {
        app.add_plugins(DefaultTweenPlugins::default())
            .add_systems(PreUpdate, restart)
            .add_observer(start);
    }

    fn start(
        added: On<Add, Route>,
        mut routes: Query<&mut Route>,
        mut commands: Commands,
    ) -> Result {
        insert(&mut commands, added.entity, routes.get_mut(added.entity)?.next());
        Ok(())
    }

    fn restart(
        mut ends: MessageReader<TimeRunnerEnded>,
        mut routes: Query<&mut Route>,
        mut commands: Commands,
    ) -> Result {
        for end in ends.read() {
            insert(&mut commands, end.entity, routes.get_mut(end.entity)?.next());
        }
        Ok(())
    }
}

/// One loop that knows its only ease and its only property, and sends no messages.
mod by_hand {
    use super::*;

    #[derive(Component)]
    struct Moving {
        from: Vec3,
        to: Vec3,
        duration: f32,
        elapsed: f32,
    }

    fn moving(Move { from, to, duration }: Move) -> Moving {
        Moving { from, to, duration: duration.as_secs_f32(), elapsed: 0.0 }
    }

    pub fn add(app: &mut App) {
        app.add_systems(Update, advance).add_observer(start);
    }

    fn start(
        added: On<Add, Route>,
        mut routes: Query<&mut Route>,
        mut commands: Commands,
    ) -> Result {
        commands.entity(added.entity).insert(moving(routes.get_mut(added.entity)?.next()));
        Ok(())
    }

    fn advance(time: Res<Time>, entities: Query<(&mut Transform, &mut Moving, &mut Route)>) {
        for (mut transform, mut now, mut route) in entities {
            if now.elapsed >= now.duration {
                *now = moving(route.next());
            }
            now.elapsed += time.delta_secs();
            let t = (now.elapsed / now.duration).min(1.0);
            let eased = if t < 0.5 { 2.0 * t * t } else { 1.0 - 2.0 * (1.0 - t) * (1.0 - t) };
            transform.translation = now.from.lerp(now.to, eased);
        }
    }
}
