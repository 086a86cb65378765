//! Quinlan and Cameron-Jones's FOIL 6: one `.d` file of types, relations and tests.

mod line;
mod parse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ReadError;
use super::names::Names;
use super::registry::{Format, has_extension};
use super::request::Request;
use super::statements::{Statements, doubtful, how_read, listing, malformed, mode};
use crate::data::{Label, OrderedSet, Term};
use crate::problem::{Sign, Source};
use crate::syntax::Span;
use parse::{File, Foil6Relation};

pub(super) const FORMAT: Format = Format {
    name: "foil6",
    description: "a FOIL 6 `.d` file",
    recognises: |path| has_extension(path, &["d"]) && !path.is_dir(),
    read,
    takes_target: false,
};

/// The most closed-world negatives that are listed, for a target whose types were widened.
const MAX_LISTED_NEGATIVES: usize = 1_000_000;

struct Translation<'a> {
    file: &'a File,
    relation_names: Vec<Term>,
    /// For each type, the first of those that it is merged with.
    leaders: Vec<usize>,
    type_names: Vec<Term>,
    /// Of all the types merged into each leader.
    constants: Vec<OrderedSet<Term>>,
    out: Statements,
}

fn read(request: &mut Request) -> Result<Source, ReadError> {
    let text = request.text(request.path)?;
    let mut file = File::parse(&text.to_string());
    let mut out = Statements::default();
    if file.relations.is_empty() && file.mistakes.is_empty() {
        out.report(malformed(
            Span::default(),
            "this file has no relations; FOIL 6 expects types, a blank line, then relations",
        ));
    }
    file.mistakes.drain(..).for_each(|mistake| out.report(mistake));

    let mut names = Names::default();
    let relation_names = file.relations.keys().map(|name| relation_name(name, &file)).collect_vec();
    relation_names.iter().for_each(|&name| names.reserve(name));
    let leaders = leaders(&file);
    let mut constants = vec![OrderedSet::default(); leaders.len()];
    file.types.values().zip(&leaders).for_each(|(ty, &leader)| constants[leader].extend(ty.constants.iter().copied()));
    let own_names = file.types.keys().map(|name| names.claim(name, "type", 1)).collect_vec();
    let type_names = leaders.iter().map(|&leader| own_names[leader]).collect();

    let mut translation = Translation { file: &file, relation_names, leaders, type_names, constants, out };
    (0..file.types.len()).for_each(|ty| translation.declare_type(ty));
    let mut tuples = file.tuples.iter().peekable();
    for (at, relation) in file.relations.values().enumerate() {
        translation.declare_relation(at, relation);
        while let Some(tuple) =
            tuples.next_if(|tuple| tuple.relation == at && matches!(tuple.label, Label::Pos | Label::Neg))
        {
            if relation.is_target || tuple.label == Label::Pos {
                let label = relation.is_target.then_some(tuple.label);
                translation.out.row(tuple.span, translation.relation_names[at], label, &tuple.args);
            }
        }
    }
    for tuple in tuples.filter(|tuple| file.relations[tuple.relation].is_target) {
        translation.out.row(tuple.span, translation.relation_names[tuple.relation], Some(tuple.label), &tuple.args);
    }
    Ok(translation.out.finish(request.path, text))
}

/// As written, but without a capital, and not one of the comparisons that rules use for numbers.
fn relation_name(written: &str, file: &File) -> Term {
    let comparisons =
        [("<", "less"), (">", "greater"), ("=<", "at_most"), (">=", "at_least"), ("=", "equal"), ("==", "same")];
    let mut letters = written.chars();
    let mut name = match comparisons.iter().find(|(symbol, _)| *symbol == written) {
        Some((_, word)) => (*word).to_owned(),
        None if written.chars().any(char::is_lowercase) => {
            letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
        }
        None => written.to_lowercase(),
    };
    while name != written && file.relations.contains_key(&name) || Label::named(Term::atom(&name)).is_some() {
        name.push('_');
    }
    Term::atom(&name)
}

