//! Predicates, terms with variables, and clauses.

use super::{Term, Value};

/// A predicate: `name/arity`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pred {
    pub name: Term,
    pub arity: usize,
}

impl Pred {
    pub fn new(name: &str, arity: usize) -> Pred {
        Pred { name: Term::atom(name), arity }
    }
}

/// What an example says about its atom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Pos,
    Neg,
    TestPos,
    TestNeg,
}

impl Label {
    pub const ALL: [Label; 4] = [Label::Pos, Label::Neg, Label::TestPos, Label::TestNeg];

    pub fn name(self) -> &'static str {
        ["pos", "neg", "test_pos", "test_neg"][self as usize]
    }

    pub fn in_words(self) -> &'static str {
        ["positive", "negative", "held-out positive", "held-out negative"][self as usize]
    }

    pub fn named(name: Term) -> Option<Label> {
        let name = name.as_atom()?;
        Label::ALL.into_iter().find(|label| label.name() == name)
    }

    pub fn is_held_out(self) -> bool {
        matches!(self, Label::TestPos | Label::TestNeg)
    }

    pub fn is_positive(self) -> bool {
        matches!(self, Label::Pos | Label::TestPos)
    }
}

/// A term that may hold variables. A `Compound` always holds one: build it with [`Pattern::compound`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Pattern {
    Var(usize),
    Ground(Term),
    Compound(Term, Box<[Pattern]>),
}

impl Pattern {
    pub fn compound(name: Term, args: Vec<Pattern>) -> Pattern {
        match args.iter().map(Pattern::as_ground).collect::<Option<Vec<_>>>() {
            Some(terms) => Pattern::Ground(Term::compound(name, &terms)),
            None => Pattern::Compound(name, args.into()),
        }
    }

    pub fn as_ground(&self) -> Option<Term> {
        match self {
            Pattern::Ground(term) => Some(*term),
            _ => None,
        }
    }

    /// Calls `visit` on each occurrence of a variable, left to right.
    pub fn each_var(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Pattern::Var(var) => visit(*var),
            Pattern::Ground(_) => {}
            Pattern::Compound(_, args) => args.iter().for_each(|arg| arg.each_var(visit)),
        }
    }

    pub fn substitute(&self, replace: &mut impl FnMut(usize) -> Pattern) -> Pattern {
        match self {
            Pattern::Var(var) => replace(*var),
            Pattern::Ground(_) => self.clone(),
            Pattern::Compound(name, args) => {
                Pattern::compound(*name, args.iter().map(|arg| arg.substitute(replace)).collect())
            }
        }
    }

    /// The term with `value` for each variable.
    pub fn instantiate(&self, value: &impl Fn(usize) -> Term) -> Term {
        match self {
            Pattern::Var(var) => value(*var),
            Pattern::Ground(term) => *term,
            Pattern::Compound(name, args) => {
                Term::compound(*name, &args.iter().map(|arg| arg.instantiate(value)).collect::<Vec<_>>())
            }
        }
    }

    /// Extends `bindings` so that this pattern equals `term`, if it can.
    pub fn matches(&self, term: Term, bindings: &mut [Option<Term>]) -> bool {
        match (self, term.value()) {
            (Pattern::Var(var), _) => *bindings[*var].get_or_insert(term) == term,
            (Pattern::Ground(own), _) => *own == term,
            (Pattern::Compound(name, args), Value::Compound(other, terms)) => {
                *name == other
                    && args.len() == terms.len()
                    && args.iter().zip(terms).all(|(arg, &term)| arg.matches(term, bindings))
            }
            _ => false,
        }
    }
}

/// A head, or one conjunct of a body. Control such as `\+` and `;` is a goal whose arguments are goals.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Goal {
    pub name: Term,
    pub args: Vec<Pattern>,
}

impl Goal {
    pub fn ground(name: Term, args: &[Term]) -> Goal {
        Goal { name, args: args.iter().map(|&term| Pattern::Ground(term)).collect() }
    }

    /// Reads a pattern as a goal. A variable or a number becomes the argument of `call/1`, and `|` becomes `;`.
    pub fn from_pattern(pattern: &Pattern) -> Goal {
        let mut goal = match (pattern, pattern.as_ground().and_then(Term::as_callable)) {
            (Pattern::Compound(name, args), _) => Goal { name: *name, args: args.to_vec() },
            (_, Some((name, args))) => Goal::ground(name, args),
            _ => Goal { name: Term::atom("call"), args: vec![pattern.clone()] },
        };
        if goal.args.len() == 2 && goal.name.as_atom() == Some("|") {
            goal.name = Term::atom(";");
        }
        goal
    }

    pub fn to_pattern(&self) -> Pattern {
        Pattern::compound(self.name, self.args.clone())
    }

    pub fn pred(&self) -> Pred {
        Pred { name: self.name, arity: self.args.len() }
    }

    /// Whether its arguments are just the variables 0, 1 and so on, so that every row fits it as it is.
    pub fn is_open(&self) -> bool {
        self.args.iter().enumerate().all(|(place, arg)| *arg == Pattern::Var(place))
    }

    pub fn negate(&self) -> Goal {
        Goal { name: Term::NOT, args: vec![self.to_pattern()] }
    }

    /// Each occurrence of a variable, left to right.
    pub fn variables(&self) -> Vec<usize> {
        let mut variables = Vec::new();
        self.each_var(&mut |var| variables.push(var));
        variables
    }

    /// The goal under `\+`, if this is a negation.
    pub fn negated(&self) -> Option<Goal> {
        (self.name == Term::NOT && self.args.len() == 1).then(|| Goal::from_pattern(&self.args[0]))
    }

    pub fn each_var(&self, visit: &mut impl FnMut(usize)) {
        self.args.iter().for_each(|arg| arg.each_var(visit));
    }

    pub fn substitute(&self, replace: &mut impl FnMut(usize) -> Pattern) -> Goal {
        Goal { name: self.name, args: self.args.iter().map(|arg| arg.substitute(replace)).collect() }
    }

    /// Extends `bindings` so that the arguments equal `row`, if it can.
    pub fn matches(&self, row: &[Term], bindings: &mut [Option<Term>]) -> bool {
        self.args.iter().zip(row).all(|(arg, &term)| arg.matches(term, bindings))
    }
}

/// A rule or a fact. Its variables are numbered from 0 in order of appearance, so clauses that
/// differ only in their variables' names are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Clause {
    pub head: Goal,
    pub body: Vec<Goal>,
    pub var_count: usize,
}

impl Clause {
    /// Renumbers the variables, which may be any numbers.
    pub fn new(head: &Goal, body: &[Goal]) -> Clause {
        let mut seen = super::OrderedSet::default();
        let mut renumber = |var| Pattern::Var(seen.insert_full(var).0);
        let head = head.substitute(&mut renumber);
        let body = body.iter().map(|goal| goal.substitute(&mut renumber)).collect();
        Clause { head, body, var_count: seen.len() }
    }

    /// The head, then the body.
    pub fn goals(&self) -> impl Iterator<Item = &Goal> {
        std::iter::once(&self.head).chain(&self.body)
    }

    /// How often each variable occurs.
    pub fn occurrences(&self) -> Vec<usize> {
        let mut counts = vec![0; self.var_count];
        self.goals().for_each(|goal| goal.each_var(&mut |var| counts[var] += 1));
        counts
    }

    /// This clause without the body's goal at `position`.
    pub fn without(&self, position: usize) -> Clause {
        let mut body = self.body.clone();
        body.remove(position);
        Clause::new(&self.head, &body)
    }
}
