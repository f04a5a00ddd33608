//! Rule 20. What has fallen in a copy stays fallen, in the store and in the world. A copy ends only by a reset, when it
//! has lingered empty, or when its last owner joins a party that has one.

use std::{collections::BTreeMap, time::Duration};

use farstep_shared::{
    game::protocol::orders::{Order, Social},
    teleport::CopyId,
};

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

const WARDENS: usize = 3;

#[derive(Default)]
pub struct Checker {
    copies: BTreeMap<CopyId, Known>,
    /// For how long a server that could know better has had too many wardens in a copy.
    risen_for: BTreeMap<(Boot, CopyId), Duration>,
}

#[derive(Default)]
struct Known {
    /// When a player last stood in it on the server that has it.
    occupied_at: Duration,
    may_be_reset: bool,
    /// A fault may have kept its server from saying that it is in use, or has set the time.
    is_in_doubt: bool,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let now = scene.now.now;
        for (_, Entry { fact, state, .. }) in scene.now.entries() {
            if matches!(fact, Fact::Ordered(_, Order::Social(Social::Reset(_)))) {
                self.copies.entry(state.copy).or_default().may_be_reset = true;
            }
        }
        for (members, before) in &scene.before.copies {
            let known = self.copies.entry(before.id).or_default();
            let Some((_, after)) = scene.now.copy(before.id) else {
                let has_lingered = known.is_in_doubt
                    || scene.now.actions.clock_stepped
                    || now - known.occupied_at + RECOVERY >= scene.config.copies.linger;
                let has_another = |who| scene.now.copies.iter().any(|it| it.0.contains(who));
                let has_left = |who| {
                    members.len() > 1 && !scene.now.parties.iter().flatten().any(|it| it == who)
                };
                let is_given_up = members.iter().all(|who| has_another(who) || has_left(who));
                require!(
                    known.may_be_reset || has_lingered || is_given_up,
                    "{before:?} has ended for no reason"
                );
                continue;
            };
            let kept = before.fallen.iter().zip(&after.fallen).filter(|(a, b)| a == b).count();
            require!(kept == before.fallen.len(), "{before:?} has lost progress, and is {after:?}");
            let host =
                scene.now.servers.iter().find(|it| {
                    !it.has_ended && it.world == after.world.as_ref().map(|it| it.as_str())
                });
            let is_inside =
                |it: &Character| it.owner.is_some() && it.space().copy == Some(after.id);
            if host.is_some_and(|it| it.characters.iter().flatten().any(is_inside)) {
                (known.occupied_at, known.is_in_doubt) = (now, false);
            }
            known.is_in_doubt |= scene.now.actions.clock_stepped
                || host.is_none_or(|it| it.fault_free_for < 3 * RECOVERY);
        }
        for server in &scene.now.servers {
            for (_, copy) in &scene.now.copies {
                let standing = server.wardens.iter().filter(|&&it| it == copy.id).count();
                let risen_for = self.risen_for.entry((server.boot, copy.id)).or_default();
                let has_risen = standing + copy.fallen.len() > WARDENS && server.is_healthy();
                *risen_for = if has_risen { *risen_for + STEP } else { Duration::ZERO };
                require!(*risen_for < 3 * RECOVERY, "{standing} wardens stand in {copy:?}");
            }
        }
        Ok(())
    }
}
