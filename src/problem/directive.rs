//! What each directive means. None is ever run.

use std::path::Path;

use super::LoadError;
use super::mode::ModeError;
use super::{Import, ImportKind, ModeDeclaration, Place, Problem, SettingError};
use crate::data::{Pred, Term, Value};
use crate::syntax::{Node, NodeKind, Span};

/// Each directive's name, an example, and what it does.
pub const DIRECTIVES: &[(&str, &str, &str)] = &[
    ("modeh", "modeh(daughter(+person, +person))", "Declares a target: a predicate to learn rules for."),
    ("modeb", "modeb(parent(+person, -person))", "Declares a way to use a predicate in a rule's body."),
    ("set", "set(max_body, 4)", "Changes a setting."),
    ("continuous", "continuous(price)", "Gives a type's numbers thresholds and comparisons."),
    ("include", "include('facts.pl')", "Reads another file, relative to this one, in the same syntax."),
    ("table_file", "table_file(passenger, 'titanic.csv')", "Reads the rows of a CSV or TSV file as facts."),
    ("import", "import(aleph, 'trains.b')", "Reads another system's problem, or a database."),
    ("dynamic", "dynamic(likes/2)", "Declares a predicate that may have no clauses."),
    ("discontiguous", "discontiguous(likes/2)", "Accepted for Prolog's sake. Clauses may always be in any order."),
    ("table", "table(path/2)", "Marks a recursive predicate that Prolog should table."),
    ("style_check", "style_check(-singleton)", "Accepted for Prolog's sake, and ignored."),
    (
        "use_module",
        "use_module(library(lists))",
        "Accepted for a library, and ignored. The list predicates are built in.",
    ),
];

#[derive(Clone)]
pub struct Directive {
    /// The whole statement.
    pub place: Place,
    /// What follows `:-`.
    pub goal: Node,
}

#[derive(Clone, Debug)]
pub struct Rejected {
    /// The part at fault.
    pub place: Place,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    MalformedMode(ModeError),
    /// With the directive's name.
    MalformedDirective(&'static str),
    UnknownDirective,
    /// With the key.
    Setting(String, SettingError),
    Unreadable(LoadError),
    CircularImport,
    ImportsTooDeep,
    /// The place is the variable.
    VariableInExample,
    /// A variable, number, string, list, conjunction or grammar rule where a head should be.
    NotAClause,
}

type Read<T> = Result<T, (Span, Reason)>;

impl Problem {
    /// Takes in one directive. Returns what it imports, with the place of the file's name.
    pub(super) fn read_directive(&mut self, goal: &Node, place: Place) -> Read<Option<(Import, Span)>> {
        let unknown = (goal.span, Reason::UnknownDirective);
        let (name, args) = goal.as_named().ok_or(unknown.clone())?;
        let malformed = |node: &Node| (node.span, Reason::MalformedDirective(name));
        let import = |file: &Node, kind| {
            let Some(Value::Atom(path) | Value::Str(path)) = file.to_term().map(Term::value) else {
                return Err(malformed(file));
            };
            let folder = self.sources[place.file].path.parent().unwrap_or(Path::new(""));
            Ok(Some((Import { path: folder.join(path), kind }, file.span)))
        };
        match (name, args) {
            ("include", [file]) => return import(file, ImportKind::Include),
            ("table_file" | "import", [first, file, options @ ..]) if options.len() <= 1 => {
                let atom = first.to_term().filter(|atom| atom.as_atom().is_some()).ok_or_else(|| malformed(first))?;
                let list = |node: &Node| Some(node.to_term()?.unlist()).filter(|(_, tail)| *tail == Term::NIL);
                let options =
                    options.first().map_or(Ok(Vec::new()), |node| Ok(list(node).ok_or_else(|| malformed(node))?.0))?;
                let kind = match name {
                    "import" => ImportKind::Foreign { format: atom, options },
                    _ => ImportKind::Table { name: atom, options },
                };
                return import(file, kind);
            }
            ("modeh" | "modeb", [recall @ .., atom]) if recall.len() <= 1 => {
                let is_recall = |term: Term| term.as_int().is_some_and(|n| n > 0) || term.as_atom() == Some("*");
                if let Some(recall) = recall.iter().find(|recall| !recall.to_term().is_some_and(is_recall)) {
                    return Err((recall.span, Reason::MalformedMode(ModeError::BadRecall)));
                }
                let mode =
                    ModeDeclaration::read(atom, place).map_err(|(span, why)| (span, Reason::MalformedMode(why)))?;
                if name == "modeh" { &mut self.head_modes } else { &mut self.body_modes }.push(mode);
            }
            ("modeh" | "modeb", _) => {
                return Err((goal.span, Reason::MalformedMode(ModeError::NotOneAtom)));
            }
            ("set", [key_node, value]) => {
                let key = key_node.to_term().and_then(Term::as_atom).ok_or_else(|| malformed(key_node))?;
                self.settings.set(key, value.to_term().unwrap_or(Term::NIL)).map_err(|error| {
                    let span = if error == SettingError::UnknownKey { key_node.span } else { value.span };
                    (span, Reason::Setting(key.into(), error))
                })?;
            }
            ("continuous", [ty]) => self.continuous.push(ty.to_term().ok_or_else(|| malformed(ty))?),
            ("dynamic" | "discontiguous" | "table", [_, ..]) => {
                let parts = args.iter().flat_map(|arg| match &arg.kind {
                    NodeKind::List { items, .. } => items.iter().collect(),
                    _ => arg.conjuncts(),
                });
                for part in parts {
                    let predicate = self.predicate_mut(part.as_indicator().ok_or_else(|| malformed(part))?);
                    *if name == "table" { &mut predicate.tabled } else { &mut predicate.declared } = true;
                }
            }
            ("style_check", [_]) => {}
            ("use_module", [module, ..]) if matches!(module.as_named(), Some(("library", [_]))) => {}
            _ if name != "use_module" && DIRECTIVES.iter().any(|&(known, ..)| known == name) => {
                return Err(malformed(goal));
            }
            _ => return Err(unknown),
        }
        Ok(None)
    }
}

/// The most arguments that `name/arity` may give.
const MAX_ARITY: usize = 1 << 16;

impl Node {
    /// Reads `name/arity`.
    pub fn as_indicator(&self) -> Option<Pred> {
        let ("/", [name, arity]) = self.as_named()? else { return None };
        let arity = usize::try_from(arity.to_term()?.as_int()?).ok().filter(|&arity| arity <= MAX_ARITY)?;
        Some(Pred { name: name.to_term().filter(|name| name.as_atom().is_some())?, arity })
    }
}
