//! Whether a rule keeps to the modes, and the types that they give its variables.

use super::{Mode, Sign, Slot};
use crate::data::{Clause, Goal, Pattern, Term, Value};

/// Several modes may fit one goal, so choosing is a search. One that needs more steps gives up.
const STEPS: usize = 2000;

/// How a rule keeps to the modes.
#[derive(Clone, Debug, PartialEq)]
pub struct Typing {
    /// A position among the head modes.
    pub head: usize,
    /// For each goal of the body, a position among the body modes; `None` for a test that needs no mode.
    pub modes: Vec<Option<usize>>,
    /// For each variable; `None` if no mode gives it one.
    pub types: Vec<Option<Term>>,
}

/// The first goal that no choice of modes allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    /// A position in the body, or `None` for the head.
    pub goal: Option<usize>,
    /// The position of the mode that comes closest, among the head modes or the body modes.
    pub mode: Option<usize>,
    pub fault: ModeFault,
    /// A mode that would allow the goal.
    pub remedy: Option<Mode>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModeFault {
    /// The predicate has no mode of this shape.
    NoMode,
    /// Nothing earlier binds a variable that the goal needs, with the type that the mode gives it.
    Unbound {
        ty: Option<Term>,
        var: usize,
    },
    /// The goal has no `+` argument, and none of its `?` arguments is bound.
    Unconnected,
    WrongType {
        var: usize,
        has: Term,
        wanted: Term,
    },
    /// A variable in a `#` argument.
    NeedsConstant {
        var: usize,
    },
    /// A constant of a type that no mode marks with `#`.
    NeedsVariable {
        constant: Term,
        ty: Term,
    },
}

/// Rules run on ground queries, so all of the head's variables count as bound.
pub fn conform(clause: &Clause, heads: &[Mode], body: &[Mode]) -> Result<Typing, Breach> {
    let mut search = ModeMatcher { clause, heads, body, steps: STEPS, furthest: None };
    let unbound = vec![Binding::Free; clause.var_count];
    let choices = search.choices(&clause.head, None, &unbound);
    let typing = choices.into_iter().find_map(|(head, bindings)| search.complete(head?, &mut Vec::new(), bindings));
    typing.ok_or_else(|| {
        search.furthest.unwrap_or(Breach { goal: None, mode: None, fault: ModeFault::NoMode, remedy: None })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Free,
    Bound(Option<Term>),
}

impl Binding {
    fn ty(self) -> Option<Term> {
        if let Binding::Bound(ty) = self { ty } else { None }
    }
}

struct ModeMatcher<'a> {
    clause: &'a Clause,
    heads: &'a [Mode],
    body: &'a [Mode],
    steps: usize,
    furthest: Option<Breach>,
}

impl ModeMatcher<'_> {
    fn complete(&mut self, head: usize, modes: &mut Vec<Option<usize>>, bindings: Vec<Binding>) -> Option<Typing> {
        let Some(goal) = self.clause.body.get(modes.len()) else {
            return Some(Typing {
                head,
                modes: modes.clone(),
                types: bindings.iter().map(|known| known.ty()).collect(),
            });
        };
        self.steps = self.steps.checked_sub(1)?;
        let negated = goal.negated().filter(|_| !self.body.iter().any(|mode| arguments(mode, goal).is_some()));
        for (mode, after) in self.choices(negated.as_ref().unwrap_or(goal), Some(modes.len()), &bindings) {
            modes.push(mode);
            let typing = self.complete(head, modes, if negated.is_some() { bindings.clone() } else { after });
            modes.pop();
            if typing.is_some() {
                return typing;
            }
        }
        None
    }

    /// The modes that allow `goal`, one for each set of bindings that they leave. With none, notes the breach.
    fn choices(&mut self, goal: &Goal, at: Option<usize>, before: &[Binding]) -> Vec<(Option<usize>, Vec<Binding>)> {
        let modes = if at.is_some() { self.body } else { self.heads };
        let mut choices: Vec<(Option<usize>, Vec<Binding>)> = Vec::new();
        let mut breach = Breach { goal: at, mode: None, fault: ModeFault::NoMode, remedy: None };
        for (position, mode) in modes.iter().enumerate() {
            let Some(args) = arguments(mode, goal) else { continue };
            match self.apply(mode, &args, at.is_none(), before) {
                Ok(after) if choices.iter().any(|(_, known)| *known == after) => {}
                Ok(after) => choices.push((Some(position), after)),
                Err(fault) if breach.mode.is_none() || matches!(breach.fault, ModeFault::WrongType { .. }) => {
                    let remedy = at.map(|_| remedy(mode, &args, before));
                    breach = Breach { goal: at, mode: Some(position), fault, remedy };
                }
                Err(_) => {}
            }
        }
        match test(goal, before).filter(|_| choices.is_empty() && at.is_some()) {
            Some(Ok(after)) => choices.push((None, after)),
            Some(Err(fault)) => breach = Breach { goal: at, mode: None, fault, remedy: None },
            None if breach.mode.is_none() && at.is_some() => breach.remedy = first_mode(goal, before),
            None => {}
        }
        if choices.is_empty() && self.furthest.as_ref().is_none_or(|known| known.goal < at) {
            self.furthest = Some(breach);
        }
        choices
    }

    fn apply(
        &self,
        mode: &Mode,
        args: &[Pattern],
        is_head: bool,
        before: &[Binding],
    ) -> Result<Vec<Binding>, ModeFault> {
        let mut after = before.to_vec();
        for (&Slot { sign, ty }, arg) in mode.slots.iter().zip(args) {
            if let Some(var) = first_var(arg, |var| sign == Sign::Constant && !self.is_one_of_a_set(var)) {
                return Err(ModeFault::NeedsConstant { var });
            }
            if let Some(var) = first_free(arg, before).filter(|_| sign == Sign::In && !is_head) {
                return Err(ModeFault::Unbound { var, ty: Some(ty) });
            }
            match *arg {
                Pattern::Var(var) => match after[var].ty() {
                    Some(has) if has != ty => return Err(ModeFault::WrongType { var, has, wanted: ty }),
                    _ => after[var] = Binding::Bound(Some(ty)),
                },
                Pattern::Ground(constant) if !self.has_constants(ty) => {
                    return Err(ModeFault::NeedsVariable { constant, ty });
                }
                _ => bind_untyped(arg, &mut after),
            }
        }
        let signed = |sign| mode.slots.iter().zip(args).filter(move |(slot, _)| slot.sign == sign).map(|(_, arg)| arg);
        let needs_link = !is_head && signed(Sign::In).count() == 0 && signed(Sign::Either).count() > 0;
        let is_linked = signed(Sign::Either).any(|arg| first_free(arg, before).is_none());
        if needs_link && !is_linked { Err(ModeFault::Unconnected) } else { Ok(after) }
    }

    /// A variable that a goal confines to listed values stands for those constants.
    fn is_one_of_a_set(&self, var: usize) -> bool {
        self.clause.body.iter().any(|goal| confined_variable(goal) == Some(var))
    }

    fn has_constants(&self, ty: Term) -> bool {
        self.heads.iter().chain(self.body).any(|mode| mode.slots.contains(&Slot { sign: Sign::Constant, ty }))
    }
}

