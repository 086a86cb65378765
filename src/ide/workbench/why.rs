//! Why an example is covered, or why it is not.

use itertools::Itertools;

use crate::data::{Goal, Label, Pred, Relation, Term};
use crate::ide::Snapshot;
use crate::ide::markdown::{code, code_block, text};
use crate::problem::Problem;
use crate::prove::{Proof, Support, WhyNot};
use crate::syntax::with_names;

/// How many lines of a proof are shown, and how many of the rules that cover an example.
const STEPS: usize = 40;
const RULES: usize = 8;

/// In Markdown. `None` if interrupted.
pub(super) fn of_example(snapshot: &Snapshot, pred: Pred, label: Label, row: &[Term]) -> Option<String> {
    let (interrupt, rules) = (&snapshot.interrupt, snapshot.problem().rules(pred));
    let program = snapshot.program();
    let kind = label.in_words();
    if !program.is_target(pred) {
        return Some(format!("This {kind} example is not used, since {} is not a target.", code(pred)));
    }
    if rules.is_empty() {
        return Some(format!("This {kind} example is **not covered**, since {} has no rules yet.", code(pred)));
    }
    let coverage = program.coverage(pred, &Relation::from_rows(pred.arity, [row]), interrupt).ok()?;
    let is_covered = coverage.theory.count() > 0;
    let judged = if is_covered == label.is_positive() { "which is right" } else { "which is wrong" };
    let mut paragraphs = vec![match coverage.theory.stuck {
        Some((_, why)) => format!("Whether this {kind} example is covered is **unknown**, since {}.", text(why)),
        None => format!("This {kind} example is **{}covered**, {judged}.", if is_covered { "" } else { "not " }),
    }];
    if is_covered {
        let covering = rules.iter().zip(&coverage.rules).filter(|(_, covered)| covered.count() > 0);
        paragraphs
            .extend(["Covered by:".into(), code_block(covering.take(RULES).map(|(rule, _)| rule.text()).join("\n"))]);
        let proof = program.proof(pred, row, interrupt).ok().flatten();
        paragraphs.extend(proof.map(|proof| format!("Proof:\n\n{}", code_block(proof_text(&proof)))));
    } else {
        match program.why_not(pred, row, interrupt) {
            Some(failure) => paragraphs.extend(failures(snapshot, pred, &failure)),
            None => paragraphs.push("No rule's head matches it.".into()),
        }
    }
    Some(paragraphs.join("\n\n"))
}

/// Whatever is still unbound is `_`.
fn filled(goal: &Goal) -> String {
    with_names(goal, &|_| "_".into())
}

pub fn proof_text(proof: &Proof) -> String {
    let steps = proof.steps();
    let lines = steps.iter().take(STEPS).map(|&(depth, step)| {
        let note = match step.by {
            Support::Rule(_) | Support::Fact | Support::Builtin => "",
            Support::Omitted => "  % by further rules",
        };
        format!("{}{}{note}", "  ".repeat(depth), filled(&step.goal))
    });
    lines.chain((steps.len() > STEPS).then(|| format!("% and {} more steps", steps.len() - STEPS))).join("\n")
}

/// The closest rule with its values, and then the same for the goal at which it fails. Each comes with its predicate.
pub fn failure_steps<'a>(
    problem: &'a Problem,
    target: Pred,
    first: &'a WhyNot,
) -> impl Iterator<Item = (Pred, &'a WhyNot, String)> {
    let chain = std::iter::successors(Some((target, first)), |(_, failure)| {
        Some((failure.failed.pred(), failure.cause.as_deref()?))
    });
    chain.map_while(|(pred, failure)| {
        let rule = problem.rules(pred).get(failure.rule)?.text();
        let held = failure.held.iter().map(|goal| format!("  {}  % holds\n", filled(goal))).join("");
        Some((pred, failure, format!("{rule}\n{held}  {}  % {}", filled(&failure.failed), verb(failure))))
    })
}

fn verb(failure: &WhyNot) -> &'static str {
    if failure.stuck.is_some() { "is stuck" } else { "fails" }
}

fn failures(snapshot: &Snapshot, target: Pred, first: &WhyNot) -> Vec<String> {
    let paragraphs =
        failure_steps(snapshot.problem(), target, first).enumerate().map(|(depth, (pred, failure, steps))| {
            let subject = if depth == 0 { "The closest rule".into() } else { format!("In turn, {}", code(pred)) };
            format!("{subject} {} at {}:\n\n{}", verb(failure), code(filled(&failure.failed)), code_block(steps))
        });
    paragraphs.collect()
}
