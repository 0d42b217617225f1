//! Putting swarms in the cameras' phases, and the call that draws one.

use bevy_core_pipeline::core_2d::{CORE_2D_DEPTH_FORMAT, Transparent2d};
use bevy_core_pipeline::core_3d::{CORE_3D_DEPTH_FORMAT, Transparent3d, TransparentSortingInfo3d};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParamItem;
use bevy_ecs::system::lifetimeless::{Read, SRes};
use bevy_math::FloatOrd;
use bevy_render::camera::ExtractedCamera;
use bevy_render::render_phase::*;
use bevy_render::render_resource::{PipelineCache, SpecializedRenderPipelines};
use bevy_render::view::{ExtractedView, Msaa, RenderVisibleEntities, ViewUniformOffset};

use super::SwarmSprite;
use super::pipeline::{Key, SwarmPipeline};
use super::upload::GpuSwarms;

pub(super) fn queue(
    swarms: Res<GpuSwarms>,
    views: Query<(&ExtractedView, &ExtractedCamera, &Msaa, &RenderVisibleEntities)>,
    (pipeline, cache): (Res<SwarmPipeline>, Res<PipelineCache>),
    mut pipelines: ResMut<SpecializedRenderPipelines<SwarmPipeline>>,
    (draws_2d, draws_3d): (Res<DrawFunctions<Transparent2d>>, Res<DrawFunctions<Transparent3d>>),
    mut phases_2d: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut phases_3d: ResMut<ViewSortedRenderPhases<Transparent3d>>,
) {
    for (view, camera, msaa, visible) in &views {
        let Some(visible) = visible.get::<SwarmSprite>() else { continue };
        for (&render_entity, &main_entity) in visible.iter_visible() {
            let Some(swarm) = swarms.0.get(&main_entity.id()).filter(|swarm| swarm.count > 0)
            else {
                continue;
            };
            let mut specialize = |depth_format| {
                let (format, samples, space) =
                    (view.target_format, msaa.samples(), camera.compositing_space);
                pipelines.specialize(
                    &cache,
                    &pipeline,
                    Key { style: swarm.style, format, depth_format, samples, space },
                )
            };
            let entity = (render_entity, main_entity);
            if let Some(phase) = phases_2d.get_mut(&view.retained_view_entity) {
                phase.add_transient(Transparent2d {
                    sort_key: FloatOrd(swarm.origin.z),
                    entity,
                    pipeline: specialize(CORE_2D_DEPTH_FORMAT),
                    draw_function: draws_2d.read().id::<DrawSwarm>(),
                    batch_range: 0..1,
                    // It is not one of the extracted sprites.
                    extracted_index: usize::MAX,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: false,
                });
            }
            if let Some(phase) = phases_3d.get_mut(&view.retained_view_entity) {
                phase.add_transient(Transparent3d {
                    sorting_info: TransparentSortingInfo3d::Sorted {
                        mesh_center: swarm.origin,
                        depth_bias: 0.0,
                    },
                    distance: 0.0,
                    entity,
                    pipeline: specialize(CORE_3D_DEPTH_FORMAT),
                    draw_function: draws_3d.read().id::<DrawSwarm>(),
                    batch_range: 0..1,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: false,
                });
            }
        }
    }
}

pub(super) type DrawSwarm = (SetItemPipeline, DrawInstances);

pub(super) struct DrawInstances;

impl<P: PhaseItem> RenderCommand<P> for DrawInstances {
    type Param = SRes<GpuSwarms>;
    type ViewQuery = Read<ViewUniformOffset>;
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        view: &'w ViewUniformOffset,
        _: Option<()>,
        swarms: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some(swarm) = swarms.into_inner().0.get(&item.main_entity().id()) else {
            return RenderCommandResult::Skip;
        };
        let Some(bind_group) = &swarm.bind_group else { return RenderCommandResult::Skip };
        pass.set_bind_group(0, bind_group, &[view.offset]);
        pass.set_vertex_buffer(0, swarm.instances.slice(..));
        pass.draw(0..4, 0..swarm.count);
        RenderCommandResult::Success
    }
}
