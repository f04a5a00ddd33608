//! Tests that look at the screen. They need a Vulkan driver, and `window` needs Xvfb and xdotool too.
//! `scripts/test` installs them.

mod camera;
mod cast_view;
mod clicks;
mod cuts;
mod favourites;
mod gates;
mod gpu;
mod hud;
mod languages;
mod layout;
mod menus;
mod mouse;
mod party;
mod portal;
mod resolution;
mod rules;
mod shaders;
mod sound;
mod spaces;
mod window;
mod worlds;
