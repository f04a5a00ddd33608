//! An X server for a real window.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use bevy::math::UVec2;

use crate::programs::Program;

/// Killed when dropped.
pub struct Display {
    name: String,
    size: String,
    xvfb: Child,
}

impl Display {
    pub fn new(UVec2 { x, y }: UVec2) -> Self {
        let size = format!("{x}x{y}");
        let mut xvfb = Command::new("Xvfb")
            .args(format!("-displayfd 1 -screen 0 {size}x24 -nolisten tcp").split(' '))
            .stdout(Stdio::piped())
            .spawn()
            .expect("Xvfb is missing; scripts/test installs it");
        let number = BufReader::new(xvfb.stdout.take().unwrap()).lines().next();
        Self { name: format!(":{}", number.expect("Xvfb failed").unwrap()), size, xvfb }
    }

    /// The game, filling the display at low quality, once its player is in control.
    pub fn play(&self, data: &Path, arguments: &str) -> Program {
        let arguments = format!("--window {} --quality low {arguments}", self.size);
        // The driver's cache of shaders goes with the data, so that a first start is a first start.
        let cache = data.join("driver").display().to_string();
        let variables = [("DISPLAY", &*self.name), ("MESA_SHADER_CACHE_DIR", &cache)];
        let mut game = Program::start_with("farstep", data, &arguments, &variables);
        game.expect("joined");
        // No window manager is there to give it the keyboard.
        self.xdotool("search --name Farstep windowfocus");
        game
    }

    pub fn xdotool(&self, arguments: &str) {
        let status =
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.name).status();
        assert!(status.expect("xdotool is missing; scripts/test installs it").success());
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        _ = self.xvfb.kill();
        _ = self.xvfb.wait();
    }
}
