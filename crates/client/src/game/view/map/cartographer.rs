//! What is drawn on the world map, and its legend: places, stations, gates, errands, restricted zones and home.

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    ui_widgets::{Button, observe},
};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Place, PlaceId},
        language::tr,
        marks::MarkedSpot,
        sheet::Sheet,
        world::Ground,
    },
    teleport::{Registry, Space},
};

use super::{
    chart::share,
    lens, members,
    symbols::{arrow, aside, badge, flag, named, on_the_map, patch, pin},
    way_list::Chosen,
};
use crate::{
    game::view::{
        form_factor::OnPhone,
        guidance::Guidance,
        icon::Icon,
        open::Panel,
        theme::{self, GATE_COLOUR, Glyphs, Style, on_activate, row, small_button},
        tooltip::Tooltip,
    },
    teleport::Icons,
};

/// A place this near an undiscovered destination is left out with it, in metres.
const PLACE_RADIUS: f32 = 12.0;
const ZONE_COLOUR: Color = Color::srgb(1.0, 0.3, 0.28);

#[derive(SystemParam)]
pub(super) struct Cartographer<'w> {
    pub catalogue: Res<'w, Catalogue>,
    pub registry: Res<'w, Registry>,
    pub ground: Res<'w, Ground>,
    pub guidance: Res<'w, Guidance>,
    pub icons: Res<'w, Icons>,
    pub glyphs: Res<'w, Glyphs>,
    pub style: Res<'w, Style>,
}

fn choose(place: &PlaceId) -> impl Bundle + use<> {
    let place = place.clone();
    on_activate(move |world| world.insert_resource(Chosen(Some(place.clone()))))
}

/// A click on a pin is a click on the place that it stands in. Pins may overlap, so only the names are buttons.
fn choose_at(catalogue: &Catalogue, space: &Space, point: Vec3) -> impl Bundle + use<> {
    let place = catalogue.place_at(space, point);
    let id = catalogue.places.iter().find(|(_, it)| Some(*it) == place).map(|(id, _)| id.clone());
    observe(move |_: On<Pointer<Click>>, mut chosen: ResMut<Chosen>| chosen.0.clone_from(&id))
}

fn zone() -> impl Bundle {
    (BackgroundColor(ZONE_COLOUR.with_alpha(0.3)), Outline::new(px(1.5), px(0), ZONE_COLOUR))
}

