//! The names in statements that could not be read.
//!
//! Such a statement may be the one that defines a name, so no check reports that name as missing.

use super::MAX_PER_CODE;
use crate::data::{OrderedSet, Term};
use crate::problem::{Place, Problem, Reason};
use crate::syntax::{Other, Span, Token, lower_case_name, tokens};

/// How much of each statement is looked at.
const BYTES: usize = 400;

pub(super) fn names(problem: &Problem) -> OrderedSet<Term> {
    let broken = problem.sources.iter().enumerate().flat_map(|(file, source)| {
        let broken = source.document.others().filter(|(_, other)| **other == Other::Broken);
        broken.map(move |(span, _)| Place { file, span })
    });
    let is_error =
        |reason: &Reason| matches!(reason, Reason::MalformedMode(_) | Reason::VariableInExample | Reason::NotAClause);
    let rejected = problem.rejected.iter().filter(|rejected| is_error(&rejected.reason)).filter_map(|rejected| {
        Some(rejected.place.at(problem.document(rejected.place).statement_at(rejected.place.span.start)?.span))
    });
    let mut names = OrderedSet::default();
    for place in broken.chain(rejected).take(MAX_PER_CODE) {
        let (rope, Span { start, end }) = (problem.document(place).text(), place.span);
        let text: String = rope.byte_slice(start as usize..end as usize).chars().take(BYTES).collect();
        let words = tokens(&text).filter(|&(token, _)| matches!(token, Token::Name | Token::Variable));
        names.extend(words.map(|(_, word)| lower_case_name(&text[word.range()])));
    }
    names
}

#[cfg(test)]
mod tests {
    use crate::check::{proved, quick};
    use crate::prove::{Interrupt, Program};

    #[test]
    fn a_slip_in_any_statement_costs_one_diagnostic() {
        let text = ":- modeh(fast(+cart)).\n:- modeb(has(+cart, -part)).\n:- modeb(round(+part)).\n\
                    has(c1, 'p 1').\nround('p 1').\npos(fast('c1')).\nneg(fast(c2)).\n\
                    fast(A) :- has(A, B), round(B).\n";
        for (at, lost) in text.char_indices().filter(|(_, c)| ".)'".contains(*c)) {
            let damaged = format!("{}{}", &text[..at], &text[at + 1..]);
            let program = Program::from_text(&damaged);
            let found = [quick(program.problem()), proved(&program, &Interrupt::default())].concat();
            assert_eq!(found.len(), 1, "without {lost}:\n{damaged}\n{found:#?}");
        }
    }
}
