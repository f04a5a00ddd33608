// Vertex colour under one sun and a tinted sky, fading into the horizon.
// A vertex's alpha is 1 for plain paint, falls as it glows, and rises to 2 as it clears.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::get_tag,
    mesh_view_bindings::{globals, lights, view},
    mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT,
    shadows::fetch_directional_shadow,
}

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

fn stars(bearing: f32, height: f32) -> f32 {
    let at = vec2(bearing, height) * 46.0;
    let roll = fract(sin(dot(floor(at), vec2(12.9898, 78.233))) * 437.5453);
    let centre = 0.2 + 0.6 * fract(roll * vec2(17.0, 59.0));
    let twinkle = 0.75 + 0.25 * sin(2.0 * globals.time + 90.0 * roll);
    return (1.0 - smoothstep(0.02, 0.13, distance(fract(at), centre))) * smoothstep(0.6, 1.0, roll) * twinkle;
}

// Three curtains. The lowest hang below the level, where a gate seen from above looks out over a drop.
fn northern_lights(bearing: f32, height: f32) -> vec3<f32> {
    let t = globals.time;
    var light = vec3(0.0);
    for (var curtain = 0.0; curtain < 3.0; curtain += 1.0) {
        let fold = sin(13.0 * bearing + 2.3 * curtain - 0.21 * t);
        let hem = 0.105 * curtain - 0.13 + 0.05 * sin(5.0 * bearing + 1.9 * curtain + 0.13 * t + 0.6) + 0.016 * fold;
        let rise = height - hem;
        let rays = 0.72 + 0.28 * sin(110.0 * bearing + 7.0 * fold + 3.0 * sin(41.0 * bearing + 0.5 * t));
        let glow = smoothstep(-0.012, 0.008, rise) * exp(-max(rise, 0.0) * (30.0 - 6.0 * curtain) * (1.6 - rays));
        let swell = 0.62 + 0.38 * sin(3.0 * bearing + 2.4 * curtain - 0.3 * t + 1.5);
        light += glow * rays * swell * mix(vec3(0.05, 0.95, 0.36), vec3(0.6, 0.1, 0.95), saturate(rise * 11.0 - 0.1));
    }
    return light;
}

fn sky(direction: vec3<f32>, bare: f32) -> vec3<f32> {
    var colour = mix(air().horizon, air().zenith, smoothstep(0.02, 0.5, direction.y));
    colour += air().sunlight * 0.22 * pow(saturate(dot(direction, air().sun)), 6.0);
    if air().night * bare > 0.0 {
        let bearing = atan2(direction.x, -direction.z);
        let starlight = stars(bearing, direction.y) * smoothstep(-0.17, -0.1, direction.y);
        colour += air().night * bare * (northern_lights(bearing, direction.y) + starlight);
    }
    return colour;
}

fn sunlit(in: VertexOutput, normal: vec3<f32>) -> f32 {
    let sun = &lights.directional_lights[0];
    var lit = max(dot(normal, air().sun), 0.0);
    if ((*sun).flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
        let view_z = (view.view_from_world * in.world_position).z;
        lit *= fetch_directional_shadow(0u, in.world_position, normal, view_z, in.position.xy);
    }
    return lit;
}

// From 0 to 1, evenly spread over any few pixels.
fn dither(pixel: vec2<f32>) -> f32 {
    return fract(dot(floor(pixel), vec2(0.7548777, 0.5698403)));
}

// Crests of light that drift over the water.
fn ripples(at: vec2<f32>) -> f32 {
    let t = globals.time;
    let swell = sin(at.x * 0.55 + t * 0.8 + 1.7 * sin(at.y * 0.31 - t * 0.4));
    let chop = sin(at.y * 1.3 - t * 0.6 + 1.3 * sin(at.x * 0.43 + t * 0.5));
    return 0.03 * swell + 0.22 * smoothstep(0.86, 0.9, swell * chop);
}

// From 0 for what stands between the camera and the player, to 1 and more for what is clear of that.
// `Paint::dissolves` has the same numbers.
fn clearance(position: vec4<f32>) -> f32 {
    let seen = (view.view_from_world * position).xyz;
    let at_the_player = seen.xy * paint.focus / -seen.z + vec2(0.0, 0.8);
    let aside = (length(at_the_player / vec2(1.3, 1.75)) - 1.0) * 3.0;
    return max(aside, (-seen.z - paint.focus + 1.3) * 2.0);
}

// Plates of crust that drift on the melt. Returns the distance to a crack, and a number for the plate.
fn crust(at: vec2<f32>) -> vec2<f32> {
    var nearest = vec3(9.0, 9.0, 0.0);
    for (var index = 0; index < 9; index++) {
        let plate = floor(at) + vec2(f32(index % 3), f32(index / 3)) - 1.0;
        let rolls = fract(sin(vec2(dot(plate, vec2(1.27, 3.11)), dot(plate, vec2(2.69, 1.83)))) * 437.58);
        let away = distance(at, plate + 0.5 + 0.4 * sin(6.283 * rolls + 0.25 * globals.time));
        nearest = select(vec3(nearest.x, min(nearest.y, away), nearest.z), vec3(away, nearest.x, rolls.x), away < nearest.x);
    }
    return vec2(nearest.y - nearest.x, nearest.z);
}

