use std::path::{Path, PathBuf};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use farstep_shared::game::console::Answer;
use serde_json::json;

use crate::game::console;

pub(super) fn take(world: &mut World, file: PathBuf) {
    world.spawn(Screenshot::primary_window()).observe(
        move |captured: On<ScreenshotCaptured>, mut commands: Commands| {
            let name = file.display().to_string();
            let outcome = match write(captured.image.clone(), &file) {
                Ok(()) => Ok(Answer::new(format!("Saved {name}."), json!({ "file": name }))),
                Err(why) => Err(console::CommandError::Unwritten(file.clone(), why)),
            };
            commands.queue(|world: &mut World| console::reply(world, outcome));
        },
    );
}

fn write(frame: Image, file: &Path) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    // A frame's alpha is whatever blending left there.
    Ok(frame.try_into_dynamic()?.to_rgb8().save_with_format(file, image::ImageFormat::Png)?)
}
