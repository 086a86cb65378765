//! Every place where a symbol occurs. A row is parsed again only if its terms hold the symbol.

use super::occurrence::{Occurrence, Role, Symbol, occurrence_at, occurrences};
use crate::data::{Term, Value};
use crate::ide::Snapshot;
use crate::problem::{FileId, Place, Problem};
use crate::syntax::{Item, Span, Statement};

/// Highlights follow the cursor, so they look only this many bytes to either side.
const HIGHLIGHT_REACH: u32 = 16 * 1024;
const EVERYWHERE: Span = Span { start: 0, end: u32::MAX };

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference {
    pub place: Place,
    pub role: Role,
}

/// The places of the name under the cursor, in every file of the problem.
pub fn references(snapshot: &Snapshot, offset: u32) -> Vec<Reference> {
    let Some(Occurrence { symbol, .. }) = occurrence_at(snapshot, offset) else { return Vec::new() };
    match symbol {
        Symbol::Variable(_) => highlights(snapshot, offset),
        _ => everywhere(snapshot.problem(), symbol).take_while(|_| snapshot.interrupt.check().is_ok()).collect(),
    }
}

/// Those in this file that are near the cursor.
pub fn highlights(snapshot: &Snapshot, offset: u32) -> Vec<Reference> {
    let Some(Occurrence { symbol, span, .. }) = occurrence_at(snapshot, offset) else { return Vec::new() };
    let window = match symbol {
        Symbol::Variable(_) => Span::empty(span.start + 1),
        _ => Span { start: offset.saturating_sub(HIGHLIGHT_REACH), end: offset.saturating_add(HIGHLIGHT_REACH) },
    };
    within(snapshot.problem(), snapshot.file, window, symbol).collect()
}

pub(super) fn everywhere(problem: &Problem, symbol: Symbol) -> impl Iterator<Item = Reference> {
    (0..problem.sources.len()).flat_map(move |file| within(problem, file, EVERYWHERE, symbol))
}

/// In another system's syntax, a row stands for all of its names.
fn within(problem: &Problem, file: FileId, window: Span, symbol: Symbol) -> impl Iterator<Item = Reference> {
    let document = &problem.sources[file].document;
    let statements = document.statements_from(window.start).take_while(move |next| next.span.start < window.end);
    statements.filter(move |statement| may_hold(statement, symbol)).flat_map(move |statement| {
        let found = match statement.item {
            Item::Row(..) if document.is_foreign() => {
                vec![Occurrence { symbol, role: Role::Use, span: statement.span }]
            }
            _ => occurrences(problem, file, statement),
        };
        let wanted = found.into_iter().filter(move |occurrence| occurrence.symbol == symbol);
        wanted.map(move |Occurrence { span, role, .. }| Reference { place: Place { file, span }, role })
    })
}

fn may_hold(statement: &Statement, symbol: Symbol) -> bool {
    let Item::Row(kind, row) = statement.item else { return true };
    match symbol {
        Symbol::Predicate(pred) => kind.pred == pred,
        Symbol::Label(label) => kind.label == Some(label),
        Symbol::Constant(constant) => row.iter().any(|&term| holds(term, constant)),
        _ => false,
    }
}

/// Loops along the last argument, since a list can be far longer than the stack is deep.
fn holds(mut term: Term, constant: Term) -> bool {
    while let Value::Compound(_, [others @ .., last]) = term.value() {
        if others.iter().any(|&other| holds(other, constant)) {
            return true;
        }
        term = *last;
    }
    term == constant
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    #[track_caller]
    fn check(text: &str) {
        Fixture::check_places(text, |snapshot, offset| {
            references(snapshot, offset).iter().map(|found| found.place).collect()
        });
    }

    #[test]
    fn a_predicate_is_found_wherever_it_is_named_with_its_arity() {
        check(
            ":- modeb(«p»(+p)). :- dynamic «p»/1, p/2. :- include(b).
             q(X) :- \\+ «p$0»(X), (p(X, p) ; findall(Y, «p»(Y), L)), maplist(«p», L), call(p(a), X).\n%- b\n«'p'»(a). pos(«p»(b)). r(p(a)).",
        );
    }

    #[test]
    fn a_constant_is_found_inside_terms_but_not_as_a_name() {
        check(":- modeb(p(«a», +a)). p(«$0a», [b, f(«a»)]). a. a(b). q(X) :- X = «a».");
    }

    #[test]
    fn a_type_is_found_in_directives() {
        check(":- modeh(t(+«n$0»)). :- modeb(+l = [-«n»|-l]). :- continuous(«n»). p(n).");
    }

    #[test]
    fn a_variable_belongs_to_its_rule() {
        check("p(X).q(«X$0», Y) :- r([«X»|Y], _).p(X).");
    }

    #[test]
    fn highlights_stay_near_the_cursor() {
        let Fixture { snapshot, offset } = Fixture::new(&format!("$0{}", "p(abc).\n".repeat(20_000)));
        assert_eq!(highlights(&snapshot, offset).len(), HIGHLIGHT_REACH as usize / 8);
    }
}
