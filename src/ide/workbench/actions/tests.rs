//! What holds for every edit, on random problems.

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::*;
use crate::data::{Goal, Pattern, Term};
use crate::ide::block::{self, Draft};
use crate::ide::fixture::Fixture;
use crate::ide::navigation::rename;
use crate::ide::workbench::{generalise, specialise, write_modes};
use crate::problem::{Block, Problem};
use crate::prove::{Interrupt, Program};
use crate::syntax::{Token, format_edits, tokens};

type Edits = Vec<(Place, String)>;

const DATA: &str = "p(a). p(b). p(c). q(a, 1). q(a, 2). q(c, 2). q(d, 3). r(b). r(d).\n";

/// Between them, these have nearly every fix.
const STATEMENTS: [&str; 24] = [
    ":- modeh(t(+x)). :- modeb(p(+x)). :- modeb(q(+x, -n)).",
    ":- modeh(t(+x)). :- modeh(k(+x, #c)). :- modeb(r(+x)), modeb(r(+x)).",
    ":- modeb(q(+item, -n)).",
    ":- modeb(p(x)). :- modeb(over(-n)). over(N) :- N > 1.",
    ":- modeh(u(+x)). u(a). u(b).",
    ":- set(negaton, false). :- set(negation, off).",
    ":- pos(t(c)).",
    "modeb(p(+x)).",
    "neg(t(a)).",
    "pos(t, c).",
    "positive(t(c)).",
    "q(Ann, 4).",
    "p(e), p(f).",
    "has-part(a).",
    "p (g).",
    "p().",
    "t(X) :- p(X), q(X, _), q(X, 1).",
    "t(X) :- (p(X), q(X, Y)), p(X).",
    "t(X) :- \\+ q(X, N), q(_, N).",
    "t(X) :- p(X), r(X).",
    "t(X) :- p(X). t(Y) :- p(Y).",
    "t(X) :- t(X), missing(X).",
    "t(_) :- (p(b) ; r(b)).",
    "k(_, other).",
];

const LEARNED: [&str; 4] = [
    "k(A, B) :- q(A, 1), !, B = one.",
    "k(A, B) :- p(A), !, B = two.",
    "k(A, B) :- r(A), !, B = three.",
    "k(_, four).",
];

fn learned_list(rng: &mut Rng) -> String {
    LEARNED.iter().filter(|_| rng.u8(..4) > 0).map(|rule| format!("% 1/2 positive\n{rule}\n")).collect()
}

/// Puts a comment with a word of its own into some of the gaps between tokens.
fn with_comments(rng: &mut Rng, text: &str) -> String {
    let mut commented = text.to_owned();
    for (number, (token, span)) in tokens(text).enumerate().collect_vec().into_iter().rev() {
        let (next, odds) = (text[span.end as usize..].chars().next(), if token == Token::FullStop { 3 } else { 9 });
        let is_line = matches!(token, Token::Comment | Token::BlockBegin | Token::BlockEnd);
        if is_line || token == Token::Name && next == Some('(') || rng.u8(..odds) > 0 {
            continue;
        }
        let forms = [format!(" % <{number}>\n"), format!(" /* <{number}> */ "), format!(" /* <{number}>\n*/")];
        commented.insert_str(span.end as usize, &forms[rng.usize(..forms.len())]);
    }
    commented
}

/// The numbered words that stand inside comments.
fn commented_words(text: &str) -> Vec<&str> {
    let comments = tokens(text).filter(|&(token, _)| token == Token::Comment);
    let words = comments.flat_map(|(_, span)| text[span.range()].split_whitespace());
    words.filter(|word| word.starts_with('<')).sorted().collect()
}

fn applied(fixture: &Fixture, edits: &Edits) -> String {
    let spans = edits.iter().map(|(place, _)| place.span).sorted();
    assert!(spans.tuple_windows().all(|(first, second)| first.end <= second.start), "{edits:?} overlap");
    fixture.edited(edits)
}

/// Every fix and action that edits, anywhere in the text, with its title.
fn offered_edits(snapshot: &Snapshot) -> Vec<(String, Edits)> {
    diagnostics::prove(snapshot, &Interrupt::default());
    let mut offered = Vec::new();
    for span in snapshot.document().statements().map(|statement| statement.span) {
        for Action { title, effect, .. } in actions(snapshot, span, &[]) {
            if let Effect::Edit(edits) = effect {
                offered.push((title, edits));
            }
        }
    }
    offered
}

