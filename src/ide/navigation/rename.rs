//! Renames a predicate, type, constant or variable in every file, or says why that would change a problem.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::occurrence::{Occurrence, Symbol, occurrence_at, occurrences};
use super::references::{everywhere, highlights};
use crate::data::{Label, Pred, Term};
use crate::ide::{FileEdits, Snapshot};
use crate::problem::{Block, ImportKind, Place, Problem, Shape};
use crate::prove::Interrupt;
use crate::syntax::{Other, Span, Token, parse_term, tokens};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RenameError {
    #[error("only a predicate, type, constant or variable can be renamed")]
    NotAName,
    #[error("`{0}` is not defined in this problem")]
    Undefined(Pred),
    #[error("the new name is empty")]
    Empty,
    #[error("`{0}` is a symbol; choose a name with a letter or a digit")]
    Symbolic(String),
    #[error("`{0}/1` marks examples; choose another name")]
    MarksExamples(Term),
    #[error("`{name}` is already used, at {place}")]
    Taken { name: Term, place: String },
    #[error("`{name}` is in a statement with a syntax error, at {place}; fix that first")]
    InBrokenStatement { name: Term, place: String },
    #[error("`{name}` comes from {place}, which foil does not edit")]
    Foreign { name: Term, place: String },
    #[error("{} shares a file with this problem, and there {why}", .main.display())]
    InOtherProblem { main: PathBuf, why: Box<RenameError> },
    #[error("a variable's name is one word that starts with a capital or `_`")]
    NotAVariable,
    #[error("each `_` is a variable of its own; choose a name")]
    Anonymous,
    #[error("this rule already has a variable `{0}`")]
    VariableTaken(String),
    #[error("the rename was cancelled")]
    Cancelled,
}

/// The name that a rename here would change.
pub fn renamed_span(snapshot: &Snapshot, offset: u32) -> Result<Span, RenameError> {
    Ok(renamable(snapshot, offset)?.0.span)
}

pub fn rename(snapshot: &Snapshot, offset: u32, new_name: &str) -> Result<Vec<FileEdits>, RenameError> {
    let new_name = new_name.trim();
    let (Occurrence { symbol, .. }, old) = renamable(snapshot, offset)?;
    if let Symbol::Variable(_) = symbol {
        return Ok(FileEdits::group(snapshot.problem(), rename_variable(snapshot, offset, old, new_name)?));
    }
    if new_name.is_empty() {
        return Err(RenameError::Empty);
    }
    let new = read_name(new_name).unwrap_or_else(|| Term::atom(new_name));
    if new == old {
        return Ok(Vec::new());
    }
    // Only a word is sure to read the same in every position.
    if !new.to_string().starts_with(|c: char| c.is_alphabetic() || c == '\'') {
        return Err(RenameError::Symbolic(new_name.into()));
    }
    let mut files = Renaming { symbol, old, new }.in_workspace(snapshot)?;
    snapshot.interrupt.check().map_err(|_| RenameError::Cancelled)?;
    files.iter_mut().for_each(restamp_blocks);
    Ok(files)
}

struct Renaming {
    symbol: Symbol,
    old: Term,
    new: Term,
}

impl Renaming {
    /// A problem that reads a changed file must change too, and so in turn must those that share its files.
    fn in_workspace(&self, snapshot: &Snapshot) -> Result<Vec<FileEdits>, RenameError> {
        let mut files = BTreeMap::new();
        let mut changed = merge(&mut files, self.in_problem(snapshot.problem(), &snapshot.interrupt)?);
        while !changed.is_empty() {
            for problem in snapshot.workspace.problems_with(&std::mem::take(&mut changed), &snapshot.interrupt) {
                if Arc::ptr_eq(&problem, snapshot.problem()) {
                    continue;
                }
                let main = problem.sources[0].path.clone();
                let found = self.in_problem(&problem, &snapshot.interrupt);
                let found = found.map_err(|why| RenameError::InOtherProblem { main, why: Box::new(why) })?;
                changed.extend(merge(&mut files, found));
            }
        }
        Ok(files.into_values().collect())
    }

