//! A fact, example, rule, call or mode whose arity is not the predicate's usual one.

use crate::check::{Diagnostic, Report, calls};
use crate::data::{Label, OrderedMap, Pred, Term};
use crate::problem::{Place, Problem};
use crate::prove::is_builtin;
use crate::syntax::{RowKind, plural};

/// More rows or rules than this with the wrong arity are marked only once.
const MARKED_EACH: usize = 5;

/// The signs that a name is meant to have one arity.
#[derive(Default)]
struct ArityUses {
    statements: usize,
    modes: Vec<Place>,
    calls: Vec<Place>,
    is_declared: bool,
    is_type: bool,
}

impl ArityUses {
    /// Prolog lets one name have several arities. That is on purpose where each is both defined and used.
    fn is_deliberate(&self) -> bool {
        self.is_declared || self.statements > 0 && self.modes.len() + self.calls.len() > 0
    }

    /// A mode outvotes one statement, but not two.
    fn weight(&self) -> (bool, usize) {
        (self.is_deliberate(), 2 * self.statements + 3 * self.modes.len())
    }
}

pub fn check(problem: &Problem, report: &mut Report) {
    let mut names = OrderedMap::<Term, OrderedMap<usize, ArityUses>>::default();
    fn uses(names: &mut OrderedMap<Term, OrderedMap<usize, ArityUses>>, pred: Pred) -> &mut ArityUses {
        names.entry(pred.name).or_default().entry(pred.arity).or_default()
    }
    for (&pred, predicate) in &problem.predicates {
        let rows = predicate.examples.iter().chain([&predicate.facts]).map(|table| table.len());
        let uses = uses(&mut names, pred);
        (uses.statements, uses.is_declared) = (predicate.rules.len() + rows.sum::<usize>(), predicate.declared);
    }
    for declared in problem.declarations() {
        // A unary predicate with a type's name lists its constants.
        for slot in &declared.mode.slots {
            names
                .get_mut(&slot.ty)
                .and_then(|arities| arities.get_mut(&1))
                .into_iter()
                .for_each(|uses| uses.is_type = true);
        }
        uses(&mut names, declared.mode.pred()).modes.push(declared.place.at(declared.atom_span));
    }
    calls::in_rules(problem).iter().for_each(|call| uses(&mut names, call.pred).calls.push(call.goal));
    for (&name, arities) in names.iter().filter(|(_, arities)| arities.len() > 1) {
        let known = arities.iter().filter(|(_, uses)| uses.weight().1 > 0 && !uses.is_type);
        let Some((&arity, usual_uses)) = known.rev().max_by_key(|(_, uses)| uses.weight()) else { continue };
        let usual = Pred { name, arity };
        let shown = usual_uses.modes.first().copied().or_else(|| statements(problem, usual).next());
        for (&arity, uses) in
            arities.iter().filter(|&(&arity, uses)| arity != usual.arity && !uses.is_deliberate() && !uses.is_type)
        {
            let pred = Pred { name, arity };
            // A helper rule may share its name with the rule that calls it.
            let is_entry = !problem.rules(pred).is_empty()
                && !usual_uses.calls.is_empty()
                && !problem.targets.contains(&usual)
                && problem.rules(pred).iter().any(|rule| !rule.clause.body.is_empty());
            if is_entry || uses.statements == 0 && is_builtin(pred) {
                continue;
            }
            let (marked, more) = match uses.statements {
                count if count > MARKED_EACH => (1, format!(" and in {} more statements", count - 1)),
                count => (count, String::new()),
            };
            let arguments = plural(arity, "argument");
            let message = format!(
                "`{name}` has {arguments} here{more}, but elsewhere it is `{usual}`; make them agree, or rename one"
            );
            let places = statements(problem, pred).take(marked).chain(uses.modes.iter().chain(&uses.calls).copied());
            report.add_all(places.map(|place| {
                Diagnostic::warning("arity-mismatch", place, &message)
                    .with_related(shown, format!("here it is `{usual}`"))
            }));
        }
    }
}

fn statements(problem: &Problem, pred: Pred) -> impl Iterator<Item = Place> {
    let rows = Label::ALL.map(Some).into_iter().flat_map(move |label| problem.rows(RowKind { pred, label }, 0));
    problem.definitions(pred).chain(rows.map(|(place, _)| place))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::marks;

    #[test]
    fn the_odd_one_out_is_marked() {
        marks(
            "arity-mismatch",
            "parent(a, b). parent(c). parent(d, e). p(X) :- parent(X, _, _).",
            expect![[r#"
            «parent(c).» `parent` has 1 argument here, but elsewhere it is `parent/2`; make them agree, or rename one
              «parent(a, b).» here it is `parent/2`
            «parent(X, _, _)» `parent` has 3 arguments here, but elsewhere it is `parent/2`; make them agree, or rename one
              «parent(a, b).» here it is `parent/2`
        "#]],
        );
        marks(
            "arity-mismatch",
            ":- modeh(t(+a)). pos(t(x)). neg(t(x, y)). t(A, B) :- A = B.",
            expect![[r#"
            «neg(t(x, y)).» `t` has 2 arguments here, but elsewhere it is `t/1`; make them agree, or rename one
              «t(+a)» here it is `t/1`
            «t(A, B)» `t` has 2 arguments here, but elsewhere it is `t/1`; make them agree, or rename one
              «t(+a)» here it is `t/1`
        "#]],
        );
        marks(
            "arity-mismatch",
            ":- modeb(likes(+a)). likes(a, b). likes(c, d).",
            expect![[r#"
            «likes(+a)» `likes` has 1 argument here, but elsewhere it is `likes/2`; make them agree, or rename one
              «likes(a, b).» here it is `likes/2`
        "#]],
        );
    }

    #[test]
    fn two_arities_may_be_meant() {
        let text = "rev(A, B) :- rev(A, [], B). rev([], A, A). rev([H|T], A, B) :- rev(T, [H|A], B).
                    length(car, 1, 2). p(L) :- length(L, 2).
                    :- modeb(hue(+a, #hue)). hue(red). hue(a, red). :- modeb(r(+a)). :- modeb(r(+a, -a)). r(a). r(a, b).";
        marks("arity-mismatch", text, expect![""]);
    }
}
