//! Problems unlike the hospital, each at a tenth of its size and in full.

use std::process::Command;

use crate::Group;
use crate::editor::{FILE, opened, type_a_fact};
use crate::inputs::{csv, folder_with, hospital};
use crate::measure::{best, foil, growth, output, percentile_95, seconds, time};

pub const GROUPS: &[Group] = &[
    ("shapes/predicates", predicates),
    ("shapes/wide-table", wide_table),
    ("shapes/hub", hub),
    ("shapes/deep-recursion", deep_recursion),
    ("shapes/closed-world", closed_world),
    ("shapes/long-line", long_line),
];

/// A time counts only if the result is right.
fn run(command: &mut Command, expected: &str) -> f64 {
    let check = |printed: String| assert!(printed.contains(expected), "no {expected:?} in:\n{printed}");
    best(|| seconds(|| check(output(command))))
}

fn learn(text: &str, expected: &str) -> f64 {
    run(&mut foil(folder_with(FILE, text).path(), &["learn", FILE]), expected)
}

fn keystroke(text: &str) -> f64 {
    let mut client = opened(text);
    percentile_95((0..5).flat_map(|_| type_a_fact(&mut client, "extra(a, b).")).collect())
}

fn example(is_positive: bool, atom: String) -> String {
    format!("{}({atom}).\n", if is_positive { "pos" } else { "neg" })
}

fn predicates() {
    let problem = |count: usize| {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut text: String = (0..count).map(|pred| format!(":- modeb(p{pred}(+thing)).\n")).collect();
        for thing in 0..1000 {
            let holds: Vec<bool> = (0..count).map(|_| rng.u8(0..4) == 0).collect();
            text.extend((0..count).filter(|&pred| holds[pred]).map(|pred| format!("p{pred}(t{thing}).\n")));
            text += &example(holds[7] && holds[42] || holds[9], format!("wanted(t{thing})"));
        }
        text + ":- modeh(wanted(+thing)).\n"
    };
    growth("learn, predicates", 100, |count| learn(&problem(count), "wanted(A) :- p9(A)."));
    growth("keystroke, predicates", 100, |count| keystroke(&problem(count)));
}

fn wide_table() {
    growth("learn, columns", 100, |columns| {
        let folder = folder_with("a.csv", &csv(2000, columns));
        run(&mut foil(folder.path(), &["learn", "a.csv", "--target", "label"]), "c1(A, k1)")
    });
}

/// Every example links to the hub, so a path through it has a binding for each neighbour.
fn hub() {
    growth("learn, neighbours", 100_000, |count| {
        let mut text = String::from(":- modeh(wanted(+node)). :- modeb(link(+node, -node)). :- modeb(red(+node)).\n");
        text.extend((0..count).map(|node| format!("link(hub, n{node}).\n")));
        for node in 0..1000 {
            text += &format!("link(n{node}, hub). link(n{node}, m{}).\n", node % 10);
            text += &example(node % 10 < 3, format!("wanted(n{node})"));
        }
        learn(&(text + "red(m0). red(m1). red(m2).\n"), "wanted(A) :- link(A, B), red(B).")
    });
}

fn deep_recursion() {
    growth("eval, depth", 10_000, |depth| {
        let mut text: String = (0..depth).map(|node| format!("next(n{node}, n{}).\n", node + 1)).collect();
        text += &format!("goal(n{depth}).\nreaches(A) :- goal(A).\nreaches(A) :- next(A, B), reaches(B).\n");
        let folder = folder_with(FILE, &(text + "pos(reaches(n0)). neg(reaches(elsewhere)).\n"));
        run(&mut foil(folder.path(), &["eval", FILE, "--json"]), "\"mcc\": 1.0")
    });
}

/// Only positives, among 10^10 pairs of people at the larger size.
fn closed_world() {
    growth("learn, people", 10_000, |count| {
        let mut text = String::from(":- modeh(grandparent(+person, +person)). :- modeb(parent(?person, ?person)).\n");
        text.extend((2..count).map(|child| format!("parent(p{}, p{child}).\n", child / 2)));
        text.extend((4..count).map(|child| example(true, format!("grandparent(p{}, p{child})", child / 4))));
        learn(&text, &format!("1 rule covers {0}/{0} positive, 0/", count - 4))
    });
}

fn long_line() {
    let line = |facts| hospital(facts).replace('\n', " ");
    growth("check, facts on one line", 100_000, |facts| {
        time(&mut foil(folder_with(FILE, &line(facts)).path(), &["check", FILE]))
    });
    growth("keystroke, facts on one line", 100_000, |facts| keystroke(&line(facts)));
}
