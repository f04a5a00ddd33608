//! Tests that look at the screen. They need a Vulkan driver, and `window` needs Xvfb and xdotool too.
//! `scripts/test` installs them.

mod cuts;
mod gates;
mod hud;
mod menus;
mod portal;
mod sound;
mod window;
