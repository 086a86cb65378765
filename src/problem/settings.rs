//! The settings of `:- set(Key, Value).` and `--set`.

use std::time::Duration;

use crate::data::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchMethod {
    Default,
    Classic,
}

/// `None` stands for `auto`: the learner decides from the data.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub search: SearchMethod,
    pub max_vars: usize,
    pub max_body: usize,
    pub max_clauses: usize,
    pub max_depth: usize,
    pub max_program: Option<usize>,
    pub negation: bool,
    pub closed_world: Option<bool>,
    pub noise: Option<usize>,
    pub min_precision: Option<f64>,
    pub min_positives: usize,
    pub exceptions: bool,
    pub prune: bool,
    pub beam: Option<usize>,
    pub seed: u64,
    pub time_limit: Duration,
    /// In megabytes.
    pub memory_limit: usize,
    pub proof_steps: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            search: SearchMethod::Default,
            max_vars: 32,
            max_body: 16,
            max_clauses: 100,
            max_depth: 6,
            max_program: None,
            negation: true,
            closed_world: None,
            noise: None,
            min_precision: None,
            min_positives: 1,
            exceptions: false,
            prune: false,
            beam: None,
            seed: 0,
            time_limit: Duration::from_secs(60),
            memory_limit: 2048,
            proof_steps: 1_000_000,
        }
    }
}

pub struct Setting {
    pub key: &'static str,
    pub help: &'static str,
    /// What a value must be, as the end of a sentence.
    pub expects: &'static str,
    /// Values to offer. The first is the default.
    pub values: &'static [&'static str],
    apply: fn(&mut Settings, Term) -> Option<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingError {
    UnknownKey,
    BadValue { expects: &'static str },
}

impl Settings {
    pub fn set(&mut self, key: &str, value: Term) -> Result<(), SettingError> {
        let setting = SETTINGS.iter().find(|setting| setting.key == key).ok_or(SettingError::UnknownKey)?;
        (setting.apply)(self, value).ok_or(SettingError::BadValue { expects: setting.expects })
    }
}

macro_rules! settings {
    ($($key:ident: $read:expr, $expects:expr, $values:expr, $help:expr;)*) => {
        pub const SETTINGS: &[Setting] = &[$(Setting {
            key: stringify!($key),
            help: $help,
            expects: $expects,
            values: &$values,
            apply: |settings, value| $read(value).map(|value| settings.$key = value),
        }),*];
    };
}

const FLAG: &str = "`true` or `false`";
const POSITIVE: &str = "a whole number, 1 or more";

settings! {
    search: search, "`default` or `classic`", ["default", "classic"],
        "`classic` is Quinlan's FOIL: hill-climbing on information gain. `default` is stronger.";
    max_vars: positive, POSITIVE, ["32"], "The most variables in a rule.";
    max_body: positive, POSITIVE, ["16"], "The most literals in a rule's body.";
    max_clauses: positive, POSITIVE, ["100"], "The most rules learned for a target.";
    max_depth: positive, POSITIVE, ["6"], "The longest chain of literals from the head to a variable.";
    max_program: |value| or_auto(value, positive), "a whole number, 1 or more, or `auto`", ["auto"],
        "The most literals in a recursive program that is learned from a few examples. `auto`: as many as a fixed effort reaches.";
    negation: flag, FLAG, ["true", "false"], "Whether rules may use negation and inequality.";
    closed_world: |value| or_auto(value, flag), "`true`, `false` or `auto`", ["auto", "true", "false"],
        "Whether every tuple not listed as positive is negative. `auto`: only for a target with no negatives.";
    noise: |value| or_auto(value, whole), "a whole number, 0 or more, or `auto`", ["auto", "0"],
        "The most negatives that a rule may cover. `0` demands a consistent theory. `auto`: as many as pay for a shorter theory.";
    min_precision: |value| or_auto(value, fraction), "a number from 0 to 1, or `auto`", ["auto", "0.8"],
        "The least share of a rule's covered examples that must be positive. `auto`: 0.8 in classic search, and otherwise no bound.";
    min_positives: positive, POSITIVE, ["1"], "The fewest positives that a rule must cover.";
    exceptions: flag, FLAG, ["false", "true"], "Whether uncovered positives are written out as facts, so that the theory is complete.";
    prune: flag, FLAG, ["false", "true"], "Whether rules are grown on two thirds of the examples and pruned against the rest.";
    beam: |value| or_auto(value, positive), "a whole number, 1 or more, or `auto`", ["auto"],
        "How many partial rules the default search keeps at each step. `auto` starts narrow and widens while that pays.";
    seed: |value| whole(value).map(|seed| seed as u64), "a whole number, 0 or more", ["0"], "Seeds every sample, split and fold.";
    time_limit: seconds, "a number of seconds, above 0", ["60"], "Seconds after which learning returns the best theory so far.";
    memory_limit: positive, "a whole number of megabytes, 1 or more", ["2048"], "Megabytes that learning may spend on joins.";
    proof_steps: |value| positive(value).map(|steps| steps as u64), POSITIVE, ["1000000"],
        "Steps after which one proof is given up, and reported as unknown.";
}

fn search(value: Term) -> Option<SearchMethod> {
    match value.as_atom()? {
        "default" => Some(SearchMethod::Default),
        "classic" => Some(SearchMethod::Classic),
        _ => None,
    }
}

fn flag(value: Term) -> Option<bool> {
    value.as_atom()?.parse().ok()
}

fn whole(value: Term) -> Option<usize> {
    value.as_int()?.try_into().ok()
}

fn positive(value: Term) -> Option<usize> {
    whole(value).filter(|&number| number > 0)
}

fn fraction(value: Term) -> Option<f64> {
    value.as_number().filter(|number| (0.0..=1.0).contains(number))
}

fn seconds(value: Term) -> Option<Duration> {
    Duration::try_from_secs_f64(value.as_number().filter(|&seconds| seconds > 0.0)?).ok()
}

fn or_auto<T>(value: Term, read: fn(Term) -> Option<T>) -> Option<Option<T>> {
    if value.as_atom() == Some("auto") { Some(None) } else { read(value).map(Some) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parse_term;

    #[test]
    fn the_first_value_offered_is_the_default() {
        let mut settings = Settings::default();
        for setting in SETTINGS {
            settings.set(setting.key, parse_term(setting.values[0]).unwrap().to_term().unwrap()).unwrap();
        }
        assert_eq!(settings, Settings::default());
    }
}
