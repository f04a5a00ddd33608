use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::game::net::Connection;
use farstep_shared::{
    game::{
        advice::Adviser,
        blink::BLINK,
        character::{Body, Identity},
        console::{self, Answer},
        duration::millis,
        marks::MarkLimit,
        party::PartyView,
        protocol::Offer,
        sheet::Sheet,
        spaces,
        world::Ground,
    },
    teleport::{Arrival, Gate, Journey, Phase, Registry, RouteId, Routes, TravelsWith, WarmPoint},
};
use serde_json::{Value, json};

use crate::{
    game::play::{
        companions::Companion,
        offers::Offers,
        party::Party,
        player::{CharacterReport, Viewpoint},
        pose::Pose,
        sight::Abroad,
        streaming::Cells,
    },
    game::session::{Beyond, CurrentConnection},
    teleport::{FarWorld, InputLock, LocalTraveller, Presence, TeleportStatus, Transition},
};

/// In metres.
pub(super) const NEARBY: f32 = 90.0;

pub fn status(world: &mut World) -> Answer {
    let mut viewpoints = world.query_filtered::<&WarmPoint, With<Viewpoint>>();
    let mut players = world.query_filtered::<(&Body, &Presence, &Sheet), With<LocalTraveller>>();
    let mut others = world
        .query_filtered::<(&Identity, &Transform, &Body, &Presence), (Without<LocalTraveller>, Without<Abroad>)>();
    let mut companions = world.query_filtered::<(&TravelsWith, &Transform), With<Companion>>();
    let mut gates = world.query_filtered::<&Gate, Without<Abroad>>();
    let mut connections = world.query_filtered::<&Connection, With<CurrentConnection>>();
    let transport = connections.iter(world).find_map(|it| Some(it.info()?.transport));
    let portals = world
        .query_filtered::<&Presence, Without<Abroad>>()
        .iter(world)
        .filter(|presence| presence.has_portal())
        .count();
    let input_locked = world.query::<&InputLock>().iter(world).next().is_some();
    let warm_points = world.query::<&WarmPoint>().iter(world).count();

    let (status, transition) = (world.resource::<TeleportStatus>(), world.resource::<Transition>());
    let phase = status.journey().map(Journey::phase).or(status.cast().map(|_| Phase::Casting));
    let phase = phase.or(transition.is_arriving().then_some(Phase::Arriving));
    let cooldown = status.cooldown(world.resource::<Routes>(), &RouteId::HOME).unwrap_or_default();
    let blink = status.cooldown(world.resource::<Routes>(), &BLINK).unwrap_or_default();
    let afflictions = world.resource::<CharacterReport>().afflictions;
    let player = players.single(world).ok();

    let (mut nearby, mut poses) = (BTreeMap::new(), BTreeMap::new());
    for (identity, transform, body, presence) in others.iter(world) {
        if let Identity::Player(name) = identity {
            nearby.insert(name.as_str(), console::position(transform.translation));
            poses.insert(name.as_str(), Pose::of(Some(body), presence).word());
        }
    }
    let by_owner = |(owner, at): (&TravelsWith, &Transform)| match world.get(owner.0)? {
        Identity::Player(name) if !world.entity(owner.0).contains::<Abroad>() => {
            Some((name.as_str(), console::position(at.translation)))
        }
        _ => None,
    };
    let companions: BTreeMap<_, _> = companions.iter(world).filter_map(by_owner).collect();
    let space = transition.space();
    let here = viewpoints.single(world).ok().map(|point| point.position);
    let is_near = |gate: &&Gate| {
        gate.space.covers(space)
            && here.is_some_and(|here| here.distance(gate.at.position) <= NEARBY)
    };
    let gates: BTreeMap<_, _> = gates
        .iter(world)
        .filter(is_near)
        .map(|gate| (&gate.id, console::position(gate.at.position)))
        .collect();
    let sheet = player.map(|(.., sheet)| sheet);
    let (catalogue, registry, grounds) = (world.resource(), world.resource(), world.resource());
    let is_in_a_party = world.resource::<Party>().0.is_some();
    let adviser = sheet.zip(here).map(|(sheet, here)| Adviser {
        sheet,
        space,
        here,
        is_in_a_party,
        catalogue,
        registry,
        grounds,
    });
    let advice = adviser.and_then(|adviser| {
        let advice = adviser.advice()?;
        Some(json!({ "text": adviser.words(&advice).1, "position": advice.spot.map(console::position) }))
    });
    let offers = world.resource::<Offers>().iter().map(|open| {
        let Offer { from, to, kind, place, gift, .. } = &open.offer;
        json!({ "from": from, "to": to, "kind": kind.word(), "place": place, "gift": gift })
    });
    let offers: Vec<_> = offers.collect();
    let far_world = world.get_resource::<FarWorld>().map(|far| {
        let veiled_by = world.resource::<Beyond>().obstacle().map(|why| why.to_string());
        json!({ "name": far.id, "showing": far.is_showing, "veiled_by": veiled_by })
    });
    Answer::listing(json!({
        "advice": advice,
        "connected": player.is_some(),
        "transport": transport,
        "world": world.resource::<Registry>().world().filter(|_| player.is_some()),
        "far_world": far_world,
        "space": player.map(|_| spaces::word(space)),
        "position": here.map(console::position),
        "phase": Phase::word(phase),
        "pose": player.map_or(Pose::Idle, |(body, presence, _)| Pose::of(Some(body), presence)).word(),
        "cover": transition.cover(),
        "glide": transition.glide(),
        "input_locked": input_locked,
        "cooldown_ms": millis(cooldown.remaining),
        "teleblock_ms": millis(afflictions.teleblock),
        "in_combat": afflictions.in_combat(),
        "health": player.map(|(body, ..)| body.health.current),
        "full_health": player.map(|(body, ..)| body.health.full),
        "fireball_ms": millis(afflictions.fireball),
        "blink_ms": millis(blink.remaining),
        "items": sheet.map(|sheet| &sheet.items),
        "marks": sheet.map(|sheet| console::marks(&sheet.marks)),
        "most_marks": world.resource::<MarkLimit>().0,
        "return": sheet.and_then(|sheet| sheet.return_point.as_ref()).map(|it| console::position(it.position)),
        "discovered": sheet.map(|sheet| &sheet.discovered),
        "ignored": sheet.map(|sheet| &sheet.ignored),
        "offers": offers,
        "party": world.resource::<Party>().0.as_ref().map(party),
        "takes_offers": sheet.map(|sheet| !sheet.refuses_offers),
        "companions": companions,
        "gates": gates,
        "cells_loaded": world.resource::<Cells>().loaded(),
        "warm_points": warm_points,
        "portals": portals,
        "nearby": nearby,
        "nearby_poses": poses,
    }))
}

