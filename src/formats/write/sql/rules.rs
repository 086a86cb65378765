//! Calls to the problem's own predicates: their facts, their rules, and what a cut leaves of the later ones.

use super::branch::Branch;
use super::error::{Expressed, Inexpressible};
use super::{RECURSIVE_ALIAS, Script};
use crate::data::{Clause, Goal, OrderedSet, Pattern, Pred, Term};

/// Rules that call rules nest no deeper than this.
const MAX_DEPTH: usize = 100;

/// Which of a goal's answers count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    All,
    /// The caller takes the first proof that holds, so most cuts need not be written.
    First,
}

impl<'a> Script<'a> {
    /// Whether the problem defines it, and so replaces any built-in of that name.
    pub(super) fn is_own(&self, pred: Pred) -> bool {
        self.stored.contains_key(&pred) || self.export.problem.defines(pred)
    }

    pub(super) fn rules(&self, pred: Pred) -> Vec<&'a Clause> {
        self.export.problem.rules(pred).iter().map(|rule| &rule.clause).collect()
    }

    /// Whether proving any of `goals` may call `wanted`.
    fn reaches<'g>(&self, goals: impl IntoIterator<Item = &'g Goal>, wanted: Pred) -> bool {
        let mut reached: OrderedSet<Pred> = goals.into_iter().flat_map(self.export.calls).collect();
        let mut next = 0;
        while let Some(&pred) = reached.get_index(next) {
            reached.extend(self.rules(pred).iter().flat_map(|rule| &rule.body).flat_map(self.export.calls));
            next += 1;
        }
        reached.contains(&wanted)
    }

    pub(super) fn is_recursive(&self, pred: Pred) -> bool {
        self.reaches(self.rules(pred).into_iter().flat_map(|rule| &rule.body), pred)
    }

    /// Whether the goal may call the predicate whose recursive view is being built.
    pub(super) fn leads_to_recursion(&self, goal: &Goal) -> bool {
        self.recursion.as_ref().is_some_and(|(pred, _)| self.reaches([goal], *pred))
    }

    pub(super) fn call(&mut self, goal: &Goal, mut branch: Branch) -> Expressed<Vec<Branch>> {
        let pred = goal.pred();
        let holds = match self.recursion.clone() {
            Some((own, view)) if own == pred => {
                if branch.from.iter().any(|joined| joined.alias == RECURSIVE_ALIAS) {
                    return Err(Inexpressible::CallsItselfTwice(pred));
                }
                view.map_or(Ok(false), |view| self.join_view(&view, goal, &mut branch, Some(RECURSIVE_ALIAS)))?
            }
            _ if self.rules(pred).is_empty() => self.join_facts(goal, &mut branch)?,
            _ if self.is_recursive(pred) && !self.leads_to_recursion(goal) => {
                let view = self.view(pred)?;
                self.join_view(&view, goal, &mut branch, None)?
            }
            _ => return self.alternatives(goal, branch, Script::unfold),
        };
        Ok(if holds { vec![branch] } else { Vec::new() })
    }

    pub(super) fn unfold(&mut self, goal: &Goal, branch: Branch) -> Expressed<Vec<Branch>> {
        self.unfold_for(Wanted::All, goal, branch)
    }

    pub(super) fn unfold_for(&mut self, wanted: Wanted, goal: &Goal, branch: Branch) -> Expressed<Vec<Branch>> {
        let pred = goal.pred();
        if self.unfolding.contains(&pred) || self.unfolding.len() > MAX_DEPTH {
            return Err(Inexpressible::NotLinear(pred));
        }
        self.unfolding.push(pred);
        let branches = self.unfold_clauses(wanted, goal, branch);
        self.unfolding.pop();
        branches
    }

    fn unfold_clauses(&mut self, wanted: Wanted, goal: &Goal, branch: Branch) -> Expressed<Vec<Branch>> {
        let pred = goal.pred();
        let mut branches = Vec::new();
        if let Some(own) = self.export.problem.predicates.get(&pred).filter(|own| !own.facts.is_empty()) {
            if own.rules.iter().any(|rule| rule.facts_before < own.facts.len() && cut_position(&rule.clause).is_some())
            {
                return Err(Inexpressible::FactsAfterCut(pred));
            }
            let mut branch = branch.clone();
            if self.join_facts(goal, &mut branch)? {
                branches.push(branch);
            }
        }
        let mut committing: Vec<(&Clause, usize)> = Vec::new();
        for rule in self.rules(pred) {
            let mut cut = cut_position(rule);
            if wanted == Wanted::First {
                cut = cut.filter(|&cut| may_fail_after(rule, cut, goal, &branch));
            }
            'proofs: for mut proof in self.apply(rule, cut, goal, branch.clone())? {
                for &(earlier, cut) in &committing {
                    let (mut guard, body) = instantiate(earlier, goal, &mut proof);
                    guard.extend_from_slice(&body[..cut]);
                    if !self.refute(&guard, &mut proof)? {
                        continue 'proofs;
                    }
                }
                branches.push(proof);
            }
            committing.extend(cut.map(|cut| (rule, cut)));
        }
        Ok(branches)
    }

    /// The ways in which one rule proves the goal, whatever the rules before it do. `cut` is absent if it has no effect.
    fn apply(&mut self, rule: &Clause, cut: Option<usize>, goal: &Goal, mut branch: Branch) -> Expressed<Vec<Branch>> {
        let (mut goals, mut body) = instantiate(rule, goal, &mut branch);
        if let Some(cut) = cut {
            if cut_picks_an_answer(rule, cut, goal, &branch) {
                return Err(Inexpressible::CutPicksAnswer(goal.pred()));
            }
            goal.each_var(&mut |var| self.tested.extend(branch.asked(var)));
        }
        if let Some(cut) = cut_position(rule) {
            body.remove(cut);
        }
        goals.extend(body);
        self.solve(&goals, branch)
    }
}

