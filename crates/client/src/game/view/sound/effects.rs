//! The short sounds of walking, fighting and the HUD.

use super::{
    motifs::{BELL, GONG},
    wave::{Wave, sway},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Footing {
    Grass,
    Sand,
    Snow,
    Stone,
    Planks,
}

/// A drum whose pitch drops to this one.
fn thump(pitch: f32, decay: f32) -> Wave {
    Wave::tone(6.0 * decay, |time| pitch * (1.0 + (-time / 0.02).exp())).struck(0.0, decay)
}

fn hiss(pitch: f32, attack: f32, decay: f32) -> Wave {
    Wave::air(attack + 6.0 * decay, 1.2, |_| pitch).struck(attack, decay)
}

pub fn step(footing: Footing) -> Wave {
    match footing {
        Footing::Grass => hiss(2400.0, 0.015, 0.025).with(0.0, 0.5, &thump(80.0, 0.02)),
        Footing::Sand => hiss(1100.0, 0.035, 0.035),
        Footing::Snow => hiss(1500.0, 0.05, 0.03).shaped(|time| 0.2 + sway(time, 70.0)),
        Footing::Stone => hiss(1700.0, 0.0, 0.008).with(0.0, 0.6, &thump(130.0, 0.016)).with(
            0.045,
            0.3,
            &hiss(2600.0, 0.0, 0.008),
        ),
        Footing::Planks => Wave::ring(150.0, &[(1.0, 1.0), (2.3, 0.6), (4.1, 0.3)], 0.0, 0.04)
            .with(0.0, 0.3, &hiss(900.0, 0.0, 0.01)),
    }
}

pub fn bolt() -> Wave {
    Wave::tone(0.3, |time| 280.0 + 1300.0 * (-time / 0.06).exp()).struck(0.01, 0.07).with(
        0.0,
        0.6,
        &hiss(3000.0, 0.02, 0.05),
    )
}

pub fn blink() -> Wave {
    let rush = Wave::air(0.4, 3.0, |time| 700.0 * (9.0 * time).exp2()).struck(0.05, 0.05);
    rush.with(0.0, 0.3, &Wave::tone(0.4, |time| 500.0 + 5000.0 * time).struck(0.02, 0.05))
}

pub fn fireball() -> Wave {
    let roar = Wave::air(0.7, 1.5, |time| 300.0 + 2000.0 * time).struck(0.2, 0.1);
    roar.with(0.33, 0.8, &thump(58.0, 0.14)).with(0.33, 1.2, &hiss(380.0, 0.0, 0.16))
}

pub fn bite() -> Wave {
    let growl = Wave::air(0.3, 4.0, |time| 260.0 + 900.0 * time)
        .shaped(|time| sway(time, 48.0))
        .struck(0.12, 0.06);
    growl.with(0.17, 0.7, &hiss(2800.0, 0.0, 0.012))
}

pub fn blow() -> Wave {
    thump(95.0, 0.05).with(0.0, 0.9, &hiss(850.0, 0.0, 0.03))
}

pub fn fall() -> Wave {
    GONG.run(thump(60.0, 0.15), 220.0, [0, -4, -12], 0.3)
}

pub fn heartbeat() -> Wave {
    Wave::round(0.85).with(0.02, 1.0, &thump(68.0, 0.05)).with(0.26, 0.7, &thump(80.0, 0.04))
}

pub fn click() -> Wave {
    Wave::ring(1050.0, &[(1.0, 1.0), (2.4, 0.4)], 0.0, 0.012)
}

pub fn refusal() -> Wave {
    let knock = |pitch| Wave::ring(pitch, &[(1.0, 1.0), (2.0, 0.5), (3.0, 0.4)], 0.005, 0.05);
    knock(196.0).with(0.11, 1.0, &knock(156.0))
}

pub fn jingle(tune: &[i8], pace: f32) -> Wave {
    BELL.run(Wave::default(), 523.3, tune.iter().copied(), pace)
}
