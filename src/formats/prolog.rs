//! Prolog files as Aleph and Popper load them: with the files that they consult.

use std::path::{Path, PathBuf};

use super::Files;
use super::ReadError;
use super::request::Request;
use super::statements::{Statements, compound, malformed};
use crate::data::{Label, Term, Value};
use crate::problem::Source;
use crate::syntax::{Document, Item, Node, NodeKind, Other, Span, Statement};

/// Far more than any problem has. It bounds what a folder of files that consult each other can cost.
const MAX_FILES: usize = 1000;

pub(super) struct PrologFile {
    pub path: PathBuf,
    pub document: Document,
    /// What its facts are, if they are examples.
    pub label: Option<Label>,
    pub out: Statements,
}

impl PrologFile {
    pub fn read(request: &mut Request, path: &Path, label: Option<Label>) -> Result<PrologFile, ReadError> {
        let document = Document::parse(request.text(path)?);
        let mut out = Statements::default();
        document.mistakes().for_each(|mistake| out.report(mistake));
        Ok(PrologFile { path: Files::identity(path), document, label, out })
    }

    /// Reads `path` and whatever it consults, directly or not, unless they are among `files` already.
    pub fn consult(
        request: &mut Request,
        path: &Path,
        label: Option<Label>,
        files: &mut Vec<PrologFile>,
    ) -> Result<(), ReadError> {
        let mut next = files.len();
        files.push(PrologFile::read(request, path, label)?);
        while let Some(file) = files.get(next) {
            let folder = file.path.parent().unwrap_or(Path::new("")).to_owned();
            let names: Vec<(Span, &str)> =
                file.directives().flat_map(|goal| consulted(&goal).unwrap_or_default()).collect();
            for (span, name) in names {
                let candidates = [format!("{name}.pl"), name.to_owned()].map(|name| folder.join(name));
                let path = candidates.iter().find(|path| request.has_file(path)).unwrap_or(&candidates[1]);
                let identity = Files::identity(path);
                if files.iter().any(|file| file.path == identity) {
                    continue;
                }
                let read = if files.len() < MAX_FILES {
                    PrologFile::read(request, path, label)
                } else {
                    Err(ReadError::TooManyFiles { limit: MAX_FILES })
                };
                match read {
                    Ok(file) => files.push(file),
                    Err(why) => files[next].out.report(malformed(span, format!("cannot consult {why}"))),
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// Each goal of each directive.
    pub fn directives(&self) -> impl Iterator<Item = Node> {
        self.trees()
            .flat_map(|node| node.directive_goals().unwrap_or_default().into_iter().cloned().collect::<Vec<_>>())
    }

    /// The statements that are not ground facts.
    pub fn trees(&self) -> impl Iterator<Item = Node> {
        self.document.others().filter_map(|(span, other)| match other {
            Other::Term(node) => Some(node.clone().shifted(span.start.into())),
            _ => None,
        })
    }

    pub fn finish(self) -> Source {
        self.out.finish(&self.path, self.document.text().clone())
    }
}

/// The first file, with the others as its companions.
pub(super) fn as_one(sources: impl IntoIterator<Item = Source>) -> Source {
    let mut sources = sources.into_iter();
    let first = sources.next().expect("a problem has a file");
    Source { companions: sources.map(std::sync::Arc::new).collect(), ..first }
}

/// The files that a directive's goal loads, if it is one that loads files.
pub(super) fn consulted(goal: &Node) -> Option<Vec<(Span, &'static str)>> {
    let files = match goal.as_named() {
        Some(("consult" | "reconsult" | "ensure_loaded" | "include" | "load_files", [files, ..])) => files,
        Some(("use_module", [files, ..])) => files,
        None if matches!(goal.kind, NodeKind::List { .. }) => goal,
        _ => return None,
    };
    let items = if let NodeKind::List { items, .. } = &files.kind { &items[..] } else { std::slice::from_ref(files) };
    Some(items.iter().filter_map(|item| Some((item.span, file_name(item.to_term()?)?))).collect())
}

/// `facts`, `'data/facts.pl'` or `data/facts`, but not `library(lists)`.
pub(super) fn file_name(term: Term) -> Option<&'static str> {
    match term.value() {
        Value::Atom(name) | Value::Str(name) => Some(name),
        Value::Compound(slash, &[folder, name]) if slash.as_atom() == Some("/") => {
            Term::atom(&format!("{}/{}", file_name(folder)?, file_name(name)?)).as_atom()
        }
        _ => None,
    }
}

/// Copies a clause. With a `label`, a fact becomes an example.
pub(super) fn copy_clause(document: &Document, statement: Statement, label: Option<Label>, out: &mut Statements) {
    match (statement.item, label) {
        (Item::Row(kind, args), _) => out.row(statement.span, kind.pred.name, label.or(kind.label), args),
        (_, None) => document.tree(statement).into_iter().for_each(|node| out.term(node)),
        (_, Some(label)) => document
            .tree(statement)
            .into_iter()
            .for_each(|node| out.term(compound(label.name(), node.span, vec![node]))),
    }
}

/// Keeps one goal of a directive as it is.
pub(super) fn copy_directive(goal: &Node, out: &mut Statements) {
    out.term(compound(":-", goal.span, vec![goal.clone()]));
}