/// What the commands would do to one rule, and to the whole text.
fn command_edits(rng: &mut Rng, snapshot: &Snapshot) -> Vec<(String, Edits)> {
    let problem = snapshot.problem();
    let at = rng.choice(problem.theory().collect_vec()).map_or(0, |rule| rule.place.span.start);
    let replies = [
        ("Specialise", specialise(snapshot, at)),
        ("Generalise", generalise(snapshot, at)),
        ("Modes", write_modes(snapshot)),
    ];
    let mut all = Vec::new();
    for (title, reply) in replies {
        all.push((title.into(), reply.unwrap_or_default().edits));
    }
    let renaming = rename(snapshot, at, "renamed").into_iter().flatten().flat_map(|file| file.edits);
    all.push(("Rename".into(), renaming.map(|(span, text)| (snapshot.place(span), text)).collect()));
    let formatting = format_edits(snapshot.document()).into_iter().map(|(span, text)| (snapshot.place(span), text));
    all.push(("Format".into(), formatting.collect()));
    let draft = Draft::new(Pred::new("k", 2), problem.data_fingerprint(), &learned_list(rng));
    all.push(("Learn".into(), block::edits(problem, snapshot.file, &[draft])));
    all
}

#[test]
fn every_fix_and_action_keeps_every_comment() {
    let mut tried = FxHashSet::default();
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut pieces = (0..4).map(|_| STATEMENTS[rng.usize(..STATEMENTS.len())].to_owned()).collect_vec();
        pieces.push(Block::text(Pred::new("k", 2), Problem::from_text("").data_fingerprint(), &learned_list(rng)));
        pieces.push("pos(t(a)). neg(t(b)). pos(k(a, one)). pos(k(b, two)).".into());
        rng.shuffle(&mut pieces);
        let text = format!("{DATA}{}\n", with_comments(rng, &pieces.join("\n")));
        let text = if rng.u8(..4) == 0 { text.replace('\n', "\r\n") } else { text };

        let fixture = Fixture::new(&text);
        let was_readable = fixture.snapshot.document().syntax_error().is_none();
        for (title, edits) in [offered_edits(&fixture.snapshot), command_edits(rng, &fixture.snapshot)].concat() {
            let edited = applied(&fixture, &edits);
            let story = format!("seed {seed}, {title}:\n{text}\n----\n{edited}");
            assert_eq!(commented_words(&edited), commented_words(&text), "{story}");
            let error = Problem::from_text(&edited).sources[0].document.syntax_error();
            assert!(error.is_none() || !was_readable, "{error:?} in {story}");
            if !edits.is_empty() {
                tried.insert(title);
            }
        }
    }
    let expected = "Specialise;Generalise;Modes;Rename;Format;Learn;Keep this rule:;Keep this rule and;Remove this goal;\
                    Remove this rule;Remove this mode;Remove the negative;Remove the space;Remove `:-`;Move it;Turn its;Add";
    for start in expected.split(';') {
        assert!(tried.iter().any(|title| title.starts_with(start)), "nothing tried `{start}`");
    }
}

const GOALS: [&str; 20] = [
    "p(X)",
    "p(X)",
    "q(X, _)",
    "q(X, N)",
    "q(X, 2)",
    "q(_, N)",
    "r(X)",
    "!",
    "N > 1",
    "\\+ r(X)",
    "not(q(X, _))",
    "not(q(X, 1))",
    "lacks(X, _)",
    "lacks(X, 1)",
    "forall(q(X, N), N > 1)",
    "(q(X, _) -> fail ; true)",
    "(q(X, 1) -> fail ; true)",
    "aggregate_all(count, q(X, _), 1)",
    "aggregate_all(count, q(X, 2), 1)",
    "var(N)",
];

const CALLERS: [&str; 4] = ["c(X) :- t(X).", "c(X) :- t(X).", "c(X) :- once(t(X)).", "c(L) :- findall(X, t(X), L)."];

