//! Compares the prover with the least model, found by trying every substitution until nothing is new.

use std::collections::HashSet;

use fastrand::Rng;

use super::*;
use crate::data::{Clause, Label, Pattern};

const CONSTANTS: [&str; 4] = ["a", "b", "c", "d"];
/// Each layer may call itself and those before it, and negate only those before it.
const LAYERS: [&[(&str, usize)]; 4] =
    [&[("e", 2), ("f", 2), ("u", 1)], &[("p", 2), ("q", 2)], &[("r", 1)], &[("t", 2)]];

type Model = HashSet<(Pred, Vec<Term>)>;

fn tuples(arity: usize) -> Vec<Vec<Term>> {
    (0..arity).map(|_| CONSTANTS.map(Term::atom)).multi_cartesian_product().collect()
}

fn call(rng: &mut Rng, layers: &[&[(&str, usize)]], names: &[&'static str], used: &mut Vec<&'static str>) -> String {
    let (name, arity) = rng.choice(layers.concat()).unwrap();
    let args =
        (0..arity).map(|_| if rng.u8(..8) == 0 { CONSTANTS[0] } else { *rng.choice(names).unwrap() }).collect_vec();
    used.extend(&args);
    format!("{name}({})", args.join(", "))
}

fn rule(rng: &mut Rng, layer: usize) -> String {
    let mut used = Vec::new();
    let mut body =
        (0..rng.usize(1..4)).map(|_| call(rng, &LAYERS[..=layer], &["W", "X", "Y", "Z"], &mut used)).collect_vec();
    match rng.u8(..5) {
        0 => body.push(format!("\\+ {}", call(rng, &LAYERS[..layer], &used, &mut Vec::new()))),
        1 => body.push(format!("{} \\== {}", rng.choice(&used).unwrap(), rng.choice(&used).unwrap())),
        _ => {}
    }
    format!("{} :- {}.", call(rng, &LAYERS[layer..=layer], &used, &mut Vec::new()), body.join(", "))
}

fn statement(rng: &mut Rng) -> String {
    match rng.usize(..12) {
        0..6 => format!("{}.", call(rng, &LAYERS[..1], &CONSTANTS, &mut Vec::new())),
        6..8 => format!("pos({}).", call(rng, &LAYERS[3..], &CONSTANTS, &mut Vec::new())),
        kind => rule(rng, [1, 1, 2, 3][kind - 8]),
    }
}

fn problem(rng: &mut Rng) -> Vec<String> {
    (0..rng.usize(20..50)).map(|_| statement(rng)).collect()
}

fn text(statements: &[String]) -> String {
    format!(":- modeh(t(+x, +x)).\n{}", statements.join("\n"))
}

/// The heads that the clause derives from the model in one step.
fn consequences(clause: &Clause, model: &Model) -> Model {
    let derive = |values: Vec<Term>| {
        let ground = |goal: &Goal| {
            let value =
                |arg: &Pattern| if let Pattern::Var(var) = arg { values[*var] } else { arg.as_ground().unwrap() };
            (goal.pred(), goal.args.iter().map(value).collect_vec())
        };
        let holds = |goal: &Goal| match goal.negated() {
            Some(inner) => !model.contains(&ground(&inner)),
            None if goal.name.as_atom() == Some("\\==") => !ground(goal).1.iter().all_equal(),
            None => model.contains(&ground(goal)),
        };
        clause.body.iter().all(holds).then(|| ground(&clause.head))
    };
    tuples(clause.var_count).into_iter().filter_map(derive).collect()
}

fn least_model(problem: &Problem) -> Model {
    let facts = problem
        .predicates
        .iter()
        .flat_map(|(&pred, entry)| entry.facts.relation().rows().map(move |row| (pred, row.to_vec())));
    let mut model: Model = facts.collect();
    for layer in LAYERS {
        let rules = layer.iter().flat_map(|&(name, arity)| problem.rules(Pred::new(name, arity))).collect_vec();
        let mut known = usize::MAX;
        while std::mem::replace(&mut known, model.len()) != model.len() {
            model.extend(rules.iter().flat_map(|rule| consequences(&rule.clause, &model)).collect_vec());
        }
    }
    model
}

#[test]
fn proofs_coverage_and_listings_agree_with_the_least_model() {
    let (interrupt, target) = (Interrupt::default(), Pred::new("t", 2));
    for seed in 0..120 {
        let text = text(&problem(&mut Rng::with_seed(seed)));
        let program = Program::from_text(&text);
        let model = least_model(program.problem());
        let examples = Relation::from_rows(2, tuples(2));
        let among =
            |model: &Model| examples.rows().positions(|row| model.contains(&(target, row.to_vec()))).collect_vec();
        let coverage = program.coverage(target, &examples, &interrupt).unwrap();
        assert_eq!(
            (coverage.theory.proved.ones().collect_vec(), coverage.theory.stuck),
            (among(&model), None),
            "{text}"
        );
        for (clause, covered) in program.clauses(target).into_iter().zip(&coverage.rules) {
            assert_eq!(covered.proved().collect_vec(), among(&consequences(clause, &model)), "{clause}\n{text}");
        }
        for &(name, arity) in LAYERS[1..3].iter().copied().flatten() {
            let pred = Pred::new(name, arity);
            let listed = program.relation(pred, &interrupt).expect(&text);
            let expected = model.iter().filter(|fact| fact.0 == pred).map(|fact| &fact.1[..]);
            assert_eq!(listed.rows().sorted().collect_vec(), expected.sorted().collect_vec(), "{pred}\n{text}");
        }
        if let Some(example) = coverage.theory.proved.minimum() {
            let proof = program.proof(target, examples.row(example), &interrupt).unwrap().unwrap();
            for (_, step) in proof.steps().into_iter().filter(|(_, step)| program.defines(step.goal.pred())) {
                assert!(model.contains(&atom(&step.goal.to_string())), "{}\n{text}", step.goal);
            }
        }
    }
}

#[test]
fn coverage_kept_across_edits_equals_a_fresh_start() {
    let (interrupt, target) = (Interrupt::default(), Pred::new("t", 2));
    for seed in 0..25 {
        let rng = &mut Rng::with_seed(seed);
        let mut statements = problem(rng);
        let mut program = Program::from_text("");
        for _ in 0..20 {
            let at = rng.usize(..statements.len());
            statements.splice(at..at + rng.usize(..2), Some(statement(rng)).filter(|_| rng.u8(..4) > 0));
            let text = text(&statements);
            program = after(&program, &text);
            let examples = program.problem().predicates[&target].table(Some(Label::Pos)).relation();
            let kept = program.cached_coverage(target, Label::Pos, examples, &interrupt).unwrap();
            let fresh = Program::from_text(&text).coverage(target, examples, &interrupt).unwrap();
            assert_eq!((&kept.theory, &kept.rules), (&fresh.theory, &fresh.rules), "{text}");
        }
    }
}

#[test]
fn an_edit_elsewhere_proves_nothing_again() {
    let cached = |program: &Program| {
        let target = Pred::new("p", 1);
        let examples = program.problem().predicates[&target].table(Some(Label::Pos)).relation();
        program.cached_coverage(target, Label::Pos, examples, &Interrupt::default()).unwrap()
    };
    let first = Program::from_text("q(a). p(X) :- q(X). pos(p(a)).");
    assert!(Arc::ptr_eq(&cached(&first), &cached(&after(&first, "q(a). r(b). p(X) :- q(X). pos(p(a))."))));
}
