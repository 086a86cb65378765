//! Which class a theory gives each row: that of Prolog's first answer, with the class unbound.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::batches::in_batches;
use super::compile::Code;
use super::coverage::add_new;
use super::program::as_fact;
use super::{Coverage, Interrupt, Interruption, Program, Provability, Prover, RuleCoverage, Stuck};
use crate::data::{Clause, Pattern, Pred, Relation, Term};
use crate::problem::{ClassPlaces, Row, assignment};

/// The sets hold positions among the rows, and a row is in those of one rule at most.
pub struct Decisions {
    /// The rows that get their own class, and those that are unknown.
    pub right: Arc<Coverage>,
    /// The rows that get another class.
    pub wrong: Arc<Coverage>,
    /// For each row, the class that it gets.
    pub classes: Vec<Option<Term>>,
    /// For each row, the rule at which its query ended.
    last_rules: Vec<usize>,
}

/// How one row's query ended.
struct Decision {
    /// Past the last one, if all failed.
    rule: usize,
    class: Result<Option<Term>, Stuck>,
}

/// A theory, compiled to be run one clause at a time.
struct Decider<'a> {
    places: &'a [usize],
    rules: Vec<DecidingRule>,
    /// For each subject, the first ground fact about it.
    facts: FxHashMap<Row, (usize, Term)>,
    clause_count: usize,
}

struct DecidingRule {
    position: usize,
    clause: Clause,
    code: Code,
    /// The values of the class places, if the rule always gives the same. Then only its truth is asked, which is quicker.
    fixed: Option<Row>,
}

impl Program {
    /// Runs the target's theory on each row, with the arguments at `class_places` unbound.
    pub fn decide(
        &self,
        target: Pred,
        rows: &Relation,
        class_places: &[usize],
        interrupt: &Interrupt,
    ) -> Result<Decisions, Interruption> {
        let decider = Decider::new(self, target, class_places, interrupt)?;
        let batches = in_batches(rows, (0..rows.len()).collect(), |positions| {
            let mut prover = self.prover(interrupt);
            prover.keeps_tabling = true;
            let (mut decisions, mut tabled) = (Vec::new(), Vec::new());
            for &at in positions {
                decisions.push((at, decider.decide(&mut prover, rows.row(at), &mut tabled)?));
            }
            Ok((decisions, tabled))
        })?;

        let mut right = vec![RuleCoverage::default(); decider.clause_count];
        let mut wrong = right.clone();
        let (mut classes, mut last_rules, mut tabled) = (vec![None; rows.len()], vec![0; rows.len()], Vec::new());
        for (decisions, tabled_here) in batches {
            add_new(&mut tabled, &tabled_here);
            for (at, Decision { rule, class }) in decisions {
                match class {
                    Ok(Some(class)) if class == class_places.class(rows.row(at)) => {
                        right[rule].note(at, Provability::Proved)
                    }
                    Ok(Some(_)) => wrong[rule].note(at, Provability::Proved),
                    Ok(None) => {}
                    Err(stuck) => right[rule].note(at, Provability::Unknown(stuck)),
                }
                classes[at] = class.unwrap_or(None);
                last_rules[at] = rule;
            }
        }
        Ok(Decisions {
            right: Arc::new(Coverage::new(right, rows.len(), tabled)),
            wrong: Arc::new(Coverage::new(wrong, rows.len(), Vec::new())),
            classes,
            last_rules,
        })
    }

    /// Of the rows that reach a rule, how many it would decide rightly and wrongly if it ended after its head, and
    /// then after each goal. Empty for a rule whose class is not a constant.
    pub fn prefix_decisions(
        &self,
        clause: &Clause,
        reached: &FixedBitSet,
        rows: &Relation,
        class_places: &[usize],
        interrupt: &Interrupt,
    ) -> Result<Vec<[usize; 2]>, Interruption> {
        let Some((plain, class)) = with_fixed_class(clause, class_places) else { return Ok(Vec::new()) };
        let asked = Relation::from_rows(rows.arity(), rows.rows().map(|row| class_places.with_values(row, &class)));
        let mut counts = Vec::new();
        for left in self.prefixes(&plain, &[], &asked, Some(reached.clone()), interrupt)? {
            let right = left.proved.ones().filter(|&at| asked.row(at) == rows.row(at)).count();
            counts.push([right, left.count() - right]);
        }
        // The goals that only commit to the class leave the same rows.
        counts.resize(clause.body.len() + 1, counts[plain.body.len()]);
        Ok(counts)
    }
}

