//! The game's pictures, which are computed so that it needs no files.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// A white picture. `opacity` is given a point whose coordinates go from -1 to 1, with y up.
fn picture(width: u32, height: u32, opacity: impl Fn(Vec2) -> f32) -> Image {
    let pixel = |index: u32| {
        let share =
            (uvec2(index % width, index / width).as_vec2() + 0.5) / uvec2(width, height).as_vec2();
        [255, 255, 255, (255.0 * opacity((2.0 * share - 1.0) * vec2(1.0, -1.0))) as u8]
    };
    Image::new(
        Extent3d { width, height, depth_or_array_layers: 1 },
        TextureDimension::D2,
        (0..width * height).flat_map(pixel).collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// It points to the right.
pub fn dart() -> Image {
    picture(48, 20, |at| 6.0 * ((1.0 - at.x).min(3.0 * (1.0 + at.x)) / 1.5 - at.y.abs()))
}

pub fn ship() -> Image {
    picture(40, 48, |at| {
        20.0 * ((1.0 - at.y) / 2.0 - at.x.abs()).min(at.y + 0.5 + at.x.abs() / 2.0)
    })
}

pub fn star() -> Image {
    picture(128, 128, |at| {
        40.0 * (0.8 + 0.16 * (8.0 * at.to_angle()).cos() - at.length()).min(at.length() - 0.25)
    })
}

pub fn ring() -> Image {
    picture(256, 256, |at| 1.0 - 25.0 * (at.length() - 0.95).abs())
}
