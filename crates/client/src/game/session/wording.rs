//! The plugin's phrases in the player's language.

use farstep_shared::{
    game::language::{self, FluentArgs, InWords, tr, translated},
    teleport::{Countdown, Interruption, Refusal, RouteId},
};

use crate::teleport::{Phrase, PhraseArg, TeleportWording};

pub fn wording() -> TeleportWording {
    TeleportWording::new(word)
}

/// `None` for a name, which the atlas has in the player's language already, and for a gamepad's button.
fn word(phrase: Phrase) -> Option<String> {
    let (id, mut arguments) = (phrase.id(), FluentArgs::new());
    let refusal = match phrase {
        Phrase::Refusal(why) | Phrase::Interruption(Interruption::Refused(why)) => Some(why),
        _ => None,
    };
    let is_from_the_server = refusal.is_some() || matches!(phrase, Phrase::Interruption(_));
    for (name, value) in phrase.args() {
        match value {
            PhraseArg::Number(number) => arguments.set(name, number),
            PhraseArg::Text(route) if name == "route" => arguments.set(name, route_name(&route)),
            PhraseArg::Text(text) if is_from_the_server => arguments.set(name, translated(&text)),
            PhraseArg::Text(text) => arguments.set(name, text),
        }
    }
    if let Some(why) = refusal {
        arguments.set("time", Countdown(why.remaining()).in_words());
        if let Refusal::Requirements(parts) | Refusal::Cost(parts) = why {
            let parts: Vec<_> = parts.iter().map(|it| translated(it)).collect();
            arguments.set("list", parts.join(", "));
        }
    }
    match phrase {
        Phrase::Countdown(left) => return Some(Countdown(left).in_words()),
        Phrase::CastBar(_, left) | Phrase::CastBarTo(_, _, left) => {
            let tenths = (left.as_secs_f64() * 10.0).round() as u64;
            arguments.set("seconds", tenths / 10);
            arguments.set("tenths", tenths % 10);
        }
        _ => (),
    }
    language::current().find(id, Some(&arguments))
}

fn route_name(route: &str) -> String {
    tr!("teleport-route", route, title = RouteId::from(route).title())
}