/// `online` has the members who are being played, by name.
fn party(party: &PartyView) -> Value {
    let online = party.members.iter().filter_map(|member| {
        let vitals = member.vitals.as_ref()?;
        let fields = json!({
            "health": vitals.health.current,
            "full_health": vitals.health.full,
            "world": vitals.world,
            "space": spaces::word(&vitals.space),
            "place": vitals.place,
            "position": console::position(vitals.position),
        });
        Some((member.name.as_str(), fields))
    });
    let (members, online): (Vec<_>, BTreeMap<_, _>) = (party.names().collect(), online.collect());
    json!({ "leader": party.leader(), "members": members, "online": online })
}

pub(super) fn here(world: &World, Arrival { position, facing }: Arrival) -> Answer {
    let ground = world.resource::<Ground>();
    let space = if ground.space.is_main() {
        String::new()
    } else {
        format!("space = \"{}\", ", ground.space.id)
    };
    let built = ground.surface(position).is_some_and(|surface| surface.built);
    let round = |metres: f32| (metres * 100.0).round() / 100.0 + 0.0;
    let height = if built { format!(", y = {}", round(position.y)) } else { String::new() };
    let (x, z, facing) = (round(position.x), round(position.z), facing.0.round() % 360.0 + 0.0);
    let line = format!("arrival = {{ {space}x = {x}{height}, z = {z}, facing = {facing} }}");
    Answer::new(
        &line,
        json!({ "line": line, "position": console::position(position), "facing": facing }),
    )
}
