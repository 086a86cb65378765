//! Properties that hold across the features.

use super::*;
use crate::data::Pred;
use crate::ide::fixture::Fixture;
use crate::problem::{Block, Problem};
use crate::syntax::{Document, Span, format};

const PROBLEM: &str = ":- modeh(t(+é, #k)). :- modeb(*, 'p q'(?é, [-é|-l])). :- set(seed, 1). :- dynamic r/1.
:- table_file(x, 'x.csv', [key(a)]). /* 😀 */ é(a). 'p q'(a, [\"s\", -1.5]).
pos(t(a, b)).
% foil:begin t/2
t(A, b) :- \\+ é(A), findall(X, 'p q'(A, X), _), (A = a -> ! ; r(A)).
% foil:end
";

#[test]
fn every_feature_stays_within_a_damaged_text() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let text: String = PROBLEM.chars().filter(|_| rng.usize(..25) > 0).collect();
        let snapshot = &Fixture::new(&text).snapshot;
        let mut spans = Vec::from_iter(outline(snapshot).iter().map(|entry| entry.place.span));
        let coloured = colours(snapshot, Span::new(0, text.len()));
        assert!(coloured.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "{text}");
        assert!(folds(snapshot).iter().all(|fold| fold.last_line <= text.lines().count()), "{text}");
        for offset in (0..=text.len() as u32).filter(|&offset| text.is_char_boundary(offset as usize)) {
            let replaced = completions(snapshot, offset, false).map(|found| found.span);
            assert!(replaced.is_none_or(|span| span.touches(offset)), "{offset} in {text}");
            assert!(signatures(snapshot, offset).is_none_or(|(found, _)| !found.is_empty()));
            spans.extend(replaced.into_iter().chain(help(snapshot, offset).map(|(span, _)| span)));
            spans.extend(definition(snapshot, offset).iter().map(|place| place.span));
            spans.extend(
                rename(snapshot, offset, "Z").into_iter().flatten().flat_map(|file| file.edits).map(|(span, _)| span),
            );
        }
        assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{text}");
    }
}

#[test]
fn renaming_there_and_back_restores_the_text() {
    let names = colours(&Fixture::new(PROBLEM).snapshot, Span::new(0, PROBLEM.len()));
    let renamable = [Colour::Target, Colour::Predicate, Colour::Type, Colour::Constant, Colour::Variable];
    for Coloured { span, colour, .. } in names.into_iter().filter(|name| renamable.contains(&name.colour)) {
        let (old, new) = (&PROBLEM[span.range()], if colour == Colour::Variable { "Zz" } else { "zz" });
        let renamed = |text: &str, offset: u32, name: &str| {
            let fixture = Fixture::new(text);
            rename(&fixture.snapshot, offset, name).map(|files| fixture.edited(&fixture.placed(files)))
        };
        match renamed(PROBLEM, span.start, new) {
            Ok(there) => assert_eq!(renamed(&there, there.find(new).unwrap() as u32, old).as_deref(), Ok(PROBLEM)),
            Err(_) => assert_eq!(old, "findall"),
        }
    }
}

#[test]
fn formatting_leaves_a_learned_block_the_learners() {
    let data = Problem::from_text("").data_fingerprint();
    let block = Block::text(Pred::new("t", 1), data, "%  1/1\nt( A ):-\np(A),A>1 .");
    let formatted = format(&Document::parse(block.into()));
    assert!(formatted.contains("t(A) :-\n    p(A), A > 1.") && Problem::from_text(&formatted).blocks[0].is_intact);
}
