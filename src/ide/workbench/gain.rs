//! Completion by gain: the literals that FOIL would weigh next in the rule being typed.

use std::time::Duration;

use itertools::Itertools;

use super::figures::brief;
use super::theory_rule::fresh_names;
use crate::data::{Clause, Term};
use crate::ide::Snapshot;
use crate::ide::navigation::{Completion, CompletionKind, Cursor};
use crate::learn::{self, Suggestion};
use crate::syntax::{Span, Token, parse_term, tokens, with_names};

/// The ordinary completions wait no longer than this for the gains.
const PATIENCE: Duration = Duration::from_secs(3);
const CLAUSES_KEPT: usize = 256;

/// The highest gain first. Empty unless a new goal of a theory rule starts at the cursor.
pub(in crate::ide) fn next_literals(snapshot: &Snapshot, cursor: &Cursor) -> Vec<Completion> {
    let Some((clause, names)) = clause_before(snapshot, cursor) else { return Vec::new() };
    let (interrupt, memo) = (snapshot.interrupt.within(PATIENCE), &snapshot.analysis.next_literals);
    memo.trim(CLAUSES_KEPT);
    let candidates =
        memo.get(clause.clone(), &interrupt, || Some(learn::next_literals(snapshot.program(), &clause, &interrupt)));
    let taken = cursor.variables.iter().map(|variable| variable.name.as_str()).collect_vec();
    let completion = |candidate: &Suggestion| {
        let detail = format!("gain {:.2} · {}", candidate.gain, brief(candidate.counts));
        let Suggestion { counts, gain, .. } = candidate;
        let help = format!(
            "Gains {gain:.3} bits, and leaves {} positive and {} negative examples.",
            counts.positives, counts.negatives
        );
        Some(Completion {
            help,
            ..Completion::new(written(candidate, &names, &taken)?, CompletionKind::Literal, detail)
        })
    };
    candidates.iter().flat_map(|all| all.iter()).filter_map(completion).collect()
}

/// The statement up to the `,` or `:-` before the cursor, with its variables' names.
fn clause_before(snapshot: &Snapshot, cursor: &Cursor) -> Option<(Clause, Vec<Term>)> {
    if !cursor.calls.is_empty() || cursor.has_arguments {
        return None;
    }
    let start = snapshot.document().statement_before(cursor.word.start)?.span.start;
    let text = snapshot.document().slice(Span { start, end: cursor.word.start });
    let (_, last) = tokens(&text).filter(|&(token, _)| token != Token::Comment).last()?;
    let before = matches!(&text[last.range()], "," | ":-").then(|| &text[..last.start as usize])?;
    parse_term(before).ok()?.to_clause().filter(|(clause, _)| snapshot.problem().targets.contains(&clause.head.pred()))
}

/// `None` if it needs a variable that has no name.
fn written(candidate: &Suggestion, own: &[Term], taken: &[&str]) -> Option<String> {
    let (mut names, mut fresh) = (rustc_hash::FxHashMap::default(), fresh_names(taken));
    for goal in &candidate.goals {
        let vars = goal.variables();
        for &var in &vars {
            let is_anonymous = goal.negated().is_some() && vars.iter().filter(|&&other| other == var).count() == 1;
            match own.get(var) {
                Some(&Term::UNDERSCORE) => return None,
                Some(name) => names.entry(var).or_insert(name.as_atom()?.to_owned()),
                None => names
                    .entry(var)
                    .or_insert_with(|| if is_anonymous { "_".into() } else { fresh.next().unwrap_or_default() }),
            };
        }
    }
    Some(candidate.goals.iter().map(|goal| with_names(goal, &|var| names[&var].clone())).join(", "))
}
