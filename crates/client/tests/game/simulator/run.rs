//! One seed, from the first login to the last check.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    panic::{self, AssertUnwindSafe},
    time::Duration,
};

use bevy::prelude::*;

use super::{
    moment::{Moment, NAMES, Scene},
    recorder::Recorder,
    rules::{self, Rule},
    script::Script,
    tally::Tally,
};
use crate::harness::STEP;

const TURMOIL: Duration = Duration::from_secs(150);
/// Longer than any deadline.
const HEALING: Duration = Duration::from_secs(28);
const TRACE_LINES: usize = 40;

pub struct Outcome {
    pub tally: Tally,
    /// Of everything that happened, and of where everyone was at every step.
    pub digest: u64,
}

struct Run {
    script: Script,
    recorder: Recorder,
    rules: Vec<(&'static str, Box<dyn Rule>)>,
    before: Moment,
    tally: Tally,
    trace: VecDeque<String>,
    digest: DefaultHasher,
}

/// Panics, with the seed and the last things that happened, if a rule is broken.
pub fn run(seed: u64) -> Outcome {
    let mut script = Script::new(seed);
    let mut recorder = Recorder::new(&mut script.game, &script.players);
    let before = recorder.record(&mut script.game, default());
    let (rules, tally, trace, digest) = (rules::all(), default(), default(), default());
    let mut run = Run { script, recorder, rules, before, tally, trace, digest };
    let played = panic::catch_unwind(AssertUnwindSafe(|| run.play()));
    if let Err(fault) = played.unwrap_or(Err("a panic, printed above".into())) {
        let (settings, trace) = (run.script.settings.join(" "), Vec::from(run.trace).join("\n"));
        panic!(
            "seed {seed}, at {:.2?}: {fault}\nsettings: {settings}\n{trace}\nTo replay it: scripts/simulate --seed {seed}",
            run.before.now
        );
    }
    Outcome { tally: run.tally, digest: run.digest.finish() }
}

impl Run {
    fn play(&mut self) -> Result<(), String> {
        let steps = |time: Duration| 0..time.as_millis() / STEP.as_millis();
        steps(TURMOIL).try_for_each(|_| self.step(Script::stir))?;
        steps(HEALING).try_for_each(|_| self.step(Script::heal))?;
        for (name, rule) in &mut self.rules {
            rule.check_at_rest(&self.before).map_err(|why| format!("rule {name}: {why}"))?;
        }
        Ok(())
    }

    fn step(&mut self, act: fn(&mut Script, &mut Recorder)) -> Result<(), String> {
        act(&mut self.script, &mut self.recorder);
        let deeds = std::mem::take(&mut self.script.deeds);
        let time = (self.script.game.now() + STEP).as_secs_f32();
        deeds.words.iter().for_each(|words| self.note(time, words));
        self.script.game.step_unwatched();
        let now = self.recorder.record(&mut self.script.game, deeds);

        for entry in &now.entries {
            self.note(time, &format!("  server, {}: {}", NAMES[entry.who], entry.fact));
        }
        for frame in &now.frames {
            frame
                .events
                .iter()
                .for_each(|event| self.note(time, &format!("  {} sees {event}", frame.name)));
            frame
                .position
                .map(|position| position.to_array().map(f32::to_bits))
                .hash(&mut self.digest);
        }
        let before = std::mem::replace(&mut self.before, now);
        let scene = Scene {
            before: &before,
            now: &self.before,
            timings: &self.script.timings,
            offer_lifetime: self.script.offer_lifetime,
            gate_lifetime: self.script.gate_lifetime,
        };
        self.tally.observe(&scene);
        let broken: Vec<_> = (self.rules.iter_mut())
            .filter_map(|(name, rule)| {
                rule.check(&scene).err().map(|why| format!("rule {name}: {why}"))
            })
            .collect();
        if broken.is_empty() { Ok(()) } else { Err(broken.join("; ")) }
    }

    fn note(&mut self, time: f32, words: &str) {
        let line = format!("{time:7.2}  {words}");
        line.hash(&mut self.digest);
        self.trace.push_back(line);
        self.trace.drain(..self.trace.len().saturating_sub(TRACE_LINES));
    }
}
