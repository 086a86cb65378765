//! Ashwin Srinivasan's Aleph: `name.b` with `name.f` and `name.n`, or one file with sections.

mod modes;
mod settings;

use std::path::{Path, PathBuf};

use super::ReadError;
use super::prolog::{PrologFile, as_one, consulted, copy_clause, copy_directive, file_name};
use super::registry::{Format, has_extension};
use super::request::{Request, checked_text};
use super::statements::{doubtful, listing, not_carried_over};
use crate::data::{Label, OrderedMap};
use crate::problem::Source;
use crate::syntax::{Item, Node, Span};
use modes::Language;

pub(super) const FORMAT: Format =
    Format { name: "aleph", description: "an Aleph `.b` or `.pl` file", recognises, read, takes_target: false };

/// Directives that only serve to run Aleph, or to show its results.
const MACHINERY: &[&str] = &[
    "aleph",
    "begin_bg",
    "end_bg",
    "end_in_pos",
    "end_in_neg",
    "if",
    "else",
    "elif",
    "endif",
    "use_rendering",
    "op",
    "induce",
    "read_all",
    "lazy_evaluate",
    "determination",
    "set_prolog_flag",
    "multifile",
    "module",
];

/// Declarations and clauses that steer Aleph's search.
const STEERING: &[&str] = &["commutative", "symmetric", "positive_only", "abducible", "model"];
const HOOKS: &[(&str, usize)] =
    &[("prune", 1), ("refine", 2), ("cost", 3), ("false", 0), ("aleph_false", 0), ("aleph_portray", 1)];

fn recognises(path: &Path) -> bool {
    let mentions_aleph = || {
        let marks = [":-begin_in_pos", ":-determination(", "library(aleph)"];
        let text = checked_text(path).unwrap_or_default();
        text.lines().any(|line| {
            let visible = line.chars().filter(|c| !c.is_whitespace());
            if !visible.clone().take(2).eq(":-".chars()) {
                return false;
            }
            let line: String = visible.collect();
            marks.iter().any(|mark| line.contains(mark))
        })
    };
    has_extension(path, &["b"])
        || has_extension(path, &["f", "n"]) && sibling(path, "b").is_file()
        || has_extension(path, &["pl"]) && (sibling(path, "f").is_file() || mentions_aleph())
}

/// In capitals if the path's own extension is.
fn sibling(path: &Path, extension: &str) -> PathBuf {
    let is_upper = path.extension().is_some_and(|own| own.to_ascii_lowercase() != own);
    let upper = path.with_extension(extension.to_uppercase());
    if is_upper && upper.is_file() { upper } else { path.with_extension(extension) }
}

fn read(request: &mut Request) -> Result<Source, ReadError> {
    let path =
        if has_extension(request.path, &["f", "n"]) { sibling(request.path, "b") } else { request.path.to_owned() };
    let mut files = Vec::new();
    PrologFile::consult(request, &path, None, &mut files)?;
    for (label, extension) in [(Label::Pos, "f"), (Label::Neg, "n"), (Label::TestPos, ""), (Label::TestNeg, "")] {
        let beside = (!extension.is_empty()).then(|| sibling(&path, extension)).filter(|path| request.has_file(path));
        // Aleph's `read_all` overrides `train_pos` and `train_neg`.
        for path in beside.map_or_else(|| named_example_files(request, label, &mut files), |path| vec![path]) {
            PrologFile::consult(request, &path, Some(label), &mut files)?;
        }
    }

    let language = Language::gather(&files);
    // Each kind of omission is named once, where it first occurs.
    let mut omitted = OrderedMap::<&str, (usize, Span, Vec<String>)>::default();
    for (at, file) in files.iter_mut().enumerate() {
        translate(file, &language, &mut |why, span, name| {
            let (.., names) = omitted.entry(why).or_insert((at, span, Vec::new()));
            if !names.contains(&name) {
                names.push(name);
            }
        });
    }
    for (why, (file, span, names)) in omitted {
        files[file].out.report(not_carried_over(span, format!("{why}: {}", listing(names))));
    }
    Ok(as_one(files.into_iter().map(PrologFile::finish)))
}

/// The files that a setting such as `test_pos` names. One that is absent gets a warning.
fn named_example_files(request: &mut Request, label: Label, files: &mut [PrologFile]) -> Vec<PathBuf> {
    let key = if label.is_held_out() { label.name().into() } else { format!("train_{}", label.name()) };
    let mut paths = Vec::new();
    for file in files {
        let named = file
            .directives()
            .filter_map(|goal| Some((goal.span, settings::as_setting(&goal).filter(|setting| setting.0 == key)?.1)));
        for (span, value) in named.collect::<Vec<_>>() {
            let (items, tail) = value.unlist();
            for name in if items.is_empty() { vec![tail] } else { items }.into_iter().filter_map(file_name) {
                let path = file.path.with_file_name(name);
                if request.has_file(&path) {
                    paths.push(path);
                } else {
                    file.out.report(doubtful(span, format!("there is no file `{name}`, so its examples are left out")));
                }
            }
        }
    }
    paths
}

/// Takes the reason for an omission, its place, and what was left out.
type Omit<'a> = dyn FnMut(&'static str, Span, String) + 'a;

/// What the facts after a directive are, if it starts or ends a section.
fn section(goal: &Node) -> Option<Option<Label>> {
    match goal.as_named()?.0 {
        "begin_in_pos" => Some(Some(Label::Pos)),
        "begin_in_neg" => Some(Some(Label::Neg)),
        "end_in_pos" | "end_in_neg" | "begin_bg" => Some(None),
        _ => None,
    }
}

fn translate(file: &mut PrologFile, language: &Language, omit: &mut Omit) {
    const STEERS: &str = "ignored, because they steer Aleph's own search";
    let PrologFile { document, label, out, .. } = file;
    for statement in document.statements() {
        let tree = matches!(statement.item, Item::Other(_)).then(|| document.tree(statement)).flatten();
        let Some(goals) = tree.as_ref().and_then(Node::directive_goals) else {
            let head = tree.as_ref().and_then(|tree| tree.head_and_body().0.as_named());
            match head
                .map(|(name, args)| (name, args.len()))
                .filter(|head| HOOKS.contains(head) && !language.has_mode(*head))
            {
                Some((name, arity)) => omit(STEERS, statement.span, format!("{name}/{arity}")),
                None => copy_clause(document, statement, *label, out),
            }
            continue;
        };
        for goal in goals {
            let name = goal.as_named().map_or("", |(name, _)| name);
            if let Some(next) = section(goal) {
                *label = next;
            } else if let Some((key, value)) = settings::as_setting(goal) {
                settings::translate(key, value, goal.span, out, omit);
            } else if ["modeh", "modeb", "mode"].contains(&name) {
                language.translate(goal, out, omit);
            } else if STEERING.contains(&name) {
                omit(STEERS, goal.span, name.into());
            } else if !MACHINERY.contains(&name) && consulted(goal).is_none() {
                copy_directive(goal, out);
            }
        }
    }
}
