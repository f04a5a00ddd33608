//! Roles, and what players report to those who have them.

use bevy::prelude::*;
use farstep_shared::game::{
    console::{Answer, Printer},
    duration::{self, millis},
    moderation::{ModerationNews, OwnRole, Report, Role},
    name::PlayerName,
    protocol::{Notice, ServerMessage},
};
use serde_json::json;

use super::{
    access::{done, record_action},
    authority,
    error::CommandError,
    queue::Reply,
};
use crate::{
    game::{
        net::login::Joined,
        play::{
            account::Account,
            admin_actions::{ActionNumber, AdminAction, AdminActions, OpenReport},
            claim::{self, ClaimReason, HandoffState, Unavailable},
            notices::{Notify, Unread},
            questions::Reported,
            roster::Roster,
        },
        store::admin_log,
    },
    teleport::Owner,
};

/// The most open reports from one player, and in all. They bound the log of admin actions.
const MOST_FROM_ONE: usize = 5;
const MOST_REPORTS: usize = 1000;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(
        |joined: On<Joined>, mut commands: Commands, crossing: Query<(), With<HandoffState>>| {
            let (character, is_crossing) = (joined.entity, crossing.contains(joined.entity));
            commands.queue(move |world: &mut World| welcome(world, character, is_crossing));
        },
    )
    .add_observer(|reported: On<Reported>, mut commands: Commands| {
        let (reporter, report) = (reported.entity, reported.report.clone());
        commands.queue(move |world: &mut World| look_up(world, reporter, report));
    })
    .add_observer(|action: On<AdminAction>, mut commands: Commands| {
        let action = action.clone();
        commands.queue(move |world: &mut World| follow_action(world, action));
    });
}

fn notify(world: &mut World, entity: Entity, news: ModerationNews) {
    world.trigger(Notify { entity, notice: Notice::Moderation(news) });
}

fn role_of(world: &World, character: Entity) -> Option<Role> {
    authority::role(world, &world.get::<Account>(character)?.name)
}

fn send_role(world: &mut World, character: Entity) -> Option<Role> {
    let role = role_of(world, character);
    world.get_mut::<Unread>(character)?.0.push(ServerMessage::Role(OwnRole(role)));
    role
}

/// Nobody reads a report about themselves, which names whoever made it.
fn readable_by<'a>(
    world: &'a World,
    reader: Option<&'a PlayerName>,
) -> impl Iterator<Item = (&'a ActionNumber, &'a OpenReport)> {
    let reports = world.resource::<AdminActions>().reports().iter();
    reports.filter(move |(_, it)| reader.is_none_or(|name| name.key() != it.report.about.key()))
}

fn welcome(world: &mut World, character: Entity, is_crossing: bool) {
    let Some(account) = world.get::<Account>(character) else { return };
    let waiting = readable_by(world, Some(&account.name)).count();
    if send_role(world, character).is_some() && waiting > 0 && !is_crossing {
        notify(world, character, ModerationNews::ReportsWaiting(waiting));
    }
}

fn follow_action(world: &mut World, action: AdminAction) {
    match action {
        AdminAction::Role(name, _) => {
            if let Some(character) = world.resource::<Roster>().get(&name) {
                let role = send_role(world, character);
                notify(world, character, ModerationNews::RoleChanged(role));
            }
        }
        AdminAction::Report(report) => {
            let Report { from, about, text } = &report;
            info!(%from, %about, text = text.as_str(), "report");
            let answer = Answer::new(format!("{from} reports {about}: {text}"), json!(report));
            world.resource::<Printer>().event("report", answer);
            let is_told = |&it: &Entity| {
                world.get::<Owner>(it).is_some()
                    && role_of(world, it).is_some()
                    && world.resource::<Roster>().get(about) != Some(it)
            };
            for moderator in
                world.resource::<Roster>().characters().filter(is_told).collect::<Vec<_>>()
            {
                notify(world, moderator, ModerationNews::Reported(report.clone()));
            }
        }
        _ => (),
    }
}