    fn in_problem(&self, problem: &Problem, interrupt: &Interrupt) -> Result<Vec<FileEdits>, RenameError> {
        let Renaming { symbol, old, new } = *self;
        if let Some(place) = broken_mention(problem, old) {
            let place = problem.describe(place);
            return Err(RenameError::InBrokenStatement { name: old, place });
        }
        let (mut edits, written) = (Vec::new(), new.to_string());
        for symbol in with_twin(problem, symbol) {
            let renamed = with_name(symbol, new);
            if let Some(taken) = with_twin(problem, renamed).iter().find_map(|&taken| everywhere(problem, taken).next())
            {
                return Err(RenameError::Taken { name: new, place: problem.describe(taken.place) });
            }
            if matches!(renamed, Symbol::Predicate(pred) if pred.arity == 1 && Label::named(new).is_some()) {
                return Err(RenameError::MarksExamples(new));
            }
            for found in everywhere(problem, symbol).take_while(|_| interrupt.check().is_ok()) {
                if !problem.sources[found.place.file].document.is_foreign() {
                    edits.push((found.place, written.clone()));
                } else if !is_named_by_directive(problem, symbol) {
                    return Err(RenameError::Foreign { name: old, place: problem.describe(found.place) });
                }
            }
        }
        Ok(FileEdits::group(problem, edits))
    }
}

/// Returns the files that had no edit before.
fn merge(files: &mut BTreeMap<PathBuf, FileEdits>, more: Vec<FileEdits>) -> Vec<PathBuf> {
    let mut added = Vec::new();
    for file in more {
        if let Some(known) = files.get_mut(&file.source.path) {
            known.edits = std::mem::take(&mut known.edits).into_iter().merge(file.edits).dedup().collect();
        } else {
            added.push(file.source.path.clone());
            files.insert(file.source.path.clone(), file);
        }
    }
    added
}

/// The occurrence under the cursor and its name.
fn renamable(snapshot: &Snapshot, offset: u32) -> Result<(Occurrence, Term), RenameError> {
    let occurrence = occurrence_at(snapshot, offset).ok_or(RenameError::NotAName)?;
    let problem = snapshot.problem();
    let has_mode = |pred| problem.declarations().any(|known| known.mode.pred() == pred);
    match occurrence.symbol {
        Symbol::Predicate(pred) if !problem.predicates.contains_key(&pred) && !has_mode(pred) => {
            Err(RenameError::Undefined(pred))
        }
        Symbol::Predicate(Pred { name, .. }) | Symbol::Type(name) | Symbol::Constant(name) | Symbol::Variable(name)
            if name.as_atom().is_some() =>
        {
            Ok((occurrence, name))
        }
        _ => Err(RenameError::NotAName),
    }
}

fn rename_variable(
    snapshot: &Snapshot,
    offset: u32,
    old: Term,
    name: &str,
) -> Result<Vec<(Place, String)>, RenameError> {
    let found = highlights(snapshot, offset);
    if tokens(name).next() != Some((Token::Variable, Span::new(0, name.len()))) {
        return Err(RenameError::NotAVariable);
    }
    if name == "_" && found.len() > 1 {
        return Err(RenameError::Anonymous);
    }
    let (new, statement) = (Term::atom(name), snapshot.document().statement_at(offset));
    let mut all = statement.into_iter().flat_map(|statement| occurrences(snapshot.problem(), snapshot.file, statement));
    if new != old && all.any(|other| other.symbol == Symbol::Variable(new)) {
        return Err(RenameError::VariableTaken(name.into()));
    }
    Ok(found.into_iter().map(|found| (found.place, name.into())).collect())
}

/// An atom, plain or in quotes.
fn read_name(text: &str) -> Option<Term> {
    parse_term(text).ok()?.to_term().filter(|term| term.as_atom().is_some())
}

/// A unary predicate with a type's name lists that type's constants, so the two keep one name.
fn with_twin(problem: &Problem, symbol: Symbol) -> Vec<Symbol> {
    match symbol {
        Symbol::Type(name) | Symbol::Predicate(Pred { name, arity: 1 }) => {
            let (pred, ty) = (Pred { name, arity: 1 }, Symbol::Type(name));
            let mut twins = vec![symbol, ty];
            if problem.predicates.contains_key(&pred) {
                twins.push(Symbol::Predicate(pred));
            }
            twins.into_iter().unique().collect()
        }
        _ => vec![symbol],
    }
}

fn with_name(symbol: Symbol, name: Term) -> Symbol {
    match symbol {
        Symbol::Predicate(pred) => Symbol::Predicate(Pred { name, ..pred }),
        Symbol::Type(_) => Symbol::Type(name),
        _ => Symbol::Constant(name),
    }
}

/// A table's whole rows take their name from `table_file`, and nothing else in the table depends on it.
fn is_named_by_directive(problem: &Problem, symbol: Symbol) -> bool {
    let tables = problem.imports.iter().filter(|(import, ..)| matches!(import.kind, ImportKind::Table { .. }));
    let mut schemas = tables.filter_map(|&(.., file)| file).flat_map(|file| &problem.sources[file].tables);
    schemas.any(|schema| schema.shape == Shape::Rows && symbol == Symbol::Predicate(schema.pred()))
}

