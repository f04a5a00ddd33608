//! The rules of play, as stories about puppets and a real server.

mod advice;
mod backups;
mod blink;
mod blows;
mod chat;
mod combat;
mod copies;
mod deleting;
mod formerly;
mod gates;
mod gifts;
mod home;
mod in_files;
mod items;
mod landing;
mod lateness;
mod leading;
mod logins;
mod moderation;
mod monsters;
mod names;
mod offers;
mod operators;
mod orders;
mod parties;
mod pilot;
mod points;
mod quests;
mod reloading;
mod renamed_ids;
mod saves;
mod saving_faults;
mod spaces;
mod spells;
mod stations;
mod waystones;

use bevy::prelude::*;
use farstep_server::game::net::peer::Peer;
use farstep_shared::{
    game::{
        character::{Afflictions, Body, Health, Identity},
        sheet::Sheet,
        skills::Level,
    },
    teleport::{Phase, TeleportRequest},
};

use crate::harness::*;