fn look_up(world: &mut World, entity: Entity, report: Report) {
    claim::claim(world, &report.about.clone(), ClaimReason::Reading, move |world, found| {
        let about = match found {
            Ok(Some(character)) => Account::of(world, character).name.clone(),
            Err(Unavailable::Elsewhere(name, _)) => name,
            Ok(None) => {
                return world
                    .trigger(Notify { entity, notice: Notice::NoSuchPlayer(report.about) });
            }
            Err(_) => return notify(world, entity, ModerationNews::ReportNotSaved),
        };
        file(world, entity, Report { about, ..report });
    });
}

/// A character whose report is on its way to the store.
#[derive(Component)]
struct Reporting;

fn file(world: &mut World, reporter: Entity, report: Report) {
    let open = world.resource::<AdminActions>().reports();
    let own = open.values().filter(|it| it.report.from.key() == report.from.key()).count();
    let is_full = open.len() >= MOST_REPORTS;
    let Ok(mut character) = world.get_entity_mut(reporter) else { return };
    if own >= MOST_FROM_ONE {
        return notify(world, reporter, ModerationNews::TooManyReports(own));
    } else if is_full || character.contains::<Reporting>() {
        return notify(world, reporter, ModerationNews::ReportNotSaved);
    }
    character.insert(Reporting);
    let filed = ModerationNews::ReportFiled(report.about.clone());
    admin_log::record_action(world, AdminAction::Report(report), move |world, made| {
        if let Ok(mut character) = world.get_entity_mut(reporter) {
            character.remove::<Reporting>();
            notify(world, reporter, made.map_or(ModerationNews::ReportNotSaved, |()| filed));
        }
    });
}

pub(super) fn set_role(world: &mut World, name: PlayerName, role: Option<Role>, reply: Reply) {
    record_action(world, reply, move |_| {
        let words = format!(
            "{name} has {}.",
            role.map_or("no role".into(), |it| format!("the role {}", it.word()))
        );
        let answer = Answer::new(words, json!({ "name": name, "role": role }));
        Ok((AdminAction::Role(name, role), answer))
    });
}

pub(super) fn roles(world: &World) -> Answer {
    let row = |(name, role): (&PlayerName, Role)| {
        (format!("{name:<20} {}", role.word()), json!({ "name": name, "role": role }))
    };
    let (mut lines, rows): (Vec<_>, Vec<_>) =
        world.resource::<AdminActions>().roles().map(row).unzip();
    lines.push(format!("Roles: {}.", rows.len()));
    Answer::new(lines.join("\n"), json!({ "roles": rows }))
}

pub(super) fn reports(world: &mut World, reply: Reply) {
    admin_log::catch_up(world, |world, caught_up| {
        let now = world.resource::<Time>().elapsed();
        let rows = readable_by(world, reply.by.player()).map(|(ActionNumber(number), open)| {
            let (Report { from, about, text }, age) = (&open.report, open.age(now));
            let fields = json!({ "number": number, "from": from, "about": about, "text": text, "age_ms": millis(age) });
            (format!("{number}. {} ago, {from} about {about}: {text}", duration::words(age)), fields)
        });
        let (mut lines, rows): (Vec<_>, Vec<_>) = rows.unzip();
        lines.push(format!("Open reports: {}.", rows.len()));
        let answer = Answer::new(lines.join("\n"), json!({ "reports": rows }));
        reply.send(caught_up.map(|()| answer).map_err(Into::into));
    });
}

pub(super) fn close_report(world: &mut World, number: ActionNumber, reply: Reply) {
    let by = reply.by.clone();
    record_action(world, reply, move |world| {
        let open = world
            .resource::<AdminActions>()
            .reports()
            .get(&number)
            .ok_or(CommandError::NoReport(number.0))?;
        authority::check_rank(world, &by, &open.report.about)?;
        Ok((AdminAction::CloseReport(open.digest), done(None)))
    });
}
