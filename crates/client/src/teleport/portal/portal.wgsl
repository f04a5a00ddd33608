// The portal's veil and rings. They animate from the clock and the cast's progress, with no texture.
// Colours are premultiplied, so light can be added beyond what the alpha hides.

#import bevy_pbr::{forward_io::VertexOutput, mesh_functions::get_tag, mesh_view_bindings::{globals, view}}

struct Portal {
    foot: vec4<f32>,
    top: vec4<f32>,
    tint: vec4<f32>,
    glow: vec4<f32>,
    hot: vec4<f32>,
    pace: f32,
    opacity: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> portal: Portal;

const TAU: f32 = 6.2831853;
const GLYPHS: f32 = 20.0;

// A line's brightness: 1 on the line, falling to 0 at `width` from it.
fn stroke(distance: f32, width: f32) -> f32 {
    return 1.0 - smoothstep(width * 0.45, width, abs(distance));
}

fn clock() -> f32 {
    return globals.time * portal.pace;
}

// From 0 to 1.
fn progress(in: VertexOutput) -> f32 {
    return f32(get_tag(in.instance_index)) / 1000.0;
}

fn hash(n: f32) -> f32 {
    return fract(sin(n * 12.9898) * 43758.547);
}

// The level part of a direction, as a unit vector. `normalize` is undefined for one that points straight up.
fn level(direction: vec3<f32>) -> vec2<f32> {
    return direction.xz / max(length(direction.xz), 1e-5);
}

fn veil(in: VertexOutput) -> vec4<f32> {
    let height = clamp(in.uv.y, 0.0, 1.0);
    let gradient = mix(portal.foot, portal.top, height);
    let alpha = gradient.a * portal.opacity;

    let to_eye = level(view.world_position - in.world_position.xyz);
    let rim = pow(saturate(1.0 - abs(dot(level(in.world_normal), to_eye))), 2.0);
    let angle = in.uv.x * TAU;
    let spiral = pow(saturate(0.5 + 0.5 * sin(3.0 * angle + 9.0 * height - 3.0 * clock())), 14.0);
    let rays = pow(saturate(0.5 + 0.5 * sin(17.0 * angle + 2.0 * sin(5.0 * angle + clock()))), 5.0);
    let light = (0.6 + 1.6 * progress(in)) * spiral + 0.5 * rays * (1.0 - height) + 1.3 * rim + stroke(height, 0.06);

    let colour = gradient.rgb * portal.tint.rgb + portal.glow.rgb + portal.hot.rgb * light;
    return vec4(colour * alpha, alpha);
}

// A stem with two of four branches, different for each index.
fn glyph(at: vec2<f32>, index: f32) -> f32 {
    let inside = step(abs(at.x), 0.2) * step(abs(at.y), 0.2);
    let lean = sign(hash(index) - 0.5);
    let first = stroke(at.y - lean * at.x - 0.2 * (hash(index + 31.0) - 0.3), 0.06);
    let second = stroke(abs(at.x) + at.y * lean - 0.17, 0.06) * step(0.4, hash(index + 7.0));
    return inside * max(stroke(at.x, 0.05), max(first * step(0.0, at.x * lean), second));
}

fn ring(in: VertexOutput) -> vec4<f32> {
    let across = in.uv.y;
    let along = in.uv.x * GLYPHS;
    let marks = glyph(vec2((fract(along) - 0.5) * 0.75, across - 0.48), floor(along));
    let lines = max(stroke(across - 0.82, 0.055), stroke(across - 0.14, 0.035));
    let shimmer = 1.0 + 0.35 * sin(2.0 * in.uv.x * TAU - 2.5 * clock());
    // The glyphs light up in turn, like a dial.
    let lit = mix(0.22, 1.0, saturate(progress(in) * GLYPHS - floor(along)));
    let light = max(lines, marks * lit) * shimmer;

    let band = smoothstep(0.0, 0.16, across) * (1.0 - smoothstep(0.8, 1.0, across));
    let colour = portal.glow.rgb * band * 0.6 + (portal.tint.rgb + portal.hot.rgb) * light * 1.6;
    return vec4(colour, max(band * portal.opacity, min(light, 1.0)));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
#ifdef RING
    return ring(in);
#else
    return veil(in);
#endif
}
