//! Between the learner's literals and Prolog clauses.

use super::{Arg, Flat, Language, Literal, Role, Schema, Setup, predicate};
use crate::data::{Clause, Goal, OrderedSet, Pattern, Pred, Term};
use crate::problem::{Mode, Sign, Slot};

impl<'a> Language<'a> {
    /// One goal for each literal. Each `_` under a negation is numbered from `first_unused` on.
    pub fn goals(&self, literals: &[Literal], first_unused: usize) -> Vec<Goal> {
        let mut anonymous = first_unused..;
        let mut goal = |literal: &Literal| {
            let schema = self.schema(literal);
            let goal = schema.template.substitute(&mut |slot| match literal.args[slot] {
                Arg::Var(var) => Pattern::Var(var as usize),
                Arg::Const(term) => Pattern::Ground(term),
                Arg::Any | Arg::Hole => Pattern::Var(anonymous.next().unwrap_or_default()),
            });
            match literal.negated {
                false => goal,
                _ if goal.pred() == (Pred { name: Term::EQUALS, arity: 2 }) && !literal.args.contains(&Arg::Any) => {
                    Goal { name: Term::atom("\\=="), ..goal }
                }
                _ => goal.negate(),
            }
        };
        literals.iter().map(&mut goal).collect()
    }

    /// The rule as a person would write it: equalities are substituted away.
    pub fn clause(&self, head: &Goal, flat: &Flat) -> Clause {
        let mut goals = self.goals(&flat.literals, flat.types.len());
        goals.insert(0, head.clone());
        let mut guarded = OrderedSet::default();
        for (position, literal) in flat.literals.iter().enumerate() {
            let mixed = literal.vars().filter(|&var| self.setup.bias.mixed.contains(&flat.types[var]));
            for var in mixed.filter(|_| self.schema(literal).role == Role::Comparison) {
                if guarded.insert(var) {
                    goals.insert(
                        position + guarded.len(),
                        Goal { name: Term::atom("number"), args: vec![Pattern::Var(var)] },
                    );
                }
            }
        }
        let substitutes = |goal: &Goal| {
            goal.name == Term::EQUALS
                && goal.args.len() == 2
                && goal.args.iter().all(|arg| !matches!(arg, Pattern::Compound(..)))
        };
        while let Some(position) = goals[1..]
            .iter()
            .rposition(|goal| substitutes(goal) && goal.args.iter().any(|arg| arg.as_ground().is_none()))
        {
            if let [Pattern::Var(var), value] | [value, Pattern::Var(var)] = &goals.remove(position + 1).args[..] {
                let mut replace = |other| if other == *var { value.clone() } else { Pattern::Var(other) };
                goals = goals.iter().map(|goal| goal.substitute(&mut replace)).collect();
            }
        }
        Clause::new(&goals[0], &goals[1..])
    }

    /// The language with a user's rule in it, and that rule's body. Variables keep their numbers,
    /// as long as no negation has variables of its own.
    ///
    /// Returns also each variable's number in the rule. A variable that no mode gives a type is never refined.
    pub fn around(setup: Setup<'a>, clause: &Clause) -> (Language<'a>, Flat, Vec<usize>) {
        let mut types = vec![None; clause.var_count];
        let mut known = OrderedSet::default();
        infer_types(&clause.head, &setup.bias.heads, &mut types);
        clause.body.iter().for_each(|goal| infer_types(goal, &setup.bias.body, &mut types));
        let slot = |var: usize| types[var].unwrap_or(Slot { sign: Sign::In, ty: Term::int(var as i64) });
        clause.head.each_var(&mut |var| _ = known.insert(var));
        let mut language = Language::new(setup, known.iter().map(|&var| slot(var)).collect());
        let mut flat = Flat::of_head(&language);
        for goal in &clause.body {
            let negated = goal.negated();
            let mut vars = OrderedSet::default();
            let template =
                negated.as_ref().unwrap_or(goal).substitute(&mut |var| Pattern::Var(vars.insert_full(var).0));
            let signs = vars.iter().map(|var| if known.contains(var) { Sign::In } else { Sign::Out }).collect();
            let arg = |&var: &usize| match known.get_index_of(&var) {
                None if negated.is_some() => Arg::Any,
                _ => Arg::Var(known.insert_full(var).0 as u32),
            };
            let literal = Literal {
                schema: language.schemas.len() as u32,
                negated: negated.is_some(),
                args: vars.iter().map(arg).collect(),
            };
            let (types, source) =
                (vars.iter().map(|&var| slot(var).ty).collect(), predicate::source(&setup, &template));
            language.schemas.push(Schema::new(template, types, vec![signs], source, Role::Given));
            flat.push(&language, literal);
        }
        (language, flat, known.into_iter().collect())
    }
}

/// Gives the goal's untyped variables the slots that they have in the first mode that fits the others.
fn infer_types(goal: &Goal, modes: &[Mode], types: &mut [Option<Slot>]) {
    fn pair(template: &[Pattern], args: &[Pattern], pairs: &mut Vec<(usize, usize)>) {
        for both in template.iter().zip(args) {
            match both {
                (Pattern::Var(slot), Pattern::Var(var)) => pairs.push((*slot, *var)),
                (Pattern::Compound(_, template), Pattern::Compound(_, args)) => pair(template, args, pairs),
                _ => {}
            }
        }
    }
    for mode in modes.iter().filter(|mode| mode.pred() == goal.pred()) {
        let mut pairs = Vec::new();
        pair(&mode.template.args, &goal.args, &mut pairs);
        if pairs.iter().all(|&(slot, var)| types[var].is_none_or(|known| known.ty == mode.slots[slot].ty)) {
            pairs.into_iter().for_each(|(slot, var)| _ = types[var].get_or_insert(mode.slots[slot]));
        }
    }
}