/// The variable that a goal such as `memberchk(B, [east, north])` confines to a set of values.
pub fn confined_variable(goal: &Goal) -> Option<usize> {
    match (goal.name.as_atom()?, &goal.args[..]) {
        ("memberchk", &[Pattern::Var(var), Pattern::Ground(_)]) => Some(var),
        _ => None,
    }
}

/// Equality, comparison, a set of values and the cut need no mode. `None` for any other goal.
fn test(goal: &Goal, before: &[Binding]) -> Option<Result<Vec<Binding>, ModeFault>> {
    let mut after = before.to_vec();
    let (name, left, right) = match (goal.name.as_atom()?, &goal.args[..]) {
        ("!" | "true", []) => return Some(Ok(after)),
        ("number", [value]) | ("memberchk", [value, Pattern::Ground(_)]) => {
            return Some(first_free(value, before).map_or(Ok(after), |var| Err(ModeFault::Unbound { var, ty: None })));
        }
        (name @ ("=" | "==" | "\\=" | "\\==" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\="), [a, b]) => (name, a, b),
        _ => return None,
    };
    let type_of = |side: &Pattern| if let Pattern::Var(var) = side { before[*var].ty() } else { None };
    match (first_free(left, before), first_free(right, before)) {
        (Some(var), Some(_)) => return Some(Err(ModeFault::Unbound { var, ty: None })),
        (Some(var), _) | (_, Some(var)) if name != "=" => return Some(Err(ModeFault::Unbound { var, ty: None })),
        _ => {}
    }
    for (side, other) in [(left, right), (right, left)] {
        match (side, type_of(side), type_of(other)) {
            (&Pattern::Var(var), Some(has), Some(wanted)) if has != wanted && matches!(name, "=" | "==") => {
                return Some(Err(ModeFault::WrongType { var, has, wanted }));
            }
            (&Pattern::Var(var), None, ty) => after[var] = Binding::Bound(ty),
            _ => bind_untyped(side, &mut after),
        }
    }
    Some(Ok(after))
}

/// What `goal` has in each of the mode's slots, if it has the mode's shape.
fn arguments(mode: &Mode, goal: &Goal) -> Option<Vec<Pattern>> {
    fn fill(templates: &[Pattern], patterns: &[Pattern], slots: &mut [Pattern]) -> bool {
        templates.len() == patterns.len()
            && templates.iter().zip(patterns).all(|pair| match pair {
                (Pattern::Var(slot), pattern) => {
                    slots[*slot] = pattern.clone();
                    true
                }
                (Pattern::Compound(f, inner), Pattern::Compound(g, args)) => f == g && fill(inner, args, slots),
                (Pattern::Compound(f, inner), Pattern::Ground(term)) => {
                    matches!(term.value(), Value::Compound(g, args) if *f == g && fill(inner, &Goal::ground(g, args).args, slots))
                }
                (template, pattern) => template == pattern,
            })
    }
    if mode.template.name != goal.name {
        return None;
    }
    let mut slots = vec![Pattern::Ground(Term::NIL); mode.slots.len()];
    fill(&mode.template.args, &goal.args, &mut slots).then_some(slots)
}

/// The slot that fits `arg` as it stands. `ty` serves where the argument has no type yet.
fn fitting_slot(arg: &Pattern, ty: Term, before: &[Binding]) -> Slot {
    match *arg {
        Pattern::Ground(_) => Slot { sign: Sign::Constant, ty },
        _ if first_free(arg, before).is_some() => Slot { sign: Sign::Out, ty },
        Pattern::Var(var) => Slot { sign: Sign::In, ty: before[var].ty().unwrap_or(ty) },
        Pattern::Compound(..) => Slot { sign: Sign::In, ty },
    }
}

fn remedy(closest: &Mode, args: &[Pattern], before: &[Binding]) -> Mode {
    let slots = closest.slots.iter().zip(args).map(|(slot, arg)| fitting_slot(arg, slot.ty, before)).collect();
    Mode { template: closest.template.clone(), slots }
}

/// A mode for a predicate that has none. New types are named after the predicate.
fn first_mode(goal: &Goal, before: &[Binding]) -> Option<Mode> {
    let name = goal.name.as_atom().filter(|name| name.starts_with(char::is_alphabetic))?;
    let new_type = |at: usize| if goal.args.len() > 2 { Term::atom(&format!("{name}{}", at + 1)) } else { goal.name };
    let slots = goal.args.iter().enumerate().map(|(at, arg)| fitting_slot(arg, new_type(at), before));
    Some(Mode::flat(goal.name, slots.collect()))
}

fn first_var(pattern: &Pattern, wanted: impl Fn(usize) -> bool) -> Option<usize> {
    let mut first = None;
    pattern.each_var(&mut |var| first = first.or(wanted(var).then_some(var)));
    first
}

fn first_free(pattern: &Pattern, bindings: &[Binding]) -> Option<usize> {
    first_var(pattern, |var| bindings[var] == Binding::Free)
}

fn bind_untyped(pattern: &Pattern, bindings: &mut [Binding]) {
    pattern.each_var(&mut |var| bindings[var] = Binding::Bound(bindings[var].ty()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::syntax::parse_clause;

    fn check(rule: &str) -> Result<Typing, Breach> {
        let problem = Problem::from_text(
            ":- modeh(t(+a)). :- modeb(r(+a, -b)). :- modeb(r(+a, -c)). :- modeb(c(+c)). :- modeb(k(+a, #k)).
             :- modeb(e(?b, ?b)). :- modeb(+a = [-b|-a]).",
        );
        let (heads, body) = problem.modes();
        conform(&parse_clause(rule).unwrap(), &heads, &body)
    }

    #[test]
    fn a_later_goal_decides_between_modes() {
        let typing = check("t(A) :- r(A, B), c(B), \\+ k(A, x), B > 1, A = [_|_], !.").unwrap();
        assert_eq!(typing.modes, [Some(1), Some(2), Some(3), None, Some(5), None]);
        assert_eq!(typing.types[1], Some(Term::atom("c")));
    }

    #[test]
    fn a_set_of_values_may_stand_for_a_constant() {
        assert!(check("t(A) :- k(A, B), memberchk(B, [x, y]).").is_ok());
        assert!(check("t(A) :- memberchk(B, [x, y]), k(A, B).").is_err());
    }

    #[test]
    fn names_the_goal_at_fault_and_a_mode_that_allows_it() {
        let (a, c) = (Term::atom("a"), Term::atom("c"));
        for (rule, goal, fault, remedy) in [
            ("t(A) :- r(B, A).", 0, ModeFault::Unbound { var: 1, ty: Some(a) }, "r(-a, +a)"),
            ("t(A) :- \\+ r(A, B), c(B).", 1, ModeFault::Unbound { var: 1, ty: Some(c) }, "c(-c)"),
            ("t(A) :- c(A).", 0, ModeFault::WrongType { var: 0, has: a, wanted: c }, "c(+a)"),
            ("t(A) :- k(A, B).", 0, ModeFault::NeedsConstant { var: 1 }, "k(+a, -k)"),
            ("t(A) :- c(a).", 0, ModeFault::NeedsVariable { constant: a, ty: c }, "c(#c)"),
            ("t(A) :- e(B, C).", 0, ModeFault::Unconnected, "e(-b, -b)"),
            ("t(A) :- size(A, big).", 0, ModeFault::NoMode, "size(+a, #size)"),
        ] {
            let breach = check(rule).unwrap_err();
            assert_eq!((breach.goal, breach.fault), (Some(goal), fault), "{rule}");
            assert_eq!(breach.remedy.unwrap().to_string(), remedy);
        }
    }
}
