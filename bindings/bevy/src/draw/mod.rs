//! Drawing each swarm in one instanced call.
//!
//! The main world samples a pool into its `Instances`. Extraction copies those to a GPU buffer, and the render world
//! puts one item for the swarm in each camera's transparent phase.

mod instances;
mod pipeline;
mod queue;
mod upload;

use bevy_app::prelude::*;
use bevy_asset::{Handle, embedded_asset};
use bevy_camera::visibility::{self, Visibility, VisibilityClass, VisibilitySystems};
use bevy_color::Color;
use bevy_core_pipeline::core_2d::Transparent2d;
use bevy_core_pipeline::core_3d::Transparent3d;
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_render::render_phase::AddRenderCommand;
use bevy_render::render_resource::SpecializedRenderPipelines;
use bevy_render::sync_world::SyncToRenderWorld;
use bevy_render::{
    ExtractSchedule, GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems,
};
use bevy_transform::prelude::*;

use crate::TweenswarmSystems::{FillInstances, StepSwarms};
use instances::Instances;
pub(crate) use instances::fill;

/// Draws the [`Swarm`](crate::Swarm) on the same entity, with a picture for each member that has started.
///
/// A swarm in 2D lies flat, and is ordered among sprites by its z. One in 3D turns each picture to the camera. Each
/// member's size and colour come from its [`Look`](crate::Look).
#[derive(Component, Clone, Debug, Default)]
#[require(Transform, Visibility, VisibilityClass, SyncToRenderWorld, Instances)]
#[component(on_add = visibility::add_visibility_class::<SwarmSprite>)]
#[non_exhaustive]
#[must_use]
pub struct SwarmSprite {
    /// The picture, which keeps its proportions. With none, each member is a disc.
    pub image: Option<Handle<Image>>,
    /// Multiplies every member's colour. It may be brighter than white.
    pub color: Color,
    /// Whether each picture's right side is turned along the way that the member is going.
    pub facing: bool,
    /// Whether the colours add to what is behind them, as light does.
    pub additive: bool,
}

impl SwarmSprite {
    /// One with this picture.
    pub fn from_image(image: Handle<Image>) -> Self {
        Self { image: Some(image), ..Self::default() }
    }

    /// Sets [`facing`](field@Self::facing).
    pub fn facing(self) -> Self {
        Self { facing: true, ..self }
    }

    /// Sets [`additive`](field@Self::additive).
    pub fn additive(self) -> Self {
        Self { additive: true, ..self }
    }
}

/// This waits for every plugin to be built, so that ours may be added before Bevy's.
pub(crate) fn finish(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    embedded_asset!(app, "swarm.wgsl");
    app.configure_sets(
        PostUpdate,
        FillInstances.after(StepSwarms).after(VisibilitySystems::VisibilityPropagate),
    )
    .add_systems(PostUpdate, instances::fill_all.in_set(FillInstances));
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<upload::GpuSwarms>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipeline::SwarmPipeline>>()
        .add_render_command::<Transparent2d, queue::DrawSwarm>()
        .add_render_command::<Transparent3d, queue::DrawSwarm>()
        .add_systems(RenderStartup, pipeline::init)
        .add_systems(ExtractSchedule, upload::upload)
        .add_systems(Render, queue::queue.in_set(RenderSystems::Queue))
        .add_systems(Render, upload::bind.in_set(RenderSystems::PrepareBindGroups));
}
