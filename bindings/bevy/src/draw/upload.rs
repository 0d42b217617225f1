//! Each swarm's buffers on the GPU.

use bevy_asset::AssetId;
use bevy_color::ColorToComponents;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_math::Vec3;
use bevy_render::Extract;
use bevy_render::render_asset::RenderAssets;
use bevy_render::render_resource::*;
use bevy_render::renderer::{RenderDevice, RenderQueue};
use bevy_render::texture::{FallbackImage, GpuImage};
use bevy_render::view::ViewUniforms;
use bevy_transform::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::SwarmSprite;
use super::instances::Instances;
use super::pipeline::{Style, SwarmPipeline};
use crate::error::{Cause, report_later};

/// By the swarm's entity in the main world.
#[derive(Resource, Default)]
pub(super) struct GpuSwarms(pub EntityHashMap<GpuSwarm>);

pub(super) struct GpuSwarm {
    pub instances: Buffer,
    pub count: u32,
    uniform: Buffer,
    /// `None` while its image is loading.
    pub bind_group: Option<BindGroup>,
    pub origin: Vec3,
    pub style: Style,
    image: Option<AssetId<Image>>,
    has_reported: bool,
}

/// `Swarm` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    world_from_local: [f32; 16],
    color: [f32; 4],
}

fn buffer(device: &RenderDevice, usage: BufferUsages, size: usize) -> Buffer {
    device.create_buffer(&BufferDescriptor {
        label: Some("swarm"),
        size: size as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

impl GpuSwarm {
    fn report_once(&mut self, commands: &mut Commands, entity: Entity, advice: &'static str) {
        if !std::mem::replace(&mut self.has_reported, true) {
            report_later(commands, entity, Cause::Unsupported(advice));
        }
    }
}

pub(super) fn upload(
    mut commands: Commands,
    swarms: Extract<Query<(Entity, &SwarmSprite, &Instances, &GlobalTransform)>>,
    mut on_gpu: ResMut<GpuSwarms>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    on_gpu.0.retain(|&entity, _| swarms.contains(entity));
    let most_bytes = usize::try_from(device.limits().max_buffer_size).unwrap_or(usize::MAX) & !3;
    for (entity, sprite, &Instances { ref bytes, count, layout }, transform) in &swarms {
        let style = Style { layout, is_disc: sprite.image.is_none(), is_additive: sprite.additive };
        let swarm = on_gpu.0.entry(entity).or_insert_with(|| GpuSwarm {
            instances: buffer(&device, BufferUsages::VERTEX, 0),
            count: 0,
            uniform: buffer(&device, BufferUsages::UNIFORM, size_of::<Uniform>()),
            bind_group: None,
            origin: Vec3::ZERO,
            style,
            image: None,
            has_reported: false,
        });
        let fitting = count.min(most_bytes / layout.stride.max(1));
        if fitting < count {
            let advice =
                "the swarm is too large for one buffer of this GPU, and is drawn in part: split it";
            swarm.report_once(&mut commands, entity, advice);
        }
        (swarm.count, swarm.style, swarm.origin) = (fitting as u32, style, transform.translation());
        swarm.image = sprite.image.as_ref().map(|image| image.id());
        if fitting == 0 {
            continue;
        }

        let bytes = &bytes[..fitting * layout.stride];
        if swarm.instances.size() < bytes.len() as u64 {
            let size = bytes.len().next_power_of_two().min(most_bytes);
            swarm.instances = buffer(&device, BufferUsages::VERTEX, size);
        }
        queue.write_buffer(&swarm.instances, 0, bytes);
        let uniform = Uniform {
            world_from_local: transform.to_matrix().to_cols_array(),
            color: sprite.color.to_linear().to_f32_array(),
        };
        queue.write_buffer(&swarm.uniform, 0, bytemuck::bytes_of(&uniform));
    }
}

pub(super) fn bind(
    mut commands: Commands,
    mut on_gpu: ResMut<GpuSwarms>,
    device: Res<RenderDevice>,
    cache: Res<PipelineCache>,
    pipeline: Res<SwarmPipeline>,
    views: Res<ViewUniforms>,
    images: Res<RenderAssets<GpuImage>>,
    white: Res<FallbackImage>,
) {
    for (&entity, swarm) in &mut on_gpu.0 {
        swarm.bind_group = None;
        let image = swarm.image.map_or(Some(&white.d2), |image| images.get(image));
        let (Some(image), Some(view)) = (image, views.uniforms.binding()) else { continue };
        if !is_plain(&image.texture, &device) {
            let advice =
                "a swarm's image must be 2D, with one layer and a format that can be filtered";
            swarm.report_once(&mut commands, entity, advice);
            continue;
        }
        let entries =
            (view, swarm.uniform.as_entire_binding(), &image.texture_view, &image.sampler);
        let layout = cache.get_bind_group_layout(&pipeline.bindings);
        swarm.bind_group = Some(device.create_bind_group(
            "swarm",
            &layout,
            &BindGroupEntries::sequential(entries),
        ));
    }
}

/// Whether the shader can read it. Binding any other texture would stop the renderer.
fn is_plain(texture: &Texture, device: &RenderDevice) -> bool {
    let sample_type = texture.format().sample_type(None, Some(device.features()));
    texture.dimension() == TextureDimension::D2
        && texture.depth_or_array_layers() == 1
        && sample_type == Some(TextureSampleType::Float { filterable: true })
}
