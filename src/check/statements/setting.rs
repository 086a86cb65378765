//! An unknown setting, or a value that a setting cannot take.

use crate::check::{Diagnostic, Fix, Report, closest, spelling};
use crate::problem::{Problem, Reason, SETTINGS, SettingError};

/// What Aleph calls our settings.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("clauselength", "max_body"),
    ("i", "max_depth"),
    ("minacc", "min_precision"),
    ("minpos", "min_positives"),
    ("searchtime", "time_limit"),
    ("timeout", "time_limit"),
];

/// The setting that `key` most likely stands for.
pub fn setting_meant(key: &str) -> Option<&'static str> {
    let other_name = OTHER_NAMES.iter().find(|(other, _)| *other == key).map(|&(_, ours)| ours);
    other_name.or_else(|| closest(key, SETTINGS.iter().map(|setting| (setting.key, setting.key))))
}

pub fn check(problem: &Problem, report: &mut Report) {
    for rejected in &problem.rejected {
        let (Reason::Setting(key, error), place) = (&rejected.reason, rejected.place) else { continue };
        report.add(match error {
            SettingError::UnknownKey => {
                let guess = setting_meant(key);
                let message = format!("there is no setting `{key}`; {}", spelling::guess_or(guess, "it is ignored"));
                Diagnostic::warning("unknown-setting", place, message)
                    .with_fix(guess.map(|key| Fix::change_to(place, key)))
            }
            SettingError::BadValue { expects } => {
                let written = problem.document(place).slice(place.span);
                let values = SETTINGS.iter().filter(|setting| setting.key == key).flat_map(|setting| setting.values);
                let guess = match written.as_str() {
                    "yes" | "on" | "1" => values.copied().find(|&value| value == "true"),
                    "no" | "off" | "0" => values.copied().find(|&value| value == "false"),
                    _ => closest(&written, values.map(|&value| (value, value))),
                };
                Diagnostic::warning("bad-setting", place, format!("`{key}` must be {expects}; this value is ignored"))
                    .with_fix(guess.map(|value| Fix::change_to(place, value)))
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn an_unknown_key_gets_a_guess() {
        marks(
            "unknown-setting",
            ":- set(negaton, false). :- set(minpos, 2). :- set(verbosity, 0).",
            expect![[r#"
            «negaton» there is no setting `negaton`; did you mean `negation`?
              fix: Change to `negation`
            «minpos» there is no setting `minpos`; did you mean `min_positives`?
              fix: Change to `min_positives`
            «verbosity» there is no setting `verbosity`; it is ignored
        "#]],
        );
    }

    #[test]
    fn a_bad_value_says_what_is_expected() {
        marks(
            "bad-setting",
            ":- set(max_body, -1).",
            expect![[r#"
            «-1» `max_body` must be a whole number, 1 or more; this value is ignored
        "#]],
        );
        fixes("bad-setting", ":- set(negation, off).", ":- set(negation, false).");
        fixes("bad-setting", ":- set(search, Classic).", ":- set(search, classic).");
    }
}