fn broken_mention(problem: &Problem, name: Term) -> Option<Place> {
    problem.sources.iter().enumerate().find_map(|(file, source)| {
        let mut broken = source.document.others().filter(|(_, other)| **other == Other::Broken);
        let mentions = |span: Span| {
            let text = source.document.slice(span);
            tokens(&text).any(|(_, word)| read_name(&text[word.range()]) == Some(name))
        };
        broken.find(|&(span, _)| mentions(span)).map(|(span, _)| Place { file, span })
    })
}

/// Learning again would give the new name too, so a renamed rule in a learned block stays the learner's.
fn restamp_blocks(FileEdits { source, edits }: &mut FileEdits) {
    let document = &source.document;
    let renamed = |part: Span| {
        let first_at = |offset| edits.partition_point(|(span, _)| span.start < offset);
        let mut text = document.slice(part);
        for (span, name) in edits[first_at(part.start)..first_at(part.end)].iter().rev() {
            text.replace_range(span.shifted(-i64::from(part.start)).range(), name);
        }
        text
    };
    let stamps = Block::all_in(document, 0).iter().filter_map(|block| block.restamp(document, renamed)).collect_vec();
    edits.extend(stamps);
    edits.sort();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    fn renamed(text: &str, name: &str) -> String {
        let fixture = Fixture::new(text);
        rename(&fixture.snapshot, fixture.offset, name)
            .map_or_else(|refusal| refusal.to_string(), |files| fixture.edited(&fixture.placed(files)))
    }

    #[test]
    fn a_predicate_is_renamed_across_includes() {
        assert_eq!(
            renamed(":- modeb(p$0(+a, -a)). :- include(b).\n%- b\np(p, 1). p(1). q(X) :- \\+ p(X, _). % p", "r"),
            "%- main.foil\n:- modeb(r(+a, -a)). :- include(b).\n%- b\nr(p, 1). p(1). q(X) :- \\+ r(X, _). % p",
        );
    }

    #[test]
    fn a_type_and_its_predicate_keep_one_name() {
        assert_eq!(renamed(":- modeh(t(+$0a)). a(a). a(1, 2).", "b"), ":- modeh(t(+b)). b(a). a(1, 2).");
        assert_eq!(renamed(":- modeh(t(+a)). $0a(a).", "b"), ":- modeh(t(+b)). b(a).");
    }

    #[test]
    fn a_constant_is_quoted_if_it_needs_to_be() {
        assert_eq!(renamed("p($0ann, ['ann']).", "Ann O'Day"), "p('Ann O\\'Day', ['Ann O\\'Day']).");
        assert_eq!(renamed("p($0ann).", "'Ann'"), "p('Ann').");
    }

    #[test]
    fn a_variable_is_renamed_in_its_rule() {
        assert_eq!(renamed("p(A) :- q($0A, B). r(A).", "Who"), "p(Who) :- q(Who, B). r(A).");
    }

    #[test]
    fn a_rename_that_would_change_the_meaning_is_refused() {
        for (text, name, refusal) in [
            ("$0p(a).\nq(b).", "q", "`q` is already used, at main.foil:2"),
            ("p($0a, b).", "b", "`b` is already used, at main.foil:1"),
            (":- modeh(t(+$0a)). b(1).", "b", "`b` is already used, at main.foil:1"),
            ("$0p(a).", "pos", "`pos/1` marks examples; choose another name"),
            ("$0p(a).", "-", "`-` is a symbol; choose a name with a letter or a digit"),
            ("p($0A, B).", "B", "this rule already has a variable `B`"),
            ("p($0A, A).", "_", "each `_` is a variable of its own; choose a name"),
            ("p($0A).", "a", "a variable's name is one word that starts with a capital or `_`"),
            ("p(L) :- $0length(L, 2).", "size", "`length/2` is not defined in this problem"),
            ("p($01).", "one", "only a predicate, type, constant or variable can be renamed"),
            ("$0p(a).\np(b c).", "q", "`p` is in a statement with a syntax error, at main.foil:2; fix that first"),
        ] {
            assert_eq!(renamed(text, name), refusal);
        }
    }

    #[test]
    fn a_learned_block_stays_the_learners() {
        let data = Problem::from_text("").data_fingerprint();
        let block = Block::text(Pred::new("t", 1), data, "% 1/1\nt(A) :- p(A).");
        for before in ["pos($0t(a)). p(a).", "pos(t(a)). $0p(a)."] {
            let after = Problem::from_text(&renamed(&format!("{before}\n{block}\n"), "new"));
            assert!(after.blocks[0].is_intact && after.rules(after.targets[0])[0].learned);
        }
    }
}
