//! "Why not my rule?"

use std::sync::Arc;

use super::Reply;
use super::figures::{NOT_COUNTED, counted};
use super::theory_rule::{RuleInFile, goal_text, rule_at};
use crate::check::why_breached;
use crate::data::Clause;
use crate::ide::{Snapshot, Tally};
use crate::learn::{self, Counts, Figures, Run, Theory};
use crate::problem::{Problem, conform};
use crate::prove::Program;
use crate::syntax::plural;

/// Names what shuts the rule out. If nothing does, learns without the hand-written rules, and compares.
pub fn explain(snapshot: &Snapshot, offset: u32) -> Option<Reply> {
    let found = rule_at(snapshot, offset)?;
    let Some(tally) = snapshot.tally(found.target) else {
        return Some(Reply::saying(format!("This rule was {NOT_COUNTED}.")));
    };
    let counts = tally.training.counts(Some(found.position));
    let message = match breach(snapshot, found).or_else(|| limit(snapshot.problem(), &found.rule.clause, counts)) {
        Some(why) => format!("This rule cannot be learned: {why}."),
        None => compare(snapshot, &tally, found, counts)?,
    };
    Some(Reply::saying(message))
}

fn breach(snapshot: &Snapshot, RuleInFile { rule, .. }: RuleInFile) -> Option<String> {
    let bias = snapshot.bias()?;
    let breach = conform(&rule.clause, &bias.heads, &bias.body).err()?;
    let goal = goal_text(rule, breach.goal.map_or(&rule.clause.head, |at| &rule.clause.body[at]));
    let under = if bias.inferred { " under the inferred modes" } else { "" };
    Some(format!("at {goal}, {}{under}", why_breached(rule, &breach)))
}

fn limit(problem: &Problem, clause: &Clause, Counts { positives, negatives }: Counts) -> Option<String> {
    let (settings, precision) = (&problem.settings, positives as f64 / (positives + negatives) as f64);
    let negates =
        clause.body.iter().any(|goal| goal.negated().is_some() || matches!(goal.name.as_atom(), Some("\\==" | "\\=")));
    let noise = settings.noise.unwrap_or(usize::MAX);
    let min_precision = settings.min_precision.unwrap_or(0.0);
    let reasons = [
        (positives == 0, "it covers no positive".into()),
        (
            clause.body.len() > settings.max_body,
            format!("it has {} literals, and max_body is {}", clause.body.len(), settings.max_body),
        ),
        (
            clause.var_count > settings.max_vars,
            format!("it has {} variables, and max_vars is {}", clause.var_count, settings.max_vars),
        ),
        (negates && !settings.negation, "it uses negation, which is set to false".into()),
        (
            positives < settings.min_positives,
            format!("it covers {}, and min_positives is {}", plural(positives, "positive"), settings.min_positives),
        ),
        (negatives > noise, format!("it covers {}, and noise is {noise}", plural(negatives, "negative"))),
        (precision < min_precision, format!("its precision is {precision:.2}, and min_precision is {min_precision}")),
    ];
    reasons.into_iter().find(|(applies, _)| *applies).map(|(_, why)| why)
}

fn compare(snapshot: &Snapshot, tally: &Tally, found: RuleInFile, counts: Counts) -> Option<String> {
    let (theory, own) = (learn_afresh(snapshot, found)?, &found.rule.clause);
    let clauses = theory.clauses();
    if clauses.iter().any(|clause| clause.subsumes(own) && own.subsumes(clause)) {
        return Some("The learner does choose this rule, when it starts without hand-written ones.".into());
    }
    let program = snapshot.program().with_theory(found.target, &clauses);
    let interrupt = snapshot.within_time_limit().interrupt;
    let Ok(learned) = Figures::count(&program, found.target, &tally.training.examples, &interrupt) else {
        return Some(format!("The modes allow this rule, but the learner's own were {NOT_COUNTED}."));
    };
    let [own_right, own_wrong] = tally.training.sides().map(|(coverage, _)| coverage.of(Some(found.position)));
    let gained = own_right.proved.difference_count(&learned.right.theory.proved);
    let lost = own_wrong.proved.difference_count(&learned.wrong.theory.proved);
    let overlap = |&rule: &usize| learned.right.rules[rule].proved().filter(|&at| own_right.proved[at]).count();
    let rival = (0..clauses.len()).rev().max_by_key(overlap);
    let change =
        format!("adding it would bring {} and {}", plural(gained, "more positive"), plural(lost, "more negative"));
    Some(match (rival, theory.stopped) {
        (_, Some(stop)) => format!("The modes allow this rule, but learning was {stop} before it was found."),
        (Some(rival), _) if gained == 0 => {
            let theirs = learned.counts(Some(rival));
            let same = if theirs == counts { "the same counts".into() } else { counted(tally, theirs) };
            format!(
                "The learner needs no such rule: it chooses {} ({same}), and {change}.",
                clauses[rival].to_string().trim_end_matches('.')
            )
        }
        _ if gained <= lost => format!("The learner does better without this rule: {change}."),
        _ => format!("The search missed this rule or found it too long for its worth: {change}. Learning keeps it."),
    })
}

fn learn_afresh(snapshot: &Snapshot, found: RuleInFile) -> Option<Theory> {
    let mut problem = Problem::clone(snapshot.problem());
    problem.predicate_mut(found.target).rules.clear();
    let program = Program::new(Arc::new(problem), Some(snapshot.program()));
    learn::learn(&program, &[found.target], &Run { interrupt: snapshot.interrupt.clone(), ..Run::default() }).pop()
}
