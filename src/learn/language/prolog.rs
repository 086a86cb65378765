//! Between the learner's literals and Prolog clauses.

use itertools::Itertools;

use super::{Body, Conjunction, Language, Plan};
use crate::data::{Clause, Goal, OrderedSet, Pattern, Term};
use crate::learn::conditions::{Arg, Literal, written_form};
use crate::learn::task::Task;
use crate::problem::{Mode, Sign, Slot};

/// A rule that is given as Prolog, in a language that has a form for each of its goals.
pub struct WrittenRule<'a> {
    pub language: Language<'a>,
    /// With the language's numbers for its variables.
    pub head: Goal,
    pub conjunction: Conjunction,
    /// For each of the language's variables, its number in the clause.
    numbers: Vec<usize>,
    var_count: usize,
}

impl Language<'_> {
    /// Variables that only the Prolog has, such as `_`, are numbered from `first_unused` on.
    pub fn goals(&self, literals: &[Literal], first_unused: usize) -> Vec<Goal> {
        let mut unused = first_unused..;
        let mut fresh = || Pattern::Var(unused.next().unwrap_or_default());
        let mut goals = Vec::new();
        for literal in literals {
            let form = self.form(literal);
            let goal = form.template.substitute(&mut |slot| match literal.args[slot] {
                Arg::Var(var) => Pattern::Var(var as usize),
                Arg::Const(term) => Pattern::Ground(term),
                Arg::Any | Arg::Open => fresh(),
            });
            form.condition.write(goal, literal.negated, &mut fresh, &mut goals);
        }
        goals
    }

    /// The rule as a person would write it: equalities are substituted away, and no goal comes twice.
    pub fn clause(&self, head: &Goal, literals: &[Literal]) -> Clause {
        let used = literals.iter().flat_map(Literal::vars).chain(head.variables());
        let mut goals = self.goals(literals, used.max().map_or(0, |last| last + 1));
        let mut head = head.clone();
        while let Some((position, (var, value))) = find_substitution(&goals) {
            goals.remove(position);
            let mut replace = |other| if other == var { value.clone() } else { Pattern::Var(other) };
            head = head.substitute(&mut replace);
            goals = goals.iter().map(|goal| goal.substitute(&mut replace)).collect();
        }
        Clause::new(&head, &goals.into_iter().unique().collect_vec())
    }

    /// The same, in an order that computes the head's outputs if there is one.
    pub fn rule(&self, head: &Goal, body: &Body) -> Clause {
        let literals = body.conjunction(self).literals;
        let has_outputs = (0..self.head.len()).any(|var| self.is_output(var));
        match Plan::for_outputs(self, literals.clone()) {
            Some(plan) if has_outputs => self.clause(head, &plan.literals),
            _ => self.clause(head, &literals),
        }
    }
}

/// The last goal that equates a variable with another or with a constant.
fn find_substitution(goals: &[Goal]) -> Option<(usize, (usize, Pattern))> {
    goals.iter().enumerate().rev().find_map(|(position, goal)| match &goal.args[..] {
        [Pattern::Var(var), value] | [value, Pattern::Var(var)] => {
            let is_plain = goal.name == Term::EQUALS && !matches!(value, Pattern::Compound(..));
            is_plain.then(|| (position, (*var, value.clone())))
        }
        _ => None,
    })
}

impl<'a> WrittenRule<'a> {
    /// A variable that no mode gives a type is never refined.
    pub fn new(task: Task<'a>, clause: &Clause) -> WrittenRule<'a> {
        let mut types = vec![None; clause.var_count];
        infer_types(&clause.head, &task.bias.heads, &mut types);
        for goal in &clause.body {
            infer_types(goal, &task.bias.body, &mut types);
        }
        let type_of = |&var: &usize| types[var].unwrap_or(Term::int(var as i64));
        let mut known = OrderedSet::default();
        let head = clause.head.substitute(&mut |var| Pattern::Var(known.insert_full(var).0));
        let slots = known.iter().map(|var| Slot { sign: Sign::In, ty: type_of(var) }).collect();
        let mut language = Language::new(task, slots);
        let mut conjunction = Conjunction::empty(&language);
        for goal in &clause.body {
            let negated = goal.negated();
            let mut vars = OrderedSet::default();
            let called = negated.as_ref().unwrap_or(goal);
            let template = called.substitute(&mut |var| Pattern::Var(vars.insert_full(var).0));
            let signs = vars.iter().map(|var| if known.contains(var) { Sign::In } else { Sign::Out }).collect();
            let arg = |&var: &usize| match known.get_index_of(&var) {
                None if negated.is_some() => Arg::Any,
                _ => Arg::Var(known.insert_full(var).0 as u32),
            };
            let args = vars.iter().map(arg).collect();
            let literal = Literal { form: language.forms.len() as u32, negated: negated.is_some(), args };
            language.forms.push(written_form(&task, template, vars.iter().map(type_of).collect(), signs));
            conjunction.push(&language, literal);
        }
        WrittenRule { language, head, conjunction, numbers: known.into_iter().collect(), var_count: clause.var_count }
    }

    /// Literals that follow the rule, as goals whose variables continue the clause's numbering.
    pub fn following_goals(&self, literals: &[Literal]) -> Vec<Goal> {
        let known = self.numbers.len();
        let first_unused = literals.iter().flat_map(Literal::vars).map(|var| var + 1).fold(known, usize::max);
        let mut number = |var| Pattern::Var(if var < known { self.numbers[var] } else { self.var_count + var - known });
        self.language.goals(literals, first_unused).iter().map(|goal| goal.substitute(&mut number)).collect()
    }
}

/// Gives the goal's untyped variables the types that they have in the first mode that fits the others.
fn infer_types(goal: &Goal, modes: &[Mode], types: &mut [Option<Term>]) {
    for mode in modes.iter().filter(|mode| mode.pred() == goal.pred()) {
        let mut pairs = Vec::new();
        pair_slots(&mode.template.args, &goal.args, &mut pairs);
        if pairs.iter().all(|&(slot, var)| types[var].is_none_or(|known| known == mode.slots[slot].ty)) {
            for (slot, var) in pairs {
                types[var] = Some(mode.slots[slot].ty);
            }
        }
    }
}

/// Collects each slot of a template with the variable that stands in it.
fn pair_slots(template: &[Pattern], args: &[Pattern], pairs: &mut Vec<(usize, usize)>) {
    for both in template.iter().zip(args) {
        match both {
            (Pattern::Var(slot), Pattern::Var(var)) => pairs.push((*slot, *var)),
            (Pattern::Compound(_, template), Pattern::Compound(_, args)) => pair_slots(template, args, pairs),
            _ => {}
        }
    }
}
