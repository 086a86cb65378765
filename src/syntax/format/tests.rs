use super::*;
use crate::syntax::tokens;

fn formatted(text: &str) -> String {
    format(&Document::parse(text.into()))
}

#[track_caller]
fn check(before: &str, after: &str) {
    assert_eq!(formatted(before), after);
    assert_eq!(formatted(after), after);
}

#[test]
fn facts_on_one_line_and_their_comment_survive_five_passes() {
    let five_times = (0..5).fold("peg(k1).   peg(k2). peg(k3). % spare".to_string(), |text, _| formatted(&text));
    assert_eq!(five_times, "peg(k1). peg(k2). peg(k3). % spare\n");
}

#[test]
fn spaces_are_evened_out() {
    check("  :-modeb( p( + a,-b , #c ) ) .", ":- modeb(p(+a, -b, #c)).\n");
    check("p(X,[ H|T ]):-  \\+q(X),X\\==H,Y is X -1,! .%c", "p(X, [H|T]) :- \\+ q(X), X \\== H, Y is X - 1, !. %c\n");
    check("\n\na.  \n\n\n\nb.\n\n", "a.\n\nb.\n");
    check(" \n", "");
}

#[test]
fn spaces_that_carry_meaning_stay() {
    let text = "p(- 1, -1, - (a, b), -(a, b), - -a, p/2, N-1, 0' , ' a  b ') :- X = + .\n";
    check(text, text);
}

#[test]
fn bodies_and_branches_are_indented() {
    check(
        "p(X):-\nq(X,\nY),\n\t% why\n% r(X),\n(X>1\n->a,\nb\n;c\n).",
        "p(X) :-\n    q(X,\n      Y),\n    % why\n% r(X),\n    (   X > 1\n    ->  a,\n        b\n    ;   c\n    ).\n",
    );
    check("p([\na,\nb\n]).", "p([\n    a,\n    b\n]).\n");
}

#[test]
fn line_ends_are_kept() {
    check("a :-\r\nb.\r\n\r\n\r\nc( 1 ).", "a :-\r\n    b.\r\n\r\nc(1).\r\n");
}

#[test]
fn a_text_with_a_syntax_error_is_left_alone() {
    for text in ["a( 1 ).\nb( 2,\nc( 3 ).", ":;- a(e(-\n:- b\n  m(b)*\n:-i(b)*\n:- c.", "e + 0 .0.0", "\n. j. ."] {
        check(text, text);
    }
}

const STATEMENTS: [&str; 9] = [
    "p( a , 'b c' , - 1 , 2 ) .",
    ":- modeb( q( + a , - b , # 'C' ) ) .",
    "r( X , [ H | T ] ) :- \\+ s( X ) , X \\== H , ! .",
    "t( X ) :- ( X > 1 -> u ; X is - ( 2 ) * 3 mod 4 - 1 ; { é } ) , X = + .",
    "v( - = -( a , b ) , [ ] , ( a | b ) , \\+( a ) , dynamic ) .",
    ":- dynamic w / 1 , x / 2 .",
    "n( X ) :- X = 1 .",
    "% foil:begin t/1 abc\n",
    "% foil:end\n",
];
const GAPS: [&str; 14] =
    ["", "", "", " ", " ", " ", "  ", "\t", "\n", "\n   ", "\r\n", " \n\n\n", " % c \n", " /* c\n*/"];
const JUNK: [&str; 16] =
    ["(", ")", "[", "'", ".", ",", "/*", "%", "\r", "\u{a0}", "\x0C", "5", "\np(", "\n:- set(", "\\", "😀"];

#[test]
fn random_layouts_keep_their_tokens_and_meaning_and_settle_at_once() {
    let words = |text: &str| tokens(text).map(|(_, span)| text[span.range()].to_string()).collect::<Vec<_>>();
    let meaning = |text: &str| {
        let document = Document::parse(text.into());
        let trees = document.statements().map(|statement| Some(document.tree(statement)?.placed_at(Span::default())));
        (trees.collect::<Vec<_>>(), document.mistakes().count())
    };
    let mut rng = fastrand::Rng::with_seed(15);
    for round in 0..4000 {
        let mut text = String::new();
        for _ in 0..rng.usize(1..5) {
            let statement = STATEMENTS[rng.usize(..STATEMENTS.len())];
            for word in statement.split(if statement.starts_with('%') { '\0' } else { ' ' }) {
                text.extend([word, GAPS[rng.usize(..GAPS.len())]]);
                if round % 2 == 1 && rng.usize(..20) == 0 {
                    text.push_str(JUNK[rng.usize(..JUNK.len())]);
                }
            }
        }
        let once = formatted(&text);
        assert_eq!(words(&once), words(&text), "{text:?}");
        assert_eq!(meaning(&once), meaning(&text), "{text:?}");
        assert_eq!(formatted(&once), once, "{text:?}");
        let mut edited = text.clone();
        for (span, space) in format_edits(&Document::parse(text.as_str().into())).iter().rev() {
            edited.replace_range(span.range(), space);
        }
        assert_eq!(edited, once);
    }
}

#[test]
fn the_manuals_example_is_right() {
    let manual = include_str!("../../../docs/navigation.md");
    let blocks: Vec<_> = manual.split("```").filter_map(|block| block.strip_prefix("prolog\n")).collect();
    check(blocks[0], blocks[1]);
}

#[test]
fn a_vertical_tab_counts_as_a_space() {
    check("p(a\x0B:b).", "p(a : b).\n");
    check("p(\x0B\nb).", "p(\n    b).\n");
}
