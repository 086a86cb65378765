//! The predicates for which more counts than the set of their answers.
//!
//! This goes by names alone, so it may take in too many, but it follows goals that are passed as data.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rule;
use crate::data::{Goal, Pattern, Term};

/// Names and arities.
type Constructs = &'static [(&'static str, usize)];

const CUT: Constructs = &[("!", 0)];

/// These stop at the first answer, or keep the answers in order. `bag`, `max` and `min` are those of `aggregate_all/3`.
const ORDERING: Constructs = &[
    ("!", 0),
    ("->", 2),
    ("once", 1),
    ("ignore", 1),
    ("throw", 1),
    ("findall", 3),
    ("findall", 4),
    ("bagof", 3),
    ("bag", 1),
    ("max", 2),
    ("min", 2),
];

/// These see an answer as often as it is found.
const COUNTING: Constructs = &[("findall", 3), ("findall", 4), ("bagof", 3), ("aggregate", 3), ("aggregate_all", 3)];

/// The names of the predicates whose clauses and facts cannot change places without a risk to what `rules` prove.
pub fn order_sensitive(rules: &[&Rule]) -> FxHashSet<Term> {
    let mut names = reached_from(rules, ORDERING);
    let cutting = rules.iter().filter(|rule| rule.has_cut());
    names.extend(cutting.map(|rule| rule.clause.head.name));
    names
}

/// The names of the predicates whose repeated answers `rules` may count.
pub fn counted(rules: &[&Rule]) -> FxHashSet<Term> {
    reached_from(rules, COUNTING)
}

impl Rule {
    /// Whether its body has a cut, at any depth.
    pub fn has_cut(&self) -> bool {
        self.uses(CUT)
    }

    /// Each name and arity in its body, at any depth.
    pub(super) fn mentions(&self) -> Vec<(Term, usize)> {
        let mut found = Vec::new();
        for goal in &self.clause.body {
            found.push((goal.name, goal.args.len()));
            found.extend(mentions(&goal.args));
        }
        found
    }

    fn uses(&self, constructs: Constructs) -> bool {
        let is_construct = |&(name, arity): &(Term, usize)| constructs.contains(&(name.as_atom().unwrap_or(""), arity));
        self.mentions().iter().any(is_construct)
    }
}

/// The names that a call can lead to from a rule with one of the constructs.
fn reached_from(rules: &[&Rule], constructs: Constructs) -> FxHashSet<Term> {
    let users = rules.iter().filter(|rule| rule.uses(constructs));
    let mut pending: Vec<_> = users.flat_map(|rule| rule.mentions()).collect();
    if pending.is_empty() {
        return FxHashSet::default();
    }
    let mut by_name = FxHashMap::<Term, Vec<&Rule>>::default();
    for rule in rules {
        by_name.entry(rule.clause.head.name).or_default().push(rule);
        // A goal that is passed as an argument may end up in such a rule.
        for goal in rule.clause.goals().filter(|goal| goal.negated().is_none()) {
            pending.extend(mentions(&goal.args));
        }
    }
    let mut reached = FxHashSet::default();
    while let Some((name, _)) = pending.pop() {
        reached.insert(name);
        for rule in by_name.remove(&name).unwrap_or_default() {
            pending.extend(rule.mentions());
        }
    }
    reached
}

fn mentions(patterns: &[Pattern]) -> Vec<(Term, usize)> {
    let mut found = Vec::new();
    let mut pending = patterns.to_vec();
    while let Some(pattern) = pending.pop() {
        let goal = match pattern {
            Pattern::Compound(name, args) => Goal { name, args: args.into() },
            Pattern::Ground(term) if term.as_callable().is_some() => Goal::from_pattern(&pattern),
            _ => continue,
        };
        found.push((goal.name, goal.args.len()));
        pending.extend(goal.args);
    }
    found
}
