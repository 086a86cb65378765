//! What learning returns, and how it is printed.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::engine::{Engine, Mass};
use super::language::{Flat, Literal};
use super::{Note, Totals};
use crate::data::{Clause, Goal, Pred};
use crate::prove::Interruption;
use crate::syntax::plural;

#[derive(Clone, Debug)]
pub struct Theory {
    pub target: Pred,
    /// The hand-written rules, then the learned ones.
    pub rules: Vec<TheoryRule>,
    /// The training examples that the rules prove. `None` if there was no time to count them.
    pub counts: Option<Counts>,
    /// `None` if there was no time even to list the examples.
    pub totals: Option<Totals>,
    /// The predicates that the rules need tabled in order to end.
    pub tabled: Vec<Pred>,
    pub notes: Vec<Note>,
    pub stopped: Option<Stop>,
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

/// One choice of the search. Its counts are of the examples that other rules had left uncovered, and
/// are estimates where the search ran on a sample.
#[derive(Clone, Debug)]
pub struct Step {
    /// The rule so far.
    pub clause: Clause,
    pub counts: Counts,
    /// The highest gain first.
    pub candidates: Vec<Candidate>,
    pub chosen: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    /// New variables continue the clause's numbering.
    pub goals: Vec<Goal>,
    /// In bits.
    pub gain: f64,
    pub counts: Counts,
}

impl Theory {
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
        lines.extend(self.stopped.iter().map(|stop| format!("% This is the best theory so far: learning was {stop}.")));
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

impl Step {
    pub(super) fn new(
        engine: &Engine,
        flat: &Flat,
        counts: Counts,
        candidates: impl Iterator<Item = (Vec<Literal>, f64, Counts)>,
        chosen: Option<usize>,
    ) -> Step {
        // Numbers far above the body's own stand in for `_`, and are then given their turn.
        const ANONYMOUS: usize = 1 << 20;
        let body = engine.language.goals(&flat.literals, ANONYMOUS);
        let clause = Clause::new(&engine.case.head, &body);
        let candidate = |(literals, gain, counts): (Vec<Literal>, f64, Counts)| {
            let longer = Clause::new(
                &engine.case.head,
                &[body.clone(), engine.language.goals(&literals, 2 * ANONYMOUS)].concat(),
            );
            Candidate { goals: longer.body[body.len()..].to_vec(), gain, counts }
        };
        Step { candidates: candidates.map(candidate).collect(), clause, counts, chosen }
    }
}

impl From<Mass> for Counts {
    fn from(mass: Mass) -> Counts {
        Counts { positives: mass.p.round() as usize, negatives: mass.n.round() as usize }
    }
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
