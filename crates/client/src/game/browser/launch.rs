//! Puts the client together in a page, and runs it.

use std::sync::mpsc::Receiver;

use bevy::{platform::cell::SyncCell, prelude::*};
use farstep_shared::game::{console::Printer, content::Source, protocol::Tone};
use wasm_bindgen::JsError;

use super::page::Page;
use crate::game::{
    app::logic,
    background,
    console::Console,
    play::log::MessageLog,
    preferences::Preferences,
    session::{Connect, Leave, Profile, Screen, Session},
    view,
};

/// The data folder, within the site's storage.
pub const DATA: &str = "farstep";

pub enum Request {
    Enter(Connect),
    Save,
}

pub struct Launch {
    pub page: Page,
    pub console: Console,
    pub inbox: Receiver<Request>,
    pub flags: view::Flags,
}

#[derive(Resource)]
struct Host {
    page: Page,
    inbox: SyncCell<Receiver<Request>>,
}

impl Launch {
    /// It returns at once, and the browser then runs the frames.
    pub fn run(self) -> Result<(), JsError> {
        let Self { page, console, inbox, flags } = self;
        let (preferences, set_aside) = Preferences::load(DATA.as_ref());
        let source = Source::BuiltIn;
        let content = source.load().map_err(|faults| JsError::new(&faults.to_string()))?;
        let profile = Profile { data: DATA.into(), content, source, settings: default() };

        let mut app = App::new();
        app.set_error_handler(bevy::ecs::error::error);
        view::start_engine(&mut app);
        let reader = page.clone();
        logic(&mut app, profile, Printer::new(move |line| reader.print(&line.json)));
        view::add(&mut app, preferences, flags);
        view::open_speakers(&mut app);
        if let Some(why) = set_aside {
            let tell = move |mut log: ResMut<MessageLog>| log.add(Tone::Bad, &why);
            app.add_systems(OnEnter(Screen::Playing), tell.run_if(run_once));
        }
        app.insert_resource(console)
            .insert_resource(Host { page, inbox: SyncCell::new(inbox) })
            .add_plugins(background::plugin)
            .add_systems(First, (serve_requests, step_own_server).after(bevy::time::TimeSystems))
            .add_systems(OnEnter(Screen::Title), show_title)
            .add_systems(Last, end.run_if(on_message::<AppExit>))
            .run();
        Ok(())
    }
}

fn serve_requests(mut commands: Commands, mut host: ResMut<Host>, mut session: ResMut<Session>) {
    for request in host.inbox.get().try_iter() {
        match (request, &mut session.embedded) {
            (Request::Enter(connect), _) => commands.trigger(connect),
            (Request::Save, Some(server)) => server.save(),
            (Request::Save, None) => (),
        }
    }
}

fn step_own_server(time: Res<Time<Real>>, mut session: ResMut<Session>) {
    if let Some(server) = &mut session.bypass_change_detection().embedded {
        server.advance(time.delta());
    }
}

fn show_title(host: Res<Host>, session: Res<Session>) {
    if session.attempt.is_some() {
        host.page.show_title(session.failure.as_ref().map(ToString::to_string));
    }
}

/// Bevy exits with an error only when its renderer fails.
fn end(world: &mut World) {
    world.trigger(Leave);
    let exits = world.resource::<Messages<AppExit>>();
    let page = &world.resource::<Host>().page;
    match &world.resource::<Session>().failure {
        _ if exits.get_cursor().read(exits).any(AppExit::is_error) => page.lose_graphics(),
        Some(unsaved) => page.crash(&unsaved.to_string()),
        None => page.close(),
    }
}
