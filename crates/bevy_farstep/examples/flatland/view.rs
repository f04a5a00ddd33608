//! What the player sees and presses. The widgets are the plugin's, restyled and reworded.

use bevy::{color::palettes::tailwind::*, core_pipeline::tonemapping::Tonemapping, prelude::*};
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
    app.add_plugins(GateViewPlugin)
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
        .add_systems(Startup, (spawn_world, spawn_hud))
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

fn spawn_world(
    mut commands: Commands,
    avatar: Single<Entity, With<Avatar>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut model = |mesh: Mesh, colour: Srgba| {
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(Color::from(colour))))
    };
    for (centre, ground, trees) in [
        (CAMP, LIME_600, GREEN_800),
        (ORCHARD, AMBER_300, ROSE_400),
        (VAULT, SLATE_500, VIOLET_400),
    ] {
        commands.spawn((
            model(Plane3d::new(Vec3::Y, Vec2::splat(200.0)).into(), ground),
            Transform::from_translation(centre),
        ));
        let tree = model(Cone::new(1.4, 4.0).into(), trees);
        for index in (8..120).map(|index| index as f32) {
            let spot = Quat::from_rotation_y(2.4 * index) * Vec3::new(4.5 * index.sqrt(), 2.0, 0.0);
            commands.spawn((tree.clone(), Transform::from_translation(centre + spot)));
        }
    }
    commands.spawn((
        Key,
        model(Torus::new(0.2, 0.5).into(), YELLOW_400),
        Transform::from_translation(KEY + Vec3::Y * 0.5),
    ));
    commands.spawn((
        model(Capsule3d::new(0.4, 1.0).into(), STONE_700),
        Transform::from_translation(HERMIT + Vec3::Y * 0.9),
    ));
    commands.spawn((DrawnSquire, model(Capsule3d::new(0.35, 0.9).into(), EMERALD_800)));
    commands.spawn((
        DrawnDog,
        model(Cuboid::new(0.4, 0.9, 0.8).into(), AMBER_800),
        Presence::default(),
        TravelsWith(*avatar),
    ));
    commands.spawn((
        DirectionalLight::default(),
        Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.entity(*avatar).insert(children![
        (
            Body,
            model(Capsule3d::new(0.4, 1.0).into(), BLUE_600),
            Transform::from_xyz(0.0, 0.9, 0.0)
        ),
        (
            GateCamera,
            Tonemapping::None,
            Transform::from_xyz(0.0, 6.0, 11.0).looking_at(Vec3::Y, Vec3::Y)
        ),
    ]);
}

/// The plugin spawns an entity for each station of the atlas.
fn draw_station(
    add: On<Add, Station>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (stone, colour) = (Cuboid::new(0.9, 5.0, 0.9), Color::from(STONE_300));
    commands
        .entity(add.entity)
        .insert((Mesh3d(meshes.add(stone)), MeshMaterial3d(materials.add(colour))));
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
    mut key: Single<&mut Visibility, With<Key>>,
    mut mana: Single<&mut Text, With<Mana>>,
) {
    let (presence, at) = *avatar;
    let drawn_at = presence.through_gate(at, Vec3::ZERO).unwrap_or(*at).translation;
    body.translation = drawn_at - at.translation + Vec3::Y * 0.9;
    body.scale = Vec3::splat(1.0 - presence.vanished());
    **key = if hero.has_key { Visibility::Hidden } else { Visibility::Inherited };
    mana.0 = format!("Mana: {:.0}", hero.mana);
}

fn show_dog(dog: Single<&Dog>, drawn: Single<(&mut Transform, &Presence), With<DrawnDog>>) {
    let (mut at, presence) = drawn.into_inner();
    *at = Transform::from_translation(dog.0).with_scale(Vec3::splat(1.0 - presence.vanished()));
}

fn show_squire(squire: Single<&Squire>, mut drawn: Single<&mut Transform, With<DrawnSquire>>) {
    drawn.translation = squire.0 + Vec3::Y * 0.8;
}
