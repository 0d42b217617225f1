//! The render pipelines that draw swarms.

use std::mem::offset_of;

use bevy_asset::{AssetServer, Handle, load_embedded_asset};
use bevy_camera::CompositingSpace;
use bevy_ecs::prelude::*;
use bevy_mesh::VertexBufferLayout;
use bevy_render::render_resource::binding_types::{
    sampler, texture_2d, uniform_buffer, uniform_buffer_sized,
};
use bevy_render::render_resource::*;
use bevy_render::view::ViewUniform;
use bevy_shader::Shader;

use super::instances::Layout;
use crate::Look;

#[derive(Resource)]
pub(super) struct SwarmPipeline {
    pub bindings: BindGroupLayoutDescriptor,
    shader: Handle<Shader>,
}

pub(super) fn init(mut commands: Commands, assets: Res<AssetServer>) {
    let entries = BindGroupLayoutEntries::sequential(
        ShaderStages::VERTEX_FRAGMENT,
        (
            uniform_buffer::<ViewUniform>(true),
            uniform_buffer_sized(false, None),
            texture_2d(TextureSampleType::Float { filterable: true }),
            sampler(SamplerBindingType::Filtering),
        ),
    );
    commands.insert_resource(SwarmPipeline {
        bindings: BindGroupLayoutDescriptor::new("swarm", &entries),
        shader: load_embedded_asset!(assets.as_ref(), "swarm.wgsl"),
    });
}

/// What a swarm's pipeline depends on, apart from the camera.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Style {
    pub layout: Layout,
    pub is_disc: bool,
    pub is_additive: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub style: Style,
    pub format: TextureFormat,
    pub depth_format: TextureFormat,
    pub samples: u32,
    pub space: Option<CompositingSpace>,
}

fn instance_attributes(layout: Layout) -> VertexBufferLayout {
    let vector = if layout.is_3d() { VertexFormat::Float32x3 } else { VertexFormat::Float32x2 };
    let fields = [
        (vector, 0),
        (VertexFormat::Float32, layout.look_offset + offset_of!(Look, size)),
        (VertexFormat::Unorm8x4, layout.look_offset + offset_of!(Look, color)),
    ];
    let fields = fields.into_iter().chain(layout.is_facing.then_some((vector, layout.vector)));
    let attribute = |((format, offset), shader_location)| VertexAttribute {
        format,
        offset: offset as u64,
        shader_location,
    };
    VertexBufferLayout {
        array_stride: layout.stride as u64,
        step_mode: VertexStepMode::Instance,
        attributes: fields.zip(0..).map(attribute).collect(),
    }
}

impl SpecializedRenderPipeline for SwarmPipeline {
    type Key = Key;

    fn specialize(&self, key: Key) -> RenderPipelineDescriptor {
        let Style { layout, is_disc, is_additive } = key.style;
        let switches = [
            ("IN_3D", layout.is_3d()),
            ("FACING", layout.is_facing),
            ("DISC", is_disc),
            ("ADDITIVE", is_additive),
            ("SRGB_OUTPUT", key.space == Some(CompositingSpace::Srgb)),
            ("OKLAB_OUTPUT", key.space == Some(CompositingSpace::Oklab)),
        ];
        let shader_defs: Vec<_> =
            switches.iter().filter(|(_, is_on)| *is_on).map(|&(name, _)| name.into()).collect();
        RenderPipelineDescriptor {
            label: Some("swarm".into()),
            layout: vec![self.bindings.clone()],
            vertex: VertexState {
                shader: self.shader.clone(),
                shader_defs: shader_defs.clone(),
                buffers: vec![instance_attributes(layout)],
                ..Default::default()
            },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                shader_defs,
                targets: vec![Some(ColorTargetState {
                    format: key.format,
                    blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: ColorWrites::ALL,
                })],
                ..Default::default()
            }),
            primitive: PrimitiveState {
                topology: PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            // Bevy's depth is greater when nearer.
            depth_stencil: Some(DepthStencilState {
                format: key.depth_format,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: StencilState::default(),
                bias: DepthBiasState::default(),
            }),
            multisample: MultisampleState { count: key.samples, ..Default::default() },
            ..Default::default()
        }
    }
}
