//! `farstep`'s command line.

use std::{
    error::Error,
    io,
    net::SocketAddr,
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use clap::Parser;
use farstep_server::game::embed::{Override, Settings};
use farstep_shared::{
    game::{
        address::ServerAddress,
        console::{self, Printer, Reader},
        content::{Content, Source},
        data_folder::platform_data_folder,
        headless_engine,
        language::{self, LanguageIdentifier},
        name::PlayerName,
        net::await_farewells,
        protocol::Tone,
        secret::{Digest, Secret},
        stop::Stop,
    },
    run_single_threaded,
};

use super::{
    app::logic,
    console::Console,
    play::log::MessageLog,
    preferences::{Preferences, Quality, Resolution},
    session::{Connect, Failed, Failure, Leave, Profile, Screen, Server, Session, start_in},
    view, watch,
};

const HEADLESS_FRAME: Duration = Duration::from_millis(16);

/// Farstep: an island RPG built around teleports. With no flags, you play alone
#[derive(Parser)]
#[command(name = "farstep", version)]
struct Cli {
    /// Play on an embedded server that others can join at this address, such as 0.0.0.0:5750
    #[arg(long, value_name = "ADDR", group = "mode")]
    host: Option<SocketAddr>,
    /// Join the server at HOST or HOST:PORT
    #[arg(long, value_name = "ADDR", group = "mode")]
    connect: Option<ServerAddress>,
    /// Start at the title screen
    #[arg(long, group = "mode", conflicts_with = "headless")]
    title: bool,
    /// Your character [default: the last one chosen on the title screen, or Wanderer]
    #[arg(long, allow_hyphen_values = true)]
    name: Option<PlayerName>,
    /// The folder for keys, known servers, preferences and the embedded server's save
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Play alone or host with this folder instead of the built-in assets. A file that is saved there takes effect at once
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// One setting of the embedded server
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Play your character on this device, with a one-time code from `link` or from the operator
    #[arg(long, value_name = "CODE")]
    claim: Option<String>,
    /// Accept only this server key, and pin it in place of any other
    #[arg(long, value_name = "FINGERPRINT", requires = "connect")]
    trust: Option<Digest>,
    /// The window's size in pixels [default: 1280x720, times the display's scale]
    #[arg(long, value_name = "WxH", value_parser = window_size)]
    window: Option<UVec2>,
    /// The graphics quality [default: the one chosen in the settings, or else high on a discrete GPU and low on any other]
    #[arg(long)]
    quality: Option<Quality>,
    /// The scene's resolution; the HUD is always sharp [default: the one chosen in the settings, or else adaptive]
    #[arg(long)]
    resolution: Option<Resolution>,
    /// Such as en or de [default: the one chosen in the settings, or else the system's]
    #[arg(long, value_name = "TAG", value_parser = language::parse_tag)]
    language: Option<LanguageIdentifier>,
    /// Make no sound, and open no sound device
    #[arg(long)]
    mute: bool,
    /// Run with no window or GPU, until standard input ends
    #[arg(long)]
    headless: bool,
    /// Print events and replies as JSON, one object a line
    #[arg(long)]
    json: bool,
}

fn window_size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (200..=8192).contains(side));
    let size = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("expected WIDTHxHEIGHT, each from 200 to 8192, such as 1280x720")
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    console::install_logging("error,farstep=warn,quinn=off,wgpu_hal=off", default());
    #[cfg(windows)]
    if !cli.headless {
        let played = if super::explorer::restart_without_console() { Ok(()) } else { play(cli) };
        return console::exit(played.inspect_err(super::explorer::show_failure), Reader::Optional);
    }
    console::exit(play(cli), Reader::Optional)
}

