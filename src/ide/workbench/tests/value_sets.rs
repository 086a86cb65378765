//! A rule with a set of values, as the learner prints it.

use super::*;
use crate::ide::diagnostics;
use crate::ide::navigation::rename;

const RULE: &str = "busy(A) :- region(A, B), memberchk(B, [east, north]).";

/// Shops 0 to 23 lie in six regions in turn, and the first 12 are open. `is_busy` gets the region and whether it is open.
fn shops(is_busy: fn(&str, bool) -> bool) -> String {
    let mut text = String::from(":- modeh(busy(+shop)). :- modeb(region(+shop, #region)). :- modeb(open(+shop)).\n");
    for number in 0..24 {
        let region = ["east", "north", "south", "west", "coast", "hills"][number % 6];
        let label = if is_busy(region, number < 12) { "pos" } else { "neg" };
        text += &format!("region(s{number}, {region}). {label}(busy(s{number})).\n");
        if number < 12 {
            text += &format!("open(s{number}).\n");
        }
    }
    text
}

fn by_region(region: &str, _is_open: bool) -> bool {
    ["east", "north"].contains(&region)
}

/// The message, and what becomes of `rule`.
fn refined(data: &str, rule: &str, command: fn(&Snapshot, u32) -> Option<Reply>) -> (String, String) {
    let fixture = Fixture::new(&format!("{data}$0{rule}"));
    let Reply { edits, message } = command(&fixture.snapshot, fixture.offset).unwrap();
    let edited = fixture.edited(&edits);
    assert!(!codes(&edited).contains(&"mode-breach"), "{edited}");
    (message, edited.replace(data, ""))
}

fn codes(text: &str) -> Vec<&'static str> {
    let snapshot = Fixture::new(text).snapshot;
    let proved = crate::check::proved(snapshot.program(), &snapshot.interrupt);
    diagnostics::quick(&snapshot).iter().chain(&proved).map(|found| found.code).collect()
}

#[test]
fn it_is_learned_and_draws_no_diagnostic() {
    let text = learned(&shops(by_region));
    assert!(text.contains(RULE), "{text}");
    assert_eq!(codes(&text), [""; 0]);
}

#[test]
fn a_proof_and_a_failure_stop_at_the_set() {
    let text = shops(by_region) + RULE;
    check_hover(
        &text.replace("busy(s1)", "bu$0sy(s1)"),
        expect![[r#"
        This positive example is **covered**, which is right.

        Covered by:

        ```foil
        busy(A) :- region(A, B), memberchk(B, [east, north]).
        ```

        Proof:

        ```foil
        busy(s1)
          region(s1, north)
          memberchk(north, [east, north])
        ```"#]],
    );
    check_hover(
        &text.replace("busy(s2)", "bu$0sy(s2)"),
        expect![[r#"
        This negative example is **not covered**, which is right.

        The closest rule fails at `memberchk(south, [east, north])`:

        ```foil
        busy(A) :- region(A, B), memberchk(B, [east, north]).
          region(s2, south)  % holds
          memberchk(south, [east, north])  % fails
        ```"#]],
    );
}

#[test]
fn the_rule_and_its_goals_have_hovers() {
    check_hover(
        &format!("{}$0{RULE}", shops(by_region)),
        expect![[r#"
        Rule 1 of 1 for `busy/1` covers **8/8 positive** and **0/16 negative**: precision 100%, recall 100%.

        Only this rule covers 8 positives and 0 negatives.

        - Covered: `busy(s0)`, `busy(s1)`, `busy(s6)`, `busy(s7)` and 4 more"#]],
    );
    check_hover(&(shops(by_region) + &RULE.replace("member", "mem$0ber")), expect!["`memberchk/2`: built in"]);
}

#[test]
fn generalising_drops_the_set_with_the_goal_that_it_tests() {
    let data = shops(|_, is_open| is_open);
    for (body, shorter) in [
        ("open(S), region(S, R), memberchk(R, [east, north]).", "open(S)."),
        ("region(S, R), memberchk(R, [east, north]), open(S).", "open(S)."),
        ("region(S, R), open(S), memberchk(R, [east, north]).", "open(S)."),
        ("open(S),\n  region(S, R), % why\n  memberchk(R, [east, north]).", "open(S).  % why"),
    ] {
        let (message, rule) = refined(&data, &format!("busy(S) :- {body}"), generalise);
        assert_eq!(rule, format!("busy(S) :- {shorter}"));
        assert!(message.starts_with("Without region(S, R), memberchk(R, [east, north]), the rule"), "{message}");
    }
    let bracketed = "busy(S) :- (open(S), region(S, R)), memberchk(R, [east, north]).";
    assert_eq!(refined(&data, bracketed, generalise).1, "busy(A) :- open(A).");
    assert_eq!(refined(&data, RULE, generalise).1, "busy(A).");
}

#[test]
fn generalising_keeps_a_set_that_matters() {
    let rule = "busy(A) :- open(A), region(A, B), memberchk(B, [east, north]).";
    assert_eq!(refined(&shops(by_region), rule, generalise).1, RULE);
}

#[test]
fn specialising_keeps_a_set_or_adds_one() {
    let data = shops(|region, is_open| is_open && by_region(region, is_open));
    let rule = "busy(Shop) :- region(Shop, R), memberchk(R, [north, east]).";
    assert_eq!(refined(&data, rule, specialise).1, rule.replace(").", "), open(Shop)."));
    let longer = "busy(Shop) :- open(Shop), region(Shop, A), memberchk(A, [east, north]).";
    assert_eq!(refined(&data, "busy(Shop) :- open(Shop).", specialise).1, longer);
}

#[test]
fn renaming_a_value_reaches_into_the_set() {
    let text = learned(&shops(by_region));
    for marked in [text.replace("[east", "[ea$0st"), text.replace("s0, east", "s0, ea$0st")] {
        let fixture = Fixture::new(&marked);
        let files = rename(&fixture.snapshot, fixture.offset, "Far East").unwrap();
        let renamed = fixture.edited(&fixture.placed(files));
        assert!(renamed.contains("memberchk(B, ['Far East', north])") && !renamed.contains("east"), "{renamed}");
        // Any rename of a constant changes the data.
        assert_eq!(codes(&renamed), ["stale-block"]);
    }
}
