mod value_sets;

use expect_test::{Expect, expect};
use itertools::Itertools;

use super::*;
use crate::ide::Snapshot;
use crate::ide::fixture::Fixture;
use crate::ide::navigation::{CompletionKind, completions};
use crate::learn::Run;
use crate::syntax::Span;

const MODES: &str = "\
:- modeh(daughter(+person, +person)). :- modeb(female(+person)). :- modeb(parent(?person, ?person)).
";
const DATA: &str = "\
female(ann). female(mary). female(eve).
parent(ann, mary). parent(ann, tom). parent(tom, eve). parent(tom, ian).
pos(daughter(mary, ann)). pos(daughter(eve, tom)).
neg(daughter(tom, ann)). neg(daughter(eve, ann)). neg(daughter(ian, tom)).
";

fn family(rest: &str) -> String {
    format!("{MODES}{DATA}{rest}")
}

#[track_caller]
fn check_hover(text: &str, expected: Expect) {
    let Fixture { snapshot, offset } = Fixture::new(text);
    expected.assert_eq(&hover(&snapshot, offset).unwrap().1);
}

/// The message, and the text that follows the family's.
#[track_caller]
fn check_reply(text: &str, command: fn(&Snapshot, u32) -> Option<Reply>, expected: Expect) {
    let fixture = Fixture::new(text);
    let Reply { edits, message } = command(&fixture.snapshot, fixture.offset).unwrap();
    let edited =
        if edits.is_empty() { String::new() } else { format!("\n{}", fixture.edited(&edits).replace(&family(""), "")) };
    expected.assert_eq(&format!("{message}{edited}"));
}

/// The text after a run.
fn learned(text: &str) -> String {
    let fixture = Fixture::new(text);
    let drafts = learn(&fixture.snapshot, None, &Run::default()).unwrap().drafts();
    fixture.edited(&crate::ide::block::edits(fixture.snapshot.problem(), 0, &drafts))
}