/// FOIL 6 joins any two types that share a constant. Ours go by name, so those become one type.
fn leaders(file: &File) -> Vec<usize> {
    let mut leaders = (0..file.types.len()).collect_vec();
    let mut owners = FxHashMap::default();
    for (at, ty) in file.types.values().enumerate() {
        for &constant in &ty.constants {
            let (one, other) = (leaders[*owners.entry(constant).or_insert(at)], leaders[at]);
            if one != other {
                leaders
                    .iter_mut()
                    .filter(|leader| **leader == one.max(other))
                    .for_each(|leader| *leader = one.min(other));
            }
        }
    }
    leaders
}

impl Translation<'_> {
    fn declare_type(&mut self, at: usize) {
        let (ty, name) = (&self.file.types[at], self.type_names[at]);
        if ty.is_continuous {
            return self.out.directive(ty.span, format_args!("continuous({name})"));
        }
        if self.leaders[at] != at {
            return;
        }
        let merged =
            || self.file.types.iter().zip(&self.leaders).filter(|(_, leader)| **leader == at).map(|(ty, _)| ty);
        if merged().count() > 1 {
            let message = format!(
                "the types {} share constants, so they are one type, `{name}`",
                listing(merged().map(|(name, _)| name))
            );
            self.out.report(how_read(ty.span, message));
        }
        for &constant in merged().flat_map(|(_, ty)| &ty.starred).unique() {
            self.out.directive(ty.span, format_args!("modeb(+{name} = ({constant}))"));
        }
        self.constants[at].iter().for_each(|&constant| self.out.row(ty.span, name, None, &[constant]));
    }

    fn declare_relation(&mut self, at: usize, relation: &Foil6Relation) {
        let (name, span) = (self.relation_names[at], relation.span);
        let types = relation.types.iter().map(|&ty| self.type_names[ty]).collect_vec();
        let with_signs =
            |sign: &dyn Fn(usize) -> Sign| mode(name, types.iter().enumerate().map(|(at, &ty)| (sign(at), ty)));
        let keyed = relation.keys.iter().map(|key| {
            let free = if key.contains(&true) { Sign::Out } else { Sign::Either };
            with_signs(&|at| if key[at] { Sign::In } else { free })
        });
        let mut modes = keyed.collect_vec();
        if modes.is_empty() {
            modes.push(with_signs(&|_| Sign::Either));
        }
        if relation.is_target {
            self.out.directive(span, format_args!("modeh({})", with_signs(&|_| Sign::In)));
            if !relation.has_negatives {
                self.close_world(at, relation);
            }
        } else {
            self.out.directive(span, format_args!("dynamic(({name})/{})", types.len()));
        }
        // Recursion needs another relation to step with.
        if self.file.relations.len() > 1 {
            modes.iter().for_each(|mode| self.out.directive(span, format_args!("modeb({mode})")));
        }
    }

    /// Lists a target's negatives if merging types would otherwise widen its closed world.
    fn close_world(&mut self, at: usize, relation: &Foil6Relation) {
        let types = relation.types.iter().map(|&ty| &self.file.types[ty]).collect_vec();
        let is_widened = relation
            .types
            .iter()
            .zip(&types)
            .any(|(&ty, own)| own.constants.len() < self.constants[self.leaders[ty]].len());
        if !is_widened {
            return;
        }
        let size = types.iter().fold(1, |size: usize, ty| size.saturating_mul(ty.constants.len()));
        if !(1..=MAX_LISTED_NEGATIVES).contains(&size) {
            let message = "this target's closed world ranges over the merged types, which is wider than in FOIL 6; list its negatives after a `;`";
            return self.out.report(doubtful(relation.span, message));
        }
        let own = self.file.tuples.iter().filter(|tuple| tuple.relation == at && tuple.label == Label::Pos);
        let positives: FxHashSet<&[Term]> = own.map(|tuple| &tuple.args[..]).collect();
        let all = types.iter().map(|ty| ty.constants.iter().copied()).multi_cartesian_product();
        for args in all.filter(|args| !positives.contains(&args[..])) {
            self.out.row(relation.span, self.relation_names[at], Some(Label::Neg), &args);
        }
        self.out.report(how_read(
            relation.span,
            "no negatives are listed, so they are all the other tuples of these types",
        ));
    }
}
