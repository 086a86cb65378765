//! On random problems, `learn`, `eval`, `predict` and SWI-Prolog give the same figures.

#[path = "../src/tests/prolog/swipl.rs"]
mod swipl;

use std::collections::BTreeSet;
use std::process::Command;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::Value;

const SEEDS: u64 = 40;
const ITEMS: usize = 18;
const CLASSES: [&str; 3] = ["low", "mid", "high"];
/// Neighbouring integers here are one float.
const BIG: i64 = 1 << 60;

const MODES: [&str; 3] = [":- modeh(a(+item)).", ":- modeh(b(+item)).", ":- modeh(k(+item, #class))."];
const BIAS: &str = ":- modeb(red(+item)). :- modeb(next(+item, -item)). :- modeb(size(+item, -size)).
:- modeb(a(+item)). :- modeb(b(+item)). :- modeb(k(+item, #class)).
:- continuous(size). :- set(max_body, 2).";

/// `a` may call `b` and `k`, and `b` may call `k`, so they make no cycle through a negation.
const HAND_WRITTEN: [&str; 14] = [
    "a(X) :- b(X), red(X).",
    "a(X) :- next(X, Y), \\+ b(Y).",
    "a(X) :- k(X, K), K == mid.",
    "a(X) :- note(X, N), N > 2.",
    "a(i3).",
    "b(X) :- size(X, S), S > 1152921504606846983.",
    "b(X) :- next(X, Y), b(Y).",
    "b(X) :- k(X, high), !, red(X).",
    "b(X) :- \\+ red(X), size(X, S), S mod 2 =:= 1.",
    "k(X, high) :- red(X).",
    "k(X, K) :- size(X, S), S =< 1152921504606846979, !, K = low.",
    "k(X, mid) :- next(X, _), !.",
    "k(X, K) :- note(X, N), (N == unknown -> K = low ; K = high).",
    "k(i5, mid).",
];

struct Problem {
    modes: String,
    facts: String,
    /// Each item's labels for `a` and `b`, and its class.
    labels: Vec<(bool, bool, &'static str)>,
    hand_written: String,
}

impl Problem {
    fn random(rng: &mut Rng) -> Problem {
        let (mut facts, mut labels) = (Vec::new(), Vec::new());
        for item in 0..ITEMS {
            let (is_red, size) = (item == 0 || rng.bool(), rng.i64(0..12));
            facts.push(format!("size(i{item}, {}).", BIG + size));
            facts.push(format!("note(i{item}, {}).", rng.choice(["1", "5", "unknown"]).unwrap()));
            if is_red {
                facts.push(format!("red(i{item})."));
            }
            if item == 0 || rng.u8(..4) > 0 {
                facts.push(format!("next(i{item}, i{}).", rng.usize(..ITEMS)));
            }
            // The first two items give each target a positive and a negative.
            let mut noisy = |truth: bool| if item < 2 { item == 0 } else { truth != (rng.u8(..12) == 0) };
            let class = CLASSES[usize::from(noisy(is_red)) + usize::from(noisy(size > 5))];
            labels.push((noisy(is_red && size > 5), noisy(size > 5), class));
        }
        let mut modes = MODES;
        rng.shuffle(&mut modes);
        let mut hand_written = HAND_WRITTEN.into_iter().filter(|_| rng.u8(..5) == 0).collect_vec();
        rng.shuffle(&mut hand_written);
        Problem { modes: modes.join(" "), facts: facts.join("\n"), labels, hand_written: hand_written.join("\n") }
    }

    /// With the examples in a new order each time.
    fn text(&self, rules: &str, rng: &mut Rng) -> String {
        let label = |is_positive| if is_positive { "pos" } else { "neg" };
        let mut examples = Vec::new();
        for (item, &(a, b, class)) in self.labels.iter().enumerate() {
            examples.push(format!("{}(a(i{item})).", label(a)));
            examples.push(format!("{}(b(i{item})).", label(b)));
            examples.push(format!("pos(k(i{item}, {class}))."));
        }
        rng.shuffle(&mut examples);
        format!("{}\n{BIAS}\n{}\n{}\n{rules}\n", self.modes, self.facts, examples.join("\n"))
    }

    /// How many examples of the target the atoms get right, and how many wrong.
    fn counts(&self, target: &str, atoms: &BTreeSet<String>) -> [u64; 2] {
        let mut counts = [0, 0];
        for (item, &(a, b, class)) in self.labels.iter().enumerate() {
            let cases = match target {
                "a/1" => vec![(format!("a(i{item})"), a)],
                "b/1" => vec![(format!("b(i{item})"), b)],
                _ => CLASSES.map(|other| (format!("k(i{item}, {other})"), other == class)).into(),
            };
            for (_, is_right) in cases.into_iter().filter(|(atom, _)| atoms.contains(atom)) {
                counts[usize::from(!is_right)] += 1;
            }
        }
        counts
    }
}

fn foil(command: &str, text: &str, flags: &[&str]) -> Value {
    let file = tempfile::Builder::new().suffix(".foil").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut foil = Command::new(env!("CARGO_BIN_EXE_foil"));
    let output = foil.arg(command).arg(file.path()).arg("--json").args(flags).output().unwrap();
    assert!(output.status.success(), "{}\n{text}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// The atoms of `a` and `b` that hold, and each item's first class. An error is no answer.
fn in_prolog(facts: &str, rules: &str) -> BTreeSet<String> {
    let printed = swipl::swipl(&format!(
        "{facts}\n{rules}
        holds(Goal) :- catch(once(Goal), error(type_error(_, _), _), fail).
        main :- forall(
            (size(X, _), member(Goal, [a(X), b(X), k(X, _)]), holds(Goal)),
            (write_term(Goal, [spacing(next_argument)]), nl))."
    ));
    printed.lines().map(String::from).collect()
}

fn predicted(text: &str) -> BTreeSet<String> {
    let answers = foil("predict", text, &[]);
    let atoms = items(&answers).iter().flat_map(|target| items(&target["answers"]));
    atoms.map(|atom| atom.as_str().unwrap().to_owned()).collect()
}

/// The printed theories. A target without rules gets one that fails, or `eval` would learn it again.
fn rules_of(theories: &[Value]) -> String {
    let mut rules = String::new();
    for theory in theories {
        rules += theory["prolog"].as_str().unwrap();
        if items(&theory["rules"]).is_empty() {
            let (name, arity) = theory["target"].as_str().unwrap().split_once('/').unwrap();
            rules += &format!("{name}({}) :- fail.\n", vec!["_"; arity.parse().unwrap()].join(", "));
        }
    }
    rules
}

fn learned_counts(covered: &Value) -> Option<[u64; 2]> {
    Some([covered["positives"].as_u64()?, covered["negatives"].as_u64()?])
}

fn evaluated_counts(line: &Value) -> [u64; 2] {
    ["true_positives", "false_positives"].map(|key| line[key].as_u64().unwrap())
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn learn_eval_predict_and_prolog_agree() {
    let (mut counted, mut learned_rules) = (0, 0);
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let problem = Problem::random(rng);
        let time_limit = rng.choice(["0.001", "0.05", "2"]).unwrap();
        let learned = foil("learn", &problem.text(&problem.hand_written, rng), &["--time-limit", time_limit]);
        let theories = items(&learned["theories"]);
        let rules = rules_of(theories);
        let text = problem.text(&rules, rng);

        let derived = in_prolog(&problem.facts, &rules);
        assert_eq!(predicted(&text), derived, "seed {seed}\n{text}");
        let evaluated = foil("eval", &text, &[]);
        for (theory, scores) in theories.iter().zip_eq(items(&evaluated["targets"])) {
            let (target, scores) = (theory["target"].as_str().unwrap(), &scores["sets"][0]);
            let context = format!("seed {seed}, {target}\n{text}");
            let truth = problem.counts(target, &derived);
            assert_eq!(evaluated_counts(&scores["theory"]), truth, "{context}");
            let Some(counts) = learned_counts(&theory["covered"]) else { continue };
            assert_eq!(counts, truth, "{context}");
            for (rule, line) in items(&theory["rules"]).iter().zip(items(&scores["rules"])) {
                assert_eq!(learned_counts(&rule["covered"]), Some(evaluated_counts(line)), "{context}");
                learned_rules += u64::from(rule["learned"] == true);
            }
            counted += 1;
        }
    }
    assert!(
        counted > SEEDS && learned_rules > 0,
        "{counted} theories were counted, with {learned_rules} learned rules"
    );
}
