//! What each member of a swarm carries.

use bevy_color::{Color, ColorToPacked};
use bytemuck::{Pod, Zeroable};

/// The size and the colour that one member of a swarm is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Look {
    /// The height of its image, in the swarm's units.
    pub size: f32,
    /// sRGB and alpha, which multiply the image.
    pub color: [u8; 4],
}

impl Look {
    /// With any of Bevy's colours.
    pub fn new(size: f32, color: impl Into<Color>) -> Self {
        Self { size, color: color.into().to_srgba().to_u8_array() }
    }
}

/// What each member of a [`Swarm`](crate::Swarm) carries: a [`Look`], or a struct of your own that has one.
///
/// To read the messages of a swarm with your own payload, add them to the app first.
///
/// ```
/// use bevy_tweenswarm::prelude::*;
///
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Round {
///     damage: u32,
///     look: Look,
/// }
///
/// impl Payload for Round {
///     const LOOK_OFFSET: usize = std::mem::offset_of!(Round, look);
/// }
///
/// bevy_app::App::new().add_message::<SwarmHit<Round>>();
/// ```
pub trait Payload: Pod + Send + Sync {
    /// How many bytes into it its [`Look`] is. The GPU reads that from there.
    const LOOK_OFFSET: usize;
}

impl Payload for Look {
    const LOOK_OFFSET: usize = 0;
}
