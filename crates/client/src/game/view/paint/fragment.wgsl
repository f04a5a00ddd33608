// What each finish adds to a pixel, beyond the colour of its corners.

#import bevy_pbr::mesh_view_bindings::{globals, view}
#import farstep::shading::{Shaded, air, paint, sky}
#ifdef SHADOWED
#import bevy_pbr::shadows::fetch_directional_shadow
#endif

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
fn clearance(seen: vec3<f32>) -> f32 {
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

fn lava(position: vec3<f32>, cover: f32) -> vec3<f32> {
    // Height counts as distance, so that it creeps downhill.
    let at = position.xz + vec2(0.0, -1.0) * (position.y + 0.3 * globals.time);
    let plate = crust(at * 0.62);
    let depth = cover - 0.42 + 0.1 * plate.y;
    if depth < 0.0 {
        discard;
    }
    let gap = max(depth * (0.2 + 0.75 * plate.y * plate.y), 1e-4);
    let melt = mix(vec3(2.2, 1.0, 0.08), vec3(1.5, 0.16, 0.01), smoothstep(0.0, gap, plate.x));
    let rock = mix(vec3(0.3, 0.025, 0.008), vec3(0.03, 0.016, 0.018), smoothstep(gap, gap + 0.16, plate.x));
    return select(rock, melt, plate.x < gap);
}

@fragment
fn fragment(in: Shaded) -> @location(0) vec4<f32> {
#ifdef SKY
    let direction = normalize(in.detail.xyz);
    let cloud = in.colour.a * smoothstep(0.03, 0.16, direction.y);
    return vec4(mix(sky(direction), in.colour.rgb, cloud), 1.0 - air().night * (1.0 - cloud));
#else ifdef NIGHT_SKY
    let direction = normalize(in.detail.xyz);
    let bearing = atan2(direction.x, -direction.z);
    let starlight = stars(bearing, direction.y) * smoothstep(-0.17, -0.1, direction.y);
    return vec4(northern_lights(bearing, direction.y) + starlight, 1.0);
#else ifdef LAVA
    return vec4(mix(lava(in.detail.xyz, saturate(in.detail.w)), in.colour.rgb, saturate(in.fog)), in.colour.a);
#else
#ifdef YIELDING
    let seen = in.detail.xyz;
    if dither(in.position.xy) >= min(in.detail.w, min((length(seen) - 4.5) * 0.8, clearance(seen))) {
        discard;
    }
#endif
    var colour = in.colour.rgb;
#ifdef SHADOWED
    let view_z = (view.view_from_world * in.world_position).z;
    colour += in.sunlight * fetch_directional_shadow(0u, in.world_position, in.normal, view_z, in.position.xy);
#endif
#ifdef WATER
    colour += ripples(in.detail.xz) * saturate(in.detail.w);
#endif
    return vec4(colour, in.colour.a);
#endif
}
