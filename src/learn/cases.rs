//! Learns one case: searches, checks a sampled closed world, prunes, and writes the rules as clauses.

use std::sync::Arc;

use itertools::Itertools;

use super::engine::{Bits, Engine, Window};
use super::language::{Language, Role, Setup};
use super::search::{self, Found, Lattice, Watch};
use super::task::{Case, Examples};
use super::{Counts, Note, Step, explain};
use crate::data::{Clause, Goal, Relation, Term};
use crate::problem::Slot;

/// How often the tuples that the rules derive are added to a sampled closed world.
const MAX_CHECKS: usize = 4;

pub(super) struct Learned {
    /// Base cases first, then the widest. Recursive calls were looked up among the positives.
    pub rules: Vec<(Clause, Counts)>,
    /// The rows of the case's positives and negatives that are covered.
    pub covered: [Bits; 2],
    pub is_perfect: bool,
    pub is_recursive: bool,
    pub notes: Vec<Note>,
    pub trace: Vec<Step>,
}

pub(super) fn learn(setup: Setup, head: &Goal, slots: &[Slot], examples: &Examples, watch: &Watch) -> Learned {
    let engine_for = |case: Case| Engine::new(Language::new(setup, slots.to_vec()), case);
    let case = Case::new(head.clone(), slots.to_vec(), examples);
    let (mut enlarged, mut checks) = (examples.clone(), 0);
    loop {
        let whole = Case::new(head.clone(), slots.to_vec(), &enlarged);
        let split = setup
            .program
            .problem()
            .settings
            .prune
            .then(|| hold_out(&whole, setup.program.problem().settings.seed))
            .flatten();
        let engine = engine_for(split.as_ref().map_or(whole, |(growing, _)| growing.clone()));
        let (mut rules, mut lattice) = search::find_rules(&engine, watch);
        if examples.closed_world.is_some_and(|world| world.sampled) && checks < MAX_CHECKS && !engine.is_interrupted() {
            let known = enlarged.negatives.len();
            enlarged.add_negatives(rules.iter().flat_map(|rule| search::derived_tuples(&engine, rule)).collect());
            let new = Relation::from_rows(head.args.len(), enlarged.negatives.rows().skip(known));
            let test = engine_for(Case { negatives: Arc::new(new).matching(head), ..case.clone() });
            let mut judge = Lattice::complete(&test);
            if judge.adopt(&rules).iter().any(|rule| judge.window.mass(&rule.cover).n > 0.0) {
                checks += 1;
                continue;
            }
        }
        let is_same_case = split.is_none() && checks == 0;
        if let Some((_, validation)) = split {
            rules = search::prune(&engine_for(validation), &rules);
        }
        if !is_same_case {
            rules = Lattice::complete(&engine_for(case.clone())).adopt(&rules);
        }
        let mut learned = Learned::new(&engine, &Window::complete(&case), &rules);
        if !learned.is_perfect {
            let rules = lattice.adopt(&rules);
            learned.notes = explain::reasons(&engine, &mut lattice, &rules);
        }
        return learned;
    }
}

/// Two thirds of each label to grow rules on, and a third to prune them on, if that leaves both labels in each.
fn hold_out(case: &Case, seed: u64) -> Option<(Case, Case)> {
    let split = |rows: &Relation| {
        let mut shuffled = rows.rows().collect_vec();
        fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
        let (held, kept) = shuffled.split_at(rows.len() / 3);
        (!held.is_empty()).then(|| [kept, held].map(|part| Arc::new(Relation::from_rows(rows.arity(), part))))
    };
    let ([positives, held_positives], [negatives, held_negatives]) = (split(&case.positives)?, split(&case.negatives)?);
    Some((
        Case { positives, negatives, ..case.clone() },
        Case { positives: held_positives, negatives: held_negatives, ..case.clone() },
    ))
}

impl Learned {
    /// `window` is complete, and the rules' covers are in it.
    fn new(engine: &Engine, window: &Window, rules: &[Found]) -> Learned {
        let language = &engine.language;
        let is_recursive =
            |rule: &Found| rule.body.literals().any(|literal| language.schema(literal).role == Role::Recursion);
        let counts = |rule: &Found| Counts::from(window.mass(&rule.cover));
        let rules = rules
            .iter()
            .sorted_by_key(|rule| (is_recursive(rule), std::cmp::Reverse(counts(rule).positives)))
            .collect_vec();
        let mut clauses = rules
            .iter()
            .map(|rule| (reduced(language.clause(&engine.case.head, &rule.body.flat(language))), counts(rule)))
            .collect_vec();
        for position in (0..clauses.len()).rev() {
            if (0..clauses.len()).any(|other| other != position && clauses[other].0.subsumes(&clauses[position].0)) {
                clauses.remove(position);
            }
        }
        let mut covered = [engine.case.positives.len(), engine.case.negatives.len()].map(Bits::with_capacity);
        let mut union = window.empty_set();
        rules.iter().for_each(|rule| union |= &rule.cover);
        union.ones().for_each(|position| {
            covered[usize::from(position >= window.split)].grow_and_insert(window.row_number(position) as usize)
        });
        Learned {
            is_perfect: covered[0].count_ones(..) as f64 == window.total.p && covered[1].is_clear(),
            is_recursive: rules.iter().any(|rule| is_recursive(rule)),
            trace: rules.iter().flat_map(|rule| rule.trail.iter().cloned()).collect(),
            rules: clauses,
            covered,
            notes: Vec::new(),
        }
    }
}

/// Without the literals that θ-subsumption shows to be redundant, unless one binds a variable for a later literal.
fn reduced(mut clause: Clause) -> Clause {
    while let Some(position) = clause.redundant_goal() {
        let holds = |goals: &[Goal], var: usize| {
            let mut found = false;
            goals.iter().for_each(|goal| goal.each_var(&mut |other| found |= other == var));
            found
        };
        let mut feeds = false;
        clause.body[position].each_var(&mut |var| {
            let is_new = !holds(std::slice::from_ref(&clause.head), var) && !holds(&clause.body[..position], var);
            feeds |= is_new && holds(&clause.body[position + 1..], var);
        });
        if feeds {
            break;
        }
        clause = clause.without(position);
    }
    clause
}

/// `class(A, B) :- Body, !, B = c.` for `class(A, c) :- Body.`, so that no later rule applies as well.
pub(super) fn committed(clause: &Clause, class_places: &[usize]) -> Clause {
    let (mut head, mut body) = (clause.head.clone(), clause.body.clone());
    body.push(Goal::ground(Term::atom("!"), &[]));
    for (number, &place) in class_places.iter().enumerate() {
        let variable = crate::data::Pattern::Var(clause.var_count + number);
        body.push(Goal {
            name: Term::EQUALS,
            args: vec![variable.clone(), std::mem::replace(&mut head.args[place], variable)],
        });
    }
    Clause::new(&head, &body)
}
