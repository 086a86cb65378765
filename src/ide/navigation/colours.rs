//! Semantic tokens: what a grammar cannot tell, such as which predicates are targets.

use rustc_hash::FxHashSet;

use super::occurrence::{Occurrence, Role, Symbol, occurrences};
use crate::data::Label;
use crate::ide::Snapshot;
use crate::syntax::{Item, Span};

/// One request colours at most this many facts and examples, and every directive and rule.
const MAX_ROWS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Target,
    Predicate,
    Type,
    Sign,
    Example(Label),
    Constant,
    Variable,
    Directive,
    Setting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coloured {
    pub span: Span,
    pub colour: Colour,
    pub role: Role,
}

/// The names in the statements that meet `range`, in order.
pub fn colours(snapshot: &Snapshot, range: Span) -> Vec<Coloured> {
    let (problem, document) = (snapshot.problem(), snapshot.document());
    let targets: FxHashSet<_> = problem.targets.iter().collect();
    let (mut rows, mut reached) = (0, range.start);
    let mut statements: Vec<_> = document
        .statements_from(range.start)
        .take_while(|statement| {
            rows += usize::from(matches!(statement.item, Item::Row(..)));
            reached = statement.span.end;
            statement.span.start < range.end && rows <= MAX_ROWS
        })
        .collect();
    let rest = document.others().filter(|(span, _)| (reached..range.end).contains(&span.start));
    statements.extend(rest.filter_map(|(span, _)| document.statement_at(span.start)));

    let colour = |Occurrence { symbol, role, span }| {
        let colour = match symbol {
            Symbol::Predicate(pred) if targets.contains(&pred) => Colour::Target,
            Symbol::Predicate(_) => Colour::Predicate,
            Symbol::Type(_) => Colour::Type,
            Symbol::Sign(_) => Colour::Sign,
            Symbol::Label(label) => Colour::Example(label),
            Symbol::Constant(term) => term.as_atom().map(|_| Colour::Constant)?,
            Symbol::Variable(_) => Colour::Variable,
            Symbol::Directive(_) => Colour::Directive,
            Symbol::Setting(_) => Colour::Setting,
        };
        Some(Coloured { span, colour, role })
    };
    statements
        .into_iter()
        .flat_map(|statement| occurrences(problem, snapshot.file, statement))
        .filter_map(colour)
        .collect()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use itertools::Itertools;

    use super::*;
    use crate::ide::fixture::Fixture;

    fn show(text: &str, range: Span) -> Vec<String> {
        let coloured = colours(&Fixture::new(text).snapshot, range);
        coloured.iter().map(|token| format!("{}:{:?}", &text[token.span.range()], token.colour)).collect()
    }

    #[test]
    fn targets_types_modes_and_examples_differ() {
        let text = ":- modeh(t(+a)). :- set(seed, 1). neg(t(x)). t(X) :- p(X, 1), X \\== y.";
        expect!["modeh:Directive t:Target +:Sign a:Type set:Directive seed:Setting neg:Example(Neg) t:Target x:Constant t:Target X:Variable p:Predicate X:Variable X:Variable y:Constant"]
            .assert_eq(&show(text, Span::new(0, text.len())).iter().join(" "));
    }

    #[test]
    fn a_large_file_has_its_rules_coloured_and_the_rest_by_range() {
        let text = format!("{}r(X).", "p(1).\n".repeat(3 * MAX_ROWS));
        let all = show(&text, Span::new(0, text.len()));
        assert_eq!(all[MAX_ROWS..], ["r:Predicate", "X:Variable"]);
        assert_eq!(show(&text, Span::new(12 * MAX_ROWS, 12 * MAX_ROWS + 12)).len(), 2);
    }
}
