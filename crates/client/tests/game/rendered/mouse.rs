//! A mouse for a [`Theatre`]. It sends the events that a window would, and nothing is drawn.

use bevy::{
    camera::RenderTarget,
    input::{
        ButtonState,
        mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
    window::WindowEvent,
};
use farstep_client::teleport::GateCamera;

use crate::{harness::*, theatre::Theatre};

/// What the console's `ui` says of a widget.
#[derive(Clone, Debug)]
pub struct Widget {
    pub label: String,
    /// The part of it that shows.
    pub rect: Rect,
    pub is_button: bool,
    pub is_selected: bool,
}

impl Theatre {
    /// Unlit, in a window of 1280 by 720.
    pub fn with_a_mouse(settings: &[&str]) -> Self {
        let mut theatre = Self::unlit(settings);
        theatre.resize(UVec2::new(1280, 720));
        theatre
    }

    pub fn resize(&mut self, size: UVec2) {
        let (window, world) = (self.window(), self.client());
        world.get_mut::<Window>(window).unwrap().resolution.set_physical_resolution(size.x, size.y);
        let mut cameras =
            world.query_filtered::<(&mut RenderTarget, &mut Projection), With<GateCamera>>();
        let (mut target, mut projection) = cameras.single_mut(world).unwrap();
        *target = RenderTarget::default();
        // This has the camera measure its target again.
        projection.set_changed();
        self.advance(4 * STEP);
    }

    fn window(&mut self) -> Entity {
        let world = self.client();
        world.query_filtered::<Entity, With<Window>>().single(world).unwrap()
    }

    /// From the top of the screen down.
    pub fn widgets(&mut self) -> Vec<Widget> {
        let ada = self.ada;
        self.say(ada, "ui");
        let reply = self.expect(ada, "ui");
        let widgets = reply["widgets"].as_array().unwrap().iter().map(|it| {
            let [x, y, width, height] =
                [0, 1, 2, 3].map(|side| it["rect"][side].as_f64().unwrap() as f32);
            Widget {
                label: it["label"].as_str().unwrap().into(),
                rect: Rect::new(x, y, x + width, y + height),
                is_button: it["role"] == "button",
                is_selected: it["selected"] == true,
            }
        });
        widgets.collect()
    }

    /// The highest button whose label starts so, or else the highest text.
    #[track_caller]
    pub fn widget(&mut self, label: &str) -> Widget {
        let widgets = self.widgets();
        let found =
            widgets.iter().filter(|it| it.label.starts_with(label)).min_by_key(|it| !it.is_button);
        found.unwrap_or_else(|| panic!("there is no {label} among {widgets:#?}")).clone()
    }

    /// Where on the screen a point of the world is.
    pub fn pixel_of(&mut self, point: Vec3) -> Vec2 {
        let world = self.client();
        let mut cameras = world.query_filtered::<(&Camera, &GlobalTransform), With<GateCamera>>();
        let (camera, eye) = cameras.single(world).unwrap();
        camera.world_to_viewport(eye, point).unwrap()
    }

    /// No frame passes in this, nor in [`Self::button`] and [`Self::tap`].
    pub fn move_to(&mut self, position: Vec2) {
        let (window, world) = (self.window(), self.client());
        world.get_mut::<Window>(window).unwrap().set_cursor_position(Some(position));
        world.write_message(WindowEvent::from(CursorMoved { window, position, delta: None }));
    }

    pub fn button(&mut self, state: ButtonState) {
        let input = MouseButtonInput { button: MouseButton::Left, state, window: self.window() };
        self.client().write_message(WindowEvent::from(input));
    }

    pub fn tap(&mut self, position: Vec2) {
        self.move_to(position);
        self.button(ButtonState::Pressed);
        self.button(ButtonState::Released);
    }

    pub fn click_at(&mut self, position: Vec2) {
        self.tap(position);
        self.advance(3 * STEP);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let middle = self.widget(label).rect.center();
        self.click_at(middle);
    }

    pub fn scroll_down(&mut self, position: Vec2, notches: f32) {
        self.move_to(position);
        let (unit, window, phase) = (MouseScrollUnit::Line, self.window(), TouchPhase::Moved);
        let wheel = MouseWheel { unit, x: 0.0, y: -notches, window, phase };
        self.client().write_message(WindowEvent::from(wheel));
        self.advance(2 * STEP);
    }
}
