//! What holds for every check, on problems that are damaged at random.

use super::*;
use crate::syntax::{parse_clause, tokens};

const PROBLEM: &str = r#":- modeh(t(+a, #k)). :- modeb(*, +l = [-a|-l]). :- modeb(e(?a, -b)). :- set(proof_steps, 500).
:- dynamic p/1, q/2. :- table r/2. % note
e(a, 1.5e3). e('B é', -0x1F). e("s\n", 0'a). e({x}, `ab`). /* c */ e(‘q’, - 1).
pos(t(a, k)). neg(t(b, k)).
% foil:begin t/2
t(A, k) :- e(A, B), \+ e(B, _), (B > 1 -> true ; B is -(2) ** 3), !.
% foil:end
t(A, B) :- t(B, A), A \= [B|C].
"#;

#[test]
fn diagnostics_stay_within_the_text_and_clauses_print_as_they_read() {
    let mut words: Vec<&str> = tokens(PROBLEM).map(|(_, span)| &PROBLEM[span.range()]).collect();
    words.extend([
        "\n", "\r\n", " ", "\u{A0}", "'", "’", "/*", "Ann", "not", "mod", "'[]'", "'|'", "','", "'.'", "'[|]'", "'{}'",
        "//", "≤", "\\", "$",
    ]);
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..600 {
        let mut text = PROBLEM.to_owned();
        for _ in 0..rng.usize(1..12) {
            let (_, span) = rng.choice(tokens(&text).collect::<Vec<_>>()).unwrap();
            let end = if rng.bool() { span.start } else { span.end };
            text.replace_range(
                span.start as usize..end as usize,
                if rng.u8(..4) == 0 { "" } else { words[rng.usize(..words.len())] },
            );
        }
        let program = Program::from_text(&text);
        for found in quick(program.problem()).into_iter().chain(proved(&program, &Interrupt::default())) {
            let others = found.related.iter().chain(found.fixes.iter().flat_map(|fix| &fix.edits));
            let mut places = others.map(|(place, _)| place).chain([&found.place]);
            assert!(places.all(|place| text.get(place.span.range()).is_some()), "{text}\n{found:?}");
        }
        let document = &program.problem().sources[0].document;
        for (clause, _) in document.statements().filter_map(|statement| document.tree(statement)?.to_clause()) {
            assert_eq!(parse_clause(&clause.to_string()), Some(clause));
        }
    }
}
