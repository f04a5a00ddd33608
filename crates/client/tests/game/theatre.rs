//! The whole client, view and all, drawing into an image. Each step of the game is one frame.

use std::{
    ops::{Deref, DerefMut},
    path::Path,
};

use bevy::{
    app::TerminalCtrlCHandlerPlugin,
    camera::RenderTarget,
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKey},
    },
    input_focus::tab_navigation::TabNavigationPlugin,
    log::LogPlugin,
    pbr::PreparedMaterial,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        erased_render_asset::ErasedRenderAssets,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
    },
    window::WindowResolution,
    winit::WinitPlugin,
};
use bevy_hanabi::EffectAsset;
use farstep_client::{
    game::{
        play::streaming::CellJobs,
        preferences::{Lesson, Preferences, Quality},
        view,
    },
    teleport::{GateCamera, GateViewSystems},
};
use farstep_shared::game::content::{Content, Source};
use image::RgbImage;

use super::harness::{CONTENT, Game, Player, seconds};

pub struct Theatre {
    game: Game,
    /// The player who is drawn for.
    pub ada: Player,
    screen: Handle<Image>,
    size: UVec2,
}

#[derive(Resource)]
struct Tripod(Option<Transform>);

fn mount(tripod: If<Res<Tripod>>, mut camera: Single<&mut Transform, With<GateCamera>>) {
    **camera = tripod.0.0.unwrap_or(**camera);
}

impl Theatre {
    /// Ada is in control, and has no hints to see. A cell takes 400 ms.
    pub fn new(settings: &[&str], size: UVec2, quality: Quality) -> Self {
        Self::of(Game::with(settings), CONTENT.clone(), size, quality)
    }

    /// The same, in a game of your own that has this content.
    pub fn of(game: Game, content: Content, size: UVec2, quality: Quality) -> Self {
        Self::starring("ada", game, content, size, quality)
    }

    /// The same, with the content of this folder.
    pub fn with_assets(assets: &Path, size: UVec2) -> Self {
        let source = Source::Folder(assets.into());
        let content = source.load().unwrap_or_else(|faults| panic!("{faults}"));
        let mut game = Game::start(&[], source, 1);
        game.op("reload");
        Self::of(game, content, size, Quality::Low)
    }

    pub fn starring(
        name: &str,
        mut game: Game,
        content: Content,
        size: UVec2,
        quality: Quality,
    ) -> Self {
        let window = Window { resolution: WindowResolution::new(size.x, size.y), ..default() };
        let engine = DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>()
            .disable::<LogPlugin>();
        let mut app = App::new();
        app.add_plugins((engine, TabNavigationPlugin));
        let mut image =
            Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let screen = app.world_mut().add_asset(image);
        let target = RenderTarget::Image(screen.clone().into());
        app.add_observer(move |add: On<Add, GateCamera>, mut commands: Commands| {
            commands.entity(add.entity).insert((target.clone(), IsDefaultUiCamera));
        });

        let flags = view::Flags { quality: Some(quality), ..default() };
        let ada = game.client_in(app, name, name, content, |app| {
            view::add(app, Preferences { learned: Lesson::ALL.into(), ..default() }, flags);
            app.add_systems(Update, mount.after(view::ViewSystems::Camera).before(GateViewSystems));
            app.insert_resource(CellJobs::Paced(seconds(0.4)));
        });
        game.rejoin(ada);
        Self { game, ada, screen, size }
    }

    /// For tests that read labels, and no pixels. Teleports are quick, unless `settings` say otherwise.
    pub fn unlit(settings: &[&str]) -> Self {
        let hasty = [
            "home.cast=200ms",
            "spell.flight=200ms",
            "death.pose=100ms",
            "transition.fade_out=50ms",
            "transition.fade_in=50ms",
            "transition.min_black=0s",
        ];
        let mut theatre =
            Self::new(&[&hasty, settings].concat(), UVec2::new(480, 270), Quality::Low);
        theatre.draw(false);
        theatre
    }

    pub fn shows(&mut self, words: &str) -> bool {
        self.game.say(self.ada, "ui");
        self.game.expect(self.ada, "ui")["widgets"].to_string().contains(words)
    }

