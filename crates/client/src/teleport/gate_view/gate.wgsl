// A gate's opening, its rim, and its light on the ground. Colours are premultiplied.

#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::{globals, view}}

struct Look {
    rim: vec3<f32>,
    open: f32,
    light: vec3<f32>,
    clear: f32,
    size: vec2<f32>,
    fuse: f32,
    pace: f32,
    opacity: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> gate: Look;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var far_side: texture_2d<f32>;

const PI: f32 = 3.14159265;
const SPILL: f32 = 7.0;
// The patterns and the light are designed for a gate of this size, and stretched to fit any other.
const USUAL_SIZE: vec2<f32> = vec2(3.2, 4.4);
// The rim's glow reaches this many metres into the opening.
const INNER_GLOW: f32 = 0.2;
const EMBER: vec3<f32> = vec3(0.5, 0.1, 0.03);

// A smooth step from 1 down to 0. `smoothstep` itself is undefined for falling edges.
fn fade(start: f32, end: f32, x: f32) -> f32 {
    return 1.0 - smoothstep(start, end, x);
}

fn clock() -> f32 {
    return globals.time * gate.pace;
}

// The share of its width that the gate has. It opens as a spark, a slit and then a door that overshoots a little.
fn widened() -> f32 {
    let t = saturate((gate.open - 0.4) / 0.6) - 1.0;
    return 1.0 + t * t * (2.7 * t + 1.7);
}

// How many metres a point is outside the opening. `GateOutline` is the same shape, fully open.
fn outside(at: vec2<f32>) -> f32 {
    let overshoot = 0.5 * min(gate.size.x, USUAL_SIZE.x) * max(widened() - 1.0, 0.0);
    let half = max(0.5 * gate.size.x * min(widened(), 1.0) + overshoot, 0.01);
    let radius = min(half, 0.5 * gate.size.y);
    let risen = smoothstep(0.0, 0.45, gate.open);
    let top = mix(0.5, 1.0, risen) * gate.size.y - radius;
    let bottom = mix(0.5 * gate.size.y, -0.3, risen);
    let core = clamp(at, vec2(radius - half, min(bottom, top)), vec2(half - radius, top));
    return distance(at, core) - radius;
}

fn veil(from_middle: vec2<f32>, edge: f32) -> vec3<f32> {
    let angle = atan2(from_middle.x, from_middle.y);
    let radius = length(from_middle);
    let arms = sin(3.0 * angle + 3.4 * radius - 1.8 * clock());
    let threads = sin(7.0 * angle + 6.0 * radius - 2.6 * clock() + 1.5 * arms);
    let glare = exp(-1.8 * radius) + 0.3 * exp(5.0 * edge);
    let cloth = mix(gate.rim * vec3(0.25, 0.4, 0.7), mix(gate.rim, saturate(gate.light), 0.35), 0.5 + 0.5 * arms);
    return mix(cloth * (0.85 + 0.15 * threads), vec3(1.0), saturate(glare));
}

fn opening(in: VertexOutput, is_front: bool) -> vec4<f32> {
    let edge = outside(in.uv);
    let from_middle = (in.uv / gate.size - vec2(0.0, 0.5)) * USUAL_SIZE;
    var colour = vec4(0.0);
    if is_front && edge < 0.0 {
        var clear = gate.clear;
#ifdef VIEW_PROJECTION_NONSTANDARD
        // This is the far camera, and a gate seen through a gate keeps its veil.
        clear = 0.0;
#endif
        let seen = textureLoad(far_side, vec2<i32>(in.position.xy - view.viewport.xy), 0).rgb;
        if clear == 1.0 && edge < -INNER_GLOW {
            return vec4(seen, 1.0);
        }
        // The veil burns away from the middle.
        let burnt = 4.0 * clear - 0.5 - length(from_middle) + 0.2 * sin(5.0 * atan2(from_middle.x, from_middle.y));
        let flame = 1.5 * fade(0.0, 0.3, abs(burnt)) * step(0.001, clear);
        colour = vec4(mix(veil(from_middle, edge), seen, step(0.0, burnt)) + gate.rim * flame, 1.0);
    }

    // `height` runs along the rim, from 0 at the foot to 1 at the crown. A gate with a lifetime burns down like a fuse.
    let around = atan2(from_middle.x, from_middle.y);
    let height = saturate((2.55 - abs(around)) / 2.55);
    let lit = fade(0.0, 0.02, height - gate.fuse);
    let burning = 2.0 * fade(0.0, 0.05, abs(height - gate.fuse)) * step(gate.fuse, 0.999);
    let tongues = sin(19.0 * around + 2.0 * sin(7.0 * around + 1.3 * clock())) * sin(11.0 * abs(around) + 3.0 * clock());
    let halo = select(
        smoothstep(-INNER_GLOW, 0.0, edge) * smoothstep(-INNER_GLOW, 0.0, edge),
        exp(-edge * (6.0 - 2.5 * tongues)) * fade(0.4, 0.8, edge),
        edge > 0.0,
    );
    let core = fade(0.01, 0.05, abs(edge));
    let flare = 1.0 + 2.5 * fade(0.3, 0.9, gate.open) + burning;
    // From behind the rim is faint, and fades near the camera so as not to hide a traveller who has stepped out.
    let from_behind = 0.45 * smoothstep(4.0, 7.0, distance(in.world_position.xyz, view.world_position));
    let strength = smoothstep(0.0, 0.1, gate.open) * select(from_behind, 1.0, is_front);
    // Only a flare is brighter than white, since bloom would wash out the far side.
    let rim = mix(EMBER * (0.5 * halo + core), mix(gate.rim * halo, vec3(1.0), 0.8 * core), lit) * flare;
    let alpha = halo * strength;
    return colour * (1.0 - alpha) + vec4(rim * strength, alpha);
}

// A fan of the far side's light, with the rim's own close to the sill.
fn spill(at: vec2<f32>) -> vec4<f32> {
    let half = 0.5 * USUAL_SIZE.x * widened();
    let fan = fade(-0.25 - 0.2 * at.y, 0.25 + 0.3 * at.y, abs(at.x) - half - 0.35 * at.y);
    let rays = 0.9 + 0.1 * sin(9.0 * at.x / (3.0 + at.y) * PI + 0.7 * clock());
    let fall = 1.0 - at.y / SPILL;
    let light = fan * fall * fall * rays * saturate(widened());
    let sill = fan * exp(-3.0 * at.y) * saturate(widened());
    return vec4(0.75 * gate.light * light + 0.6 * gate.rim * sill, 0.6 * light);
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    if in.world_normal.y > 0.5 {
        // Under MSAA a pixel's centre can lie outside the quad, and from afar that is many metres outside.
        return spill(clamp(in.uv, vec2(-SPILL, 0.0), vec2(SPILL)));
    }
    return opening(in, is_front) * gate.opacity;
}
