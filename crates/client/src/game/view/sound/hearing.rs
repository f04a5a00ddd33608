//! Works out what the player hears, from what the player is shown.

use bevy::{ecs::system::SystemParam, prelude::*, ui_widgets::Activate};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::Body,
        chat::Voice,
        fighting::Attack,
        protocol::Notice,
        world::{Biome, Climate, Cover, Ground, Grounds, Interior},
    },
    teleport::{Gate, Registry, TeleportCancelled, TeleportRefused, WarmPoint},
};

use super::{
    cue::Cue,
    effects::Footing,
    soundscape::{Sounding, Soundscape},
};
use crate::{
    game::{
        play::{
            offers::Offered,
            player::{Heard, Noticed, Viewpoint},
            spaces::Elsewhere,
        },
        session::Screen,
        view::{
            avatar::{Figure, Hurt, Look, Stepped, Swung},
            camera::Orbit,
            frame::ViewSystems,
            route_style::{RouteStyle, RouteStyles},
        },
    },
    teleport::{LocalTraveller, Presence, PresenceAnimation, Transition},
};

pub(super) fn plugin(app: &mut App) {
    let in_play = (journeys, blinks, heartbeat).run_if(in_state(Screen::Playing));
    let around = (surroundings, gates).run_if(not(in_state(Screen::Entering)));
    app.register_required_components::<Figure, Sounded>()
        .register_required_components::<Figure, Flashed>()
        .add_systems(Update, (place_ears, in_play, around).chain().in_set(ViewSystems::Draw))
        .add_observer(step)
        .add_observer(swing)
        .add_observer(|hurt: On<Hurt>, mut ears: Ears| ears.hear(hurt.entity, Cue::Blow))
        .add_observer(announce::<Activate>(|_| Some(Cue::Click)))
        .add_observer(announce::<TeleportRefused>(|_| Some(Cue::Refusal)))
        .add_observer(announce::<TeleportCancelled>(|_| Some(Cue::Refusal)))
        .add_observer(announce::<Offered>(|it| it.is_incoming.then_some(Cue::Chime)))
        .add_observer(announce::<Heard>(|it| {
            matches!(it.0, Voice::Whisper(_) | Voice::Announcement | Voice::Tell(_))
                .then_some(Cue::Chime)
        }))
        .add_observer(announce::<Noticed>(|it| match it.0 {
            Notice::Received(..) => Some(Cue::Pickup),
            Notice::QuestStarted(_) | Notice::Discovered(_) | Notice::Bound(_) => Some(Cue::Chime),
            Notice::LevelReached(..) | Notice::QuestDone(_) => Some(Cue::Fanfare),
            Notice::Died => Some(Cue::Fall),
            _ => None,
        }));
}

/// An observer that gives an event a sound, from no place.
fn announce<E: Event>(cue: fn(&E) -> Option<Cue>) -> impl Fn(On<E>, ResMut<Soundscape>) {
    move |event, mut soundscape| {
        if let Some(cue) = cue(&event) {
            soundscape.strike(cue.into());
        }
    }
}

#[derive(SystemParam)]
struct Ears<'w, 's> {
    soundscape: ResMut<'w, Soundscape>,
    transition: Res<'w, Transition>,
    makers: Query<'w, 's, (&'static Transform, Has<LocalTraveller>)>,
    elsewhere: Query<'w, 's, (), With<Elsewhere>>,
}

impl Ears<'_, '_> {
    /// The world fades with the cover, for the ears as for the eyes.
    fn in_the_world(&self, cue: Cue, at: Option<Vec3>) -> Sounding {
        Sounding { cue, at, gain: 1.0 - self.transition.cover() }
    }

    /// The player's own sounds go with the player, through the dark.
    fn made_by(&self, maker: Entity, cue: Cue) -> Sounding {
        match self.makers.get(maker) {
            _ if self.elsewhere.contains(maker) => Sounding { cue, at: None, gain: 0.0 },
            Ok((at, false)) => self.in_the_world(cue, Some(at.translation)),
            _ => cue.into(),
        }
    }

    fn hear(&mut self, maker: Entity, cue: Cue) {
        let sounding = self.made_by(maker, cue);
        if !self.elsewhere.contains(maker) {
            self.soundscape.strike(sounding);
        }
    }

