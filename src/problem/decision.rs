//! The rules of an ordered list: which class each gives, and which is the default.

use itertools::Itertools;

use super::{Problem, Rule, Sign};
use crate::data::{Clause, Goal, Pattern, Pred, Term};

impl Problem {
    /// The places that the target's `modeh` marks with `#`. With no `modeh`, those that all of `rules` fix.
    pub fn class_places(&self, target: Pred, rules: &[&Clause]) -> Vec<usize> {
        let declared = self.head_modes.iter().find(|declared| declared.mode.pred() == target);
        let is_class = |&place: &usize| match declared {
            Some(declared) => declared.mode.slot_at(place).is_some_and(|slot| slot.sign == Sign::Constant),
            None => !rules.is_empty() && rules.iter().all(|rule| fixed_places(rule).contains(&place)),
        };
        (0..target.arity).filter(is_class).collect()
    }
}

impl Rule {
    /// Whether it gives one class to everything, as `kind(X, block).` and `kind(X, K) :- !, K = block.` do.
    pub fn is_default(&self, class_places: &[usize]) -> bool {
        let clause = &self.clause;
        if class_places.is_empty() || fixed_places(clause) != class_places {
            return false;
        }
        let head_variables = clause.head.variables();
        let has_structure = clause.head.args.iter().any(|arg| matches!(arg, Pattern::Compound(..)));
        if has_structure || !head_variables.iter().all_unique() {
            return false;
        }
        let is_control = |goal: &&Goal| goal.args.is_empty() && matches!(goal.name.as_atom(), Some("!" | "true"));
        let assigned = clause.body.iter().filter(|goal| !is_control(goal)).map(assigned_variable).collect_vec();
        assigned.iter().all(Option::is_some) && assigned.iter().all_unique()
    }
}

/// The places of the head that hold a constant, or a variable that the body sets to one.
fn fixed_places(clause: &Clause) -> Vec<usize> {
    let assigned = clause.body.iter().filter_map(assigned_variable).collect_vec();
    let is_fixed = |arg: &Pattern| match arg {
        Pattern::Ground(_) => true,
        Pattern::Var(var) => assigned.contains(var),
        Pattern::Compound(..) => false,
    };
    clause.head.args.iter().positions(is_fixed).collect()
}

/// The variable and the value of `K = block` or `block = K`.
pub fn assignment(goal: &Goal) -> Option<(usize, Term)> {
    match goal.args[..] {
        _ if goal.name != Term::EQUALS => None,
        [Pattern::Var(var), Pattern::Ground(value)] | [Pattern::Ground(value), Pattern::Var(var)] => Some((var, value)),
        _ => None,
    }
}

fn assigned_variable(goal: &Goal) -> Option<usize> {
    assignment(goal).map(|(var, _)| var)
}

#[cfg(test)]
mod tests {
    use crate::problem::Rule;
    use crate::syntax::parse_clause;

    fn is_default(text: &str, class_places: &[usize]) -> bool {
        Rule::learned(parse_clause(text).unwrap()).is_default(class_places)
    }

    #[test]
    fn a_default_gives_its_class_to_everything() {
        for text in ["k(_, a).", "k(Item, a) :- !.", "k(_, K) :- !, K = a.", "k(_, K) :- a = K, true."] {
            assert!(is_default(text, &[1]), "{text}");
        }
        assert!(is_default("k(a, _, _, b).", &[0, 3]));
    }

    #[test]
    fn a_rule_with_any_condition_is_no_default() {
        for text in ["k(i, a).", "k(X, a) :- p(X).", "k(X, a) :- X = i.", "k([_], a).", "k(_, _).", "k(K, K) :- K = a."]
        {
            assert!(!is_default(text, &[1]), "{text}");
        }
        assert!(!is_default("k(X, X, a).", &[2]));
        assert!(!is_default("k(_, K) :- K = a, K = b.", &[1]));
        assert!(!is_default("k(_).", &[]));
    }
}
