// Places a sculpted vertex in the world.

#import bevy_pbr::{forward_io::Vertex, mesh_functions::{get_tag, get_world_from_local}, skinning}
#import farstep::shading::{Shaded, shade}

@vertex
fn vertex(in: Vertex) -> Shaded {
#ifdef LAND
    return shade(in.position, in.normal, in.color, 1.0);
#else
#ifdef SKINNED
    // Each vertex follows one bone.
    let model = skinning::skin_model(in.joint_indices.xxxx, vec4(1.0, 0.0, 0.0, 0.0), in.instance_index);
#else
    let model = get_world_from_local(in.instance_index);
#endif
    // The cofactors turn a normal as the inverse transpose does, and cost less to work out than that does to load.
    let cofactors = mat3x3(cross(model[1].xyz, model[2].xyz), cross(model[2].xyz, model[0].xyz), cross(model[0].xyz, model[1].xyz));
    let opacity = 1.0 - f32(get_tag(in.instance_index)) / 255.0;
    return shade((model * vec4(in.position, 1.0)).xyz, normalize(cofactors * in.normal), in.color, opacity);
#endif
}
