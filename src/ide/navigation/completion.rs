//! What may be typed at the cursor, most likely first.

use itertools::Itertools;

use super::constants::{self, MAX_CONSTANTS};
use super::cursor::{Cursor, StatementPart};
use super::outline::{declared_types, summary};
use super::types::Types;
use super::{help, paths, tables};
use crate::data::{Label, Pred, Term};
use crate::ide::{Snapshot, markdown, workbench};
use crate::problem::{DIRECTIVES, SETTINGS, Sign};
use crate::prove::{builtins, goal_arguments};
use crate::syntax::{Span, variable_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Target,
    Predicate,
    /// A whole literal, ranked by its gain.
    Literal,
    Type,
    Constant,
    Variable,
    Keyword,
    Setting,
    File,
    Folder,
}

#[derive(Clone, Debug)]
pub struct Completion {
    /// Also the text to insert.
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// In Markdown.
    pub help: String,
    /// What to insert before the label, and after it as a snippet, in an editor that takes snippets.
    pub frame: Option<(&'static str, String)>,
}

pub struct Completions {
    /// The text that any of them replaces.
    pub span: Span,
    pub items: Vec<Completion>,
    /// Whether typing more may bring others.
    pub is_partial: bool,
}

impl Completion {
    pub fn new(label: impl ToString, kind: CompletionKind, detail: impl ToString) -> Completion {
        Completion { label: label.to_string(), kind, detail: detail.to_string(), help: String::new(), frame: None }
    }
}

/// `unasked` says that punctuation was typed. Then there is an answer only where a name must come next.
pub fn completions(snapshot: &Snapshot, offset: u32, unasked: bool) -> Option<Completions> {
    let cursor = Cursor::at(snapshot.document(), offset)?;
    if !cursor.in_quotes && cursor.typed.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let opens = cursor.in_quotes || cursor.previous.as_deref() == Some("(");
    if unasked && !(opens || cursor.part == StatementPart::Directive && !cursor.calls.is_empty()) {
        return None;
    }
    if let Some(found) = paths::completions(snapshot, &cursor, offset) {
        return Some(found);
    }
    let types = &Types::of(snapshot);
    let is_goal = |(name, position): (&str, usize)| {
        (position + 1..position + 4).any(|arity| goal_arguments(Pred::new(name, arity)).any(|(at, _)| at == position))
    };
    let is_example = |(name, _): (&str, usize)| cursor.calls.len() == 1 && Label::named(Term::atom(name)).is_some();
    let mut items = match (cursor.part, cursor.argument()) {
        (StatementPart::Directive, _) => in_directive(snapshot, types, &cursor),
        (StatementPart::Head, None) => statement_starts(snapshot, types),
        (StatementPart::Head, Some(argument)) if is_example(argument) => {
            predicates(snapshot, types, true, placeholders)
        }
        (StatementPart::Body, argument) if argument.is_none_or(is_goal) => {
            let by_gain = workbench::next_literals(snapshot, &cursor);
            [
                by_gain,
                predicates(snapshot, types, false, placeholders),
                variables(types, &cursor, &[]),
                built_in(&cursor.typed),
            ]
            .concat()
        }
        (_, argument) => argument.map_or(Vec::new(), |argument| in_argument(snapshot, types, &cursor, argument)),
    };
    if cursor.has_arguments {
        items.iter_mut().for_each(|item| item.frame = None);
    }
    let is_partial = items.iter().filter(|item| item.kind == CompletionKind::Constant).count() >= MAX_CONSTANTS;
    Some(Completions { span: cursor.word, items, is_partial })
}

fn statement_starts(snapshot: &Snapshot, types: &Types) -> Vec<Completion> {
    let labels = Label::ALL.map(|label| Completion {
        frame: Some(("", "($1).".into())),
        ..Completion::new(label.name(), CompletionKind::Keyword, format!("a {} example", label.in_words()))
    });
    predicates(snapshot, types, false, placeholders).into_iter().chain(labels).chain(directives(":- ")).collect()
}

fn directives(before: &'static str) -> impl Iterator<Item = Completion> {
    DIRECTIVES.iter().map(move |&(name, example, help)| Completion {
        help: help.into(),
        frame: Some((before, if name == "include" { "('$1')." } else { "($1)." }.into())),
        ..Completion::new(name, CompletionKind::Keyword, example)
    })
}

fn in_directive(snapshot: &Snapshot, types: &Types, cursor: &Cursor) -> Vec<Completion> {
    let problem = snapshot.problem();
    let type_names = || {
        let unary = problem
            .predicates
            .keys()
            .filter(|pred| pred.arity == 1 && !problem.targets.contains(pred))
            .map(|pred| pred.name);
        declared_types(problem).chain(unary).unique()
    };
    let is_signed = Sign::ALL.iter().any(|sign| cursor.previous.as_deref() == Some(sign.symbol()));
    let signed =
        |pred: Pred| (1..=pred.arity).map(|at| format!("{}${{{at}:type}}", if at == 1 { '+' } else { '-' })).collect();
    match (cursor.directive, &cursor.calls[..]) {
        (None, _) => directives("").collect(),
        (Some("modeh"), [_]) => {
            predicates(snapshot, types, true, |_, pred| (1..=pred.arity).map(|at| format!("+${{{at}:type}}")).collect())
        }
        (Some("modeb"), [_]) => predicates(snapshot, types, false, |_, pred| signed(pred)),
        (Some(name @ ("modeh" | "modeb" | "continuous")), [_, ..]) => {
            let signs = if is_signed || name == "continuous" { &[""][..] } else { &Sign::ALL.map(Sign::symbol) };
            let labels = type_names().cartesian_product(signs).map(|(ty, sign)| format!("{sign}{ty}"));
            labels.map(|label| Completion::new(label, CompletionKind::Type, "type")).collect()
        }
        (Some("table_file" | "import"), _) => tables::completions(snapshot, cursor),
        (Some("set"), [call]) => settings(call.earlier.first()),
        (Some("dynamic" | "discontiguous" | "table"), _) => {
            let all = problem.predicates.keys();
            all.map(|&pred| Completion::new(pred, CompletionKind::Predicate, summary(problem, pred))).collect()
        }
        _ => Vec::new(),
    }
}

/// The keys, or the values of the key that is already there.
fn settings(key: Option<&Option<String>>) -> Vec<Completion> {
    let Some(key) = key else {
        let keys = SETTINGS.iter().map(|setting| Completion {
            help: help::of_setting(setting),
            ..Completion::new(setting.key, CompletionKind::Setting, format!("default: {}", setting.values[0]))
        });
        return keys.collect();
    };
    let values =
        SETTINGS.iter().filter(|setting| Some(setting.key) == key.as_deref()).flat_map(|setting| setting.values);
    let value = |(at, value)| Completion::new(value, CompletionKind::Keyword, if at == 0 { "default" } else { "" });
    values.enumerate().map(value).collect()
}

/// `arguments` gives a snippet for each of a predicate's arguments.
fn predicates(
    snapshot: &Snapshot,
    types: &Types,
    targets_first: bool,
    arguments: impl Fn(&Types, Pred) -> Vec<String>,
) -> Vec<Completion> {
    let problem = snapshot.problem();
    let with_modes = problem.body_modes.iter().map(|declared| declared.mode.pred());
    let all = with_modes.chain(problem.predicates.keys().copied()).chain(problem.targets.iter().copied()).unique();
    let named = all.filter(|pred| pred.name.to_string().starts_with(|c: char| c.is_alphabetic() || c == '\''));
    let completion = |pred: Pred| {
        let kind = if problem.targets.contains(&pred) { CompletionKind::Target } else { CompletionKind::Predicate };
        let modes = types.modes(pred.name).iter().filter(|mode| mode.pred() == pred).join("\n");
        Completion {
            help: if modes.is_empty() { modes } else { markdown::code_block(modes) },
            frame: (pred.arity > 0).then(|| ("", format!("({})", arguments(types, pred).join(", ")))),
            ..Completion::new(pred.name, kind, format!("{pred}: {}", summary(problem, pred)))
        }
    };
    named.map(completion).sorted_by_key(|item| (item.kind == CompletionKind::Target) != targets_first).collect()
}

/// There are many, so they wait for a first letter.
fn built_in(typed: &str) -> Vec<Completion> {
    let fits = |pred: &Pred| !typed.is_empty() && pred.name.as_atom().is_some_and(|name| name.starts_with(typed));
    let completion = |pred: Pred| Completion {
        frame: (pred.arity > 0).then(|| ("", format!("({})", (1..=pred.arity).map(|at| format!("${at}")).join(", ")))),
        ..Completion::new(pred.name, CompletionKind::Predicate, format!("{pred}: built in"))
    };
    builtins().into_iter().filter(fits).map(completion).collect()
}

fn placeholders(types: &Types, pred: Pred) -> Vec<String> {
    let placeholder = |position: usize| {
        let ty = types.of_argument(pred.name, position).first().and_then(|ty| ty.as_atom());
        let plain = ty.filter(|name| !types.is_inferred && name.chars().all(|c| c.is_alphanumeric() || c == '_'));
        format!("${{{}:{}}}", position + 1, plain.map_or_else(|| variable_name(position), str::to_owned))
    };
    (0..pred.arity).map(placeholder).collect()
}

fn in_argument(
    snapshot: &Snapshot,
    types: &Types,
    cursor: &Cursor,
    (name, position): (&str, usize),
) -> Vec<Completion> {
    let (problem, name) = (snapshot.problem(), Term::atom(name));
    let wanted = types.of_argument(name, position);
    let found = if wanted.is_empty() {
        let preds = problem.predicates.keys().filter(|pred| pred.name == name && pred.arity > position);
        let own = preds.flat_map(|&pred| constants::columns(problem, pred, position));
        constants::starting_with(own.chain(constants::all_columns(problem)), &cursor.typed)
    } else {
        let places = wanted.iter().flat_map(|&ty| types.arguments(ty));
        constants::starting_with(places.flat_map(|(pred, at)| constants::columns(problem, pred, at)), &cursor.typed)
    };
    // A fact that is being typed is already among the rows.
    let others = found.iter().filter(|term| found.len() == MAX_CONSTANTS || term.as_atom() != Some(&cursor.typed));
    let detail = wanted.iter().join(", ");
    let constants = others.map(|term| Completion::new(term, CompletionKind::Constant, &detail));
    variables(types, cursor, &wanted).into_iter().chain(constants).collect()
}

/// The statement's variables, but for those that are known to have none of the `wanted` types.
fn variables(types: &Types, cursor: &Cursor, wanted: &[Term]) -> Vec<Completion> {
    let named = cursor.variables.iter().filter(|variable| variable.name != "_").unique_by(|variable| &variable.name);
    let fitting = named.filter_map(|variable| {
        let known = variable.argument.map_or(Vec::new(), |(name, at)| types.of_argument(Term::atom(name), at));
        let fits = wanted.is_empty() || known.is_empty() || known.iter().any(|ty| wanted.contains(ty));
        fits.then(|| Completion::new(&variable.name, CompletionKind::Variable, known.iter().join(", ")))
    });
    fitting.collect()
}

#[cfg(test)]
mod tests;
