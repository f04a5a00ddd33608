use std::{error::Error, io, net::SocketAddr, path::PathBuf, thread};

use bevy::prelude::*;
use farstep_shared::game::{
    console::{self, Answer, LogFormat, Printer},
    content::Source,
    stop::Stop,
};
use serde_json::json;

use super::{
    data, environment,
    realm::{RealmError, RealmFlags},
    web::WebFlags,
};
use crate::game::{
    net::{identity::Identity, listen::Listener},
    ops::{
        backups::BackupFolder,
        console::{Console, control},
        countdown::Sigterm,
        dashboard::Dashboard,
        http, inspection,
        metrics::Metrics,
        probes::Probes,
        runner,
        settings::{ConfigFile, Override, Settings},
        setup::{self, Setup},
    },
    realm::{Member, drain::Terminate},
    store::Store,
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The UDP address to listen on; `[::]:5750` faces the public by IPv6 and IPv4, 0.0.0.0:5750 by IPv4 alone, and port 0 picks a free one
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
    /// Serve the dashboard, /metrics, /health, /live and /ready over HTTP at this address
    #[arg(long, value_name = "ADDR")]
    metrics: Option<SocketAddr>,
    /// Print events and replies as JSON, one object a line
    #[arg(long)]
    json: bool,
    /// How the log on standard error is written
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    #[command(flatten)]
    web: WebFlags,
    #[command(flatten)]
    realm: RealmFlags,
}

pub(super) fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let printer = Printer::stdout(options.json);
    let flags = <Options as clap::Args>::augment_args(clap::Command::new("run"));
    let overrides = [environment::settings(&flags)?, options.set].concat();
    let settings = Settings::load(options.config.as_deref(), &overrides)?;
    let source = Source::from(options.assets);
    let content = source.load()?;
    content.warnings.log();
    let data = data::folder(options.data)?;
    let tls = settings.tls.clone();
    let listen = || -> Result<_, Box<dyn Error>> {
        Ok(Listener::bind(options.bind, Identity::load(&data, &tls)?)?)
    };
    let applicant = options.realm.applicant(&data)?;
    let advertised = applicant.as_ref().and_then(|it| it.advertised.as_ref());
    let web = options.web.bind(&settings, &data, advertised)?;
    let (setup, listener) = match &applicant {
        None => (Setup::real(content, source, settings, &data, printer.clone())?, listen()?),
        Some(applicant) => {
            let mut listener = listen()?;
            listener.advertised.clone_from(&applicant.advertised);
            let (member, store) = applicant.join(&settings, &listener, web.as_ref())?;
            (
                Setup::with(content, source, settings, (Some(member), store), printer.clone())?,
                listener,
            )
        }
    };

    let mut app = setup::app(setup);
    app.insert_resource(BackupFolder::within(&data, &tls)).add_plugins(inspection::plugin);
    if let Some(path) = options.config {
        app.insert_resource(ConfigFile { path, overrides });
    }
    let probes = Probes::install(&mut app);
    let dashboard = options.metrics.map(|_| Dashboard::install(&mut app));
    let world = app.init_resource::<Sigterm>().world();
    let member = world.get_resource::<Member>().cloned();
    let (metrics, backlog) = (world.resource::<Metrics>(), world.resource::<Store>().backlog());
    let serve = |(address, dashboard)| {
        http::serve(address, metrics.clone(), backlog.clone(), probes, dashboard)
    };
    let metrics = options.metrics.zip(dashboard).map(serve).transpose()?;
    let stop = world.resource::<Stop>();
    stop.on_signals_with(
        world.get_resource::<Terminate>().map_or(&world.resource::<Sigterm>().0, |drain| &drain.0),
    )?;
    let operator = world.resource::<Console>().operator();
    let _control = control::open(&data, operator.clone())
        .inspect_err(|cause| warn!(%cause, "ctl cannot reach this server"));

    listener.announce(&printer);
    if let Some(web) = &web {
        web.announce(&printer);
    }
    if let Some(address) = metrics {
        printer.event(
            "metrics",
            Answer::new(
                format!(
                    "Metrics on http://{address}/metrics, and the dashboard on http://{address}/."
                ),
                json!({ "address": address }),
            ),
        );
    }
    match web {
        Some(web) => web.attach(listener, &mut app),
        None => listener.attach(&mut app),
    }
    thread::spawn(move || {
        console::lines(io::stdin().lock()).for_each(|line| operator.submit(line, printer.clone()))
    });
    let stopped = runner::run(app);
    if member.is_some_and(|member| member.with(|custody| custody.is_rewound())) {
        return Err(RealmError::Rewound.into());
    }
    Ok(stopped?)
}
