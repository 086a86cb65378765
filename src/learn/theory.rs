//! What learning returns, and how it is printed.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Note, Totals};
use crate::data::{Clause, Goal, Pred};
use crate::prove::{Interrupt, Interruption};
use crate::syntax::plural;

#[derive(Clone, Debug)]
pub struct Theory {
    pub target: Pred,
    /// The hand-written rules, then the learned ones, and then the user's default.
    pub rules: Vec<TheoryRule>,
    /// The training examples that the rules prove. `None` if there was no time to count them.
    pub counts: Option<Counts>,
    /// `None` if there was no time even to list the examples.
    pub totals: Option<Totals>,
    /// The predicates that the rules need tabled in order to end.
    pub tabled: Vec<Pred>,
    pub notes: Vec<Note>,
    pub stopped: Option<Stop>,
    /// Whether the run was stopped before it did better than the rules in the file, which these then are.
    pub is_unchanged: bool,
    pub trace: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct TheoryRule {
    pub clause: Clause,
    /// Otherwise the user wrote it.
    pub learned: bool,
    /// `None` if not counted.
    pub counts: Option<Counts>,
}

/// With classes, the rows that are decided rightly are the positives, and those decided wrongly the negatives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub positives: usize,
    pub negatives: usize,
}

/// Why a run ended before its search did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Cancelled,
    TimeLimit,
}

/// One goal on the way to a rule, beside what else could have come there.
#[derive(Clone, Debug)]
pub struct Step {
    /// The rule so far.
    pub clause: Clause,
    pub counts: Counts,
    /// The highest gain first.
    pub suggestions: Vec<Suggestion>,
    pub chosen: Option<usize>,
}

/// What could come next in a rule.
#[derive(Clone, Debug)]
pub struct Suggestion {
    /// New variables continue the clause's numbering.
    pub goals: Vec<Goal>,
    /// In bits.
    pub gain: f64,
    pub counts: Counts,
}

impl Theory {
    pub(super) fn new(target: Pred, rules: Vec<TheoryRule>, interrupt: &Interrupt) -> Theory {
        let stopped = interrupt.check().err().map(Stop::from);
        let (tabled, notes, trace) = Default::default();
        Theory { target, rules, counts: None, totals: None, tabled, notes, stopped, is_unchanged: false, trace }
    }

    pub fn clauses(&self) -> Vec<Clause> {
        self.rules.iter().map(|rule| rule.clause.clone()).collect()
    }

    /// The user's rule that follows the learned ones.
    pub fn fallback(&self) -> Option<&Clause> {
        let (last, before) = self.rules.split_last()?;
        (!last.learned && before.iter().any(|rule| rule.learned)).then_some(&last.clause)
    }

    /// Every rule, with the figures and notes in comments.
    pub fn to_prolog(&self) -> String {
        self.lines(|_| true)
    }

    /// The same without the hand-written rules: the body of a learned block.
    pub fn learned_prolog(&self) -> String {
        self.lines(|rule| rule.learned)
    }

    /// For example `2/2 positive, 0/3 negative`.
    pub fn coverage(&self, counts: Option<Counts>) -> String {
        self.totals.zip(counts).map_or("not counted".into(), |(totals, counts)| totals.describe(counts))
    }

    /// How many rules there are and what they cover, in one sentence.
    pub fn headline(&self) -> String {
        let (target, coverage) = (self.target, self.coverage(self.counts));
        match (self.rules.len(), self.counts.and(self.totals)) {
            (0, _) => format!("{target}: no rule was learned."),
            (count, None) => format!("{target}: {}, {coverage}.", plural(count, "rule")),
            (1, Some(totals)) => format!("{target}: 1 rule {}s {coverage}.", totals.verb()),
            (count, Some(totals)) => format!("{target}: {count} rules {} {coverage}.", totals.verb()),
        }
    }

    fn lines(&self, include: impl Fn(&TheoryRule) -> bool) -> String {
        let mut lines = vec![format!("% {}", self.headline())];
        lines.extend(self.stopped.map(|stop| match self.is_unchanged {
            true => format!("% These are the earlier rules: learning was {stop} before it found better ones."),
            false => format!("% This is the best theory so far: learning was {stop}."),
        }));
        lines.extend(self.notes.iter().map(|note| format!("% {note}")));
        lines.extend(self.tabled.iter().map(|pred| format!(":- table {pred}.")));
        for rule in self.rules.iter().filter(|rule| include(rule)) {
            if self.rules.len() > 1 || !rule.learned {
                lines.push(format!(
                    "% {}{}",
                    self.coverage(rule.counts),
                    if rule.learned { "" } else { " (hand-written)" }
                ));
            }
            lines.push(rule.clause.to_string());
        }
        lines.iter().format_with("", |line, write| write(&format_args!("{line}\n"))).to_string()
    }
}

impl TheoryRule {
    pub(super) fn new(clause: Clause, learned: bool) -> TheoryRule {
        TheoryRule { clause, learned, counts: None }
    }
}

impl Step {
    /// How many suggestions a step keeps.
    pub(super) const SHOWN: usize = 8;
}

impl From<Interruption> for Stop {
    fn from(interruption: Interruption) -> Stop {
        match interruption {
            Interruption::Cancelled => Stop::Cancelled,
            Interruption::TimeLimit => Stop::TimeLimit,
        }
    }
}

impl Display for Stop {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Stop::Cancelled => "cancelled",
            Stop::TimeLimit => "stopped by the time limit",
        })
    }
}
