//! Swaps the content and the settings of a running server: both, or neither.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        console::Answer,
        content::{Content, SharedContent, Source},
        world::Grounds,
    },
    teleport::Registry,
};
use serde_json::json;
use thiserror::Error;

use super::{
    settings::{ConfigFile, Settings},
    strays::Strays,
};
use crate::game::{
    net::{identity::Identity, web::PageCertificate},
    play::new_ground,
    realm::Member,
    store::{Store, StoreError, clock, clock::WallClock},
};

#[derive(Resource)]
pub(super) struct ContentSource(pub Source);

/// The registry's loader passes the cause on as words.
#[derive(Debug, Error)]
#[error("the old content stays, and so do the settings.\n{0}")]
pub struct NotReloaded(String);

struct Loaded {
    content: Content,
    settings: Option<Settings>,
    certificate: Option<PageCertificate>,
    strays: Result<Strays, StoreError>,
}

/// Reads the files, and the saves that they must fit, off the simulation's thread.
pub(super) fn reload(
    world: &mut World,
    answer: impl FnOnce(Result<Answer, NotReloaded>) + Send + 'static,
) {
    let source = world.resource::<ContentSource>().0.clone();
    let config = world.get_resource::<ConfigFile>().cloned();
    let grounds = world.resource::<Grounds>().clone();
    let census = world.resource::<Store>().census(world.resource::<WallClock>().now());
    let serves_tls = world.contains_resource::<PageCertificate>();
    let web_tls = world.resource::<Settings>().web_tls.clone();
    let read = move || {
        let settings = config.map(|it| Settings::load(Some(&it.path), &it.overrides)).transpose();
        let settings = settings.map_err(|why| why.to_string())?;
        let web_tls = settings.as_ref().map_or(&web_tls, |it| &it.web_tls);
        let certificate = if serves_tls { PageCertificate::operators(web_tls) } else { Ok(None) };
        let certificate = certificate.map_err(|why| why.to_string())?;
        let mut content = source.load().map_err(|faults| faults.to_string())?;
        if let Some(Err(why)) = settings.as_ref().map(|it| Identity::operators(&it.tls)) {
            warn!("the next start will fail: {why}");
        }
        content.grounds = content.grounds.sharing_with(&grounds);
        content.grounds.build_like(&grounds);
        let strays = Strays::find(census, &content).inspect(Strays::log);
        Ok((content.atlas.clone(), Loaded { content, settings, certificate, strays }))
    };
    Registry::load(world, read, |world, loaded| {
        answer(loaded.map(|loaded| install(world, loaded)).map_err(NotReloaded));
    });
}

fn install(world: &mut World, Loaded { content, settings, certificate, strays }: Loaded) -> Answer {
    let before = world.resource::<Settings>().clone();
    let wanted = settings.unwrap_or(before.clone());
    let running = before.changed_while_running(&wanted, world.contains_resource::<Member>());
    let (changed, needs_restart) = (before.differences(&running), running.differences(&wanted));
    let mut lines = vec![content.warnings.to_string()];
    if let Some(renewed) = certificate.filter(|_| running.web_tls == wanted.web_tls) {
        world.resource::<PageCertificate>().renew(&renewed);
        lines.push("The page's certificate has been read again.".into());
    }
    if !changed.is_empty() {
        running.install(world);
    }
    info!(?changed, ?needs_restart, "content reloaded");

    lines.extend(strays.iter().filter(|strays| !strays.is_empty()).map(Strays::to_string));
    for (keys, fate) in [(&changed, "Changed"), (&needs_restart, "These need a restart")] {
        lines.extend((!keys.is_empty()).then(|| format!("{fate}: {}.", keys.join(", "))));
    }
    let fields = json!({
        "faults": content.warnings, "changed": changed, "needs_restart": needs_restart,
        "unknown": strays.as_ref().ok().map(Strays::fields),
    });

    world.insert_resource(content.catalogue.clone());
    clock::set_calendar(world);
    world.insert_resource(content.grounds.clone());
    world.resource_mut::<SharedContent>().replace(content);
    new_ground::settle_all(world);

    let answer = Answer::new(format!("{}\nReloaded.", lines.join("\n")), fields);
    match strays {
        Ok(_) => answer,
        Err(why) => answer.with_warning(format!("the saves could not be compared with it: {why}")),
    }
}
