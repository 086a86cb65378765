//! θ-subsumption between clauses.

use super::{Clause, Goal, Pattern, Value};

/// The test is NP-complete. One that needs more steps answers "no", which only keeps a clause.
const STEPS: usize = 20_000;

impl Clause {
    /// Whether some substitution maps this clause's head to `other`'s and its body into `other`'s.
    ///
    /// A variable that only a goal such as `\+` or `findall/3` holds is quantified inside it, so it maps only to
    /// another such. This reads clauses as logic: it takes no account of cuts, or of when a variable is bound.
    pub fn subsumes(&self, other: &Clause) -> bool {
        self.subsumes_given(other, &quantifies)
    }

    /// The same, where `quantifies` tells which goals keep their own variables to themselves.
    pub fn subsumes_given(&self, other: &Clause, quantifies: &dyn Fn(&Goal) -> bool) -> bool {
        let local = (self.locals(quantifies), other.locals(quantifies));
        let mut search = Subsumption { targets: &other.body, local, steps: STEPS };
        let mut theta = vec![None; self.var_count];
        search.goal(&self.head, &other.head, &mut theta) && search.body(&self.body, &theta)
    }

    /// The position of a body goal that the clause, read as logic, can lose without changing what it means.
    pub fn redundant_goal(&self) -> Option<usize> {
        (0..self.body.len()).rev().find(|&position| {
            let pred = self.body[position].pred();
            self.body.iter().filter(|goal| goal.pred() == pred).count() > 1 && self.subsumes(&self.without(position))
        })
    }

    /// For each variable, how often it occurs if only quantifying goals hold it, and otherwise 0.
    fn locals(&self, quantifies: &dyn Fn(&Goal) -> bool) -> Vec<usize> {
        let mut counts = self.occurrences();
        let plain = self.body.iter().filter(|goal| !quantifies(goal));
        for goal in plain.chain([&self.head]) {
            goal.each_var(&mut |var| counts[var] = 0);
        }
        counts
    }
}

fn quantifies(goal: &Goal) -> bool {
    let name = goal.name.as_atom().unwrap_or_default();
    matches!(name, "\\+" | "not" | "forall" | "findall" | "bagof" | "setof" | "aggregate" | "aggregate_all")
}

type Substitution = Vec<Option<Pattern>>;

struct Subsumption<'a> {
    targets: &'a [Goal],
    local: (Vec<usize>, Vec<usize>),
    steps: usize,
}

impl Subsumption<'_> {
    fn body(&mut self, goals: &[Goal], theta: &Substitution) -> bool {
        let Some((goal, rest)) = goals.split_first() else { return true };
        self.targets.iter().filter(|target| target.name == goal.name).any(|target| {
            self.steps = self.steps.saturating_sub(1);
            let mut extended = theta.clone();
            self.steps > 0 && self.goal(goal, target, &mut extended) && self.body(rest, &extended)
        })
    }

    fn goal(&self, goal: &Goal, target: &Goal, theta: &mut Substitution) -> bool {
        goal.name == target.name && self.all(&goal.args, &target.args, theta)
    }

    fn all(&self, patterns: &[Pattern], targets: &[Pattern], theta: &mut Substitution) -> bool {
        patterns.len() == targets.len() && patterns.iter().zip(targets).all(|(p, t)| self.pattern(p, t, theta))
    }

    fn pattern(&self, pattern: &Pattern, target: &Pattern, theta: &mut Substitution) -> bool {
        match (pattern, target) {
            (Pattern::Var(var), _) => {
                let local = self.local.0[*var];
                let fits = local == 0 || matches!(target, Pattern::Var(other) if self.local.1[*other] == local);
                fits && theta[*var].get_or_insert_with(|| target.clone()) == target
            }
            (Pattern::Compound(f, args), Pattern::Compound(g, others)) => f == g && self.all(args, others, theta),
            (Pattern::Compound(f, args), Pattern::Ground(term)) => match term.value() {
                Value::Compound(g, terms) => *f == g && self.all(args, &Goal::ground(g, terms).args, theta),
                _ => false,
            },
            _ => pattern == target,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::parse_clause;

    fn subsumes(general: &str, specific: &str) -> bool {
        parse_clause(general).unwrap().subsumes(&parse_clause(specific).unwrap())
    }

    #[test]
    fn a_shorter_or_freer_clause_subsumes() {
        assert!(subsumes("p(X) :- q(X, Y).", "p(A) :- r(A), q(A, b)."));
        assert!(subsumes("p(X, Y) :- q(X, Y).", "p(A, A) :- q(A, A)."));
        assert!(subsumes("p([H|_]) :- q(H).", "p([a, b]) :- q(a)."));
        assert!(!subsumes("p(X) :- q(X, X).", "p(A) :- q(A, B)."));
    }

    #[test]
    fn a_variable_under_negation_is_not_instantiated() {
        assert!(!subsumes("p(X) :- \\+ q(X, _).", "p(X) :- \\+ q(X, a)."));
        assert!(!subsumes("p(X) :- not(q(X, _)).", "p(X) :- not(q(X, a))."));
        assert!(!subsumes("p(X) :- aggregate_all(count, q(X, _), 2).", "p(X) :- aggregate_all(count, q(X, a), 2)."));
        assert!(subsumes("p(X) :- \\+ q(X, _).", "p(X) :- r(X), \\+ q(X, _)."));
    }

    #[test]
    fn finds_a_redundant_goal() {
        let redundant = |text| parse_clause(text).unwrap().redundant_goal();
        assert_eq!(redundant("p(X) :- q(X, _), q(X, Y), r(Y)."), Some(0));
        assert_eq!(redundant("p(X) :- q(X, Y), q(X, Z), r(Y), s(Z)."), None);
    }
}
