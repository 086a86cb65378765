//! The learner on small problems.

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;

use super::*;
use crate::problem::{Block, Problem};
use crate::syntax::parse_clause;

const FAMILY: &str = include_str!("../../examples/family.foil");

fn learn_all(text: &str) -> Vec<Theory> {
    let program = Program::from_text(text);
    assert!(program.problem().rejected.is_empty() && program.problem().sources[0].document.mistakes().next().is_none());
    learn(&program, &program.problem().targets, &Run { trace: true, ..Run::default() })
}

fn learn_one(text: &str) -> Theory {
    learn_all(text).remove(0)
}

fn rules(theory: &Theory) -> Vec<String> {
    theory.rules.iter().map(|rule| rule.clause.to_string()).collect()
}

fn is_perfect(theory: &Theory) -> bool {
    theory.counts == Some(Counts { negatives: 0, ..theory.totals.unwrap().counts() })
}

fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).join("\n") + "\n"
}

fn label(is_positive: bool) -> &'static str {
    if is_positive { "pos" } else { "neg" }
}

#[test]
fn the_examples_give_their_rules() {
    let cases: [(&str, &[&str]); 5] = [
        (FAMILY, &["daughter(A, B) :- female(A), parent(B, A)."]),
        (include_str!("../../examples/trains.foil"), &["slow(A) :- has_wagon(A, B), open(B), carries(B, timber)."]),
        (include_str!("../../examples/frost.foil"), &["frost(A) :- low(A, B), B =< 3, wind(A, C), C =< 22."]),
        (
            include_str!("../../examples/ancestor.foil"),
            &["ancestor(A, B) :- parent(A, B).", "ancestor(A, B) :- parent(C, B), ancestor(A, C)."],
        ),
        (
            include_str!("../../examples/quicksort.foil"),
            &[
                "qsort(A, A) :- empty(A).",
                "qsort(A, B) :- split(A, C, D), qsort(D, E), pivot(C, E, F, G), join(F, C, G, B).",
            ],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(rules(&learn_one(text)), expected);
    }
    assert!(is_perfect(&learn_one(include_str!("../../examples/recycling.foil"))));
}

#[test]
fn classic_search_has_quinlans_gains() {
    let theory = learn_one(&format!(":- set(search, classic).\n{FAMILY}"));
    let chosen = theory.trace.iter().map(|step| &step.suggestions[step.chosen.unwrap()]);
    let chosen = chosen.map(|candidate| format!("{} {:.3}", candidate.goals[0], candidate.gain)).collect_vec();
    assert_eq!(chosen, ["female(A) 1.474", "parent(B, A) 1.170"]);
}

#[test]
fn classic_search_uses_determinate_literals_and_recursion() {
    let counting = lines(12, |k| format!("next({k}, {}). {}(even({k})).", k + 1, label(k % 2 == 0)));
    let modes = ":- modeh(even(+n)). :- modeb(even(+n)). :- modeb(next(-n, +n)). :- modeb(zero(+n)). zero(0).\n";
    for text in [include_str!("../../examples/ancestor.foil"), &format!("{modes}{counting}")] {
        let theory = learn_one(&format!(":- set(search, classic).\n{text}"));
        assert!(is_perfect(&theory) && theory.rules.len() <= 3, "{}", theory.to_prolog());
    }
}

#[test]
fn a_recursive_rule_may_check_its_output_when_none_can_compute_it() {
    let modes = ":- modeh(choose(+n, +n, +n)). :- modeb(choose(+n, +n, -n)). :- modeb(less(+n, -n)).
        :- modeb(times(+n, +n, -n)). :- modeb(+n = 0). :- modeb(+n = 1).\n";
    let less = lines(10, |k| format!("less({}, {k}).", k + 1));
    let times = lines(121, |k| format!("times({}, {}, {}).", k / 11, k % 11, k / 11 * (k % 11)));
    let examples = (0..6).flat_map(|n| (0..=n).cartesian_product(1..=10).map(move |(k, value)| (n, k, value)));
    let examples = examples.map(|(n, k, value)| {
        let ways = (0..k).fold(1, |ways, taken| ways * (n - taken) / (taken + 1));
        format!("{}(choose({n}, {k}, {value})).", label(value == ways))
    });
    let theory = learn_one(&format!("{modes}{less}{times}{}", { examples }.join("\n")));
    assert!(is_perfect(&theory) && rules(&theory)[0] == "choose(_, 0, 1).", "{}", theory.to_prolog());
}

#[test]
fn learns_negation_inequality_and_comparison() {
    let empty = lines(12, |k| {
        format!(
            "{}(idle(w{k})). {}",
            label(k % 3 == 0),
            if k % 3 == 0 { String::new() } else { format!("carries(w{k}, c{k}).") }
        )
    });
    assert_eq!(rules(&learn_one(&empty)), ["idle(A) :- \\+ carries(A, _)."]);
    let siblings = lines(9, |k| {
        format!(
            "parent(m{}, c{k}). pos(sibling(c{k}, c{})). pos(sibling(c{k}, c{})).",
            k / 3,
            k / 3 * 3 + (k + 1) % 3,
            k / 3 * 3 + (k + 2) % 3
        )
    });
    let modes = ":- modeh(sibling(+p, +p)). :- modeb(parent(-p, +p)).\n";
    assert_eq!(
        rules(&learn_one(&format!("{modes}{siblings}"))),
        ["sibling(A, B) :- A \\== B, parent(C, A), parent(C, B)."]
    );
    let mut rng = Rng::with_seed(1);
    let firms = lines(60, |k| {
        let (earns, spends) = (rng.u32(..1000), rng.u32(..1000));
        format!("earns(f{k}, {earns}.5). spends(f{k}, {spends}.0). {}(solvent(f{k})).", label(earns >= spends))
    });
    let modes = ":- modeh(solvent(+f)). :- modeb(earns(+f, -m)). :- modeb(spends(+f, -m)).\n";
    let theory = learn_one(&format!("{modes}{firms}"));
    assert!(
        is_perfect(&theory) && theory.rules.len() == 1 && theory.rules[0].clause.body.len() == 3,
        "{}",
        theory.to_prolog()
    );
}

#[test]
fn a_name_among_numbers_is_never_compared() {
    let text = lines(20, |k| {
        format!(
            "kg(c{k}, {}). {}(heavy(c{k})).",
            if k == 0 { "unknown".into() } else { format!("{k}.5") },
            label(k > 10)
        )
    });
    assert_eq!(rules(&learn_one(&text)), ["heavy(A) :- kg(A, B), number(B), B > 11."]);
}

#[test]
fn two_conditions_that_gain_only_together_are_found() {
    let text = lines(64, |k| {
        let facts = ["x", "y", "z", "w"]
            .iter()
            .enumerate()
            .filter(|(bit, _)| k >> bit & 1 == 1)
            .map(|(_, name)| format!("{name}(e{k}). "));
        format!("{}{}(odd(e{k})).", facts.collect::<String>(), label(k & 1 != k >> 1 & 1))
    });
    assert_eq!(
        rules(&learn_one(&text)).into_iter().sorted().collect_vec(),
        ["odd(A) :- x(A), \\+ y(A).", "odd(A) :- y(A), \\+ x(A)."]
            .map(|rule| rule.replace("y(A), \\+ x(A)", "\\+ x(A), y(A)"))
            .into_iter()
            .sorted()
            .collect_vec()
    );
}

/// Glass is fragile, but for two wrong labels.
fn noisy(settings: &str) -> Theory {
    let boxes = lines(60, |k| {
        format!(
            "{}{}(fragile(b{k})).",
            if k < 30 { format!("glass(b{k}). ") } else { String::new() },
            label((k < 30) != (k == 3 || k == 40))
        )
    });
    learn_one(&format!("{settings}\n:- modeh(fragile(+box)). :- modeb(glass(+box)).\n{boxes}"))
}

#[test]
fn noise_needs_no_switch_but_has_them() {
    assert_eq!(rules(&noisy("")), ["fragile(A) :- glass(A)."]);
    assert!(noisy("").to_prolog().contains("Exceptions, which no rule covers: fragile(b40)."));
    assert_eq!(rules(&noisy(":- set(prune, true).")), ["fragile(A) :- glass(A)."]);
    assert_eq!(rules(&noisy(":- set(search, classic).")), ["fragile(A) :- glass(A)."]);
    assert_eq!(rules(&noisy(":- set(exceptions, true).")), ["fragile(A) :- glass(A).", "fragile(b40)."]);
    assert_eq!(noisy(":- set(noise, 0).").counts.unwrap().negatives, 0);
    assert_eq!(noisy(":- set(min_precision, 0.99).").counts.unwrap().negatives, 0);
    assert!(noisy(":- set(min_positives, 40).").rules.is_empty());
}

#[test]
fn classes_that_overlap_become_a_decision_list() {
    let class = |k: usize| if k == 7 { "c" } else { ["a", "b", "c", "c"][k % 4] };
    let items =
        lines(61, |k| format!("shape(i{k}, s{}). pos(kind(i{k}, {})).", k % 4, if k == 60 { "b" } else { class(k) }));
    let theory = learn_one(&format!(":- modeh(kind(+item, #kind)). :- modeb(shape(+item, #shape)).\n{items}"));
    assert_eq!(
        rules(&theory),
        ["kind(A, B) :- shape(A, s0), !, B = a.", "kind(A, B) :- shape(A, s1), !, B = b.", "kind(_, c)."]
    );
    assert_eq!(theory.counts.unwrap(), Counts { positives: 60, negatives: 1 });
}

#[test]
fn targets_may_use_each_other_but_form_no_cycle() {
    let people = lines(24, |k| {
        let is_wife = k % 2 == 0 && k % 3 == 0;
        let facts =
            [(k % 2 == 0, "woman"), (k % 3 == 0, "wed")].map(|(holds, name)| if holds { name } else { "other" });
        let label = label(is_wife);
        format!("{}(p{k}). {}(p{k}). {label}(wife(p{k})). {label}(bride(p{k})).", facts[0], facts[1])
    });
    let modes = ":- modeh(wife(+p)). :- modeh(bride(+p)).
        :- modeb(woman(+p)). :- modeb(wed(+p)). :- modeb(wife(+p)). :- modeb(bride(+p)).";
    let theories = learn_all(&format!("{modes}\n{people}"));
    assert!(!rules(&theories[0]).concat().contains("bride"));
    assert_eq!(rules(&theories[1]), ["bride(A) :- wife(A)."]);
    assert!(theories[1].notes.iter().any(|note| matches!(note, Note::UsesTarget(_))));
}

#[test]
fn hand_written_rules_stay_and_the_rest_is_learned() {
    let pets = lines(24, |k| format!("{}(a{k}). {}(pet(a{k})).", ["cat", "dog", "cow"][k % 3], label(k % 3 < 2)));
    let theory = learn_one(&format!(":- set(negation, false).\n{pets}pet(X) :- cat(X)."));
    assert_eq!(rules(&theory), ["pet(A) :- cat(A).", "pet(A) :- dog(A)."]);
    assert_eq!(theory.rules.iter().map(|rule| rule.learned).collect_vec(), [false, true]);
}

#[test]
fn a_sampled_closed_world_is_checked_against_what_the_rules_derive() {
    let people = lines(6000, |k| {
        let daughter = if k % 2 == 0 { format!("female(c{k}). pos(daughter(c{k}, p{k})).") } else { String::new() };
        format!("parent(p{k}, c{k}). {daughter}")
    });
    let theory =
        learn_one(&format!(":- modeh(daughter(+x, +x)). :- modeb(female(+x)). :- modeb(parent(?x, ?x)).\n{people}"));
    assert_eq!(rules(&theory), ["daughter(A, B) :- female(A), parent(B, A)."]);
    assert!(theory.to_prolog().contains("the closed world adds 143997000, and the counts are of a sample"));
}

#[test]
fn an_interrupted_run_says_so() {
    let program = Program::from_text(FAMILY);
    let run = |interrupt| learn(&program, &program.problem().targets, &Run { interrupt, ..Run::default() }).remove(0);
    assert_eq!(run(Interrupt::default().within(Duration::ZERO)).stopped, Some(Stop::TimeLimit));
    let interrupt = Interrupt::default();
    interrupt.cancel();
    assert_eq!(run(interrupt).stopped, Some(Stop::Cancelled));
}

#[test]
fn a_users_rule_can_be_refined_step_by_step() {
    let (program, interrupt) = (Program::from_text(FAMILY), Interrupt::default());
    let clause = parse_clause("daughter(X, Y) :- female(X).").unwrap();
    let best = &next_literals(&program, &clause, &interrupt)[0];
    assert_eq!(
        (best.goals[0].to_string(), best.counts),
        ("parent(B, A)".into(), Counts { positives: 2, negatives: 0 })
    );
    assert_eq!(
        specialise(&program, &clause, &interrupt).unwrap().to_string(),
        "daughter(A, B) :- female(A), parent(B, A)."
    );
}

#[test]
fn a_set_of_values_takes_one_rule() {
    let regions = ["north", "south", "east", "west", "centre", "isles", "coast", "hills"];
    let shops = lines(160, |k| {
        let (region, is_large) = (regions[k % 8], k / 8 % 2 == 0);
        let size = if is_large { format!("large(s{k}). ") } else { String::new() };
        format!("region(s{k}, {region}). {size}{}(thrives(s{k})).", label(is_large && [0, 2, 5].contains(&(k % 8))))
    });
    let modes = ":- modeh(thrives(+shop)). :- modeb(region(+shop, #region)). :- modeb(large(+shop)).\n";
    let theory = learn_one(&format!("{modes}{shops}"));
    assert_eq!(rules(&theory), ["thrives(A) :- large(A), region(A, B), memberchk(B, [east, isles, north])."]);
    assert!(is_perfect(&theory));
}

#[test]
fn thresholds_separate_integers_that_floats_cannot() {
    let events = lines(40, |k| format!("at(e{k}, {}). {}(late(e{k})).", (1 << 60) + k, label(k > 22)));
    let theory = learn_one(&format!(":- modeh(late(+e)). :- modeb(at(+e, -time)). :- continuous(time).\n{events}"));
    assert_eq!(rules(&theory), [format!("late(A) :- at(A, B), B > {}.", (1i64 << 60) + 22)]);
}

fn shapes(own: &str) -> Theory {
    let class = |k: usize| if k == 59 { "a" } else { ["a", "b", "c", "c"][k % 4] };
    let items = lines(60, |k| format!("shape(i{k}, s{}). pos(kind(i{k}, {})).", k % 4, class(k)));
    learn_one(&format!(":- modeh(kind(+item, #kind)). :- modeb(shape(+item, #shape)).\n{items}{own}"))
}

#[test]
fn a_list_gives_no_second_class_where_the_users_rule_applies() {
    assert_eq!(
        rules(&shapes("kind(X, b) :- shape(X, s1). kind(i3, c).")),
        [
            "kind(A, b) :- shape(A, s1).",
            "kind(i3, c).",
            "kind(A, B) :- shape(A, s0), \\+ shape(A, s1), \\+ A = i3, !, B = a.",
            "kind(A, c) :- \\+ shape(A, s1)."
        ]
    );
}

#[test]
fn the_users_default_comes_last() {
    assert_eq!(
        rules(&shapes("kind(Item, c).")),
        ["kind(A, B) :- shape(A, s1), !, B = b.", "kind(A, B) :- shape(A, s0), !, B = a.", "kind(_, c)."]
    );
}

#[test]
fn an_earlier_target_may_use_a_later_one() {
    let numbers = lines(256, |k| {
        let facts = (0..8).filter(|bit| k >> bit & 1 == 1).map(|bit| format!("b{bit}(n{k}). ")).join("");
        let is_inner = k & 7 == 7 || k & 56 == 56;
        let outer = if k % 23 < 3 { format!("{}(outer(n{k})).", label(!is_inner)) } else { String::new() };
        format!("{facts}{outer} {}(inner(n{k})).", label(is_inner))
    });
    let bits = lines(8, |bit| format!(":- modeb(b{bit}(+n))."));
    let theories =
        learn_all(&format!(":- modeh(outer(+n)). :- modeh(inner(+n)). :- modeb(inner(+n)).\n{bits}{numbers}"));
    assert_eq!(rules(&theories[0]), ["outer(A) :- \\+ inner(A)."]);
}

#[test]
fn a_run_that_is_stopped_keeps_better_rules() {
    let block = Block::text(
        Pred::new("daughter", 2),
        Problem::from_text(FAMILY).data_fingerprint(),
        "daughter(A, B) :- female(A), parent(B, A).",
    );
    let program = Program::from_text(&format!("{FAMILY}\n{block}\n"));
    let run = Run { interrupt: Interrupt::default().within(Duration::ZERO), ..Run::default() };
    let theory = learn(&program, &program.problem().targets, &run).remove(0);
    assert!(theory.is_unchanged && is_perfect(&theory), "{}", theory.to_prolog());
}

#[test]
fn the_number_of_examples_does_not_decide_whether_recursion_is_found() {
    for count in [12, 100, 101, 300] {
        let squares = lines(count, |k| {
            let (n, square) = (3 + k % 40, (3 + k % 40).pow(2));
            format!("pos(square({n}, {square})). neg(square({n}, {})).", square + 1 + k / 40)
        });
        let theory = learn_one(&format!(
            ":- modeh(square(+n, -n)). :- modeb(square(+n, -n)). :- modeb(zero(+n)). :- modeb(less(+n, -n)).
             :- modeb(add(+n, +n, -n)). zero(0). less(A, B) :- succ(B, A). add(A, B, C) :- C is A + B.\n{squares}"
        ));
        assert!(is_perfect(&theory) && theory.rules.len() == 2, "{count}: {}", theory.to_prolog());
    }
}

#[test]
fn classic_search_finds_quicksort() {
    let theory = learn_one(concat!(":- set(search, classic).\n", include_str!("../../examples/quicksort.foil")));
    assert!(is_perfect(&theory) && theory.rules.len() == 2, "{}", theory.to_prolog());
}

const SHAPES: &str = ":- modeh(shape(+thing, #shape)). :- modeb(rolls(+thing)). :- modeb(stacks(+thing)).
    rolls(t1). rolls(t2). rolls(t7). rolls(t8). stacks(t3). stacks(t4). glows(t7). glows(t8).
    pos(shape(t1, orb)). pos(shape(t2, orb)). pos(shape(t3, cube)). pos(shape(t4, cube)).
    pos(shape(t5, cone)). pos(shape(t6, cone)). pos(shape(t9, cone)).\n";

#[test]
fn rows_that_the_users_cut_decides_hinder_no_later_rule() {
    let own = "shape(A, lamp) :- glows(A), !.\npos(shape(t7, lamp)). pos(shape(t8, lamp)).";
    assert!(is_perfect(&learn_one(&format!("{SHAPES}{own}"))));
}

#[test]
fn a_broad_rule_after_the_block_stays_after_it() {
    let first = learn_one(SHAPES);
    let block = Block::text(first.target, Problem::from_text(SHAPES).data_fingerprint(), &first.learned_prolog());
    let theory = learn_one(&format!("{SHAPES}{block}\nshape(A, other) :- atom(A).\n"));
    assert!(is_perfect(&theory), "{}", theory.to_prolog());
    assert_eq!(theory.fallback().unwrap().to_string(), "shape(A, other) :- atom(A).");
}

#[test]
fn a_background_rule_that_runs_out_of_steps_is_named() {
    let theory = learn_one(
        ":- set(proof_steps, 50). :- modeh(t(+n)). :- modeb(slow(+n)).
        down(0) :- !. down(N) :- M is N - 1, down(M). slow(X) :- down(500), X > 2.
        pos(t(3)). pos(t(4)). neg(t(1)). neg(t(2)).",
    );
    let text = theory.to_prolog();
    assert!(text.contains("slow/1 could not be tried") && !text.contains("look the same"), "{text}");
}

#[test]
fn the_order_of_the_examples_does_not_change_the_rules() {
    let mut rng = Rng::with_seed(5);
    let modes = ":- modeh(t(+x)). :- modeb(size(+x, -n)). :- modeb(hue(+x, #c)). :- continuous(n).\n";
    let facts = lines(60, |n| format!("size(x{n}, {}). hue(x{n}, c{}).", n * 7 % 40, n % 5));
    let example = |n: usize| format!("{}(t(x{n})).", label((n * 7 % 40 > 20 && n % 5 > 1) != n.is_multiple_of(9)));
    let mut examples = (0..60).map(example).collect_vec();
    let mut shuffled = || {
        rng.shuffle(&mut examples);
        rules(&learn_one(&format!("{modes}{facts}{}", examples.join("\n"))))
    };
    assert!((0..4).map(|_| shuffled()).all_equal());
}

#[test]
fn hundreds_of_values_make_one_set() {
    let row = |n: usize| format!("shop(x{n}, s{}). {}(t(x{n})).", n % 300, label((n % 300).is_multiple_of(3)));
    let theory = learn_one(&format!(":- modeh(t(+x)). :- modeb(shop(+x, #s)).\n{}", lines(3000, row)));
    assert!(is_perfect(&theory) && theory.rules.len() == 1, "{}", theory.headline());
}
