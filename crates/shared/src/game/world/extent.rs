/// The map runs from −`EXTENT` to `EXTENT` metres in x and z.
pub const EXTENT: f32 = 1024.0;

#[derive(Debug, thiserror::Error)]
#[error("expected metres from -{EXTENT} to {EXTENT}")]
pub struct OffTheMap;

/// Parses one coordinate of a point on the map.
pub fn coordinate(text: &str) -> Result<f32, OffTheMap> {
    text.parse().ok().filter(|metres: &f32| metres.abs() <= EXTENT).ok_or(OffTheMap)
}
