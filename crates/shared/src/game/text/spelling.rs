//! Advice for a word that is nearly right.

use std::collections::BTreeSet;

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    let score = |candidate: &'a str| {
        (strsim::normalized_damerau_levenshtein(&word, &candidate.to_lowercase()), candidate)
    };
    let close = candidates.into_iter().map(score).filter(|&(score, _)| score >= 0.55);
    close.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// Advice for an unknown word: its near miss, or else the choices if they are few.
pub fn suggest<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a str> + Clone,
) -> Option<String> {
    if let Some(near) = nearest(word, choices.clone()) {
        return Some(format!("did you mean `{near}`?"));
    }
    let mut seen = BTreeSet::new();
    let choices: Vec<_> = choices.into_iter().filter(|it| seen.insert(*it)).take(101).collect();
    (1..=100).contains(&choices.len()).then(|| format!("the choices are {}", choices.join(", ")))
}