    pub fn client(&mut self) -> &mut World {
        self.game.world(self.ada)
    }

    /// Frames that are not drawn are much quicker.
    pub fn draw(&mut self, drawn: bool) {
        let world = self.client();
        world
            .query_filtered::<&mut Camera, With<GateCamera>>()
            .iter_mut(world)
            .for_each(|mut camera| camera.is_active = drawn);
    }

    pub fn await_gpu(&mut self) {
        self.client().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
    }

    /// What the latest frame drew.
    pub fn picture(&mut self) -> RgbImage {
        let renderer = self.game.app(self.ada).sub_app(RenderApp).world();
        let (device, UVec2 { x: width, y: height }) =
            (renderer.resource::<RenderDevice>(), self.size);
        let texture =
            &renderer.resource::<RenderAssets<GpuImage>>().get(&self.screen).unwrap().texture;
        let stride = RenderDevice::align_copy_bytes_per_row(4 * width as usize) as u32;
        let buffer = device.create_buffer(&BufferDescriptor {
            label: None,
            size: (stride * height).into(),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout =
            TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = device.create_command_encoder(&default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        renderer.resource::<RenderQueue>().submit([encoder.finish()]);
        buffer.slice(..).map_async(MapMode::Read, Result::unwrap);
        self.await_gpu();
        let bytes = buffer.slice(..).get_mapped_range();
        RgbImage::from_fn(width, height, |x, y| {
            let at = (y * stride + 4 * x) as usize;
            [bytes[at], bytes[at + 1], bytes[at + 2]].into()
        })
    }

    /// Holds a key down for so many frames.
    pub fn press(&mut self, key_code: KeyCode, frames: u32) {
        for (state, frames) in [(ButtonState::Pressed, frames), (ButtonState::Released, 1)] {
            let (logical_key, window) =
                (Key::Unidentified(NativeKey::Unidentified), Entity::PLACEHOLDER);
            self.client().write_message(KeyboardInput {
                key_code,
                logical_key,
                state,
                text: None,
                repeat: false,
                window,
            });
            (0..frames).for_each(|_| self.step());
        }
    }

    /// Activates the button that a screen reader calls this.
    #[track_caller]
    pub fn activate(&mut self, label: &str) {
        let world = self.client();
        let mut buttons = world.query_filtered::<(Entity, &bevy::a11y::AccessibilityNode), With<bevy::ui_widgets::Button>>();
        let found = buttons
            .iter(world)
            .find(|(_, node)| node.label().is_some_and(|own| own.starts_with(label)));
        let (entity, _) = found.unwrap_or_else(|| panic!("there is no button {label}"));
        world.trigger(bevy::ui_widgets::Activate { entity });
        world.flush();
        self.advance(seconds(0.1));
    }

    /// Puts the camera here, or with `None` back on its orbit.
    pub fn look_from(&mut self, pose: Option<Transform>) {
        self.client().insert_resource(Tripod(pose));
    }

    /// Meshes, materials of every type, images and particle effects.
    pub fn count_assets(&mut self) -> usize {
        let renderer = self.game.app(self.ada).sub_app(RenderApp).world();
        let materials = renderer.resource::<ErasedRenderAssets<PreparedMaterial>>().iter().count();
        let world = self.client();
        materials
            + world.resource::<Assets<Mesh>>().len()
            + world.resource::<Assets<Image>>().len()
            + world.resource::<Assets<EffectAsset>>().len()
    }

    pub fn hide<F: bevy::ecs::query::QueryFilter>(&mut self) {
        let world = self.client();
        world
            .query_filtered::<&mut Visibility, F>()
            .iter_mut(world)
            .for_each(|mut shown| *shown = Visibility::Hidden);
    }
}

impl Deref for Theatre {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for Theatre {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

/// The pixels in which two pictures differ by more than rounding.
pub fn differences(one: &RgbImage, other: &RgbImage) -> Vec<UVec2> {
    let differs = |&(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
        pixel.0.into_iter().zip(other[(x, y)].0).any(|(a, b)| a.abs_diff(b) > 3)
    };
    one.enumerate_pixels().filter(differs).map(|(x, y, _)| UVec2::new(x, y)).collect()
}
