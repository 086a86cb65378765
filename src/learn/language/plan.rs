//! Orders a join, so that tests come early, intermediate results stay small and recursion comes last.

use super::Language;
use crate::learn::conditions::Literal;

/// Literals in an order in which they can run.
pub struct Plan {
    pub literals: Vec<Literal>,
    /// The variables in the order in which they get their values.
    pub bound: Vec<usize>,
    /// The literals that could never be called.
    pub left_out: Vec<Literal>,
}

impl Plan {
    /// `may_call` takes a literal, and the variables that have values. Ties are broken so that the order does not
    /// depend on how the variables are numbered.
    pub fn new(
        language: &Language,
        literals: Vec<Literal>,
        bound: Vec<usize>,
        may_call: impl Fn(&Literal, &[usize]) -> bool,
    ) -> Plan {
        let mut plan = Plan { literals: Vec::with_capacity(literals.len()), bound, left_out: literals };
        loop {
            let ready = plan.left_out.iter().enumerate().filter(|(_, literal)| plan.can_bind(literal));
            let ready = ready.filter(|(_, literal)| may_call(literal, &plan.bound));
            let Some((position, _)) = ready.min_by_key(|(_, literal)| plan.rank(language, literal)) else {
                return plan;
            };
            let next = plan.left_out.remove(position);
            for var in next.vars() {
                if !plan.bound.contains(&var) {
                    plan.bound.push(var);
                }
            }
            plan.literals.push(next);
        }
    }

    /// By the modes, with the whole head given, as it is for an example.
    pub fn for_examples(language: &Language, literals: Vec<Literal>) -> Option<Plan> {
        let may_call = |literal: &Literal, bound: &[usize]| {
            language.form(literal).is_callable(|slot| literal.is_bound_at(slot, |var| bound.contains(&var)))
        };
        let plan = Plan::new(language, literals, (0..language.head.len()).collect(), may_call);
        plan.left_out.is_empty().then_some(plan)
    }

    /// With only the head's inputs given. `None` unless each output gets its value before it is read.
    pub fn for_outputs(language: &Language, literals: Vec<Literal>) -> Option<Plan> {
        let may_call = |literal: &Literal, bound: &[usize]| {
            language.form(literal).can_run(|slot| literal.is_bound_at(slot, |var| bound.contains(&var)))
        };
        let head = 0..language.head.len();
        let plan =
            Plan::new(language, literals, head.clone().filter(|&var| !language.is_output(var)).collect(), may_call);
        let is_whole = plan.left_out.is_empty() && head.into_iter().all(|var| plan.bound.contains(&var));
        is_whole.then_some(plan)
    }

    /// The literal with its variables numbered by when they get their values, and those without one last.
    pub fn renumbered(&self, literal: &Literal) -> Literal {
        literal.renamed(|var| self.bound.iter().position(|&known| known == var).unwrap_or(u32::MAX as usize))
    }

    /// A negation binds nothing, and a probe cannot bind one variable twice.
    fn can_bind(&self, literal: &Literal) -> bool {
        let new = || literal.vars().filter(|var| !self.bound.contains(var));
        let repeats = new().enumerate().any(|(at, var)| new().take(at).any(|earlier| earlier == var));
        !repeats && (!literal.negated || new().next().is_none())
    }

    fn rank(&self, language: &Language, literal: &Literal) -> (bool, usize, Literal) {
        let is_test = literal.vars().all(|var| self.bound.contains(&var));
        let is_bound = |slot| literal.is_bound_at(slot, |var| self.bound.contains(&var));
        let fanout = if is_test || self.left_out.len() == 1 { 0 } else { language.fanout(literal, is_bound) };
        (language.is_recursive(literal), fanout, self.renumbered(literal))
    }
}

impl Language<'_> {
    /// About how many rows a call returns, in sixteenths.
    pub fn fanout(&self, literal: &Literal, is_bound: impl Fn(usize) -> bool) -> usize {
        let form = self.form(literal);
        let Some(rows) = form.table() else { return 16 };
        let bound = || (0..literal.args.len()).filter(|&slot| is_bound(slot));
        let entry = form.entry_slot(bound().filter(|&slot| literal.args[slot].var().is_some()));
        let keys = entry.map_or(1, |slot| rows.index(&[slot]).key_count());
        1 + 16 * rows.len() / keys.max(1) / bound().count().max(1).pow(2)
    }
}
