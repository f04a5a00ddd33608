//! The loops of places: a bed of wind or water, and calls scattered over it.

use farstep_shared::game::world::Biome;
use fastrand::Rng;

use super::{
    motifs::{BELL, GONG},
    wave::{Wave, note, sway},
};

const SECONDS: f32 = 12.0;

pub fn of(biome: Biome) -> Wave {
    let round = Wave::round(SECONDS);
    match biome {
        Biome::Meadow => scatter(round.over(0.35, wind(520.0, 1.0, 2.0)), 9, 0.5, songbird),
        Biome::Coast => {
            let surf = |seconds| {
                let swell = |time| sway(time, 2.0 / SECONDS).powi(2);
                Wave::air(seconds, 0.6, |time| 350.0 + 1100.0 * swell(time))
                    .shaped(|time| 0.3 + swell(time))
            };
            scatter(round.over(1.0, surf), 4, 0.16, gull)
        }
        Biome::Forest => {
            let crickets = |seconds| {
                Wave::tone(seconds, |_| 4300.0)
                    .shaped(|time| (sway(time, 28.0) * sway(time, 1.75)).powi(3))
            };
            scatter(round.over(0.2, wind(1300.0, 1.3, 3.0)).over(0.1, crickets), 2, 0.45, owl)
        }
        Biome::Snow => round.over(1.0, wind(620.0, 9.0, 3.0)).over(0.5, wind(260.0, 1.5, 2.0)),
        Biome::Ash => {
            let rumble = round.over(1.0, wind(85.0, 1.5, 2.0));
            let anvil = |_: &mut Rng| BELL.play(1180.0).echoing(0.42, 0.6);
            scatter(scatter(rumble, 16, 0.4, bubble), 2, 0.1, anvil)
        }
        Biome::Desert => {
            let cicada = |dice: &mut Rng| {
                Wave::air(2.0, 14.0, {
                    let pitch = 5200.0 + 700.0 * dice.f32();
                    move |_| pitch
                })
                .shaped(|time| sway(time, 0.5) * sway(time, 42.0))
            };
            scatter(round.over(0.7, wind(1000.0, 2.0, 1.0)), 2, 0.5, cicada)
        }
        Biome::Aurora => {
            let star = |dice: &mut Rng| {
                BELL.play(note(880.0, [0, 2, 7, 9, 14][dice.usize(..5)])).echoing(0.37, 0.5)
            };
            let glow = round.over(0.2, drone(220.0, 2.0)).over(0.14, drone(330.0, 3.0));
            scatter(glow.over(0.25, wind(400.0, 3.0, 1.0)), 6, 0.3, star)
        }
        Biome::Sky => {
            let chime = |dice: &mut Rng| {
                BELL.play(note(523.3, [0, 4, 7, 11, 12][dice.usize(..5)])).echoing(0.5, 0.5)
            };
            let chord = round.over(0.18, drone(131.0, 1.0)).over(0.14, drone(196.0, 2.0));
            scatter(chord.over(0.4, wind(700.0, 2.0, 2.0)), 5, 0.3, chime)
        }
        Biome::Blight => {
            let dread = round.over(0.3, drone(73.0, 1.0)).over(0.2, drone(103.0, 2.0));
            scatter(dread.over(0.6, wind(330.0, 16.0, 2.0)), 1, 0.2, |_| {
                GONG.play(138.0).echoing(0.6, 0.4)
            })
        }
    }
}

pub fn gate_hum() -> Wave {
    let tones = [(110.0, 1.0), (110.5, 0.6), (165.0, 0.5), (220.75, 0.35), (440.25, 0.1)];
    // Each fits the loop a whole number of times.
    let hum = tones.into_iter().fold(Wave::round(4.0), |hum, (pitch, gain)| {
        hum.with(0.0, gain, &Wave::tone(4.0, |_| pitch))
    });
    hum.over(0.3, |seconds| Wave::air(seconds, 12.0, |time| 1300.0 + 500.0 * sway(time, 0.5)))
}

pub fn hearth() -> Wave {
    let snap = |dice: &mut Rng| {
        let pitch = 1200.0 + 4000.0 * dice.f32();
        Wave::air(0.04, 2.0, |_| pitch).struck(0.0, 0.005)
    };
    scatter(Wave::round(SECONDS).over(0.2, wind(170.0, 1.0, 7.0)), 110, 1.0, snap)
}

/// With so many gusts to the loop.
fn wind(pitch: f32, sharpness: f32, gusts: f32) -> impl Fn(f32) -> Wave {
    let gust = move |time| {
        0.65 * sway(time, gusts / SECONDS) + 0.35 * sway(time + 1.3, (2.0 * gusts + 1.0) / SECONDS)
    };
    move |seconds| {
        Wave::air(seconds, sharpness, |time| pitch * (0.7 + 0.6 * gust(time)))
            .shaped(|time| 0.4 + 0.6 * gust(time))
    }
}

fn drone(pitch: f32, swells: f32) -> impl Fn(f32) -> Wave {
    move |seconds| Wave::tone(seconds, |_| pitch).shaped(|time| 0.2 + sway(time, swells / SECONDS))
}

/// Adds so many calls, unevenly.
fn scatter(round: Wave, count: u8, gain: f32, call: impl Fn(&mut Rng) -> Wave) -> Wave {
    let mut dice = Rng::with_seed(count.into());
    (0..count).fold(round, |round, index| {
        let start = (f32::from(index) + 1.4 * dice.f32()) * SECONDS / f32::from(count);
        round.with(start, gain * (0.35 + 0.65 * dice.f32()), &call(&mut dice))
    })
}

fn songbird(dice: &mut Rng) -> Wave {
    let (pitch, slide, pace) =
        (2400.0 + 1600.0 * dice.f32(), 14.0 * dice.f32() - 6.0, 0.09 + 0.07 * dice.f32());
    (0..dice.u8(2..6)).fold(Wave::default(), |song, beat| {
        let pitch = note(pitch, dice.i8(-2..3));
        song.with(
            pace * f32::from(beat),
            1.0,
            &Wave::tone(0.08, |time| pitch * (slide * time).exp2()).struck(0.015, 0.025),
        )
    })
}

fn gull(dice: &mut Rng) -> Wave {
    let pitch = 1000.0 + 250.0 * dice.f32();
    let cry = |ratio: f32| {
        Wave::tone(0.36, |time| ratio * pitch * (1.0 + 3.2 * time - 9.5 * time * time))
            .struck(0.07, 0.12)
    };
    cry(1.0).with(0.0, 0.7, &cry(2.0)).with(0.0, 0.3, &cry(3.0)).echoing(0.4, 0.6)
}

fn owl(dice: &mut Rng) -> Wave {
    let pitch = 370.0 + 50.0 * dice.f32();
    let hoot = |seconds: f32| {
        Wave::tone(seconds, |time| pitch - 60.0 * time).shaped(|time| sway(time, 1.0 / seconds))
    };
    hoot(0.25).with(0.45, 1.0, &hoot(0.6)).echoing(0.23, 0.25)
}

fn bubble(dice: &mut Rng) -> Wave {
    let pitch = 110.0 + 160.0 * dice.f32();
    Wave::tone(0.18, |time| pitch * (7.0 * time).exp2()).struck(0.03, 0.04)
}
