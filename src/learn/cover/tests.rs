//! Covers and counts against a naive evaluator, on random problems.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;

use super::{Bits, CoverCache, Engine, Window, expand};
use crate::data::{Clause, Goal, Term};
use crate::learn::language::{Body, Language};
use crate::learn::task::{Task, TrainingSet};
use crate::learn::{Bias, Counts, Examples, Run, learn};
use crate::problem::Problem;
use crate::prove::{Interrupt, Program};

fn random_problem(rng: &mut Rng) -> String {
    let mut text =
        ":- modeh(t(+x, +x)). :- modeb(e(?x, ?x)). :- modeb(f(+x, -x, #k)). :- modeb(f(+x, +x, #k)). :- modeb(u(+x)). :- modeb(w(+x, -n)).\n"
            .to_owned();
    for (a, b) in (0..6).cartesian_product(0..6) {
        let options =
            [format!("e(x{a}, x{b}).\n"), format!("f(x{a}, x{b}, k{}).\n", rng.u8(..5)), format!("w(x{a}, {b}.5).\n")];
        text.extend(options.into_iter().filter(|_| rng.u8(..4) == 0));
        text.extend((a == b && rng.bool()).then(|| format!("u(x{a}).\n")));
        text += &format!("{}(t(x{a}, x{b})).\n", if rng.bool() { "pos" } else { "neg" });
    }
    text
}

/// Tries each fact in turn for each goal, with no index.
fn naively_holds(problem: &Problem, body: &[Goal], bindings: &[Option<Term>]) -> bool {
    let Some((goal, rest)) = body.split_first() else { return true };
    let value = |place: usize| goal.args[place].instantiate(&|var| bindings[var].unwrap());
    let test = match goal.name.as_atom().unwrap() {
        "\\+" => !naively_holds(problem, &[goal.negated().unwrap()], bindings),
        "\\==" => value(0) != value(1),
        "memberchk" => value(1).unlist().0.contains(&value(0)),
        "=<" => value(0).as_number() <= value(1).as_number(),
        ">" => value(0).as_number() > value(1).as_number(),
        _ => {
            return problem.predicates[&goal.pred()].facts.relation().rows().any(|row| {
                let mut extended = bindings.to_vec();
                goal.matches(row, &mut extended) && naively_holds(problem, rest, &extended)
            });
        }
    };
    test && naively_holds(problem, rest, bindings)
}

fn naively_covers(problem: &Problem, clause: &Clause, example: &[Term]) -> bool {
    let mut bindings = vec![None; clause.var_count];
    clause.head.matches(example, &mut bindings) && naively_holds(problem, &clause.body, &bindings)
}

#[test]
fn every_refinements_cover_equals_naive_evaluation() {
    let mut sets_seen = 0;
    for seed in 0..25 {
        let mut rng = Rng::with_seed(seed);
        let (program, interrupt) = (&Program::from_text(&random_problem(&mut rng)), &Interrupt::default());
        let (bias, target) = (&Bias::of(program, interrupt), program.problem().targets[0]);
        let set = TrainingSet::new(&bias.heads[0], &Examples::of(program, target, interrupt).unwrap());
        let case = set.case(0, &Bits::new(), true);
        let forbidden = &Default::default();
        let language = &Language::new(Task { program, bias, target, forbidden, interrupt }, set.slots);
        let (engine, window) = (Engine::new(language, case.head.clone()), Arc::new(Window::complete(&case)));
        let (mut cache, mut body) = (CoverCache::new(&engine, window.clone()), Body::default());
        for _ in 0..4 {
            let steps = expand(&engine, &window, &body.conjunction(language), &[], &window.all, usize::MAX);
            assert!(steps.iter().map(|step| &step.literals).all_unique());
            for step in &steps {
                let longer = body.extended(language, &step.literals).unwrap();
                let clause = language.rule(&case.head, &longer);
                sets_seen += usize::from(clause.to_string().contains("memberchk"));
                let expected =
                    window.all.ones().filter(|&at| naively_covers(program.problem(), &clause, window.example(at)));
                assert!(step.cover.examples.ones().eq(expected), "seed {seed}: {clause}");
                cache.run(longer.parts.iter());
                assert_eq!(cache.cover(&longer).unwrap().examples, step.cover.examples, "seed {seed}: {clause}");
            }
            let Some(next) = rng.choice(&steps) else { break };
            body = body.extended(language, &next.literals).unwrap();
        }
    }
    assert!(sets_seen > 0);
}

#[test]
fn reported_counts_are_true_and_the_same_on_any_number_of_threads() {
    for (seed, search) in (0..3).cartesian_product(["default", "classic"]) {
        let text = format!(":- set(search, {search}). :- set(beam, 2).\n{}", random_problem(&mut Rng::with_seed(seed)));
        let on = |threads| {
            let (pool, program) =
                (rayon::ThreadPoolBuilder::new().num_threads(threads).build(), Program::from_text(&text));
            pool.unwrap().install(|| learn(&program, &program.problem().targets, &Run::default()).remove(0))
        };
        let (theory, problem) = (on(1), Problem::from_text(&text));
        assert_eq!(theory.to_prolog(), on(3).to_prolog());
        for rule in &theory.rules {
            let count = |label: usize| {
                problem.predicates[&theory.target].examples[label]
                    .relation()
                    .rows()
                    .filter(|row| naively_covers(&problem, &rule.clause, row))
                    .count()
            };
            assert_eq!(rule.counts.unwrap(), Counts { positives: count(0), negatives: count(1) }, "{}", rule.clause);
        }
    }
}
