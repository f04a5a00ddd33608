//! Every sound that there is.

use farstep_shared::game::world::Biome;

use super::{
    ambience,
    effects::{self, Footing},
    motifs::Motif,
    wave::Wave,
};
use crate::game::{preferences::Channel, view::route_style::RouteStyle};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    Cast(RouteStyle),
    Departure(RouteStyle),
    Arrival(RouteStyle),
    Ambience(Biome),
    GateHum,
    Hearth,
    Heartbeat,
    Step(Footing),
    Blink,
    Bolt,
    Fireball,
    Bite,
    Blow,
    Fall,
    Click,
    Refusal,
    Pickup,
    Chime,
    Fanfare,
}

impl Cue {
    pub fn all() -> impl Iterator<Item = Self> {
        use {Cue::*, Footing::*};
        let journeys = RouteStyle::ALL
            .into_iter()
            .flat_map(|style| [Cast(style), Departure(style), Arrival(style)]);
        journeys
            .chain(Biome::ALL.map(Ambience))
            .chain([Grass, Sand, Snow, Stone, Planks].map(Step))
            .chain([GateHum, Hearth, Heartbeat, Blink, Bolt, Fireball, Bite, Blow, Fall])
            .chain([Click, Refusal, Pickup, Chime, Fanfare])
    }

    /// Its number of channels, and their samples interleaved.
    pub fn samples(self) -> (u32, Vec<f32>) {
        match self {
            Self::Ambience(_) => (2, self.synthesise().widened()),
            _ => (1, self.synthesise().samples),
        }
    }

    fn synthesise(self) -> Wave {
        match self {
            Self::Cast(style) => Motif::of(style).cast().peaking_at(0.3),
            Self::Departure(style) => Motif::of(style).departure().peaking_at(0.45),
            Self::Arrival(style) => Motif::of(style).arrival().peaking_at(0.5),
            Self::Ambience(biome) => ambience::of(biome).peaking_at(0.2),
            Self::GateHum => ambience::gate_hum().peaking_at(0.25),
            Self::Hearth => ambience::hearth().peaking_at(0.2),
            Self::Heartbeat => effects::heartbeat().peaking_at(0.45),
            Self::Step(footing) => effects::step(footing).peaking_at(0.14),
            Self::Blink => effects::blink().peaking_at(0.35),
            Self::Bolt => effects::bolt().peaking_at(0.25),
            Self::Fireball => effects::fireball().peaking_at(0.5),
            Self::Bite => effects::bite().peaking_at(0.35),
            Self::Blow => effects::blow().peaking_at(0.4),
            Self::Fall => effects::fall().peaking_at(0.4),
            Self::Click => effects::click().peaking_at(0.16),
            Self::Refusal => effects::refusal().peaking_at(0.22),
            Self::Pickup => effects::jingle(&[12, 19], 0.06).peaking_at(0.18),
            Self::Chime => effects::jingle(&[9, 4], 0.14).peaking_at(0.25),
            Self::Fanfare => effects::jingle(&[0, 4, 7, 12, 7, 12, 16], 0.09).peaking_at(0.35),
        }
    }

    /// It dies away to nothing at this distance, in metres.
    pub(super) fn range(self) -> f32 {
        match self {
            Self::Step(_) | Self::Hearth => 12.0,
            Self::Ambience(_) | Self::GateHum => 18.0,
            _ => 36.0,
        }
    }

    pub(super) fn channel(self) -> Channel {
        match self {
            Self::Ambience(_) | Self::GateHum | Self::Hearth => Channel::Ambience,
            _ => Channel::Effects,
        }
    }

    /// Whether it comes so often that its pitch should vary.
    pub(super) fn wavers(self) -> bool {
        matches!(self, Self::Step(_) | Self::Bolt | Self::Bite | Self::Blow)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_audible_unlike_the_others_and_ends_with_no_click() {
        let mut heard = Vec::<(Cue, Vec<f32>)>::new();
        for cue in Cue::all() {
            let samples = cue.synthesise().samples;
            assert!(samples.iter().all(|it| it.abs() <= 0.51), "{cue:?} is too loud, or no number");
            let power = samples.iter().map(|it| it * it).sum::<f32>() / samples.len() as f32;
            assert!(power.sqrt() > 0.004, "{cue:?} is all but silent");
            // From its end to its start is no more of a jump than it makes anyway.
            let steepest = samples.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
            assert!((samples[samples.len() - 1] - samples[0]).abs() <= steepest, "{cue:?} clicks");
            assert_eq!(heard.iter().find(|it| it.1 == samples).map(|it| it.0), None, "is {cue:?}");
            heard.push((cue, samples));
        }
    }
}
