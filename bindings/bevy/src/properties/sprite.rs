//! Properties of a `Sprite`.

use bevy_color::{Alpha, Color};
use bevy_sprite::Sprite;

use super::{Property, alpha};
use crate::property;

/// `Sprite::color`, with its alpha.
pub const SPRITE_COLOR: Property<Color> = property!(Sprite, color);
/// Only the alpha of `Sprite::color`.
pub const SPRITE_ALPHA: Property<f32> = alpha!(Sprite, color);
