use ropey::Rope;

use super::*;

fn parse(text: &str) -> Document {
    Document::parse(Rope::from_str(text))
}

#[test]
fn printing_reads_back_the_same() {
    for text in [
        "p(A, B) :- q(A, [1, 2.5|B]), \\+ r(A, _), A \\== B.",
        "p('Ann', \"a\\n\", 'it\\'s', -3, 1.0e+22, [], café, '名').",
        "p(A) :- (A > 1 -> true ; A is -(1) - (2 - 3) * -4).",
        "p((a :- b), (a, b), -, (-) - (-), a/2, -(a)).",
        "p('[]'(a)) :- (table), ((*), a ; (-)).",
        "p((:- *(1 - 31))).",
    ] {
        assert_eq!(parse_clause(text).unwrap().to_string(), text);
    }
}

#[test]
fn an_operator_called_by_name_is_the_operand_of_a_prefix_operator() {
    assert_eq!(parse_clause("p(A, B) :- \\+ =(A, B).").unwrap().to_string(), "p(A, B) :- \\+ A = B.");
}

#[test]
fn reads_every_kind_of_literal() {
    let term = parse_term("f(0'a, 0x1F, 0b11, 1_000, 1e3, 'a''b\\x41\\', `a`, {x}, /* c */ [a|[]])").unwrap().to_term();
    assert_eq!(term.unwrap().to_string(), "f(97, 31, 3, 1000, 1000.0, 'a\\'bA', [97], '{}'(x), [a])");
}

#[test]
fn one_mistake_costs_one_diagnostic_and_spares_the_next_line() {
    for (broken, code) in [
        ("p(a)", "missing-full-stop"),
        (":- modeh(p(+a))", "missing-full-stop"),
        ("p(a, b.", "unclosed-bracket"),
        ("p(a, b", "unclosed-bracket"),
        ("p(a,", "unclosed-bracket"),
        ("p([a, b).", "unclosed-bracket"),
        ("p('a, b).", "unclosed-quote"),
        ("p(X) :- q(X)\n  r(X).", "missing-comma"),
        ("Overdue(i7).", "capital-name"),
        ("p (a).", "unexpected-token"),
        ("p(a)).", "unexpected-token"),
        ("p(notes.txt).", "unquoted-name"),
        ("# it's a note", "comment-marker"),
        ("p(‘a, b).", "unclosed-quote"),
        ("p(a) # b.", "unexpected-token"),
    ] {
        for next in ["next(z).", ":- set(seed, 1)."] {
            let document = parse(&format!("{broken}\n{next}\n"));
            assert_eq!(document.mistakes().count(), 1, "{broken}");
            if next == "next(z)." {
                assert_eq!(document.mistakes().next().unwrap().code, code, "{broken}");
            }
            assert_eq!(document.slice(document.statements().last().unwrap().span), next, "{broken}");
        }
    }
}

