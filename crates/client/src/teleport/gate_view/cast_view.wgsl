// The disc under the player's own cast. Colours are premultiplied.

#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::{globals, view}}

struct Look {
    rim: vec3<f32>,
    clear: f32,
    pace: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> disc: Look;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var far_side: texture_2d<f32>;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    var clear = disc.clear;
#ifdef VIEW_PROJECTION_NONSTANDARD
    // This is the far camera, which cannot show its own picture.
    clear = 0.0;
#endif
    let clock = globals.time * disc.pace;
    let radius = length(in.uv);
    let angle = atan2(in.uv.x, in.uv.y);
    let arms = 0.5 + 0.5 * sin(3.0 * angle + 7.0 * radius - 1.8 * clock);
    let veil = vec4(disc.rim * (0.12 + 0.3 * arms), 0.45);

    // The veil burns away from the middle.
    let burnt = 1.3 * clear - 0.1 - radius + 0.05 * sin(5.0 * angle + clock);
    let flame = (1.0 - smoothstep(0.0, 0.08, abs(burnt))) * step(0.001, clear);
    let seen = textureLoad(far_side, vec2<i32>(in.position.xy - view.viewport.xy), 0).rgb;
    let colour = select(veil, vec4(seen, 1.0), burnt > 0.0) + vec4(disc.rim * 1.5 * flame, 0.0);
    let edge = smoothstep(0.9, 1.0, radius);
    return mix(colour, vec4(disc.rim, 1.0), edge) * step(radius, 1.0);
}
