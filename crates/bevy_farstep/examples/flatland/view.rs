//! What the player sees and presses. The widgets are the plugin's, restyled and reworded.

use bevy::{
    color::palettes::tailwind::*, core_pipeline::tonemapping::Tonemapping,
    ecs::system::SystemParam, prelude::*,
};
use bevy_farstep::{client::*, shared::*};

use crate::{
    back::Back,
    blink::{Blink, FARTHEST},
    extras::{Dog, Knock},
    hero::{Hero, KEY, Walk},
    party::Squire,
    places::*,
};

pub fn plugin(app: &mut App) {
    let style = TeleportStyle {
        panel: EMERALD_950.into(),
        button: EMERALD_800.into(),
        border: EMERALD_600.into(),
        magic: ORANGE_400.into(),
        portal: ORANGE_500.into(),
        cover: EMERALD_950.into(),
        ..default()
    };
    let wording = TeleportWording::new(|phrase| match phrase {
        Phrase::Home => Some("Recall".into()),
        Phrase::Casting(percent) => Some(format!("Recalling {percent}%")),
        Phrase::CastBar(route, _) if *route == RouteId::HOME => Some("Recall".into()),
        Phrase::CastBar(route, _) => Some(route.title()),
        Phrase::Teleport => Some("Touch".into()),
        Phrase::Confirm(name) => Some(format!("Step through to the {name}?")),
        _ => None,
    });
    app.add_plugins((GateViewPlugin, SpaceViewPlugin))
        .insert_resource(style)
        .insert_resource(wording)
        .insert_resource(PortalColours::from_iter([(RouteId::VISIT, VIOLET_400.into())]))
        .insert_resource(ClearColor(SKY_200.into()))
        .add_observer(
            |refused: On<TeleportRefused>, mut headline: Single<&mut Text, With<Headline>>| {
                headline.0 = refused.refusal.to_string()
            },
        )
        .add_observer(|_: On<TeleportStarted>, mut headline: Single<&mut Text, With<Headline>>| {
            headline.clear()
        })
        .add_observer(
            |examined: On<StationExamined>, mut headline: Single<&mut Text, With<Headline>>| {
                headline.0.clone_from(&examined.0.description)
            },
        )
        .add_observer(|answer: On<DryRunAnswered>, mut line: Single<&mut Text, With<WayBack>>| {
            let verdict = answer.refusal.as_ref().map_or("ready".into(), Refusal::to_string);
            line.0 = format!("B: go back ({verdict})");
        })
        .add_observer(draw_station)
        .add_observer(draw_level)
        .add_systems(Startup, (spawn_figures, spawn_hud))
        .add_systems(
            Update,
            (
                read_keys.in_set(TeleportClientSystems::Input),
                (show, show_dog, show_squire).in_set(TeleportClientSystems::Draw),
            ),
        );
}

/// What is drawn of the hero. It is an entity of its own, because a listen server moves the hero's
/// `Transform` before the view is ready for it.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Avatar;

#[derive(Component)]
struct Body;

#[derive(Component)]
struct Key;

#[derive(Component)]
struct Mana;

#[derive(Component)]
struct Headline;

#[derive(Component)]
struct WayBack;

#[derive(Component)]
struct DrawnDog;

#[derive(Component)]
struct DrawnSquire;

#[derive(SystemParam)]
struct Modeller<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Modeller<'_> {
    fn model(
        &mut self,
        mesh: impl Into<Mesh>,
        colour: Srgba,
    ) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
        (Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.materials.add(Color::from(colour))))
    }
}