#[test]
fn a_rule_shows_its_own_share_and_held_out_figures() {
    let rules = "daughter(X, $0Y) :- female(X), parent(Y, _).\ndaughter(mary, ann).\ntest_pos(daughter(ann, zoe)).";
    check_hover(
        &family(rules),
        expect![[r#"
        Rule 1 of 2 for `daughter/2` covers **2/2 positive** and **1/3 negative**: precision 66.7%, recall 100%.

        Held out: **0/1 positive** and **0/0 negative**: precision undefined, recall 0%.

        Only this rule covers 1 positive and 1 negative.

        - Covered: `daughter(mary, ann)`, `daughter(eve, tom)`
        - Wrongly covered: `daughter(eve, ann)`"#]],
    );
}

#[test]
fn a_blocks_first_line_shows_the_whole_theory() {
    check_hover(
        &family("daughter(eve, _).\n% foil:begin$0 daughter/2\ndaughter(A, _) :- parent(ann, A).\n% foil:end"),
        expect![[r#"
            The theory for `daughter/2` covers **2/2 positive** and **2/3 negative**: precision 50%, recall 100%.

            ```foil
            % 1/2 positive, 1/3 negative
            daughter(eve, _).
            % 1/2 positive, 1/3 negative
            daughter(A, _) :- parent(ann, A).
            ```

            - Covered: `daughter(mary, ann)`, `daughter(eve, tom)`
            - Wrongly covered: `daughter(tom, ann)`, `daughter(eve, ann)`"#]],
    );
}

#[test]
fn a_predicate_shows_its_modes_and_facts() {
    check_hover(
        &family("daughter(A, B) :- par$0ent(B, A)."),
        expect![[r#"
        `parent/2`: 4 facts

        ```foil
        :- modeb(parent(?person, ?person)).
        ```"#]],
    );
    check_hover(
        &family("").replacen("daughter", "daugh$0ter", 1),
        expect![[r#"
        `daughter/2`: a target with 2 positives, 3 negatives and 0 rules

        ```foil
        :- modeh(daughter(+person, +person)).
        ```"#]],
    );
    check_hover(
        &DATA.replacen("female", "fem$0ale", 1),
        expect![[r#"
        `female/1`: 3 facts

        ```foil
        :- modeb(female(+daughter_1)).  % inferred
        ```"#]],
    );
}

#[test]
fn examples_are_counted_and_not_bindings() {
    let text = "stocks(s1, tea). stocks(s1, jam). stocks(s1, oil). stocks(s2, tea).\n\
        $0trading(A) :- stocks(A, _). pos(trading(s1)). neg(trading(s2)).";
    check_hover(
        text,
        expect![[r#"
        Rule 1 of 1 for `trading/1` covers **1/1 positive** and **1/1 negative**: precision 50%, recall 100%.

        Only this rule covers 1 positive and 1 negative.

        - Covered: `trading(s1)`
        - Wrongly covered: `trading(s2)`"#]],
    );
}

#[test]
fn the_closed_world_is_named() {
    check_hover(
        ":- modeh(sweet(+drink)). drink(d1). drink(d2). pos(sweet(d1)). $0sweet(A) :- drink(A).",
        expect![[r#"
        Rule 1 of 1 for `sweet/1` covers **1/1 positive** and **1/1 negative**: precision 50%, recall 100%.

        The negatives come from the closed world.

        Only this rule covers 1 positive and 1 negative.

        - Covered: `sweet(d1)`
        - Wrongly covered: `sweet(d2)`"#]],
    );
}

#[test]
fn a_rule_with_a_class_is_given_the_rows_that_it_decides() {
    let text = ":- modeh(bin(+item, #kind)). pos(bin(i1, green)). pos(bin(i2, blue)). pos(bin(i3, red)).
        bin(i3, red). $0bin(_, green).";
    check_hover(
        text,
        expect![[r#"
        Rule 2 of 2 for `bin/2` gets **1/3 right** and **1 wrong**: precision 50%.

        These are the rows for which this rule gives the first answer.

        - Right: `bin(i1, green)`
        - Given another class: `bin(i2, blue)`"#]],
    );
}

#[test]
fn a_row_shows_the_class_that_it_gets_and_why() {
    let text = ":- modeh(bin(+item, #kind)). glass(i2). pos(bin(i1, green)). pos(bin($0i2, blue)).
        bin(A, green) :- glass(A). bin(_, blue).";
    check_hover(
        text,
        expect![[r#"
        This example gets the class `green`, which is **wrong**.

        Decided by:

        ```foil
        bin(A, green) :- glass(A).
        ```

        Proof:

        ```foil
        bin(i2, green)
          glass(i2)
        ```"#]],
    );
}

#[test]
fn a_covered_negative_shows_its_proof() {
    let text = "link(n1, n2). link(n2, n3). exit(n3). safe(A) :- exit(A). safe(A) :- link(A, B), safe(B).\n\
        pos(safe(n3)). neg(safe(n$01)).";
    check_hover(
        text,
        expect![[r#"
        This negative example is **covered**, which is wrong.

        Covered by:

        ```foil
        safe(A) :- link(A, B), safe(B).
        ```

        Proof:

        ```foil
        safe(n1)
          link(n1, n2)
          safe(n2)
            link(n2, n3)
            safe(n3)
              exit(n3)
        ```"#]],
    );
}

#[test]
fn a_missed_positive_shows_the_literal_that_fails() {
    let rules = "daughter(X, Y) :- parent(Y, X), girl(X). daughter(X, X). girl(G) :- female(G), young(G).";
    check_hover(
        &family(rules).replacen("pos(", "$0pos(", 1),
        expect![[r#"
        This positive example is **not covered**, which is wrong.

        The closest rule fails at `girl(mary)`:

        ```foil
        daughter(X, Y) :- parent(Y, X), girl(X).
          parent(ann, mary)  % holds
          girl(mary)  % fails
        ```

        In turn, `girl/1` fails at `young(mary)`:

        ```foil
        girl(G) :- female(G), young(G).
          female(mary)  % holds
          young(mary)  % fails
        ```"#]],
    );
}

#[test]
fn a_proof_without_end_is_unknown() {
    let text = ":- set(proof_steps, 1000). pos(t(1)). neg(t(0)). t(N) :- M is N + 1, t(M).";
    check_hover(
        &text.replace("pos", "$0pos"),
        expect![[r#"
            Whether this positive example is covered is **unknown**, since the proof ran out of steps (`proof_steps`).

            The closest rule is stuck at `t(2)`:

            ```foil
            t(N) :- M is N + 1, t(M).
              2 is 1 + 1  % holds
              t(2)  % is stuck
            ```"#]],
    );
    check_hover(
        &text.replace("t(N)", "$0t(N)"),
        expect![[r#"
            Rule 1 of 1 for `t/1` covers **0/1 positive** and **0/1 negative**: precision undefined, recall 0%.

            Only this rule covers 0 positives and 0 negatives.

            - Unknown, since the proof ran out of steps (`proof_steps`): `t(1)`
            - Unknown, since the proof ran out of steps (`proof_steps`): `t(0)`"#]],
    );
}

#[test]
fn names_stay_text() {
    let text = "'*p*'('<b>```'). pos('[t](x)'('<b>```')). neg('[t](x)'(b)). '[t](x)'(A) :- '*p*'(A).";
    check_hover(
        &text.replace("pos", "$0pos"),
        expect![[r#"
        This positive example is **covered**, which is right.

        Covered by:

        ```foil
        '[t](x)'(A) :- '*p*'(A).
        ```

        Proof:

        ````foil
        '[t](x)'('<b>```')
          '*p*'('<b>```')
        ````"#]],
    );
    check_hover(
        &text.replace("(A) :-", "($0A) :-"),
        expect![[r#"
        Rule 1 of 1 for `'[t](x)'/1` covers **1/1 positive** and **0/1 negative**: precision 100%, recall 100%.

        Only this rule covers 1 positive and 0 negatives.

        - Covered: ```` '[t](x)'('<b>```') ````"#]],
    );
}

#[track_caller]
fn check_lenses(text: &str, running: &[Running], expected: Expect) {
    let Fixture { snapshot, .. } = Fixture::new(text);
    let by_place = lenses(&snapshot, running).into_iter().chunk_by(|lens| lens.span);
    let start = |span| snapshot.document().slice(span).chars().take(16).collect::<String>();
    let lines =
        by_place.into_iter().map(|(span, all)| format!("{}: {}", start(span), all.map(|lens| lens.title).join(" | ")));
    expected.assert_eq(&lines.collect_vec().join("\n"));
}

#[test]
fn lenses_stand_above_targets_blocks_and_rules() {
    check_lenses(DATA, &[], expect!["pos(daughter(mar: Learn rules for daughter/2"]);
    check_lenses(&family(""), &[(0, None)], expect![":- modeh(daughte: Cancel learning daughter/2"]);
    check_lenses(
        &learned(&family("")),
        &[],
        expect![[r#"
        :- modeh(daughte: Learn rules for daughter/2 | Evaluate | Report
        % foil:begin dau: Learn again
        daughter(A, B): 2/2 positive | 0/3 negative"#]],
    );
    check_lenses(
        &(learned(&family("")) + "female(zoe). daughter(eve, _)."),
        &[],
        expect![[r#"
        :- modeh(daughte: Learn rules for daughter/2 | Evaluate | Report
        % foil:begin dau: Out of date: learn again | 2/2 positive | 1/3 negative
        daughter(A, B): 2/2 positive | 0/3 negative
        daughter(eve, _): 1/2 positive | 1/3 negative | 1 missed"#]],
    );
    check_lenses(
        &format!(":- include(rest).\n%- rest\n{}", family("")),
        &[],
        expect![":- include(rest): Learn rules for daughter/2"],
    );
}

#[test]
fn hints_give_what_is_left_after_each_literal() {
    let fixture = Fixture::new(&family("daughter(A, B) :- female(A), parent(B, A)."));
    let all = hints(&fixture.snapshot, Span { start: 0, end: u32::MAX }).into_iter();
    let edits = all.map(|hint| (fixture.snapshot.place(Span::empty(hint.offset)), format!(" «{}»", hint.label)));
    assert_eq!(
        fixture.edited(&edits.collect_vec()),
        family("daughter(A, B) :- female(A) «2+ 1−», parent(B, A) «2+ 0−».")
    );
    assert!(hints(&fixture.snapshot, Span { start: 0, end: 10 }).is_empty());
}

#[test]
fn a_rules_examples_are_listed_across_files() {
    let list = |listing| move |snapshot: &Snapshot, offset| listed(snapshot, offset, listing).unwrap().unwrap();
    let text =
        "p(a). p(c). $0t(A) :- p(A). :- include(more). 1pos(t(a)).1\n%- more\n2pos(t(b)).2 3neg(t(c)).3 neg(t(d)).";
    for (listing, mark) in Listing::ALL.into_iter().zip(["1", "2", "3"]) {
        let marked = text.replacen(mark, "«", 1).replacen(mark, "»", 1).replace(['1', '2', '3'], "");
        Fixture::check_places(&marked, list(listing));
    }
}

#[track_caller]
fn check_gains(rule: &str, expected: Expect) {
    let Fixture { snapshot, offset } = Fixture::new(&family(rule));
    let items = completions(&snapshot, offset, false).unwrap().items;
    let by_gain = items.iter().take_while(|item| item.kind == CompletionKind::Literal);
    expected.assert_eq(&by_gain.take(2).map(|item| format!("{}  {}", item.label, item.detail)).join("\n"));
}

#[test]
fn completion_ranks_literals_by_gain() {
    check_gains(
        "daughter(Child, Parent) :- $0",
        expect![[r#"
        female(Child)  gain 1.47 · 2+ 1−
        parent(Parent, Child)  gain 0.64 · 2+ 2−"#]],
    );
    check_gains(
        "daughter(X, Y) :-\n    female(X), % so far\n    par$0",
        expect![[r#"
        parent(Y, X)  gain 1.17 · 2+ 0−
        parent(A, Y)  gain 0.58 · 1+ 0−"#]],
    );
    check_gains(
        "daughter(X, Y) :- female(X), $0, X \\== Y.",
        expect![[r#"
        parent(Y, X)  gain 1.17 · 2+ 0−
        parent(A, Y)  gain 0.58 · 1+ 0−"#]],
    );
    check_gains("mother(X, Y) :- female(X), $0", expect![]);
}

#[test]
fn specialising_keeps_the_users_names_and_comments() {
    check_reply(
        &family("$0daughter(X, Y) :- /* mine */ female(X)."),
        specialise,
        expect![[r#"
        The rule now covers 2/2 positive, 0/3 negative.
        daughter(X, Y) :- /* mine */ female(X), parent(Y, X)."#]],
    );
    check_reply(
        &family("$0daughter(X, _) :- /* mine */ female(X)."),
        specialise,
        expect![[r#"
        The rule now covers 2/2 positive, 0/3 negative.
        /* mine */
        daughter(A, B) :- female(A), parent(B, A)."#]],
    );
    check_reply(
        &family("$0daughter(X, Y)."),
        specialise,
        expect![[r#"
        The rule now covers 2/2 positive, 0/3 negative.
        daughter(X, Y) :- female(X), parent(Y, X)."#]],
    );
    check_reply(&family("$0daughter(mary, _)."), specialise, expect!["This rule already covers no negative."]);
    check_reply(
        ":- set(negation, false). p(a). p(b). pos(t(a)). neg(t(b)). $0t(X) :- p(X).",
        specialise,
        expect!["Found no literals that the modes allow that shut out its negatives."],
    );
}

#[test]
fn generalising_drops_the_least_useful_literal() {
    check_reply(
        &family("$0daughter(X, Y) :- female(X), female(Y), parent(Y, X)."),
        generalise,
        expect![[r#"
        Without female(Y), the rule covers 2/2 positive, 0/3 negative.
        daughter(X, Y) :- female(X), parent(Y, X)."#]],
    );
    let text =
        ":- modeh(t(+a)). :- modeb(kg(+a, -n)). kg(x, 1). kg(y, 9). pos(t(x)). neg(t(y)). $0t(A) :- kg(A, W), W < 5.";
    check_reply(
        text,
        generalise,
        expect![[r#"
        Without W < 5, the rule covers 1/1 positive, 1/1 negative.
        :- modeh(t(+a)). :- modeb(kg(+a, -n)). kg(x, 1). kg(y, 9). pos(t(x)). neg(t(y)). t(A) :- kg(A, W)."#]],
    );
}

#[test]
fn a_kept_rule_survives_learning() {
    let fixture = Fixture::new(&learned(&family("")).replace("daughter(A", "$0daughter(A"));
    let mut all = actions(&fixture.snapshot, Span::empty(fixture.offset), &[]).into_iter();
    let Effect::Edit(edits) = all.find(|action| action.title.starts_with("Keep")).unwrap().effect else { panic!() };
    let again = learned(&fixture.edited(&edits));
    assert!(again.contains(":- female(A), parent(B, A).\n% foil:begin"), "{again}");
    assert_eq!(again.matches(":- female(A)").count(), 1);
}

#[test]
fn every_lens_is_also_an_action() {
    let Fixture { snapshot, .. } = Fixture::new(&(learned(&family("")) + "daughter(eve, _)."));
    for running in [&[][..], &[(0, None)]] {
        for lens in lenses(&snapshot, running) {
            let all = actions(&snapshot, Span::empty(lens.span.start), running);
            assert!(
                all.iter().any(|action| matches!(action.effect, Effect::Run(command) if command == lens.command)),
                "{lens:?}"
            );
        }
    }
}

#[test]
fn a_rule_that_is_not_learned_is_explained() {
    let manager = ":- modeh(manager(+person)). :- modeb(leads(+team, -person)). leads(t1, p1).\n\
        pos(manager(p1)). neg(manager(p2)). $0manager(P) :- leads(T, P).";
    check_reply(
        manager,
        explain,
        expect!["This rule cannot be learned: at leads(T, P), nothing supplies the `team` in `T` before this goal."],
    );
    check_reply(
        &family(":- set(max_body, 1). $0daughter(X, Y) :- female(X), parent(Y, X)."),
        explain,
        expect!["This rule cannot be learned: it has 2 literals, and max_body is 1."],
    );
    check_reply(
        &family("$0daughter(X, Y) :- parent(X, Y)."),
        explain,
        expect!["This rule cannot be learned: it covers no positive."],
    );
    check_reply(
        &family("$0daughter(X, Y) :- parent(Y, X), female(X)."),
        explain,
        expect!["The learner does choose this rule, when it starts without hand-written ones."],
    );
    check_reply(
        &family("$0daughter(X, Y) :- parent(Y, X)."),
        explain,
        expect![
            "The learner needs no such rule: it chooses daughter(A, B) :- female(A), parent(B, A) (2/2 positive, 0/3 negative), and adding it would bring 0 more positives and 2 more negatives."
        ],
    );
}

#[test]
fn modes_from_data_learn_the_same_rules() {
    let fixture = Fixture::new(&format!("% A family.\n\n% Women.\n{DATA}"));
    let with_modes = fixture.edited(&write_modes(&fixture.snapshot).unwrap().edits);
    expect![[r#"
        % A family.

        :- modeh(daughter(+daughter_1, +daughter_1)).
        :- modeb(female(+daughter_1)).
        :- modeb(parent(?daughter_1, ?daughter_1)).
        :- modeb(daughter(+daughter_1, +daughter_1)).

        % Women.
    "#]]
    .assert_eq(with_modes.strip_suffix(DATA).unwrap());
    assert!(crate::check::quick(Fixture::new(&with_modes).snapshot.problem()).is_empty());
    let rules = |text: &str| learned(text).lines().filter(|line| line.starts_with("daughter")).join("\n");
    assert_eq!(rules(&with_modes), rules(DATA));
}

#[test]
fn evaluating_gives_training_and_held_out_scores() {
    let Fixture { snapshot, .. } = Fixture::new(&family("daughter(X, _) :- female(X). test_neg(daughter(ann, tom))."));
    expect!["daughter/2: 2/2 positive, 1/3 negative, accuracy 80%, MCC 0.67. Held out: 0/0 positive, 1/1 negative, accuracy 0%, MCC undefined."].assert_eq(&evaluate(&snapshot, None).unwrap());
}
