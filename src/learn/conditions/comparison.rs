//! `X =< Y`, `X > Y` and thresholds, on continuous types. A value that is no number passes none of them.

use std::cmp::Ordering;
use std::ops::Range;

use super::{Arg, Condition, Form, Match};
use crate::data::{Goal, Pattern, Term};
use crate::learn::measure::Mass;
use crate::learn::task::Task;
use crate::learn::tuning::{OPERATOR_BITS, THRESHOLD_BITS};
use crate::problem::Sign;
use crate::prove::compare_numbers;

struct Comparison {
    /// `>`, and otherwise `=<`.
    is_above: bool,
    /// Whether the type also holds names, which Prolog refuses to compare.
    needs_guard: bool,
}

pub(super) fn forms(task: &Task) -> Vec<Form> {
    let mut forms = Vec::new();
    for &ty in &task.bias.continuous {
        for (name, is_above) in [("=<", false), (">", true)] {
            let modes = vec![vec![Sign::In, Sign::In], vec![Sign::In, Sign::Constant]];
            let comparison = Comparison { is_above, needs_guard: task.bias.mixed.contains(&ty) };
            forms.push(Form::operator(name, ty, modes, comparison));
        }
    }
    forms
}

impl Comparison {
    fn holds(&self, left: Term, right: Term) -> bool {
        compare_numbers(left, right).is_some_and(|order| order.is_gt() == self.is_above)
    }
}

impl Condition for Comparison {
    fn name_bits(&self) -> f64 {
        OPERATOR_BITS
    }

    fn constant_bits(&self, _slot: usize, _constant: Term) -> f64 {
        THRESHOLD_BITS
    }

    fn solve(&self, args: &[Option<Term>], rows: &mut Vec<Term>) {
        match *args {
            [Some(value), None] => rows.extend([value, value]),
            [Some(left), Some(right)] if self.holds(left, right) => rows.extend([left, right]),
            _ => {}
        }
    }

    fn admits(&self, args: &[Arg]) -> bool {
        args[0] != args[1]
    }

    fn can_negate(&self) -> bool {
        false
    }

    fn is_graded(&self) -> bool {
        true
    }

    fn tests_value(&self) -> bool {
        true
    }

    fn propose(&self, matches: &mut Vec<Match>, _mass_of: &dyn Fn(u32) -> Mass) -> Vec<Range<usize>> {
        let rounded = |&found: &Match| Some((found.value.as_number().filter(|number| !number.is_nan())?, found));
        let mut sorted: Vec<(f64, Match)> = matches.iter().filter_map(rounded).collect();
        // Floats order all numbers but large integers, and are much quicker.
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.value.cmp(&b.1.value)));
        if self.is_above {
            sorted.reverse();
        }
        *matches = sorted.iter().map(|&(_, found)| found).collect();
        let differ = |a: Term, b: Term| a != b && compare_numbers(a, b) != Some(Ordering::Equal);
        (1..matches.len()).filter(|&gap| differ(matches[gap - 1].value, matches[gap].value)).map(|gap| 0..gap).collect()
    }

    fn constant(&self, matches: &[Match], run: Range<usize>) -> Term {
        let (last, next) = (matches[run.end - 1].value, matches[run.end].value);
        if self.is_above { round_between(next, last) } else { round_between(last, next) }
    }

    fn implies(&self, tight: &[Arg], loose: &[Arg]) -> bool {
        match (tight, loose) {
            (&[var, Arg::Const(tight)], &[other, Arg::Const(loose)]) => var == other && self.holds(tight, loose),
            _ => false,
        }
    }

    fn write(&self, goal: Goal, _negated: bool, _fresh: &mut dyn FnMut() -> Pattern, body: &mut Vec<Goal>) {
        if self.needs_guard {
            goal.each_var(&mut |var| body.push(Goal { name: Term::atom("number"), args: vec![Pattern::Var(var)] }));
        }
        body.push(goal);
    }
}

/// The number with the fewest digits in `low..high`, and of those the nearest to the middle.
fn round_between(low: Term, high: Term) -> Term {
    let [from, to] = [low, high].map(|term| term.as_number().unwrap_or_default());
    let middle = from / 2.0 + to / 2.0;
    let with_digits = |digits: usize, value: f64| format!("{value:.digits$e}").parse::<f64>().ok();
    let rounded = (0..16).flat_map(|digits| [with_digits(digits, middle), with_digits(digits, from)]).flatten();
    let term = |value: f64| {
        let is_integer = value.fract() == 0.0 && value.abs() < i64::MAX as f64;
        if is_integer { Term::int(value as i64) } else { Term::float(value) }
    };
    let separates = |&bound: &Term| {
        compare_numbers(low, bound).is_some_and(Ordering::is_le) && compare_numbers(bound, high) == Some(Ordering::Less)
    };
    let near = [0.0].into_iter().chain(rounded).filter(|value| value.is_finite() && (from..=to).contains(value));
    near.map(term).find(separates).unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_are_short_and_separate_their_neighbours() {
        let between = |low, high| round_between(Term::float(low), Term::float(high)).to_string();
        assert_eq!(
            [between(20.0, 80.0), between(2.0, 3.0), between(91.27, 91.43), between(-0.5, 0.2)],
            ["50", "2", "91.3", "0"]
        );
        assert_eq!(between(0.1, 0.1f64.next_up()), "0.1");
    }

    #[test]
    fn integers_that_floats_cannot_tell_apart_are_separated() {
        let low = (1 << 60) + 3;
        assert_eq!(round_between(Term::int(low), Term::int(low + 1)), Term::int(low));
    }
}
