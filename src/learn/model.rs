//! A target's learned rules, and how they combine.

use itertools::Itertools;

use crate::data::{Clause, Goal, Pattern, Term};
use crate::problem::assignment;
use crate::prove::cuts;

/// Each rule has a plain head, with its class as a constant.
pub(super) enum Model {
    /// Every rule that applies holds.
    Set(Vec<Clause>),
    /// The first rule that applies decides the class.
    List { rules: Vec<Clause>, class_places: Vec<usize> },
}

impl Model {
    /// Adds facts that hold whatever the other rules say.
    pub fn add_exceptions(&mut self, facts: impl Iterator<Item = Clause>) {
        match self {
            Model::Set(rules) => rules.extend(facts),
            Model::List { rules, .. } => _ = rules.splice(..0, facts),
        }
    }

    /// The Prolog that goes between the user's `own` rules and, if there is one, the user's default.
    pub fn to_clauses(&self, own: &[Clause], has_own_default: bool) -> Vec<Clause> {
        let (rules, class_places) = match self {
            Model::Set(rules) => return rules.clone(),
            Model::List { rules, class_places } => (rules, class_places),
        };
        let mut clauses = Vec::new();
        for (position, rule) in rules.iter().enumerate() {
            let rule = own.iter().fold(rule.clone(), |rule, own| yielding_to(rule, own, class_places));
            let is_last = position + 1 == rules.len() && !has_own_default;
            clauses.push(if is_last { rule } else { committed(&rule, class_places) });
        }
        clauses
    }
}

/// `class(A, B) :- Body, !, B = c.` for `class(A, c) :- Body.`, so that no later rule applies as well.
pub(super) fn committed(rule: &Clause, class_places: &[usize]) -> Clause {
    let (mut head, mut body) = (rule.head.clone(), rule.body.clone());
    body.push(Goal::ground(Term::atom("!"), &[]));
    for (number, &place) in class_places.iter().enumerate() {
        let variable = Pattern::Var(rule.var_count + number);
        let class = std::mem::replace(&mut head.args[place], variable.clone());
        body.push(Goal { name: Term::EQUALS, args: vec![variable, class] });
    }
    Clause::new(&head, &body)
}

/// The reverse, for any rule that sets its class in its body. The other variables keep their numbers.
pub(super) fn uncommitted(clause: &Clause, class_places: &[usize]) -> Clause {
    let mut plain = Clause { body: Vec::new(), ..clause.clone() };
    for goal in clause.body.iter().filter(|goal| goal.name != Term::atom("!")) {
        let is_class =
            |&(var, _): &(usize, Term)| class_places.iter().any(|&place| clause.head.args[place] == Pattern::Var(var));
        match assignment(goal).filter(is_class) {
            Some((class_var, class)) => {
                let replace = &mut |var| if var == class_var { Pattern::Ground(class) } else { Pattern::Var(var) };
                plain.head = plain.head.substitute(replace);
            }
            None => plain.body.push(goal.clone()),
        }
    }
    plain
}

/// A user's rule with no cut leaves later rules free to give a second class, unless they say that it does not apply.
fn yielding_to(rule: Clause, own: &Clause, class_places: &[usize]) -> Clause {
    let plain = uncommitted(own, class_places);
    if own.body.iter().any(cuts) || class_places.iter().all(|&place| plain.head.args[place] == rule.head.args[place]) {
        return rule;
    }
    let mut values: Vec<Option<Pattern>> = vec![None; own.var_count];
    let mut unequal = Vec::new();
    for place in (0..rule.head.args.len()).filter(|place| !class_places.contains(place)) {
        match &plain.head.args[place] {
            &Pattern::Var(var) if values[var].is_none() => values[var] = Some(rule.head.args[place].clone()),
            pattern => unequal.push((rule.head.args[place].clone(), pattern)),
        }
    }
    let rename = &mut |var: usize| values[var].clone().unwrap_or(Pattern::Var(rule.var_count + var));
    let equalities =
        unequal.into_iter().map(|(arg, own)| Goal { name: Term::EQUALS, args: vec![arg, own.substitute(rename)] });
    let mut conditions = equalities.collect_vec();
    conditions.extend(plain.body.iter().map(|goal| goal.substitute(rename)));
    let applies = conditions
        .iter()
        .rev()
        .map(Goal::to_pattern)
        .reduce(|rest, first| Pattern::compound(Term::COMMA, vec![first, rest]));
    let unless = Goal { name: Term::NOT, args: vec![applies.unwrap_or(Pattern::Ground(Term::atom("true")))] };
    Clause::new(&rule.head, &[&rule.body[..], &[unless]].concat())
}

/// Without the goals and the rules that θ-subsumption shows to be redundant.
pub(super) fn simplified(rules: Vec<Clause>) -> Vec<Clause> {
    let mut rules = rules.into_iter().map(reduced).collect_vec();
    for position in (0..rules.len()).rev() {
        if (0..rules.len()).any(|other| other != position && rules[other].subsumes(&rules[position])) {
            rules.remove(position);
        }
    }
    rules
}

/// A goal that binds a variable for a later one stays.
fn reduced(mut rule: Clause) -> Clause {
    while let Some(position) = rule.redundant_goal() {
        let earlier = rule.goals().take(position + 1).flat_map(Goal::variables).collect_vec();
        let later = rule.body[position + 1..].iter().flat_map(Goal::variables).collect_vec();
        if rule.body[position].variables().iter().any(|var| !earlier.contains(var) && later.contains(var)) {
            break;
        }
        rule = rule.without(position);
    }
    rule
}