fn play(cli: Cli) -> Result<(), Box<dyn Error>> {
    let data = cli.data.map_or_else(platform_data_folder, Ok)?;
    let (preferences, set_aside) = Preferences::load(&data);
    let source = Source::from(cli.assets.clone());
    let content = source.load()?;
    content.warnings.log();
    // A server that is joined may have languages of its own.
    if let Some(tag) = cli.language.as_ref().filter(|_| cli.connect.is_none()) {
        warn_if_not_offered(tag, &content);
    }
    start_in(cli.language.or_else(|| preferences.language()));
    let profile = Profile { data, content, source, settings: Settings::load(None, &cli.set)? };

    let mut app = App::new();
    app.set_error_handler(bevy::ecs::error::error);
    if cli.headless {
        app.add_plugins((headless_engine(), ScheduleRunnerPlugin::run_loop(HEADLESS_FRAME)));
    } else {
        view::start_engine(&mut app, cli.window)?;
    }
    logic(&mut app, profile, Printer::stdout(cli.json));
    if let Some(Err(why)) = cli.assets.map(|folder| watch::start(&mut app, &folder)) {
        warn!("cannot watch the assets, so a change takes /reload: {why}");
    }
    let stop = Stop::default();
    stop.on_signals()?;
    app.insert_resource(stop).add_systems(Update, exit_if_asked);
    if let Some(why) = set_aside {
        warn!("{why}");
        let tell = move |mut log: ResMut<MessageLog>| log.add(Tone::Bad, &why);
        app.add_systems(OnEnter(Screen::Playing), tell.run_if(run_once));
    }

    let (input, lines) = Console::new(cli.headless);
    thread::spawn(move || console::lines(io::stdin().lock()).try_for_each(|line| lines.send(line)));
    let verdict = Verdict::default();
    app.insert_resource(input)
        .insert_resource(verdict.clone())
        .add_systems(Last, log_out.run_if(on_message::<AppExit>));

    let joining = cli.connect.is_some();
    if !cli.title {
        let connect = Connect {
            server: cli.connect.map_or(Server::Own(cli.host), Server::Remote),
            name: cli.name.unwrap_or_else(|| preferences.name()),
            claim: cli.claim.as_deref().map(Secret::from_code),
            trust: cli.trust,
        };
        app.add_systems(Startup, move |mut commands: Commands| commands.trigger(connect.clone()));
        // With a window, a server that will not have us is explained there, with a way to try again.
        if cli.headless || !joining {
            let first_attempt = app.world_mut().add_observer(give_up).id();
            app.world_mut().entity_mut(first_attempt).insert(DespawnOnEnter(Screen::Playing));
        }
    }
    if !cli.headless {
        let flags = view::Flags { quality: cli.quality, resolution: cli.resolution };
        view::add(&mut app, preferences, flags);
        if !cli.mute {
            view::open_speakers(&mut app);
        }
    }

    // The systems are so short that waking threads for them costs more than they do. The renderer has a thread still.
    run_single_threaded(&mut app);
    let exit = app.run();
    await_farewells();
    match verdict.0.lock().ok().and_then(|mut why| why.take()) {
        Some(why) => Err(why.into()),
        None if exit == AppExit::error() => Err(RendererFailed.into()),
        None => Ok(()),
    }
}

fn warn_if_not_offered(wanted: &LanguageIdentifier, content: &Content) {
    let offered = content.translations.offered();
    if offered.iter().all(|(tag, _)| tag.language != wanted.language) {
        let tags: Vec<_> = offered.iter().map(|(tag, _)| tag.to_string()).collect();
        warn!("there is no translation for {wanted}, so English is used; try {}", tags.join(", "));
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the renderer failed; see the log above")]
struct RendererFailed;

fn exit_if_asked(stop: Res<Stop>, mut exit: MessageWriter<AppExit>) {
    if stop.is_requested() {
        exit.write(AppExit::Success);
    }
}

/// Why the program failed, kept where it outlives the `App`.
#[derive(Resource, Clone, Default)]
struct Verdict(Arc<Mutex<Option<Arc<Failure>>>>);

impl Verdict {
    fn fail(&self, why: Arc<Failure>) {
        if let Ok(mut verdict) = self.0.lock() {
            verdict.get_or_insert(why);
        }
    }
}

fn give_up(failed: On<Failed>, verdict: Res<Verdict>, mut exit: MessageWriter<AppExit>) {
    verdict.fail(failed.0.clone());
    exit.write(AppExit::error());
}

/// However the program ends, the embedded server finishes saving first.
fn log_out(world: &mut World) {
    let stopped =
        world.resource_mut::<Session>().embedded.take().map(|mut embedded| embedded.stop());
    if let Some(Err(why)) = stopped {
        world.resource::<Verdict>().fail(Arc::new(why.into()));
    }
    world.trigger(Leave);
}
