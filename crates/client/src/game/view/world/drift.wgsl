// Flecks that the air carries. Each one's place follows from the clock, so none has to settle after a cut.

#import bevy_pbr::{
    mesh_functions::get_world_from_local,
    mesh_view_bindings::{globals, view},
}
#import farstep::shading::{Shaded, shade}

struct Drift {
    // Each biome's share, where the player is and beyond the live gate.
    near: array<vec4<f32>, 3>,
    far: array<vec4<f32>, 3>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> drift: Drift;

struct Fleck {
    @builtin(instance_index) instance: u32,
    @location(0) rolls: vec3<f32>,
    @location(1) velocity: vec3<f32>,
    // From its middle, in metres.
    @location(2) corner: vec2<f32>,
    // Its biome, or -1 for smoke; and how far it wanders.
    @location(3) habits: vec2<f32>,
    @location(5) colour: vec4<f32>,
}

// The weather fills this much round the camera, and repeats beyond it.
const ROOM: vec3<f32> = vec3(56.0, 14.0, 56.0);
const SMOKE_SECONDS: f32 = 6.0;

fn share(biome: u32) -> f32 {
#ifdef VIEW_PROJECTION_NONSTANDARD
    return drift.far[biome / 4u][biome % 4u];
#else
    return drift.near[biome / 4u][biome % 4u];
#endif
}

@vertex
fn vertex(fleck: Fleck) -> Shaded {
    let t = globals.time;
    let wander = fleck.habits.y * sin(t * (0.5 + fleck.rolls.zxy) + 40.0 * fleck.rolls.yzx);
    var centre: vec3<f32>;
    var size: f32;
    if fleck.habits.x < 0.0 {
        let chimney = get_world_from_local(fleck.instance);
        let age = fract(t / SMOKE_SECONDS + fleck.rolls.x + 0.37 * chimney[3].x);
        let scale = length(chimney[0].xyz);
        centre = chimney[3].xyz + scale * age * (fleck.velocity * vec3(age, 1.0, age) + wander);
        size = scale * (0.4 + age) * saturate(age * 12.0) * saturate((1.0 - age) * 2.2);
    } else {
        let place = fract(fleck.rolls + (fleck.velocity * t + wander - view.world_position) / ROOM) - 0.5;
        centre = view.world_position + place * ROOM;
        let edge = 0.5 - max(abs(place.x), max(abs(place.y), abs(place.z)));
        size = saturate(edge * 14.0) * saturate(length(place * ROOM) / 4.0 - 0.8)
            * saturate(12.0 * (share(u32(fleck.habits.x)) - fract(fleck.rolls.x * 91.0)));
    }
    let turn = t * (fleck.rolls.y - 0.5) * 2.0;
    let corner = size * mat2x2(cos(turn), sin(turn), -sin(turn), cos(turn)) * fleck.corner;

    return shade(centre + (view.world_from_view * vec4(corner, 0.0, 0.0)).xyz, vec3(0.0, 1.0, 0.0), fleck.colour, 1.0);
}
