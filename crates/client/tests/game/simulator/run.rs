//! One seed, from the first login to the last check.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    mem::{replace, take},
    panic::{self, AssertUnwindSafe},
    time::Duration,
};

use bevy::prelude::*;

use super::{
    moment::{Config, Fact, Moment, Scene, Start, Topology},
    rules::{self, Rule},
    script::Script,
    tally::Tally,
};
use crate::{
    harness::{Game, Player, STEP},
    verdict::Verdict,
};

const TRACE_LINES: usize = 60;

/// A deliberate fault, which is applied at every step.
#[derive(Clone, Copy)]
pub enum Sabotage {
    /// Interferes with the servers, the store or the clients before the step.
    Game(fn(&mut Game, &[Player])),
    /// Falsifies the record of the step, for a fault that only the game's own code could commit.
    Record(fn(&mut Moment)),
}

pub struct Run {
    seed: u64,
    script: Script,
    pub rules: Vec<(&'static str, Box<dyn Rule>)>,
    pub sabotage: Option<Sabotage>,
    pub tally: Tally,
    latest: Moment,
    starts: Vec<Start>,
    trace: VecDeque<String>,
    trace_lines: usize,
    digest: DefaultHasher,
}

impl Run {
    pub fn new(topology: Topology, seed: u64) -> Self {
        let mut script = Script::new(topology, seed);
        let latest = script.recorder.record(&mut script.game, default());
        let lines = std::env::var("FARSTEP_TRACE").map(|it| it.parse().expect("FARSTEP_TRACE"));
        let (rules, trace_lines) = (rules::all(), lines.unwrap_or(TRACE_LINES));
        let (sabotage, tally, starts, trace, digest) = default();
        Self { seed, script, rules, sabotage, tally, latest, starts, trace, trace_lines, digest }
    }

    /// Of everything that has happened, and of where everyone was at every step.
    pub fn digest(&self) -> u64 {
        self.digest.finish()
    }

    /// Plays with faults for this long, and then without until all must have settled. If a rule is broken,
    /// the error has the seed and the last things that happened.
    pub fn play(&mut self, turmoil: Duration) -> Verdict {
        let played = panic::catch_unwind(AssertUnwindSafe(|| self.play_out(turmoil)));
        played.unwrap_or(Err("a panic, printed above".into())).map_err(|fault| {
            let Config { settings, topology, .. } = &self.script.config;
            let (seed, trace) = (self.seed, Vec::from(take(&mut self.trace)).join("\n"));
            let realm = if *topology == Topology::Realm { "realm " } else { "" };
            format!(
                "{trace}\nsettings: {}\nseed {seed}, at {:.2?}: {fault}\n\
                 To replay it: scripts/simulate {realm}--seed {seed}",
                settings.join(" "),
                self.latest.now
            )
        })
    }

    fn play_out(&mut self, turmoil: Duration) -> Verdict {
        // The rules first hear of the characters that have logged in already.
        self.check(None)?;
        let steps = |time: Duration| 0..time.as_millis() / STEP.as_millis();
        steps(turmoil).try_for_each(|_| self.step(Script::stir))?;
        steps(self.script.healing_time()).try_for_each(|_| self.step(Script::heal))?;
        for (name, rule) in &mut self.rules {
            let verdict = rule.check_at_rest(&self.latest);
            verdict.map_err(|why| format!("rule {name}: {why}"))?;
        }
        Ok(())
    }

    fn step(&mut self, act: fn(&mut Script)) -> Verdict {
        act(&mut self.script);
        let Script { game, players, recorder, actions, .. } = &mut self.script;
        if let Some(Sabotage::Game(interfere)) = self.sabotage {
            interfere(game, players);
        }
        game.step_unwatched();
        let mut now = recorder.record(game, take(actions));
        if let Some(Sabotage::Record(falsify)) = self.sabotage {
            falsify(&mut now);
        }
        self.note(&now);
        let before = replace(&mut self.latest, now);
        self.check(Some(&before))
    }

    fn check(&mut self, before: Option<&Moment>) -> Verdict {
        let before = before.unwrap_or(&self.latest);
        let (config, starts) = (&self.script.config, &self.starts);
        let scene = Scene { before, now: &self.latest, config, starts };
        self.tally.observe(&scene);
        let broken: Vec<_> = (self.rules.iter_mut())
            .filter_map(|(name, rule)| {
                rule.check(&scene).err().map(|why| format!("rule {name}: {why}"))
            })
            .collect();
        if broken.is_empty() { Ok(()) } else { Err(broken.join("; ")) }
    }

    fn note(&mut self, now: &Moment) {
        let (time, known) = (now.now.as_secs_f32(), self.trace.len());
        self.trace.extend(now.actions.words.iter().map(|words| format!("{time:7.2}  {words}")));
        for (server, entry) in now.entries() {
            let world = server.world.unwrap_or("server");
            self.trace.push_back(format!("{time:7.2}    {world}, {entry}"));
            if let (Fact::Started(_), Some(journey)) = (&entry.fact, &entry.state.journey) {
                let (who, stance, journey) =
                    (entry.who, entry.state.stance.clone(), journey.clone());
                self.starts.push(Start {
                    who,
                    time: now.now,
                    world: server.world,
                    stance,
                    journey,
                });
            }
        }
        for frame in &now.frames {
            let swap = frame.changed_server.then_some("another server");
            let seen = swap.into_iter().chain(frame.events.iter().map(String::as_str));
            self.trace.extend(seen.map(|it| format!("{time:7.2}    {} sees {it}", frame.name)));
            frame.position.map(|it| it.to_array().map(f32::to_bits)).hash(&mut self.digest);
        }
        self.trace.range(known..).for_each(|line| line.hash(&mut self.digest));
        self.trace.drain(..self.trace.len().saturating_sub(self.trace_lines));
    }
}