#[test]
fn the_first_fix_mends_the_mistake() {
    for (broken, mended) in [
        ("p(a)\nq(b).", "p(a).\nq(b)."),
        ("p(a) q(b).", "p(a). q(b)."),
        ("p(a, b.", "p(a, b)."),
        ("p(a)).", "p(a)."),
        ("p(a,).", "p(a)."),
        ("p().", "p."),
        ("p (a).", "p(a)."),
        ("p('a, b).", "p('a', b)."),
        ("p(O'Brien, b).", "p('O\\'Brien', b)."),
        ("p(a, new york).", "p(a, 'new york')."),
        ("p(a, .5).", "p(a, 0.5)."),
        ("p(5%, a).\nq(b).", "p('5%', a).\nq(b)."),
        ("p(X :- q(X).", "p(X) :- q(X)."),
        ("p(X) :- q(X, Y, r(Y).", "p(X) :- q(X, Y), r(Y)."),
        ("p(a, f(b).", "p(a, f(b))."),
        ("p(1st).", "p('1st')."),
        (":- include(facts.pl).", ":- include('facts.pl')."),
        ("p('C:\\data').", "p('C:\\\\data')."),
        ("p(12345678901234567890123).", "p('12345678901234567890123')."),
        ("p(X) :- q(X), X <= 3.", "p(X) :- q(X), X =< 3."),
        ("p(X) :- q(X), X != 3.", "p(X) :- q(X), X \\= 3."),
        ("p(X) :- q(X), not r(X).", "p(X) :- q(X), \\+ r(X)."),
        ("p(X) :- q(X) and r(X).", "p(X) :- q(X) , r(X)."),
        ("p(X) :- q(X) r(X).", "p(X) :- q(X), r(X)."),
        ("p(X) :- q(X), .", "p(X) :- q(X) ."),
        ("p(X) ← q(X).", "p(X) :- q(X)."),
        ("p(a). // note\nq(b).", "p(a). % note\nq(b)."),
        ("p(‘O’Brien’,\u{A0}“x”).", "p('O’Brien', \"x\")."),
        ("p(a).\n\u{A0}\u{A0}q(b).", "p(a).\n  q(b)."),
    ] {
        let mut document = parse(broken);
        let mistakes: Vec<_> = document.mistakes().collect();
        assert_eq!(mistakes.len(), 1, "{broken}: {mistakes:?}");
        let fix = mistakes[0].fixes.first().unwrap_or_else(|| panic!("{broken}: {mistakes:?}"));
        document.edit(fix.span, &fix.text);
        assert_eq!(document.text(), mended);
        assert_eq!(document.mistakes().count(), 0, "{broken}");
    }
}

#[test]
fn a_comment_opened_on_a_skipped_line_stays_a_comment() {
    let text = "// note /* p( a ).\nq( b ). */\n";
    assert_eq!(parse(text).statements().count(), 1);
    assert_eq!(format(&parse(text)), text);
}

#[test]
fn pasted_typography_reads_as_the_plain_text() {
    let (pasted, plain) = (parse("\u{FEFF}p(‘Ann’,\u{A0}“b c”)."), parse("p('Ann', \"b c\")."));
    assert!(pasted.statements().map(|row| row.item).eq(plain.statements().map(|row| row.item)));
    assert!(pasted.mistakes().map(|mistake| mistake.severity).eq([Severity::Warning]));
}

const PIECES: &[&str] = &[
    "p(a, b).\n",
    "pos(t(1)).\n",
    "q(X) :-\n  r(X), s.\n",
    ":- set(a, 1).\n",
    "f(a). g(b).",
    "\n",
    "\r\n",
    " ",
    ".",
    ",",
    "(",
    ")",
    "[",
    "]",
    "'",
    "\"",
    "/*",
    "*/",
    "%",
    "% foil:begin t/1\n",
    "% foil:end\n",
    "é😀",
    "X",
    "1",
    "e5",
    ":-",
    "\\",
    "p(",
    "\u{A0}",
    "‘",
    "’",
    "#",
    "a b",
    "not ",
    "!",
    "=",
    "//",
    "\u{FEFF}",
    "0'",
    "-",
    "include",
    "“",
    "\r",
];

fn assert_same(edited: &Document, fresh: &Document) {
    assert!(edited.statements().eq(fresh.statements()), "{:?}", fresh.text().to_string());
    assert!(edited.mistakes().eq(fresh.mistakes()), "{:?}", fresh.text().to_string());
}

#[test]
fn any_sequence_of_edits_equals_a_full_parse() {
    let mut rng = fastrand::Rng::with_seed(7);
    for round in 0..300 {
        let size = if round % 100 == 0 { 3000 } else { 12 };
        let mut document = parse(&(0..size).map(|_| PIECES[rng.usize(..5)]).collect::<String>());
        for _ in 0..30 {
            let text = document.text();
            let start = rng.usize(..=text.len_chars());
            let end = (start + rng.usize(..4) * rng.usize(..4)).min(text.len_chars());
            let span = Span::new(text.char_to_byte(start), text.char_to_byte(end));
            document.edit(span, &(0..rng.usize(..3)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect::<String>());
            assert_same(&document, &parse(&document.text().to_string()));
        }
    }
}

#[test]
fn an_edit_reparses_only_its_neighbours() {
    let mut document = parse(&"p(a, b).\n".repeat(10_000));
    assert_eq!(document.edit(Span::empty(45_003), "x"), 2);
}
