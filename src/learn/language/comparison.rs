//! `X =< Y`, `X > Y` and thresholds on continuous types. A value that is no number passes neither.

use super::{Arg, Computed, Language, Literal, Role, Schema, Setup, Source};
use crate::data::{Goal, Pattern, Term};
use crate::problem::Sign;

/// For each type, `=<` and then `>`. One pass finds the thresholds of both, so only the first has a hole.
pub(super) fn schemas<'a>(setup: &Setup<'a>) -> Vec<Schema<'a>> {
    let schema = |ty: Term, above: bool| {
        let template =
            Goal { name: Term::atom(if above { ">" } else { "=<" }), args: vec![Pattern::Var(0), Pattern::Var(1)] };
        let mut modes = vec![vec![Sign::In, Sign::In]];
        modes.extend((!above).then(|| vec![Sign::In, Sign::Constant]));
        Schema::new(template, vec![ty; 2], modes, Source::Computed(Box::new(Compare { above })), Role::Comparison)
    };
    setup.bias.continuous.iter().flat_map(|&ty| [schema(ty, false), schema(ty, true)]).collect()
}

struct Compare {
    above: bool,
}

impl Computed for Compare {
    fn solve(&self, args: &[Option<Term>], rows: &mut Vec<Term>) -> Option<usize> {
        let (left, right) = (args[0]?, args[1]?);
        let holds = left.as_number().zip(right.as_number()).is_some_and(|(left, right)| (left > right) == self.above);
        if holds {
            rows.extend([left, right]);
        }
        Some(holds.into())
    }
}

/// `var > bound`, or `var =< bound`.
pub(in crate::learn) struct Threshold {
    pub var: usize,
    pub bound: f64,
    pub above: bool,
}

impl Language<'_> {
    /// `var =< _` with its threshold open, if the type is continuous.
    pub fn threshold_on(&self, var: usize, ty: Term) -> Option<Literal> {
        let schema = self.schemas.iter().position(|schema| schema.role == Role::Comparison && schema.types[0] == ty)?;
        Some(Literal { schema: schema as u32, negated: false, args: [Arg::Var(var as u32), Arg::Hole][..].into() })
    }

    pub fn as_threshold(&self, literal: &Literal) -> Option<Threshold> {
        let schema = self.schema(literal);
        let (Role::Comparison, &[Arg::Var(var), Arg::Const(bound)]) = (schema.role, &literal.args[..]) else {
            return None;
        };
        Some(Threshold { var: var as usize, bound: bound.as_number()?, above: schema.modes.len() == 1 })
    }
}

impl Literal {
    /// This open threshold, closed so as to separate `low` from the next value, `high`.
    pub fn cut_between(&self, low: f64, high: f64, above: bool) -> Literal {
        let args = [self.args[0], Arg::Const(round_between(low, high))];
        Literal { schema: self.schema + u32::from(above), negated: false, args: args[..].into() }
    }
}

/// The number with the fewest digits in `low..high`, and of those the nearest to the middle.
fn round_between(low: f64, high: f64) -> Term {
    let middle = low / 2.0 + high / 2.0;
    let with_digits = |digits: usize, value: f64| format!("{value:.digits$e}").parse::<f64>().ok();
    let rounded = (0..16).flat_map(|digits| [with_digits(digits, middle), with_digits(digits, low)]).flatten();
    let value = [0.0].into_iter().chain(rounded).find(|value| (low..high).contains(value)).unwrap_or(low);
    if value.fract() == 0.0 && value.abs() < 1e15 { Term::int(value as i64) } else { Term::float(value) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_are_short_and_separate_their_neighbours() {
        let between = |low, high| round_between(low, high).to_string();
        assert_eq!(
            [between(20.0, 80.0), between(2.0, 3.0), between(91.27, 91.43), between(-0.5, 0.2)],
            ["50", "2", "91.3", "0"]
        );
        assert_eq!(between(0.1, 0.1f64.next_up()), "0.1");
    }
}