/// The plugin spawns a `Level` for each space that is needed, and despawns it with its children afterwards.
fn draw_level(
    add: On<Add, Level>,
    mut commands: Commands,
    levels: Query<&Level>,
    mut maker: Modeller,
) -> Result {
    let space = &levels.get(add.entity)?.space;
    let mut level = commands.entity(add.entity);
    let (sun, floor, walls) = match space.id.as_str() {
        "house" => (AMBER_200, AMBER_700, ORANGE_200),
        "cellar" => (SKY_700, STONE_500, STONE_400),
        _ => (STONE_50, LIME_600, LIME_600),
    };
    let light = DirectionalLight { color: sun.into(), ..default() };
    level.with_child((light, Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    if !space.is_main() {
        level.with_child(maker.model(Plane3d::new(Vec3::Y, Vec2::splat(200.0)), floor));
        for (size, x, z) in
            [([18.0, 1.0], 0.0, -8.0), ([1.0, 22.0], -9.0, 3.0), ([1.0, 22.0], 9.0, 3.0)]
        {
            level.with_child((
                maker.model(Cuboid::new(size[0], 24.0, size[1]), walls),
                Transform::from_xyz(x, 0.0, z),
            ));
        }
        return Ok(());
    }
    for (centre, ground, trees) in
        [(CAMP, floor, GREEN_800), (ORCHARD, AMBER_300, ROSE_400), (VAULT, SLATE_500, VIOLET_400)]
    {
        let ground = maker.model(Plane3d::new(Vec3::Y, Vec2::splat(200.0)), ground);
        level.with_child((ground, Transform::from_translation(centre)));
        let tree = maker.model(Cone::new(1.4, 4.0), trees);
        for index in (8..120).map(|index| index as f32) {
            let spot = Quat::from_rotation_y(2.4 * index) * Vec3::new(4.5 * index.sqrt(), 2.0, 0.0);
            level.with_child((tree.clone(), Transform::from_translation(centre + spot)));
        }
    }
    let (key, hermit) = (
        maker.model(Torus::new(0.2, 0.5), YELLOW_400),
        maker.model(Capsule3d::new(0.4, 1.0), STONE_700),
    );
    level.with_child((Key, key, Transform::from_translation(KEY + Vec3::Y * 0.5)));
    level.with_child((hermit, Transform::from_translation(HERMIT + Vec3::Y * 0.9)));
    Ok(())
}

fn spawn_figures(
    mut commands: Commands,
    avatar: Single<Entity, With<Avatar>>,
    mut maker: Modeller,
) {
    commands.spawn((DrawnSquire, maker.model(Capsule3d::new(0.35, 0.9), EMERALD_800)));
    commands.spawn((
        DrawnDog,
        maker.model(Cuboid::new(0.4, 0.9, 0.8), AMBER_800),
        Presence::default(),
        TravelsWith(*avatar),
    ));
    commands.entity(*avatar).insert(children![
        (Body, maker.model(Capsule3d::new(0.4, 1.0), BLUE_600), Transform::from_xyz(0.0, 0.9, 0.0)),
        (
            GateCamera,
            Tonemapping::None,
            Transform::from_xyz(0.0, 6.0, 11.0).looking_at(Vec3::Y, Vec3::Y)
        ),
    ]);
}

/// The plugin spawns an entity for each station of the atlas.
fn draw_station(add: On<Add, Station>, mut commands: Commands, mut maker: Modeller) {
    commands.entity(add.entity).insert(maker.model(Cuboid::new(0.9, 5.0, 0.9), STONE_300));
}

fn spawn_hud(mut commands: Commands) {
    let column = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        padding: px(16).all(),
        row_gap: px(8),
        ..default()
    };
    let ink = BackgroundColor(EMERALD_950.into());
    commands.spawn((
        column,
        children![
            (
                Text::new(
                    "WASD: walk   1: spell to the orchard   Space: blink   V: visit the hermit"
                ),
                ink
            ),
            (WayBack, Text::default(), ink),
            (Mana, Text::default(), ink),
            (Headline, Text::default(), ink),
            Node { flex_grow: 1.0, ..default() },
            StationPrompt::default(),
            CastBar,
            HomeButton,
        ],
    ));
}

fn read_keys(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, menu: Res<StationMenu>) {
    use KeyCode::*;
    let ways = [(KeyW, Vec3::NEG_Z), (KeyA, Vec3::NEG_X), (KeyS, Vec3::Z), (KeyD, Vec3::X)];
    if ways.iter().any(|&(key, _)| keys.just_pressed(key) || keys.just_released(key)) {
        commands.send_order(Walk(
            ways.iter().filter(|(key, _)| keys.pressed(*key)).map(|(_, way)| way).sum(),
        ));
    }
    if keys.just_pressed(Digit1) {
        commands.request_teleport(TeleportRequest::Spell("orchard".into()));
    }
    if keys.just_pressed(KeyB) {
        commands.request_teleport(Back);
    }
    if keys.just_pressed(KeyV) {
        commands.send_order(Knock);
    }
    if keys.just_pressed(Space) && !menu.is_open() {
        commands.request_teleport(Blink { metres: FARTHEST });
    }
}

fn show(
    hero: Single<&Hero>,
    avatar: Single<(&Presence, &Transform), With<Avatar>>,
    mut body: Single<&mut Transform, (With<Body>, Without<Avatar>)>,
    keys: Query<&mut Visibility, With<Key>>,
    mut mana: Single<&mut Text, With<Mana>>,
) {
    let (presence, at) = *avatar;
    let drawn_at = presence.through_gate(at, Vec3::ZERO).unwrap_or(*at).translation;
    body.translation = drawn_at - at.translation + Vec3::Y * 0.9;
    body.scale = Vec3::splat(1.0 - presence.vanished());
    for mut key in keys {
        *key = if hero.has_key { Visibility::Hidden } else { Visibility::Inherited };
    }
    mana.0 = format!("Mana: {:.0}", hero.mana);
}

fn show_dog(dog: Single<&Dog>, drawn: Single<(&mut Transform, &Presence), With<DrawnDog>>) {
    let (mut at, presence) = drawn.into_inner();
    *at = Transform::from_translation(dog.0).with_scale(Vec3::splat(1.0 - presence.vanished()));
}

fn show_squire(squire: Single<&Squire>, mut drawn: Single<&mut Transform, With<DrawnSquire>>) {
    drawn.translation = squire.0 + Vec3::Y * 0.8;
}