impl Decisions {
    /// The rows that no earlier rule settles.
    pub fn reaching(&self, rule: usize) -> FixedBitSet {
        let mut rows = FixedBitSet::with_capacity(self.last_rules.len());
        rows.extend((0..self.last_rules.len()).filter(|&at| self.last_rules[at] >= rule));
        rows
    }

    /// The rule that gives the row its class.
    pub fn rule(&self, row: usize) -> Option<usize> {
        self.classes[row].map(|_| self.last_rules[row])
    }
}

impl<'a> Decider<'a> {
    fn new(
        program: &Program,
        target: Pred,
        places: &'a [usize],
        interrupt: &Interrupt,
    ) -> Result<Decider<'a>, Interruption> {
        let clauses = program.clauses(target);
        let resolve = |pred| program.resolve(pred);
        let (mut rules, mut facts) = (Vec::new(), FxHashMap::default());
        for (position, &clause) in clauses.iter().enumerate() {
            interrupt.check()?;
            let Some((plain, class)) = with_fixed_class(clause, places) else {
                rules.push(DecidingRule {
                    position,
                    clause: clause.clone(),
                    code: Code::new(clause, &resolve),
                    fixed: None,
                });
                continue;
            };
            if let Some(row) = as_fact(&plain) {
                facts.entry(places.subject(&row)).or_insert((position, places.class(&row)));
            } else {
                let code = Code::remembering(&program.with_narrow_joins(&plain), &resolve);
                rules.push(DecidingRule { position, clause: plain, code, fixed: Some(class) });
            }
        }
        Ok(Decider { places, rules, facts, clause_count: clauses.len() })
    }

    fn decide(
        &'a self,
        prover: &mut Prover<'a>,
        row: &[Term],
        tabled: &mut Vec<Pred>,
    ) -> Result<Decision, Interruption> {
        let otherwise = match self.facts.get(&self.places.subject(row)) {
            Some(&(rule, class)) => Decision { rule, class: Ok(Some(class)) },
            None => Decision { rule: self.clause_count, class: Ok(None) },
        };
        for rule in self.rules.iter().take_while(|rule| rule.position < otherwise.rule) {
            let class = self.class_by(rule, prover, row);
            match class {
                Err(Stuck::Interrupted(why)) => return Err(why),
                Err(_) => {}
                Ok(_) => add_new(tabled, prover.tabled()),
            }
            if class != Ok(None) || prover.machine.has_cut() {
                return Ok(Decision { rule: rule.position, class });
            }
        }
        Ok(otherwise)
    }

    fn class_by(&self, rule: &'a DecidingRule, prover: &mut Prover<'a>, row: &[Term]) -> Result<Option<Term>, Stuck> {
        let Some(class) = &rule.fixed else {
            let answer = prover.first_answer(&rule.clause, &rule.code, row, self.places)?;
            return Ok(answer.map(|answer| self.places.class(&answer)));
        };
        let asked = self.places.with_values(row, class);
        match prover.test(&rule.clause, &rule.code, &asked).verdict {
            Provability::Proved => Ok(Some(self.places.class(&asked))),
            Provability::Failed => Ok(None),
            Provability::Unknown(stuck) => Err(stuck),
        }
    }
}

/// `k(A, c) :- Body.` for itself or for `k(A, B) :- Body, !, B = c.`, with the values of its class places.
/// Both have the same first answer. `None` for a rule whose class is not a constant.
fn with_fixed_class(clause: &Clause, places: &[usize]) -> Option<(Clause, Row)> {
    let occurrences = clause.occurrences();
    let (mut head, mut body) = (clause.head.clone(), &clause.body[..]);
    while let Some((last, rest)) = body.split_last() {
        if last.pred() != Pred::new("!", 0) {
            let Some((var, class)) = assignment(last).filter(|&(var, _)| occurrences[var] == 2) else { break };
            let Some(&place) = places.iter().find(|&&place| head.args[place] == Pattern::Var(var)) else { break };
            head.args[place] = Pattern::Ground(class);
        }
        body = rest;
    }
    let class = places.iter().map(|&place| head.args[place].as_ground()).collect::<Option<Row>>()?;
    Some((Clause::new(&head, body), class))
}
