use std::collections::BTreeMap;

use bevy::{
    asset::RenderAssetUsages,
    image::{CompressedImageFormats, ImageSampler, ImageType},
    prelude::*,
};
use farstep_shared::teleport::{IconId, Registry};

use super::sets::TeleportClientSystems;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Icons>().add_systems(
        Update,
        decode_icons
            .run_if(resource_changed::<Registry>)
            .after(TeleportClientSystems::Receive)
            .before(TeleportClientSystems::Warm),
    );
}

/// The pictures of the server's atlas, as images.
#[derive(Resource, Default)]
pub struct Icons(BTreeMap<IconId, Icon>);

struct Icon {
    png: Vec<u8>,
    image: Handle<Image>,
}

impl Icons {
    /// A square node that shows this picture, or takes no room if there is no such picture.
    pub fn node(&self, id: &IconId, size: f32) -> (ImageNode, Node, Pickable) {
        let image = self.0.get(id).map(|icon| ImageNode::new(icon.image.clone()));
        let display = if image.is_some() { Display::Flex } else { Display::None };
        (
            image.unwrap_or_default(),
            Node { display, width: px(size), height: px(size), flex_shrink: 0.0, ..default() },
            Pickable::IGNORE,
        )
    }
}

fn decode_icons(
    registry: Res<Registry>,
    mut icons: ResMut<Icons>,
    mut images: ResMut<Assets<Image>>,
) {
    let mut before = std::mem::take(&mut icons.0);
    let decode = |(id, png): (&IconId, &Vec<u8>)| {
        if let Some(same) = before.remove(id).filter(|icon| icon.png == *png) {
            return Some((id.clone(), same));
        }
        let (format, usage) = (ImageType::Extension("png"), RenderAssetUsages::default());
        let image = Image::from_buffer(
            png,
            format,
            CompressedImageFormats::NONE,
            true,
            ImageSampler::linear(),
            usage,
        );
        let image = image
            .inspect_err(|why| warn!("cannot decode the icon {:?}: {why}", id.as_str()))
            .ok()?;
        Some((id.clone(), Icon { png: png.clone(), image: images.add(image) }))
    };
    icons.0 = registry.atlas().icons.iter().filter_map(decode).collect();
}