impl Cartographer<'_> {
    fn home(&self) -> impl Bundle + use<> {
        (
            BackgroundColor(self.style.panel),
            children![self.glyphs.icon(Icon::House, 13.0, self.style.highlight)],
        )
    }

    fn gate(&self) -> impl Bundle + use<> {
        badge(&self.glyphs, Icon::DoorOpen, GATE_COLOUR)
    }

    fn giver(&self) -> impl Bundle + use<> {
        badge(&self.glyphs, Icon::ScrollText, self.style.text)
    }

    fn next_step(&self) -> impl Bundle + use<> {
        badge(&self.glyphs, Icon::Star, self.style.highlight)
    }

    pub fn zones(&self, map: &mut ChildSpawnerCommands) {
        for restricted in self.catalogue.zones.values().filter(|it| it.space == self.ground.space) {
            let [min, max] =
                [restricted.area.min, restricted.area.max].map(|it| share(&self.ground, it));
            map.spawn((
                patch(Rect { min, max }),
                (zone(), named(tr!("map-zone", zone = restricted.name))),
            ));
        }
    }

    pub fn pins(&self, map: &mut ChildSpawnerCommands, sheet: &Sheet) {
        let Self { catalogue, registry, icons, glyphs, ground, .. } = self;
        let space = &ground.space;
        let at = |point: Vec3, size| {
            (pin(share(ground, point.xz()), size), choose_at(catalogue, space, point))
        };
        for station in registry
            .atlas()
            .stations
            .iter()
            .filter(|it| it.space == *space && sheet.knows_station(it, registry))
        {
            map.spawn((
                at(station.position, 20.0),
                icons.node(&registry.emblem(&station.network), 20.0).0,
                on_the_map(&station.name),
            ));
        }
        for gate in catalogue.gates.values().filter(|it| it.space == *space) {
            map.spawn((
                at(gate.at.position, 16.0),
                aside(17.0, 2.0),
                self.gate(),
                on_the_map(&gate.name),
            ));
        }
        for (_, quest) in
            sheet.open_quests(catalogue).filter(|(_, it)| it.giver_stands.space == *space)
        {
            let name = format!("{}: {}", quest.giver, quest.name);
            map.spawn((
                at(quest.giver_stands.position, 16.0),
                aside(-17.0, 2.0),
                self.giver(),
                on_the_map(&name),
            ));
        }
        let (home, _) = sheet.home(catalogue, registry);
        if home.space == *space {
            map.spawn((
                at(home.position, 19.0),
                aside(15.0, -14.0),
                self.home(),
                named(tr!("map-your-home")),
            ));
        }
        for MarkedSpot { name, spot } in sheet.marks.iter().filter(|it| it.spot.space == *space) {
            map.spawn((
                at(spot.position, 19.0),
                aside(0.0, -12.0),
                flag(glyphs),
                on_the_map(&name.to_string()),
            ));
        }
        if let Some((step, spot)) =
            self.guidance.0.as_ref().and_then(|step| Some((step, step.spot?)))
        {
            map.spawn((
                at(spot, 16.0),
                aside(-8.0, -12.0),
                self.next_step(),
                on_the_map(&step.task),
            ));
        }
    }

    pub fn names(&self, map: &mut ChildSpawnerCommands, sheet: &Sheet) {
        let Self { catalogue, registry, style, ground, .. } = self;
        let is_known = |place: &Place| {
            let centre = Vec3::new(place.centre.x, 0.0, place.centre.y);
            registry
                .destinations_near(&place.space, centre, PLACE_RADIUS)
                .all(|(id, it)| sheet.knows(id, it))
        };
        let here = catalogue.places.iter().filter(|(_, it)| it.space.covers(&ground.space));
        for (id, place) in here.filter(|(_, it)| is_known(it)) {
            // A name goes under its place, unless another place is there.
            let is_below = |other: &Place| {
                (other.centre - place.centre - Vec2::Y * 90.0)
                    .abs()
                    .cmplt(Vec2::new(200.0, 60.0))
                    .all()
            };
            let drop = if catalogue.places_in(&ground.space).any(is_below) { -37.0 } else { 22.0 };
            let tag = (
                (
                    theme::name_backing(style),
                    Button,
                    AccessibleLabel(tr!("map-ways-to", place = place.name)),
                    choose(id),
                ),
                children![(style.bold(&place.name, 13.0, Color::WHITE), TextLayout::no_wrap())],
            );
            map.spawn((pin(share(ground, place.centre), 0.0), aside(0.0, drop), children![tag]));
        }
    }

    pub fn legend(&self, legend: &mut ChildSpawnerCommands) {
        let Self { registry, icons, glyphs, style, .. } = self;
        let swatch = |radius| Node {
            width: px(18),
            height: px(18),
            flex_shrink: 0.0,
            justify_content: JustifyContent::Center,
            align_items: AlignItems::Center,
            border_radius: BorderRadius::all(px(radius)),
            ..default()
        };
        let words = |text: String| style.text(text, 14.0, style.text);
        let space = self.catalogue.spaces.get(&self.ground.space.id);
        legend.spawn(style.bold(
            space.map_or_else(|| tr!("map-heading"), |it| it.name.clone()),
            20.0,
            style.highlight,
        ));
        legend.spawn(style.text(
            tr!("map-prompt", touch = u8::from(style.touch)),
            12.0,
            style.faint,
        ));
        let parent = legend.target_entity();
        let list = style.spawn_scroll_area(&mut legend.commands(), parent, 10.0);
        legend.commands().entity(list).with_children(|legend| {
            legend.spawn((row(9.0), children![(swatch(9), arrow(glyphs)), words(tr!("map-you"))]));
            legend.spawn((
                row(9.0),
                children![(swatch(9), members::mark(glyphs)), words(tr!("map-legend-party"))],
            ));
            legend.spawn((
                row(9.0),
                children![(swatch(9), self.next_step()), words(tr!("map-legend-next"))],
            ));
            legend.spawn((
                row(9.0),
                children![(swatch(9), self.giver()), words(tr!("map-legend-quests"))],
            ));
            legend.spawn((
                row(9.0),
                children![(swatch(9), self.home()), words(tr!("map-legend-home"))],
            ));
            legend.spawn((
                row(9.0),
                children![(swatch(9), flag(glyphs)), words(tr!("map-legend-marks"))],
            ));
            legend.spawn((
                row(9.0),
                children![(swatch(9), self.gate()), words(tr!("map-legend-gates"))],
            ));
            for network in registry.atlas().networks.values() {
                legend.spawn((
                    row(7.0),
                    children![icons.node(&network.emblem, 20.0), words(network.name.clone())],
                ));
            }
            legend.spawn((row(9.0), children![(swatch(0), zone()), words(tr!("map-legend-zone"))]));
        });
        legend.spawn(Node { flex_grow: 1.0, ..default() });
        let zoom = |word: String, steps: f32| {
            (
                small_button(style, &word, move |world| lens::zoom(world, steps)),
                Tooltip(tr!("map-zoom-tip", touch = u8::from(style.touch))),
                OnPhone::SHARE_ROW,
            )
        };
        legend.spawn((
            row(4.0),
            children![zoom(tr!("map-zoom-in"), 2.0), zoom(tr!("map-zoom-out"), -2.0)],
        ));
        legend.spawn((
            style.text_button(&tr!("hud-close")),
            on_activate(|world| *world.resource_mut() = Panel::None),
        ));
    }
}
