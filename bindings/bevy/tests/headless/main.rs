//! The plugin in an `App` with no window, on a clock that the tests move.

mod animations;
mod clocks;
mod paths;
mod properties;
mod refusals;
mod swarms;
mod timelines;
#[cfg(all(feature = "sprite", feature = "ui"))]
mod ui;

use std::cell::RefCell;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::error::Severity;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_time::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bevy_tweenswarm::prelude::*;

thread_local! {
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The errors that have been reported since this was last called.
fn errors() -> Vec<String> {
    ERRORS.take()
}

/// An app that fails its test if it has reported an error that the test did not look at.
struct Game {
    app: App,
}

impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(errors(), [""; 0]);
        }
    }
}

impl Game {
    fn new() -> Self {
        Self::with(TweenswarmPlugin::default())
    }

    fn with<M>(plugins: impl bevy_app::Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin)).add_plugins(plugins);
        app.set_error_handler(|error, _| {
            assert_eq!(error.severity(), Severity::Error, "{error}");
            ERRORS.with_borrow_mut(|errors| errors.push(error.to_string()));
        });
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        app.insert_resource(Time::<Fixed>::from_seconds(0.25)).finish();
        let mut game = Self { app };
        // No time passes in the first update.
        game.step(0.0);
        game
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn step(&mut self, seconds: f64) {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
        self.app.update();
    }

    fn command<R>(&mut self, give: impl FnOnce(&mut Commands) -> R) -> R {
        let result = give(&mut self.world().commands());
        self.world().flush();
        result
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.command(|commands| commands.spawn(bundle).id())
    }

    fn animate(&mut self, entity: Entity, animation: impl Into<bevy_tweenswarm::Playable>) {
        self.command(|commands| _ = commands.entity(entity).animate(animation));
    }

    /// A new entity at the origin, with that animation.
    fn spawn_with(&mut self, animation: impl Into<bevy_tweenswarm::Playable>) -> Entity {
        self.command(|commands| commands.spawn(Transform::default()).animate(animation).id())
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    fn at(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).translation
    }

    fn running(&self) -> usize {
        self.app.world().resource::<Animations>().len()
    }

    /// Those that were written since this was last called, if they have not expired.
    fn messages<M: Message>(&mut self) -> Vec<M> {
        self.world().resource_mut::<Messages<M>>().drain().collect()
    }

    /// Takes a step, and says whether that changed the entity's `C`.
    fn step_changes<C: Component>(&mut self, seconds: f64, entity: Entity) -> bool {
        let changed =
            |game: &Self| game.app.world().entity(entity).get_ref::<C>().unwrap().last_changed();
        let before = changed(self);
        self.step(seconds);
        changed(self) != before
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}