/// The answers of `c/1`, when it is asked for them and when it is asked about each constant. `None` is an error.
fn answers(text: &str) -> Vec<Option<Vec<Vec<Term>>>> {
    // With no examples, `t/1` is a background predicate.
    let program = Program::from_text(&text.replace("pos(t(a)).", ""));
    let goal = Goal { name: Term::atom("c"), args: vec![Pattern::Var(0)] };
    let ask = |given: Option<Term>| {
        let found = program.prover(&Interrupt::default()).answers(&goal, &[given], 100).ok()?;
        Some(found.into_iter().sorted().collect())
    };
    ["a", "b", "c", "d"].map(|name| Some(Term::atom(name))).into_iter().chain([None]).map(ask).collect()
}

#[test]
fn a_fix_that_claims_to_keep_the_meaning_does() {
    let mut checked = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let goals = rng.choose_multiple(GOALS, 4);
        let mut text = format!("{DATA}pos(t(a)). lacks(X, N) :- \\+ q(X, N).\n{}\n", rng.choice(CALLERS).unwrap());
        for _ in 0..rng.usize(1..4) {
            let body = (0..rng.usize(1..5)).map(|_| goals[rng.usize(..goals.len())]).join(", ");
            text += &format!("t(X) :- {body}.\n");
        }
        let fixture = Fixture::new(&text);
        let before = answers(&text);
        for found in crate::check::proved(fixture.snapshot.program(), &Interrupt::default()) {
            if !matches!(found.code, "subsumed-rule" | "redundant-literal") {
                continue;
            }
            let edited = applied(&fixture, &found.fixes[0].edits);
            for (old, new) in before.iter().zip(answers(&edited)) {
                // An error may go with the rule that raised it.
                assert!(old.is_none() || *old == new, "seed {seed}: {old:?} became {new:?}\n{text}\n----\n{edited}");
            }
            checked += 1;
        }
    }
    assert!(checked > 300, "only {checked} fixes were offered");
}

#[test]
fn keeping_any_rule_of_a_list_keeps_its_order() {
    let body = LEARNED.join("  % note\n");
    let block = Block::text(Pred::new("k", 2), Problem::from_text("").data_fingerprint(), &LEARNED.join("\n"));
    for modes in ["", ":- modeh(k(+x, #c)).\n"] {
        let text = format!("{modes}{DATA}pos(k(a, one)).\n{}", block.replace(&LEARNED.join("\n"), &body));
        let fixture = Fixture::new(&text);
        let keeps = offered_edits(&fixture.snapshot).into_iter().filter(|(title, _)| title.starts_with("Keep"));
        let mut kept = Vec::new();
        for (_, edits) in keeps {
            let edited = applied(&fixture, &edits);
            let problem = Problem::from_text(&edited);
            assert_eq!(problem.theory().map(|rule| rule.text()).collect_vec(), LEARNED, "{edited}");
            assert_eq!(edited.matches(".  % note\n").count(), 3, "{edited}");
            kept.push(problem.theory().positions(|rule| !rule.learned).collect_vec());
        }
        assert_eq!(kept, [vec![0], vec![0, 1], vec![0, 1, 2], vec![3]]);
    }
}

#[test]
fn refining_a_rule_of_a_list_changes_only_when_it_applies() {
    let problem = format!(":- modeh(k(+x, #c)). :- modeb(p(+x)). :- modeb(r(+x)).\n{DATA}");
    let examples = "pos(k(a, two)). pos(k(b, one)). pos(k(c, two)). pos(k(d, two)).\n";
    let refined = |rule: &str, refine: fn(&Snapshot, u32) -> Option<crate::ide::workbench::Reply>| {
        let fixture = Fixture::new(&format!("{problem}{examples}$0{rule}\nk(_, two).\n"));
        let edited = fixture.edited(&refine(&fixture.snapshot, fixture.offset).unwrap().edits);
        edited.lines().nth(3).unwrap().to_owned()
    };
    assert_eq!(refined("k(X, K) :- p(X), !, K = one.", generalise), "k(X, K) :- !, K = one.");
    assert_eq!(refined("k(X, K) :- p(X), !, K = one.", specialise), "k(X, K) :- p(X), r(X), !, K = one.");
}
