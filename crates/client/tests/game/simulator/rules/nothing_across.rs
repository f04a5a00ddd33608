//! Nothing reaches from one space or copy to another. A monster is struck only from within its own, and a client is shown
//! someone in a copy only if it is in that copy, or may enter it. The other checkers measure no distance between spaces,
//! so they hold stations, gates, gifts, leads and discoveries to the same.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use farstep_shared::teleport::{CopyId, Phase};

use super::{Rule, Verdict, privacy::VOUCH};
use crate::{harness::CONTENT, simulator::moment::*};

/// The server chooses neighbours in turns, and a view outlasts a move until the reveal.
const MARGIN: Duration = Duration::from_secs(1);

/// On each server, for each character, a time by the server's clock for each copy.
type Times = BTreeMap<(Boot, usize), BTreeMap<CopyId, Duration>>;

#[derive(Default)]
pub struct Checker {
    /// When it last stood there.
    stood: Times,
    /// When it could last look in.
    could_see: Times,
    /// The copies that each server last had open to each character.
    open: BTreeMap<(Boot, usize), BTreeSet<CopyId>>,
}

impl Checker {
    /// Another world may show them too, on this one's word.
    fn allow(&mut self, scene: &Scene, server: &Server, who: usize) {
        for host in &scene.now.servers {
            let until = host.clock + if host.boot == server.boot { Duration::ZERO } else { VOUCH };
            let times = self.could_see.entry((host.boot, who)).or_default();
            for &copy in self.open.get(&(server.boot, who)).into_iter().flatten() {
                times.entry(copy).and_modify(|it| *it = until.max(*it)).or_insert(until);
            }
        }
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        // A view stays where it was through one arrival after another.
        for (server, who, state) in scene.before.characters() {
            if state.in_phase(Phase::Arriving).is_none() {
                self.open.remove(&(server.boot, who));
            }
        }
        for (server, who, state) in scene.now.states() {
            let (key, here) = ((server.boot, who), state.space().copy);
            let ends =
                state.journey.iter().flat_map(|it| [it.source().space.copy, it.space().copy]);
            let stamp = |copy| (copy, server.clock);
            self.stood.entry(key).or_default().extend(here.map(stamp));
            let open = self.open.entry(key).or_default();
            open.extend(ends.chain([here, Some(state.copy)]).flatten());
            self.allow(scene, server, who);
        }
        scene.now.crossings().for_each(|(server, who)| self.allow(scene, server, who));
        for server in &scene.now.servers {
            for (space, _) in &server.spoils.struck {
                let all = scene.before.characters().chain(scene.now.states());
                let mut here = all.filter(|it| it.0.boot == server.boot);
                require!(
                    here.any(|it| it.2.space() == space),
                    "a monster in {space:?} was struck from elsewhere"
                );
            }
        }
        for (_, before, frame) in scene.frames() {
            for (figure, body, boot, since) in frame.sightings(before) {
                let lately = |times: &Times, boot, who| -> Vec<CopyId> {
                    let times = times.get(&(boot, who)).into_iter().flatten();
                    let is_late = |at: Duration| at + MARGIN >= since;
                    times.filter(|(_, at)| is_late(**at)).map(|(copy, _)| *copy).collect()
                };
                let is_private =
                    CONTENT.catalogue.is_private(&CONTENT.grounds.at(body.space).space);
                if let Some(boot) = boot.filter(|_| is_private) {
                    let open = lately(&self.could_see, boot, frame.who);
                    require!(
                        lately(&self.stood, boot, figure.who).iter().any(|it| open.contains(it)),
                        "{} is shown {}, who is in another copy",
                        frame.name,
                        NAMES[figure.who]
                    );
                }
            }
        }
        Ok(())
    }
}
