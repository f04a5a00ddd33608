// Stretches the corner that the scene was drawn in over the whole picture.

@group(0) @binding(0) var picture: texture_2d<f32>;
// The scene's width and height in pixels, and then the window's.
@group(0) @binding(2) var<uniform> sizes: vec4<f32>;

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = max(pixel.xy * sizes.xy / sizes.zw - 0.5, vec2(0.0));
    let last = vec2<i32>(sizes.xy) - 1;
    let low = min(vec2<i32>(at), last);
    let high = min(low + 1, last);
    let share = fract(at);
    let upper = mix(textureLoad(picture, low, 0).rgb, textureLoad(picture, vec2(high.x, low.y), 0).rgb, share.x);
    let lower = mix(textureLoad(picture, vec2(low.x, high.y), 0).rgb, textureLoad(picture, high, 0).rgb, share.x);
    return vec4(mix(upper, lower, share.y), 1.0);
}
