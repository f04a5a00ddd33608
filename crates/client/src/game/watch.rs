//! Has the embedded server take up each file that is saved under `--assets`.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError, mpsc::Receiver},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::game::{
    console::{Answer, ConsoleLine, Printer},
    content,
    language::tr,
    protocol::Tone,
};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use serde_json::{Value, json};

use super::{
    play::{bulletin::Bulletin, log::MessageLog},
    session::{Screen, Session},
};

/// An editor saves a file in several steps, so the folder must be quiet for this long.
const QUIET: Duration = Duration::from_millis(80);

#[derive(Resource)]
struct Watch {
    _watcher: RecommendedWatcher,
    changed_at: Arc<Mutex<Option<Instant>>>,
    /// The change that the running server has been asked to take up. A new one starts with the content of the start.
    taken: Option<Instant>,
    reply: Option<Mutex<Receiver<ConsoleLine>>>,
}

pub(super) fn start(app: &mut App, folder: &Path) -> notify::Result<()> {
    let (changed_at, folder) = (Arc::<Mutex<Option<Instant>>>::default(), folder.canonicalize()?);
    let note = changed_at.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_litter = |path: &_| {
            Path::file_name(path).is_some_and(|it| content::is_litter(&it.to_string_lossy()))
        };
        // A reload reads every file, which is an event too. An error may stand for events that were lost.
        if event.map_or(true, |it| {
            it.need_rescan() || !(it.kind.is_access() || it.paths.iter().all(|it| is_litter(it)))
        }) {
            *note.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
        }
    })?;
    watcher.watch(&folder, RecursiveMode::Recursive)?;
    app.insert_resource(Watch { _watcher: watcher, changed_at, taken: None, reply: None })
        .add_systems(Update, (report, reload).chain().run_if(in_state(Screen::Playing)))
        .add_systems(OnExit(Screen::Playing), |mut watch: ResMut<Watch>| {
            (watch.taken, watch.reply) = (None, None)
        });
    Ok(())
}

fn reload(mut watch: ResMut<Watch>, session: Res<Session>) {
    let changed_at = *watch.changed_at.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(server) = &session.embedded
        && watch.reply.is_none()
        && changed_at != watch.taken
        && changed_at.is_some_and(|it| it.elapsed() >= QUIET)
    {
        let (printer, reply) = Printer::channel();
        server.operator.submit("reload".into(), printer);
        (watch.taken, watch.reply) = (changed_at, Some(reply.into()));
    }
}

fn report(
    mut commands: Commands,
    mut watch: ResMut<Watch>,
    printer: Res<Printer>,
    mut log: ResMut<MessageLog>,
) {
    let Some(reply) = watch.reply.as_mut().and_then(|it| it.get_mut().ok()?.try_recv().ok()) else {
        return;
    };
    watch.reply = None;
    let fields: Value = serde_json::from_str(&reply.json).unwrap_or_default();
    let has_warnings = fields["faults"].as_array().is_some_and(|it| !it.is_empty());
    let event = json!({ "ok": reply.ok, "error": fields["error"], "faults": fields["faults"] });
    printer.event("reloaded", Answer::new(&reply.words, event));
    if !reply.ok {
        let text = fields["error"]
            .as_str()
            .and_then(|it| it.split_once('\n'))
            .map_or(&*reply.words, |it| it.1);
        commands.insert_resource(Bulletin {
            title: tr!("watch-faults"),
            text: text.into(),
            tone: Tone::Bad,
        });
    } else if has_warnings {
        commands.insert_resource(Bulletin {
            title: tr!("watch-warnings"),
            text: reply.words,
            tone: Tone::Plain,
        });
    } else {
        commands.remove_resource::<Bulletin>();
        log.add(Tone::Good, tr!("watch-reloaded"));
    }
}
