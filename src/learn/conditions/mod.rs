//! The kinds of condition that a body may hold, one in each file.
//!
//! A kind lists its [`Form`]s. Through [`Condition`] it chooses its constants, says where it holds, states its cost
//! and prints itself, so nothing outside its file needs to know which kind it is.

mod comparison;
mod equality;
mod fillings;
mod literal;
mod relation;
mod value_set;

use std::ops::Range;
use std::sync::Arc;

pub(super) use fillings::{Fillings, Match, Matches};
pub(super) use literal::{Arg, Literal};
pub(super) use relation::written_form;

use super::measure::Mass;
use super::task::Task;
use crate::data::{Goal, Pattern, Relation, Term};
use crate::problem::Sign;

/// Each kind, as the function that lists the forms that the modes allow.
pub(super) const KINDS: [fn(&Task) -> Vec<Form>; 4] =
    [relation::forms, equality::forms, comparison::forms, value_set::forms];

/// A goal with typed slots. A [`Literal`] fills them.
pub(super) struct Form {
    /// Its variable `i` is slot `i`.
    pub template: Goal,
    pub types: Vec<Term>,
    /// For each mode, the sign of each slot.
    pub modes: Vec<Vec<Sign>>,
    pub source: Source,
    pub condition: Box<dyn Condition>,
}

/// Where a form's rows come from.
pub(super) enum Source {
    Table(Arc<Relation>),
    /// The prover runs the template.
    Prolog,
    /// From [`Condition::solve`].
    Computed,
}

/// How the literals of one form behave. The defaults are those of a plain relation.
pub(super) trait Condition: Send + Sync {
    /// The bits that it takes to name the form.
    fn name_bits(&self) -> f64;

    fn constant_bits(&self, slot: usize, constant: Term) -> f64;

    /// For a [`Source::Computed`], appends the rows that agree with `args`. An open constant gets the value that
    /// it will be tested against.
    fn solve(&self, _args: &[Option<Term>], _rows: &mut Vec<Term>) {}

    /// Whether these arguments are worth trying, beyond what the modes say.
    fn admits(&self, _args: &[Arg]) -> bool {
        true
    }

    fn can_negate(&self) -> bool {
        true
    }

    /// Whether it calls the target.
    fn is_recursive(&self) -> bool {
        false
    }

    /// Whether its constants form series in which each passes more than the last, so that a rule can be fine-tuned.
    fn is_graded(&self) -> bool {
        false
    }

    /// Whether it tests one variable's own value, so that it can be proposed with the literal that gives the value.
    fn tests_value(&self) -> bool {
        false
    }

    /// Sorts the matches of a literal with an open constant, and returns the run that each constant passes.
    /// Runs with the same start are a series, the shortest first.
    fn propose(&self, matches: &mut Vec<Match>, _mass_of: &dyn Fn(u32) -> Mass) -> Vec<Range<usize>> {
        fillings::group_by_value(matches)
    }

    /// The constant that passes just this run.
    fn constant(&self, matches: &[Match], run: Range<usize>) -> Term {
        matches[run.start].value
    }

    /// Whether a literal with the first arguments makes one with the second needless.
    fn implies(&self, _tight: &[Arg], _loose: &[Arg]) -> bool {
        false
    }

    /// Appends the Prolog for a literal, given its template filled in. `fresh` numbers a new variable.
    fn write(&self, goal: Goal, negated: bool, _fresh: &mut dyn FnMut() -> Pattern, body: &mut Vec<Goal>) {
        body.push(if negated { goal.negate() } else { goal });
    }

    /// How many goals count against `max_body`. With none the literal merges two variables, and with two it adds one.
    fn goal_count(&self, _negated: bool) -> usize {
        1
    }
}

impl Form {
    /// Whether some mode allows a call with these slots bound.
    pub fn is_callable(&self, is_bound: impl Fn(usize) -> bool) -> bool {
        self.modes.iter().any(|signs| {
            let slots = |wanted| (0..signs.len()).filter(move |&slot| signs[slot] == wanted);
            let needs_link = slots(Sign::In).next().is_none() && slots(Sign::Either).next().is_some();
            let has_inputs = slots(Sign::In).chain(slots(Sign::Constant)).all(&is_bound);
            has_inputs && (!needs_link || slots(Sign::Either).any(&is_bound))
        })
    }

    /// Whether Prolog can run it with these slots bound. Unification needs only one side, whatever its mode.
    pub fn can_run(&self, is_bound: impl Fn(usize) -> bool) -> bool {
        let is_known = |side: &Pattern| {
            let mut is_known = true;
            side.each_var(&mut |slot| is_known &= is_bound(slot));
            is_known
        };
        self.is_callable(&is_bound) || (self.template.name == Term::EQUALS && self.template.args.iter().any(is_known))
    }

    /// Of some bound slots, the one to look rows up by. Preferring inputs keeps the indexes few.
    pub fn entry_slot(&self, bound: impl Iterator<Item = usize>) -> Option<usize> {
        bound.min_by_key(|&slot| !self.modes.iter().any(|signs| matches!(signs[slot], Sign::In | Sign::Either)))
    }

    pub fn table(&self) -> Option<&Relation> {
        match &self.source {
            Source::Table(rows) => Some(rows),
            Source::Prolog | Source::Computed => None,
        }
    }

    /// A computed test such as `X = Y`, between two values of one type.
    fn operator(name: &str, ty: Term, modes: Vec<Vec<Sign>>, condition: impl Condition + 'static) -> Form {
        let template = Goal { name: Term::atom(name), args: vec![Pattern::Var(0), Pattern::Var(1)] };
        Form { template, types: vec![ty; 2], modes, source: Source::Computed, condition: Box::new(condition) }
    }
}
