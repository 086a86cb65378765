//! Why an example is covered, or why it is not.

use itertools::Itertools;

use crate::data::{Goal, Label, Pred, Relation, Term};
use crate::ide::Snapshot;
use crate::ide::markdown::{code, code_block, text};
use crate::learn::Examples;
use crate::problem::{ClassPlaces, Problem};
use crate::prove::{Interruption, Proof, Stuck, Support, WhyNot};
use crate::syntax::with_names;

/// How many lines of a proof are shown, and how many of the rules that cover an example.
const STEPS: usize = 40;
const RULES: usize = 8;

/// In Markdown.
pub(super) fn of_example(snapshot: &Snapshot, pred: Pred, label: Label, row: &[Term]) -> String {
    let kind = label.in_words();
    if !snapshot.program().is_target(pred) {
        return format!("This {kind} example is not used, since {} is not a target.", code(pred));
    }
    if snapshot.problem().rules(pred).is_empty() {
        return format!("This {kind} example is **not covered**, since {} has no rules yet.", code(pred));
    }
    let snapshot = &snapshot.within_time_limit();
    match paragraphs(snapshot, pred, label, row) {
        Ok(paragraphs) => paragraphs.join("\n\n"),
        Err(why) => {
            format!("Whether this {kind} example is covered is **unknown**, since {}.", Stuck::Interrupted(why))
        }
    }
}

fn paragraphs(snapshot: &Snapshot, pred: Pred, label: Label, row: &[Term]) -> Result<Vec<String>, Interruption> {
    let places = Examples::listed(snapshot.program(), pred, &snapshot.interrupt)?.class_places;
    let paragraphs = if label.is_positive() && !places.is_empty() {
        of_row(snapshot, pred, &places, row)?
    } else {
        of_labelled(snapshot, pred, label, row)?
    };
    // An interrupted search for the reason finds a false one.
    snapshot.interrupt.check()?;
    Ok(paragraphs)
}

fn of_labelled(snapshot: &Snapshot, pred: Pred, label: Label, row: &[Term]) -> Result<Vec<String>, Interruption> {
    let coverage = snapshot.program().coverage(pred, &Relation::from_rows(pred.arity, [row]), &snapshot.interrupt)?;
    let (kind, is_covered) = (label.in_words(), coverage.theory.count() > 0);
    let judged = if is_covered == label.is_positive() { "which is right" } else { "which is wrong" };
    let mut paragraphs = vec![match coverage.theory.stuck {
        Some((_, why)) => format!("Whether this {kind} example is covered is **unknown**, since {}.", text(why)),
        None => format!("This {kind} example is **{}covered**, {judged}.", if is_covered { "" } else { "not " }),
    }];
    if is_covered {
        let rules = snapshot.problem().rules(pred).iter().zip(&coverage.rules);
        let covering = rules.filter(|(_, covered)| covered.count() > 0).take(RULES);
        paragraphs.push("Covered by:".into());
        paragraphs.push(code_block(covering.map(|(rule, _)| rule.text()).join("\n")));
        paragraphs.extend(proof(snapshot, pred, row));
    } else {
        paragraphs.extend(failures(snapshot, pred, row));
    }
    Ok(paragraphs)
}

fn of_row(snapshot: &Snapshot, pred: Pred, places: &[usize], row: &[Term]) -> Result<Vec<String>, Interruption> {
    let rows = Relation::from_rows(pred.arity, [row]);
    let decisions = snapshot.program().decide(pred, &rows, places, &snapshot.interrupt)?;
    if let Some((_, why)) = decisions.right.theory.stuck {
        return Ok(vec![format!("This example's class is **unknown**, since {}.", text(why))]);
    }
    let Some((class, rule)) = decisions.classes[0].zip(decisions.rule(0)) else {
        return Ok([vec!["This example gets **no class**.".into()], failures(snapshot, pred, row)].concat());
    };
    let judged = if class == places.class(row) { "right" } else { "wrong" };
    let mut paragraphs = vec![
        format!("This example gets the class {}, which is **{judged}**.", code(class)),
        "Decided by:".into(),
        code_block(snapshot.problem().rules(pred)[rule].text()),
    ];
    paragraphs.extend(proof(snapshot, pred, &places.with_class(row, class)));
    Ok(paragraphs)
}

fn proof(snapshot: &Snapshot, pred: Pred, row: &[Term]) -> Option<String> {
    let proof = snapshot.program().proof(pred, row, &snapshot.interrupt).ok()??;
    Some(format!("Proof:\n\n{}", code_block(proof_text(&proof))))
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
    let mut lines = lines.collect_vec();
    if steps.len() > STEPS {
        lines.push(format!("% and {} more steps", steps.len() - STEPS));
    }
    lines.join("\n")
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

fn failures(snapshot: &Snapshot, target: Pred, row: &[Term]) -> Vec<String> {
    let Some(first) = &snapshot.program().why_not(target, row, &snapshot.interrupt) else {
        return vec!["No rule's head matches it.".into()];
    };
    let paragraphs =
        failure_steps(snapshot.problem(), target, first).enumerate().map(|(depth, (pred, failure, steps))| {
            let subject = if depth == 0 { "The closest rule".into() } else { format!("In turn, {}", code(pred)) };
            format!("{subject} {} at {}:\n\n{}", verb(failure), code(filled(&failure.failed)), code_block(steps))
        });
    paragraphs.collect()
}