    fn hold(&mut self, cause: Option<Entity>, cue: Cue, at: Option<Vec3>, share: f32) {
        let sounding = self.in_the_world(cue, at);
        self.soundscape.hold(cause, Sounding { gain: share * sounding.gain, ..sounding });
    }
}

fn place_ears(
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    orbit: Res<Orbit>,
    mut soundscape: ResMut<Soundscape>,
) {
    soundscape.ears =
        Transform::from_translation(viewpoint.position).with_rotation(orbit.bearing.rotation());
}

/// The stage of a character's journey that was last heard.
#[derive(Component, Default, PartialEq)]
struct Sounded(Option<(RouteStyle, PresenceAnimation)>);

/// Whether a blink's flash has been heard.
#[derive(Component, Default, PartialEq)]
struct Flashed(bool);

fn blinks(mut ears: Ears, travellers: Query<(Entity, &Presence, &mut Flashed)>) {
    for (traveller, presence, mut flashed) in travellers {
        if flashed.set_if_neq(Flashed(presence.flash() > 0.0)) && flashed.0 {
            ears.hear(traveller, Cue::Blink);
        }
    }
}

fn journeys(
    mut ears: Ears,
    styles: RouteStyles,
    travellers: Query<(Entity, &Presence, &Transform, &mut Sounded)>,
) {
    for (traveller, presence, at, mut sounded) in travellers {
        let is_new =
            sounded.set_if_neq(Sounded(styles.of(presence, at).map(|it| (it, presence.stage()))));
        let Some((style, stage)) = sounded.0 else { continue };
        match stage {
            PresenceAnimation::Vanishing if is_new => ears.hear(traveller, Cue::Departure(style)),
            PresenceAnimation::Arriving if is_new => ears.hear(traveller, Cue::Arrival(style)),
            _ => (),
        }
        if matches!(stage, PresenceAnimation::Casting | PresenceAnimation::Vanishing) {
            let cast = ears.made_by(traveller, Cue::Cast(style));
            ears.soundscape.hold(
                Some(traveller),
                Sounding { gain: cast.gain * (1.0 - presence.vanished()), ..cast },
            );
        }
    }
}

fn heartbeat(mut ears: Ears, body: Single<&Body, With<LocalTraveller>>) {
    if body.health.is_low() {
        ears.hold(None, Cue::Heartbeat, None, 1.0);
    }
}

fn surroundings(mut ears: Ears, ground: Res<Ground>, catalogue: Res<Catalogue>) {
    let here = ears.soundscape.ears.translation;
    let climate = ground.land.terrain.climate(here.xz());
    for biome in Biome::ALL {
        ears.hold(None, Cue::Ambience(biome), None, outdoor_share(&climate) * climate.share(biome));
    }
    let hearths = catalogue
        .hearths
        .values()
        .filter(|it| it.arrival.space == ground.space)
        .map(|hearth| hearth.position);
    if let Some(nearest) = hearths.min_by_key(|at| at.distance(here).to_bits()) {
        ears.hold(None, Cue::Hearth, Some(nearest), 1.0);
    }
}

/// How much of its biome's sound is heard in a climate. A hall has only its fire, and a crypt the wind outside.
fn outdoor_share(climate: &Climate) -> f32 {
    match climate.interior() {
        None => 1.0,
        Some(Interior::Timber) => 0.0,
        Some(Interior::Stone) => 0.6,
    }
}

/// A gate hums, and lets the sound of its far side through.
fn gates(
    mut ears: Ears,
    gates: Query<(Entity, &Gate), Without<Elsewhere>>,
    registry: Res<Registry>,
    grounds: Res<Grounds>,
) {
    for (entity, gate) in gates {
        let at = Some(gate.at.position);
        ears.hold(Some(entity), Cue::GateHum, at, 1.0);
        if let Some(far) = registry.destination(&gate.destination) {
            let climate = grounds.of(&far.space).land.terrain.climate(far.arrival.position.xz());
            ears.hold(
                Some(entity),
                Cue::Ambience(climate.main()),
                at,
                1.5 * outdoor_share(&climate),
            );
        }
    }
}

fn step(stepped: On<Stepped>, mut ears: Ears, ground: Res<Ground>) {
    let Ok((&Transform { translation: at, .. }, _)) = ears.makers.get(stepped.0) else { return };
    if at.distance(ears.soundscape.ears.translation) > Cue::Step(Footing::Grass).range() {
        return;
    }
    let terrain = &ground.land.terrain;
    let footing = match (terrain.cover(at.xz()), terrain.climate(at.xz()).main()) {
        _ if let Some(plan) = ground.land.floor_plan() => match plan.interior {
            Interior::Timber => Footing::Planks,
            Interior::Stone => Footing::Stone,
        },
        _ if ground.surface(at).is_some_and(|surface| surface.built) => Footing::Planks,
        (Some((Cover::Paving, 0.5..)), Biome::Coast) => Footing::Planks,
        (Some((Cover::Paving, 0.5..)), _) => Footing::Stone,
        (_, Biome::Snow | Biome::Aurora) => Footing::Snow,
        (Some((Cover::Path, 0.5..)), _) | (_, Biome::Coast | Biome::Desert | Biome::Ash) => {
            Footing::Sand
        }
        _ => Footing::Grass,
    };
    ears.hear(stepped.0, Cue::Step(footing));
}

fn swing(swung: On<Swung>, mut ears: Ears, figures: Query<&Figure>) -> Result {
    let cue = match (figures.get(swung.entity)?.look, swung.swing.attack()) {
        (Look::Mage(_), Attack::Fireball) => Cue::Fireball,
        (Look::Mage(_), Attack::Plain) => Cue::Bolt,
        _ => Cue::Bite,
    };
    ears.hear(swung.entity, cue);
    Ok(())
}