fn cut_position(rule: &Clause) -> Option<usize> {
    rule.body.iter().position(|goal| goal.args.is_empty() && goal.name.as_atom() == Some("!"))
}

/// It cannot if the rule goes on only to name a class that the goal leaves open, as in `!, B = ball`.
fn may_fail_after(rule: &Clause, cut: usize, goal: &Goal, branch: &Branch) -> bool {
    let occurrences = rule.occurrences();
    let is_open = |var: usize| {
        let mut places = rule.head.args.iter().zip(&goal.args);
        let is_asked = places.any(|(own, arg)| {
            *own == Pattern::Var(var) && matches!(arg, Pattern::Var(given) if branch.is_free(*given))
        });
        is_asked && occurrences[var] == 2
    };
    !rule.body[cut + 1..].iter().all(|goal| match goal.args[..] {
        [Pattern::Var(var), Pattern::Ground(_)] | [Pattern::Ground(_), Pattern::Var(var)] => {
            goal.name == Term::EQUALS && is_open(var)
        }
        _ => false,
    })
}

/// With new variables: the equations between the goal and the rule's head, and the rule's body.
fn instantiate(rule: &Clause, goal: &Goal, branch: &mut Branch) -> (Vec<Goal>, Vec<Goal>) {
    let first = branch.new_variables(rule.var_count);
    let mut goals = rule.goals().map(|goal| goal.substitute(&mut |var| Pattern::Var(first + var)));
    let head = goals.next().map(|head| head.args).unwrap_or_default();
    let equation = |(own, given): (Pattern, &Pattern)| Goal { name: Term::EQUALS, args: vec![own, given.clone()] };
    (head.into_iter().zip(&goal.args).map(equation).collect(), goals.collect())
}

/// Whether anything sees a value that is found before the cut.
fn cut_picks_an_answer(rule: &Clause, cut: usize, goal: &Goal, branch: &Branch) -> bool {
    let (mut given, mut seen) = (vec![false; rule.var_count], vec![false; rule.var_count]);
    let mut picks = false;
    for (own, arg) in rule.head.args.iter().zip(&goal.args) {
        let is_open = matches!(arg, Pattern::Var(var) if branch.is_free(*var));
        picks |= is_open && own.as_ground().is_some();
        own.each_var(&mut |var| if is_open { seen[var] = true } else { given[var] = true });
    }
    rule.body[cut..].iter().for_each(|goal| goal.each_var(&mut |var| seen[var] = true));
    rule.body[..cut].iter().for_each(|goal| goal.each_var(&mut |var| picks |= seen[var] && !given[var]));
    picks
}
