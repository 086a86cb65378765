//! Why an example is covered: its proof, with the actual facts.
//!
//! A proof is found again from the top, a rule at a time, so the machine keeps no record as it runs.

use super::compile::{Code, cuts};
use super::{Interrupt, Program, Provability, Stuck};
use crate::data::{Clause, Goal, Pattern, Pred, Term};

/// A proof is shown to this depth, and with this many goals looked into.
const MAX_DEPTH: usize = 40;
const MAX_GOALS: usize = 400;
/// So many of a rule's solutions are tried for one that does not rest on the goal itself.
const MAX_SOLUTIONS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    /// With its values filled in.
    pub goal: Goal,
    pub by: Support,
    /// One for each goal in the rule's body.
    pub premises: Vec<Proof>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// A position in [`Program::clauses`] of the goal's predicate.
    Rule(usize),
    Fact,
    /// A built-in, or a control construct such as `\+`.
    Builtin,
    /// Proved by rules, which are left out to keep the proof short.
    Omitted,
}

impl Proof {
    /// Every step with its depth, parents first.
    pub fn steps(&self) -> Vec<(usize, &Proof)> {
        let (mut steps, mut pending) = (Vec::new(), vec![(0, self)]);
        while let Some((depth, proof)) = pending.pop() {
            steps.push((depth, proof));
            pending.extend(proof.premises.iter().rev().map(|premise| (depth + 1, premise)));
        }
        steps
    }
}

impl Program {
    /// `None` if the goal has no proof.
    pub fn proof(&self, pred: Pred, row: &[Term], interrupt: &Interrupt) -> Result<Option<Proof>, Stuck> {
        let goal = Goal::ground(pred.name, row);
        let mut search = ProofBuilder { program: self, interrupt, open: Vec::new(), goals_left: MAX_GOALS };
        match self.prover(interrupt).proves(pred, row) {
            Provability::Failed => Ok(None),
            Provability::Proved => Ok(Some(search.explain(&goal).unwrap_or_else(|| leaf(&goal, Support::Omitted)))),
            // A later rule may prove what an earlier one cannot decide.
            Provability::Unknown(stuck) => search.explain(&goal).map(Some).ok_or(stuck),
        }
    }

    /// The values of a clause's variables in its first solutions for `call`, and whether it ran a cut.
    pub(super) fn solve_clause(
        &self,
        clause: &Clause,
        call: &Goal,
        limit: usize,
        interrupt: &Interrupt,
    ) -> Result<(Vec<Vec<Pattern>>, bool), Stuck> {
        let code = Code::new(clause, &|pred| self.resolve(pred));
        self.prover(interrupt).solutions((clause, &code), call, limit)
    }
}

pub(super) fn fill(goal: &Goal, values: &[Pattern]) -> Goal {
    goal.substitute(&mut |var| values[var].clone())
}

fn leaf(goal: &Goal, by: Support) -> Proof {
    Proof { goal: goal.clone(), by, premises: Vec::new() }
}

struct ProofBuilder<'a> {
    program: &'a Program,
    interrupt: &'a Interrupt,
    /// The goals being explained, none of which may support itself.
    open: Vec<Goal>,
    goals_left: usize,
}

impl ProofBuilder<'_> {
    /// Explains a goal that is known to hold. `None` if every way found goes round in a circle.
    fn explain(&mut self, goal: &Goal) -> Option<Proof> {
        let (program, pred) = (self.program, goal.pred());
        let Some(predicate) = program.problem().predicates.get(&pred).filter(|_| program.defines(pred)) else {
            return Some(leaf(goal, Support::Builtin));
        };
        let row: Option<Vec<Term>> = goal.args.iter().map(Pattern::as_ground).collect();
        if program.clauses(pred).is_empty() || row.is_some_and(|row| predicate.facts.relation().contains(&row)) {
            return Some(leaf(goal, Support::Fact));
        }
        if self.open.contains(goal) {
            return None;
        }
        if self.open.len() >= MAX_DEPTH || self.goals_left == 0 {
            return Some(leaf(goal, Support::Omitted));
        }
        self.goals_left -= 1;
        self.open.push(goal.clone());
        let proof = self.by_rules(goal);
        self.open.pop();
        proof
    }

    fn by_rules(&mut self, goal: &Goal) -> Option<Proof> {
        let mut clauses: Vec<(usize, &Clause)> = self.program.clauses(goal.pred()).into_iter().enumerate().collect();
        if !clauses.iter().any(|(_, clause)| clause.body.iter().any(cuts)) {
            // The order is then free, and a base case gives the shorter proof.
            clauses.sort_by_key(|(_, clause)| clause.body.iter().any(|call| call.pred() == goal.pred()));
        }
        let mut is_circular = false;
        for (rule, clause) in clauses {
            self.interrupt.check().ok()?;
            for (tried, limit) in [(0, 1), (1, MAX_SOLUTIONS)] {
                let Ok((solutions, has_cut)) = self.program.solve_clause(clause, goal, limit, self.interrupt) else {
                    break;
                };
                for values in solutions.iter().skip(tried) {
                    let premises = clause.body.iter().map(|premise| self.explain(&fill(premise, values)));
                    if let Some(premises) = premises.collect() {
                        return Some(Proof { goal: goal.clone(), by: Support::Rule(rule), premises });
                    }
                    is_circular = true;
                }
                if solutions.is_empty() {
                    if has_cut {
                        return self.unexplained(goal, is_circular);
                    }
                    break;
                }
            }
        }
        self.unexplained(goal, is_circular)
    }

    /// A premise that held with a variable unbound may not hold again with its value filled in.
    fn unexplained(&self, goal: &Goal, is_circular: bool) -> Option<Proof> {
        (!is_circular && self.open.len() > 1).then(|| leaf(goal, Support::Omitted))
    }
}
