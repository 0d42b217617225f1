// Draws each member of a swarm as a quad, which is a strip of four vertices.

#import bevy_render::view::View
#import bevy_render::color_operations::{linear_rgb_to_oklab, linear_to_srgb, srgb_to_linear}

struct Swarm {
    world_from_local: mat4x4<f32>,
    color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> swarm: Swarm;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var image_sampler: sampler;

// In 2D the buffer has no z, and the GPU fills in 0.
struct Member {
    @location(0) position: vec3<f32>,
    @location(1) size: f32,
    @location(2) srgba: vec4<f32>,
#ifdef FACING
    @location(3) direction: vec3<f32>,
#endif
}

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, member: Member) -> Corner {
    // The quad's plane, as two vectors in the world that are one of the swarm's units long.
#ifdef IN_3D
    let scale = length(swarm.world_from_local[0].xyz);
    let right = normalize(view.world_from_view[0].xyz) * scale;
    let up = normalize(view.world_from_view[1].xyz) * scale;
#else
    let right = swarm.world_from_local[0].xyz;
    let up = swarm.world_from_local[1].xyz;
#endif
    let center = swarm.world_from_local * vec4(member.position, 1.0);

    let uv = vec2(f32(index & 1u), f32(index >> 1u));
    let pixels = vec2<f32>(textureDimensions(image));
    var offset = (uv - 0.5) * vec2(pixels.x / pixels.y, -1.0) * member.size;

#ifdef FACING
#ifdef IN_3D
    // The way that it moves across the screen: the derivative of clip.xy / clip.w, in pixels.
    let at = view.clip_from_world * center;
    let change = view.clip_from_world * swarm.world_from_local * vec4(member.direction, 0.0);
    let heading = (change.xy * at.w - at.xy * change.w) * view.viewport.zw;
#else
    let heading = member.direction.xy;
#endif
    if dot(heading, heading) > 0.0 {
        let along = normalize(heading);
        offset = along * offset.x + vec2(-along.y, along.x) * offset.y;
    }
#endif

    let clip = view.clip_from_world * (center + vec4(right * offset.x + up * offset.y, 0.0));
    return Corner(clip, uv, swarm.color * vec4(srgb_to_linear(member.srgba.rgb), member.srgba.a));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
#ifdef DISC
    // The edge fades over one pixel.
    let coverage = saturate((0.5 - length(corner.uv - 0.5)) / length(dpdx(corner.uv)) + 0.5);
    let color = corner.color * vec4(1.0, 1.0, 1.0, coverage);
#else
    let color = corner.color * textureSample(image, image_sampler, corner.uv);
#endif

    var rgb = color.rgb;
#ifdef SRGB_OUTPUT
    rgb = linear_to_srgb(rgb);
#endif
#ifdef OKLAB_OUTPUT
    rgb = linear_rgb_to_oklab(rgb);
#endif

    // The blend is premultiplied, so an alpha of 0 adds.
#ifdef ADDITIVE
    return vec4(rgb * color.a, 0.0);
#else
    return vec4(rgb * color.a, color.a);
#endif
}
