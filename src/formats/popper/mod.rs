//! Cropper and Morel's Popper: a folder with `bias.pl`, `bk.pl` and `exs.pl`.

mod bias;

use std::path::Path;

use itertools::Itertools;

use super::Files;
use super::ReadError;
use super::prolog::{PrologFile, as_one, consulted, copy_clause, copy_directive};
use super::registry::Format;
use super::request::Request;
use super::statements::{Statements, doubtful, listing, malformed, mode, not_carried_over};
use crate::data::{Label, OrderedMap, Pred, Term};
use crate::problem::{Sign, Source};
use crate::syntax::{Item, Span};
use bias::{Facts, operands};

pub(super) const FORMAT: Format = Format {
    name: "popper",
    description: "a Popper folder",
    recognises: |path| path.join("bias.pl").is_file() || path.file_name().is_some_and(|name| name == "bias.pl"),
    read,
    takes_target: false,
};

const DECLARATIONS: &[&str] = &[
    "head_pred",
    "body_pred",
    "modeh",
    "modeb",
    "type",
    "direction",
    "max_vars",
    "max_body",
    "max_clauses",
    "enable_recursion",
    "enable_pi",
];

const NO_NEGATIVES: &str = "there are no negatives, so every tuple that is not listed counts as one, which Popper does not \
    assume; if true tuples are missing, no rule can be right about them: list them all, or add some `neg` examples";

fn read(request: &mut Request) -> Result<Source, ReadError> {
    let folder = if request.path.is_dir() { request.path } else { request.path.parent().unwrap_or(Path::new("")) };
    let bias_path = if request.path.is_dir() { &folder.join("bias.pl") } else { request.path };
    let text = request.text(bias_path)?;
    let mut out = Statements::default();
    let facts = Facts::derive(&text.to_string(), DECLARATIONS, &mut out);
    let mut directives = declarations(&facts, &mut out);
    directives.sort_by_key(|(span, _)| *span);
    directives.into_iter().for_each(|(span, goal)| out.directive(span, goal));

    let mut files = Vec::new();
    PrologFile::consult(request, &folder.join("bk.pl"), None, &mut files)?;
    let is_split = !request.has_file(&folder.join("exs.pl")) && request.has_file(&folder.join("train.pl"));
    PrologFile::consult(request, &folder.join(if is_split { "train.pl" } else { "exs.pl" }), None, &mut files)?;
    let held_out_from = files.len();
    if is_split && request.has_file(&folder.join("test.pl")) {
        PrologFile::consult(request, &folder.join("test.pl"), None, &mut files)?;
    }
    let examples = || files.iter().flat_map(|file| file.document.row_groups()).map(|group| group.kind.label);
    if examples().all(|label| label != Some(Label::Neg))
        && let Some(file) =
            files.iter().position(|file| file.document.row_groups().any(|group| group.kind.label.is_some()))
    {
        let PrologFile { document, out, .. } = &mut files[file];
        out.report(doubtful(document.statements().next().map(|first| first.span).unwrap_or_default(), NO_NEGATIVES));
    }
    let sources = files.into_iter().enumerate().map(|(at, file)| translate(file, at >= held_out_from));
    Ok(as_one([out.finish(&Files::identity(bias_path), text)].into_iter().chain(sources)))
}

fn translate(mut file: PrologFile, is_held_out: bool) -> Source {
    let is_plain = !is_held_out
        && !file.out.has_remarks()
        && file.directives().all(|goal| consulted(&goal).is_none())
        && file.trees().all(|tree| !derives_examples(&tree));
    if is_plain {
        return Source::new(file.path, file.document);
    }
    let PrologFile { document, out, .. } = &mut file;
    for statement in document.statements() {
        if let Item::Row(kind, _) = statement.item {
            let held_out = |label: Label| if label.is_positive() { Label::TestPos } else { Label::TestNeg };
            copy_clause(document, statement, kind.label.filter(|_| is_held_out).map(held_out), out);
        } else if let Some(tree) = document.tree(statement) {
            match tree.directive_goals() {
                Some(goals) => goals
                    .into_iter()
                    .filter(|goal| consulted(goal).is_none())
                    .for_each(|goal| copy_directive(goal, out)),
                None if derives_examples(&tree) => {
                    out.report(doubtful(tree.span, "examples that a rule derives are left out; list them as facts"))
                }
                None => out.term(tree),
            }
        }
    }
    file.finish()
}

