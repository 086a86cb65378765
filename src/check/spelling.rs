//! "Did you mean".

/// The candidate that `written` is most likely a misspelling of. Earlier candidates win ties.
pub fn closest<T>(written: &str, candidates: impl IntoIterator<Item = (T, &'static str)>) -> Option<T> {
    let allowed = written.chars().count().div_ceil(4).min(3);
    let near = candidates.into_iter().filter(|(_, name)| *name != written && name.len().abs_diff(written.len()) <= 3);
    let scored = near.filter(|_| (3..=100).contains(&written.len())).filter_map(|(candidate, name)| {
        let distance = if name.eq_ignore_ascii_case(written) { 0 } else { strsim::osa_distance(written, name) };
        (distance <= allowed).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// The end of a message: the guess if there is one, and otherwise the advice.
pub(super) fn guess_or(guess: Option<impl std::fmt::Display>, advice: &str) -> String {
    guess.map_or(advice.into(), |guess| format!("did you mean `{guess}`?"))
}
