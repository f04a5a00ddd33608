use super::preferences::*;
use bevy::prelude::*;
pub fn start_engine(_: &mut App, _: UVec2) -> Result<(), String> {
    Ok(())
}
pub fn add(_: &mut App, _: Preferences, _: Option<Quality>) -> Result<(), String> {
    Ok(())
}
