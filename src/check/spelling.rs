//! "Did you mean".

use crate::data::Term;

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

/// How two names differ, where that is by one slip of the hand.
enum Slip {
    /// Only in case or underscores, as `isOn` and `is_on`.
    Style,
    /// In two neighbouring letters that have changed places.
    Swap,
    /// In one letter of a word with `length` letters at most.
    Letter { length: usize, is_replaced: bool, is_first: bool, is_last: bool },
}

/// `None` also for codes such as `c12` and `c13`, or `type_a` and `type_b`, which are meant to be close.
fn slip(written: Term, meant: Term) -> Option<Slip> {
    let (written, meant) = (written.as_atom()?, meant.as_atom()?);
    let is_comparable = |name: &str| (2..100).contains(&name.len());
    if written == meant || !is_comparable(written) || !is_comparable(meant) || written.len().abs_diff(meant.len()) > 3 {
        return None;
    }
    let letters = |name: &'static str| name.chars().filter(|&c| c != '_').flat_map(char::to_lowercase);
    let has_digit = |name: &str| name.contains(|c: char| c.is_ascii_digit());
    if letters(written).eq(letters(meant)) {
        return (meant.len() > 3 && !has_digit(meant)).then_some(Slip::Style);
    }
    if strsim::osa_distance(written, meant) != 1 {
        return None;
    }
    let (written, meant) = written.split('_').zip(meant.split('_')).find(|(a, b)| a != b)?;
    let lengths = [written, meant].map(|word| word.chars().count());
    let length = lengths[0].max(lengths[1]);
    if length < 3 || has_digit(written) || has_digit(meant) {
        return None;
    }
    if strsim::levenshtein(written, meant) == 2 {
        return Some(Slip::Swap);
    }
    Some(Slip::Letter {
        length,
        is_replaced: lengths[0] == lengths[1],
        is_first: written.chars().next() != meant.chars().next(),
        is_last: written.chars().next_back() != meant.chars().next_back(),
    })
}

/// For a name that there is other reason to doubt.
pub(super) fn is_one_slip(written: Term, meant: Term) -> bool {
    slip(written, meant).is_some()
}

/// For a predicate's name. Short words often differ in one letter, and any in their first.
pub(super) fn is_misspelling(written: Term, meant: Term) -> bool {
    match slip(written, meant) {
        Some(Slip::Letter { length, is_replaced, is_first, .. }) => {
            length >= if is_replaced { 5 } else { 4 } && (!is_first || !is_replaced && length >= 6)
        }
        other => other.is_some(),
    }
}

/// For a constant with nothing else against it. Names such as `mark` and `mary`, or `robert` and `roberta`, are common.
pub(super) fn is_misspelt_word(written: Term, meant: Term) -> bool {
    match slip(written, meant) {
        Some(Slip::Letter { length, is_replaced, is_first, is_last }) => {
            length >= if is_replaced { 7 } else { 6 } && !is_first && !is_last
        }
        Some(Slip::Swap) => meant.as_atom().is_some_and(|name| name.len() > 3),
        other => other.is_some(),
    }
}
