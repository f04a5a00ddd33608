// Vertex colour under one sun and a tinted sky, fading into the horizon. Every face is flat, so light and fog are
// worked out at its corners, and most finishes leave a pixel nothing to do.
// A vertex's alpha is 1 for plain paint, falls as it glows, and rises to 2 as it clears.

#define_import_path farstep::shading

#import bevy_pbr::mesh_view_bindings::{globals, view}

struct Air {
    horizon: vec3<f32>,
    fog_start: f32,
    zenith: vec3<f32>,
    fog_end: f32,
    sun: vec3<f32>,
    dusk: f32,
    sunlight: vec3<f32>,
    shade: vec3<f32>,
    night: f32,
}

struct Paint {
    air: Air,
    far_air: Air,
    focus: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> paint: Paint;

const BRIGHTEST_GLOW: f32 = 4.0;
const BRIGHTEST_PAINT: f32 = 1.1;

fn air() -> Air {
#ifdef VIEW_PROJECTION_NONSTANDARD
    // Only the camera beyond a gate has such a projection.
    return paint.far_air;
#else
    return paint.air;
#endif
}

struct Shaded {
    @builtin(position) position: vec4<f32>,
    // Where it is opaque, its alpha is 1 less the share of the northern lights that shows through it. Under MSAA a
    // pixel's centre can lie outside its triangle, where a colour would run on past its vertices'.
    @location(0) @interpolate(perspective, centroid) colour: vec4<f32>,
#ifdef DETAILED
    // What the finish's pixels need. See `shade`.
    @location(1) detail: vec4<f32>,
#endif
#ifdef SHADOWED
    // What the sun adds to `colour` where no shadow falls.
    @location(2) @interpolate(perspective, centroid) sunlight: vec3<f32>,
    @location(3) world_position: vec4<f32>,
    @location(4) normal: vec3<f32>,
#endif
#ifdef LAVA
    @location(2) fog: f32,
#endif
}

fn sky(direction: vec3<f32>) -> vec3<f32> {
    let sunward = saturate(dot(direction, air().sun));
    let cubed = sunward * sunward * sunward;
    return mix(air().horizon, air().zenith, smoothstep(0.02, 0.5, direction.y)) + air().sunlight * 0.22 * cubed * cubed;
}

fn see_through(at: vec3<f32>, colour: vec4<f32>) -> vec4<f32> {
#ifdef HALO
    let flicker = 1.0 + 0.07 * sin(9.0 * globals.time + 0.4 * (at.x + at.z));
    return vec4(colour.rgb * air().dusk * flicker, 0.0);
#else ifdef LIGHT
    // It hides a little too, or it would not show against snow.
    return vec4(colour.rgb, min(0.7 * max(colour.r, max(colour.g, colour.b)), 0.85));
#else
    return vec4(0.0, 0.0, 0.0, colour.r);
#endif
}

// The light of the sky, and sunlight that the ground throws back, which keeps the faces of a shaded wall apart.
fn ambient(normal: vec3<f32>) -> vec3<f32> {
    let sun = air().sun;
    let bounce = 0.13 * max(dot(normal, vec3(sun.z - 0.5 * sun.x, -0.3, -sun.x - 0.5 * sun.z)), 0.0);
    return air().shade * (0.86 + 0.14 * normal.y) + air().sunlight * bounce;
}

// `at` and `normal` are in world space. Only yielding paint heeds `opacity`.
fn shade(at: vec3<f32>, normal: vec3<f32>, tint: vec4<f32>, opacity: f32) -> Shaded {
    let colour = clamp(tint, vec4(0.0), vec4(vec3(BRIGHTEST_PAINT), 1.0));
    let offset = at - view.world_position;
    let direction = normalize(offset);
    let fog = smoothstep(air().fog_start, air().fog_end, length(offset.xz));
    // The lights hang behind the mountains, so they show only where the fog is all but total.
    let alpha = 1.0 - air().night * fog * smoothstep(0.9, 1.0, fog);

    var out: Shaded;
    out.position = view.clip_from_world * vec4(at, 1.0);
#ifdef BEACON
    // It fades before the sky's dome would cut it off.
    out.colour = vec4(colour.rgb, 0.9 * colour.r) * (1.0 - smoothstep(300.0, 380.0, length(offset.xz)));
#else ifdef NIGHT_SKY
    out.detail = vec4(offset, 0.0);
#else ifdef BLEND_PREMULTIPLIED_ALPHA
    out.colour = see_through(at, colour) * (1.0 - fog);
#else ifdef SKY
    // Red is 0 on the dome and 1 on a cloud.
    let white = air().horizon * 0.6 + air().sunlight * (0.42 + 0.16 * normal.y);
    out.colour = vec4(white, 0.85 * colour.r * (1.0 - air().night));
    out.detail = vec4(offset, 0.0);
#else ifdef LAVA
    out.colour = vec4(sky(direction), alpha);
    out.detail = vec4(at, colour.r);
    out.fog = fog;
#else
    let glow = (1.0 - colour.a) * BRIGHTEST_GLOW;
    var own = colour.rgb * mix(ambient(normal), vec3(glow), min(glow, 1.0));
    var sunlight = colour.rgb * air().sunlight * max(dot(normal, air().sun), 0.0) * saturate(1.0 - glow) * (1.0 - fog);
#ifdef WATER
    let glancing = pow(saturate(1.0 - abs(direction.y)), 5.0);
    own = mix(own, air().horizon, 0.45 * glancing);
    sunlight *= 1.0 - 0.45 * glancing;
    out.detail = vec4(at, (1.0 - glancing) * (1.0 - fog));
#else ifdef YIELDING
    out.detail = vec4((view.view_from_world * vec4(at, 1.0)).xyz, opacity * saturate(2.001 - tint.a));
#endif
    out.colour = vec4(mix(own, sky(direction), fog), alpha);
#ifdef SHADOWED
    out.sunlight = sunlight;
    out.world_position = vec4(at, 1.0);
    out.normal = normal;
#else
    out.colour += vec4(sunlight, 0.0);
#endif
#endif
    return out;
}