fn derives_examples(node: &crate::syntax::Node) -> bool {
    let (head, body) = node.head_and_body();
    !body.is_empty() && matches!(head.as_named(), Some(("pos" | "neg", [_])))
}

/// The modes and settings, each with the statement that it stands for.
fn declarations(facts: &Facts, out: &mut Statements) -> Vec<(Span, String)> {
    let mut preds = |names: [&'static str; 2]| {
        let rows = names.into_iter().flat_map(|name| facts.rows(name, 2));
        let read = rows.filter_map(|(row, span)| {
            let arity =
                row[1].as_int().and_then(|arity| u8::try_from(arity).ok()).filter(|_| row[0].as_atom().is_some());
            if arity.is_none() {
                out.report(malformed(
                    span,
                    "a declaration holds a predicate's name and its arity, as in `body_pred(parent, 2).`",
                ));
            }
            Some((Pred { name: row[0], arity: arity?.into() }, span))
        });
        read.collect::<OrderedMap<_, _>>()
    };
    let (heads, mut body) = (preds(["head_pred", "modeh"]), preds(["body_pred", "modeb"]));
    let recursion = facts.rows("enable_recursion", 0).next().map(|(_, span)| span);
    body.retain(|pred, _| !heads.contains_key(pred));
    body.extend(recursion.into_iter().flat_map(|span| heads.keys().map(move |&head| (head, span))));

    let (types, directions) = (per_argument(facts, "type"), per_argument(facts, "direction"));
    let untyped =
        heads.iter().chain(&body).filter(|(pred, _)| pred.arity > 0 && !types.contains_key(*pred)).collect_vec();
    if let Some(&(_, &span)) = untyped.first().filter(|_| !types.is_empty()) {
        let names = listing(untyped.iter().map(|(pred, _)| pred).unique());
        out.report(doubtful(
            span,
            format!("the types are ignored, because none of the right length is given for {names}"),
        ));
    }
    let declare = |kind: &str, pred: Pred, undirected: Sign| {
        let slots = (0..pred.arity).map(|at| {
            let sign = match directions.get(&pred).and_then(|directions| directions[at].as_atom()) {
                Some("in") => Sign::In,
                Some("out") => Sign::Out,
                _ => undirected,
            };
            (sign, types.get(&pred).filter(|_| untyped.is_empty()).map_or(Term::atom("any"), |types| types[at]))
        });
        format!("{kind}({})", mode(pred.name, slots))
    };
    let mut directives = heads.iter().map(|(&pred, &span)| (span, declare("modeh", pred, Sign::In))).collect_vec();
    directives.extend(body.iter().map(|(&pred, &span)| (span, declare("modeb", pred, Sign::Either))));

    // Popper bounds the number of rules only in a recursive program.
    for key in ["max_vars", "max_body"].into_iter().chain(recursion.map(|_| "max_clauses")) {
        directives.extend(facts.rows(key, 1).map(|(value, span)| (span, format!("set({key}, {})", value[0]))));
    }
    for (_, span) in facts.rows("enable_pi", 0) {
        out.report(not_carried_over(span, "this is ignored, because no predicates are invented"));
    }
    directives
}

/// From `type(p, (a, b))`, or from early Popper's `type(p, 0, a)` and `type(p, 1, b)`.
fn per_argument(facts: &Facts, name: &str) -> OrderedMap<Pred, Vec<Term>> {
    let tuples = facts.rows(name, 2).map(|(row, _)| (row[0], operands(row[1], ",")));
    let numbered = facts
        .rows(name, 3)
        .map(|(row, _)| row)
        .sorted_by_key(|row| row[1])
        .map(|row| (row[0], row[2]))
        .into_group_map();
    tuples.chain(numbered).map(|(name, values)| (Pred { name, arity: values.len() }, values)).collect()
}
