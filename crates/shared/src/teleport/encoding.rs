//! A host game's own types, as bytes inside the plugin's messages.

use bevy_replicon::postcard_utils;
use serde::{Serialize, de::DeserializeOwned};

/// Panics on a type that replicon could not send either, such as one with `#[serde(flatten)]`.
pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    postcard_utils::to_extend_mut(value, &mut bytes).expect("postcard should encode this type");
    bytes
}

pub(super) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Option<T> {
    postcard_utils::from_buf(&mut bytes).ok().filter(|_| bytes.is_empty())
}
