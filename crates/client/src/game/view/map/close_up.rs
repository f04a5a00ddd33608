//! Paints afresh the part of the world map that is zoomed in on, in the background.

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use farstep_shared::game::{secret::Digest, world::Ground};

use super::{chart, lens::Lens, symbols::patch};
use crate::game::{background::Priority, view::frame::ViewSystems};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, paint.after(ViewSystems::Draw));
}

/// Lies over the chart, and under its pins.
#[derive(Component, Default)]
#[require(Node { display: Display::None, ..default() }, ImageNode, Pickable::IGNORE)]
pub(super) struct CloseUp;

/// Which land, and which part of its chart.
type Subject = (Digest, Rect);

#[derive(Default)]
struct Easel {
    painting: Option<(Subject, Task<Image>)>,
    finished: Option<(Subject, Handle<Image>)>,
}

fn paint(
    view: Single<(&mut Node, &mut ImageNode), With<CloseUp>>,
    (lens, ground): (Res<Lens>, Res<Ground>),
    mut images: ResMut<Assets<Image>>,
    mut easel: Local<Easel>,
) {
    let wanted = (ground.land.fingerprint, lens.0);
    if let Some((subject, task)) = &mut easel.painting
        && let Some(image) = check_ready(task)
    {
        *easel = Easel { finished: Some((*subject, images.add(image))), painting: None };
    }
    let latest = easel.painting.as_ref().map(|it| it.0).or(easel.finished.as_ref().map(|it| it.0));
    if latest != Some(wanted) && lens.0.width() < 1.0 {
        let whole = ground.land.landscape().map_area();
        let [min, max] = [lens.0.min, lens.0.max].map(|it| whole.min + it * whole.size());
        easel.painting = Some((
            wanted,
            Priority::Idle.spawn(chart::paint(ground.land.clone(), Rect { min, max })),
        ));
    }
    let (mut node, mut picture) = view.into_inner();
    let is_of_use = |((land, _), _): &&(Subject, _)| *land == wanted.0 && lens.0.width() < 1.0;
    let Some(((_, part), image)) = easel.finished.as_ref().filter(is_of_use) else {
        node.map_unchanged(|node| &mut node.display).set_if_neq(Display::None);
        return;
    };
    node.set_if_neq(patch(*part));
    if picture.image != *image {
        *picture = ImageNode::new(image.clone()).with_mode(NodeImageMode::Stretch);
    }
}
