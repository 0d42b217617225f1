//! What animations move: ready properties, and [`property!`](crate::property) for your own.

#[doc(hidden)]
pub(crate) mod access;
#[doc(hidden)]
pub(crate) mod batch;
#[cfg(feature = "sprite")]
mod sprite;
mod transform;
#[cfg(feature = "ui")]
mod ui;

#[cfg(feature = "sprite")]
pub use sprite::*;
pub use transform::*;
#[cfg(feature = "ui")]
pub use ui::*;

use crate::Tweenable;
use access::Stage;

/// One value of an entity that can be animated, such as [`TRANSLATION`]. Declare your own with
/// [`property!`](crate::property).
#[derive(Clone, Copy)]
pub struct Property<T: Tweenable>(pub(crate) tweenswarm::chain::Property<Stage, T::Value>);

/// A whole number that can be animated, such as a score. Declare one with [`counter!`](crate::counter).
#[derive(Clone, Copy)]
pub struct Counter(pub(crate) tweenswarm::chain::Counter<Stage>);

/// Declares a [`Property`]: a field of a component or of a resource, or a getter and a setter.
///
/// Declare each once, as a constant. Two declarations are two properties, even if they reach the same field.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use bevy_tweenswarm::prelude::*;
///
/// #[derive(Component)]
/// struct Glow {
///     strength: f32,
/// }
/// #[derive(Resource)]
/// struct Volume(f32);
///
/// const GLOW: Property<f32> = property!(Glow, strength);
/// const VOLUME: Property<f32> = property!(resource Volume, 0);
///
/// // Each gives `None` if the entity lacks the value. Neither may start or steer animations.
/// const PERCENT: Property<f32> = property!(
///     get: |world, entity| Some(world.get::<Glow>(entity)?.strength * 100.0),
///     set: |world, entity, percent| Some(world.get_mut::<Glow>(entity)?.strength = percent / 100.0),
/// );
/// ```
#[macro_export]
macro_rules! property {
    (get: $get:expr, set: $set:expr $(,)?) => {{
        use $crate::__private as access;
        access::property(
            $get,
            &|stage: &access::Stage, entity| access::get(stage, entity, $get),
            &|stage: &mut access::Stage, entity, value| access::set(stage, entity, value, $get, $set),
        )
    }};
    (resource $owner:ty, $($field:tt).+) => {
        $crate::property!(
            get: |world, entity| access::read_resource(world, entity, |it: &$owner| it$(.$field)+),
            set: |world, _, value| {
                let entity = access::resource_entity::<$owner>(world)?;
                access::write(world, entity, value, |it: &$owner| it$(.$field)+, |it, value| it$(.$field)+ = value)
            },
        )
    };
    (@ $owner:ty, $get:expr, $set:expr) => {{
        use $crate::__private as access;
        access::component_property::<$owner, _, _, _>(
            $get,
            &|stage: &access::Stage, entity| access::read_value::<$owner, _>(stage, entity, $get),
            &|stage: &mut access::Stage, writes: access::Writes<'_, _>| {
                access::write_batch::<$owner, _>(stage, writes, $get, $set)
            },
        )
    }};
    ($owner:ty, $($field:tt).+) => {
        $crate::property!(@ $owner, |it| it$(.$field)+, |it, value| it$(.$field)+ = value)
    };
}

/// Declares a [`Counter`]: a field of a component or of a resource, of any integer type.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use bevy_tweenswarm::prelude::*;
///
/// #[derive(Resource)]
/// struct Hud {
///     score: u64,
/// }
///
/// const SCORE: Counter = counter!(resource Hud, score);
/// ```
#[macro_export]
macro_rules! counter {
    (@ $read:ident, $holder:expr, $owner:ty, $($field:tt).+) => {{
        use $crate::__private as access;
        access::counter(
            |it: &$owner| it$(.$field)+,
            &|stage: &access::Stage, entity| access::$read(access::world(stage), entity, |it: &$owner| it$(.$field)+),
            &|stage: &mut access::Stage, entity, count| {
                let holder = $holder(access::world(stage), entity)?;
                access::write_count::<$owner, _>(stage, holder, count, |it| &mut it$(.$field)+)
            },
        )
    }};
    (resource $owner:ty, $($field:tt).+) => {
        $crate::counter!(@ read_resource, |world, _| access::resource_entity::<$owner>(world), $owner, $($field).+)
    };
    ($owner:ty, $($field:tt).+) => {
        $crate::counter!(@ read, |_, entity| ::core::option::Option::Some(entity), $owner, $($field).+)
    };
}

/// Declares the alpha of a component's colour.
#[cfg(any(feature = "sprite", feature = "ui"))]
macro_rules! alpha {
    ($owner:ty, $field:tt) => {
        crate::property!(@ $owner, |it| it.$field.alpha(), |it, alpha| it.$field.set_alpha(alpha.clamp(0.0, 1.0)))
    };
}
#[cfg(any(feature = "sprite", feature = "ui"))]
use alpha;
