//! The rules of play, as stories about puppets and a real server.

mod combat;
mod home;
mod landing;
mod logins;
mod operators;
mod orders;
mod quests;
mod reloading;
mod saves;
mod spells;
mod stations;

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