#ifdef LAVA
fn lava(in: VertexOutput) -> vec3<f32> {
    // Height counts as distance, so that it creeps downhill.
    let at = in.world_position.xz + vec2(0.0, -1.0) * (in.world_position.y + 0.3 * globals.time);
    let plate = crust(at * 0.62);
    let depth = in.color.r - 0.42 + 0.1 * plate.y;
    if depth < 0.0 {
        discard;
    }
    let gap = max(depth * (0.2 + 0.75 * plate.y * plate.y), 1e-4);
    let melt = mix(vec3(2.2, 1.0, 0.08), vec3(1.5, 0.16, 0.01), smoothstep(0.0, gap, plate.x));
    let rock = mix(vec3(0.3, 0.025, 0.008), vec3(0.03, 0.016, 0.018), smoothstep(gap, gap + 0.16, plate.x));
    return select(rock, melt, plate.x < gap);
}
#endif

fn see_through(in: VertexOutput) -> vec4<f32> {
#ifdef HALO
    let flicker = 1.0 + 0.07 * sin(9.0 * globals.time + 0.4 * (in.world_position.x + in.world_position.z));
    return vec4(in.color.rgb * air().dusk * flicker, 0.0);
#else ifdef LIGHT
    // It hides a little too, or it would not show against snow.
    return vec4(in.color.rgb, min(0.7 * max(in.color.r, max(in.color.g, in.color.b)), 0.85));
#else
    return vec4(0.0, 0.0, 0.0, in.color.r);
#endif
}

fn lit(in: VertexOutput) -> vec3<f32> {
    let normal = normalize(in.world_normal);
    // Sunlight that the ground throws back keeps the faces of a shaded wall apart.
    let bounce = 0.13 * max(dot(normal, vec3(air().sun.z - 0.5 * air().sun.x, -0.3, -air().sun.x - 0.5 * air().sun.z)), 0.0);
    let light = air().shade * (0.86 + 0.14 * normal.y) + air().sunlight * (sunlit(in, normal) + bounce);
    let glow = (1.0 - in.color.a) * BRIGHTEST_GLOW;
    return in.color.rgb * mix(light, vec3(glow), min(glow, 1.0));
}

@fragment
fn fragment(interpolated: VertexOutput) -> @location(0) vec4<f32> {
    // Under MSAA a pixel's centre can lie outside its triangle, where a colour runs on past its vertices'.
    var in = interpolated;
    in.color = clamp(in.color, vec4(0.0), vec4(vec3(BRIGHTEST_PAINT), 1.0));
    let offset = in.world_position.xyz - view.world_position;
    let distance = length(offset);
    let direction = offset / distance;
    let fog = smoothstep(air().fog_start, air().fog_end, length(offset.xz));

#ifdef BEACON
    // It fades before the sky's dome would cut it off.
    return vec4(in.color.rgb, 0.9 * in.color.r) * (1.0 - smoothstep(300.0, 380.0, length(offset.xz)));
#else ifdef BLEND_PREMULTIPLIED_ALPHA
    return see_through(in) * (1.0 - fog);
#else ifdef SKY
    // Red is 0 on the dome and 1 on a cloud.
    let cloud = in.color.r * smoothstep(0.03, 0.16, direction.y) * (1.0 - air().night);
    let white = air().horizon * 0.6 + air().sunlight * (0.42 + 0.16 * in.world_normal.y);
    // No light hangs lower. It must vary by pixel: where uniforms alone skip most of a shader, lavapipe 22 compiles it
    // again for every frame, and never frees it.
    let bare = step(-0.21, direction.y);
    return vec4(mix(sky(direction, bare), white, cloud * 0.85), 1.0);
#else
#ifdef YIELDING
    let opacity = (1.0 - f32(get_tag(in.instance_index)) / 255.0) * saturate(2.001 - interpolated.color.a);
    if dither(in.position.xy) >= min(opacity, min((distance - 4.5) * 0.8, clearance(in.world_position))) {
        discard;
    }
#endif

#ifdef LAVA
    var colour = lava(in);
#else
    var colour = lit(in);
#endif
#ifdef WATER
    let glancing = pow(saturate(1.0 - abs(direction.y)), 5.0);
    colour = mix(colour, air().horizon, 0.45 * glancing) + ripples(in.world_position.xz) * (1.0 - glancing);
#endif
    if fog > 0.0 {
        // The lights hang behind the mountains, so they show only where the fog is all but total.
        colour = mix(colour, sky(direction, smoothstep(0.9, 1.0, fog)), fog);
    }
    return vec4(colour, 1.0);
#endif
}
