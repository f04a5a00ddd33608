use std::{io, net::SocketAddr, path::PathBuf, thread};

use bevy::prelude::*;
use farstep_shared::game::{
    console::{self, Answer, Printer},
    content::Source,
};
use serde_json::json;

use crate::game::{
    self, Setup, Stop,
    console::{Console, control},
    metrics::Metrics,
    net::{identity::Identity, listen::Listener},
    runner,
    settings::{Override, Settings},
    store::Store,
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The UDP address to listen on; 0.0.0.0:5750 faces the public, and port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:5750")]
    bind: SocketAddr,
    /// The folder for the save and the server's key [default: `server` in the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Read this folder instead of the built-in assets
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// One setting, which overrides the file
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Serve /metrics and /health over HTTP at this address
    #[arg(long, value_name = "ADDR")]
    metrics: Option<SocketAddr>,
    /// Print events and replies as JSON, one object a line
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: Options) -> Result<(), String> {
    let (printer, output) = Printer::stdout(options.json);
    let result = serve(options, printer);
    output.finish();
    result
}

fn serve(options: Options, printer: Printer) -> Result<(), String> {
    let settings = Settings::load(options.config.as_deref(), &options.set)?;
    let source = Source::from(options.assets);
    let content = source.load().map_err(|faults| faults.to_string())?;
    for warning in &content.warnings.0 {
        warn!(file = warning.file, "{}", warning.message);
    }
    let data = super::data_folder(options.data)?;
    let setup = Setup::real(content, source, settings, &data, printer.clone())?;
    let listener = Listener::bind(options.bind, Identity::load(&data, &setup.settings)?)?;

    let mut app = game::app(setup);
    let world = app.world();
    let backlog = world.resource::<Store>().backlog();
    let metrics = options
        .metrics
        .map(|address| world.resource::<Metrics>().serve(address, backlog.clone()))
        .transpose()?;

    let stop = world.resource::<Stop>().clone();
    ctrlc::set_handler(move || stop.request())
        .map_err(|why| format!("cannot handle signals: {why}"))?;
    let operator = world.resource::<Console>().operator();
    let _control = control::open(&data, operator.clone())
        .inspect_err(|cause| warn!(%cause, "ctl cannot reach this server"));

    listener.announce(&printer);
    if let Some(address) = metrics {
        printer.event(
            "metrics",
            Answer::new(
                format!("Metrics on http://{address}/metrics."),
                json!({ "address": address }),
            ),
        );
    }
    listener.attach(&mut app);
    thread::spawn(move || {
        console::lines(io::stdin().lock()).for_each(|line| operator.submit(line, printer.clone()))
    });
    runner::run(app)
}
