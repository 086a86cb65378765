//! Bodies, kept as independent parts.
//!
//! Literals that share only head variables do not constrain each other. So a body covers an example
//! when each of its parts does, no join ever spans parts needlessly, and what is known about a part
//! serves every body that holds it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{Arg, Language, Literal, Role};
use crate::data::Term;

/// Literals in an order that the modes allow, with variables numbered by first appearance.
#[derive(Clone, Debug)]
pub(in crate::learn) struct Flat {
    pub literals: Vec<Literal>,
    /// For each variable, the head's included.
    pub types: Vec<Term>,
    /// For each variable, the length of the chain of literals from the head.
    pub depths: Vec<usize>,
}

/// Connected literals in canonical order, so that parts equal up to renaming are equal.
#[derive(Debug)]
pub(in crate::learn) struct Part {
    pub flat: Flat,
    pub bits: f64,
    /// How many variables it adds to the head's.
    pub own_vars: usize,
    hash: u64,
}

impl PartialEq for Part {
    fn eq(&self, other: &Part) -> bool {
        self.hash == other.hash && self.flat.literals == other.flat.literals
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

/// Distinct parts, the shortest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::learn) struct Body {
    pub parts: Vec<Arc<Part>>,
}

/// What each rule costs beyond its literals.
const RULE_BITS: f64 = 2.0;

impl Flat {
    pub fn of_head(language: &Language) -> Flat {
        Flat {
            literals: Vec::new(),
            types: language.head.iter().map(|slot| slot.ty).collect(),
            depths: vec![0; language.head.len()],
        }
    }

    /// Adds a literal whose new variables continue the numbering.
    pub fn push(&mut self, language: &Language, literal: Literal) {
        let depth = 1 + literal.vars().filter_map(|var| self.depths.get(var)).max().unwrap_or(&0);
        for (arg, &ty) in literal.args.iter().zip(&language.schema(&literal).types) {
            if arg.var() == Some(self.types.len()) {
                self.types.push(ty);
                self.depths.push(depth);
            }
        }
        self.literals.push(literal);
    }
}

impl Body {
    /// `None` if no order of the literals fits the modes.
    pub fn new(language: &Language, literals: Vec<Literal>) -> Option<Body> {
        Body::default().with(language, literals)
    }

    /// These parts and those of `literals`, which share only head variables with them.
    fn with(mut self, language: &Language, mut literals: Vec<Literal>) -> Option<Body> {
        let head = language.head.len();
        while let Some(first) = literals.pop() {
            let mut connected = vec![first];
            let mut visited = 0;
            while let Some(literal) = connected.get(visited).cloned() {
                let shares =
                    |other: &mut Literal| other.vars().any(|var| var >= head && literal.vars().any(|own| own == var));
                connected.extend(literals.extract_if(.., shares));
                visited += 1;
            }
            self = self.and(&Arc::new(Part::new(language, connected)?));
        }
        Some(self)
    }

    pub fn and(mut self, part: &Arc<Part>) -> Body {
        let key = |part: &Part| part.flat.literals.len();
        let order =
            |known: &Arc<Part>| key(known).cmp(&key(part)).then_with(|| known.flat.literals.cmp(&part.flat.literals));
        if let Err(position) = self.parts.binary_search_by(order) {
            self.parts.insert(position, part.clone());
        }
        self
    }

    /// Adds literals that are numbered as in [`Body::flat`].
    pub fn extended(&self, language: &Language, added: &[Literal]) -> Option<Body> {
        let (mut untouched, mut literals) = (Body::default(), added.to_vec());
        for (part, range) in self.parts.iter().zip(self.ranges(language)) {
            if added.iter().flat_map(Literal::vars).any(|var| range.contains(&var)) {
                literals.extend(part.shifted(language, range.start));
            } else {
                untouched.parts.push(part.clone());
            }
        }
        untouched.with(language, literals)
    }

    /// The parts one after another.
    pub fn flat(&self, language: &Language) -> Flat {
        let mut flat = Flat::of_head(language);
        for part in &self.parts {
            part.shifted(language, flat.types.len()).for_each(|literal| flat.push(language, literal));
        }
        flat
    }

    /// The numbers that each part's own variables have in [`Body::flat`].
    pub fn ranges(&self, language: &Language) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().scan(language.head.len(), |next, part| {
            *next += part.own_vars;
            Some(*next - part.own_vars..*next)
        })
    }

    pub fn bits(&self) -> f64 {
        RULE_BITS + self.parts.iter().map(|part| part.bits).sum::<f64>()
    }

    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.parts.iter().flat_map(|part| &part.flat.literals)
    }

    /// The literals and variables that the printed rule has: a substitution removes one of each.
    pub fn printed_size(&self, language: &Language) -> (usize, usize) {
        let substitutions = self
            .literals()
            .filter(|literal| !literal.negated && language.schema(literal).role == Role::Equality)
            .count();
        let anonymous = self.literals().flat_map(|literal| &literal.args).filter(|&&arg| arg == Arg::Any).count();
        let vars = language.head.len() + self.parts.iter().map(|part| part.own_vars).sum::<usize>() + anonymous;
        (self.literals().count() - substitutions, vars.saturating_sub(substitutions))
    }
}

impl Part {
    /// Orders the literals so that tests come early, joins stay small and recursion comes last.
    fn new(language: &Language, mut literals: Vec<Literal>) -> Option<Part> {
        drop_implied(language, &mut literals);
        let mut flat = Flat::of_head(language);
        let mut numbering: Vec<usize> = (0..flat.types.len()).collect();
        let mut bits = 0.0;
        while !literals.is_empty() {
            let known = |var: usize| numbering.iter().position(|&old| old == var);
            let ranked = literals.iter().enumerate().filter_map(|(position, literal)| {
                let is_bound = |slot: usize| {
                    literal.args[slot] != Arg::Any && literal.args[slot].var().is_none_or(|var| known(var).is_some())
                };
                let is_test = literal.vars().all(|var| known(var).is_some());
                let schema = language.schema(literal);
                let binds_twice = || {
                    literal
                        .vars()
                        .enumerate()
                        .any(|(at, var)| known(var).is_none() && literal.vars().take(at).any(|earlier| earlier == var))
                };
                (schema.is_callable(is_bound) && (is_test || !literal.negated && !binds_twice())).then(|| {
                    let fanout = if is_test || literals.len() == 1 { 0 } else { language.fanout(literal, is_bound) };
                    let canonical = literal.renamed(|var| known(var).unwrap_or(u32::MAX as usize));
                    (schema.role == Role::Recursion, fanout, canonical, position)
                })
            });
            let next = literals.swap_remove(ranked.min()?.3);
            let renumber = |var| {
                numbering.iter().position(|&old| old == var).unwrap_or_else(|| {
                    numbering.push(var);
                    numbering.len() - 1
                })
            };
            let next = next.renamed(renumber);
            bits += language.bits(&next, &flat.types);
            flat.push(language, next);
        }
        Some(Part {
            bits,
            own_vars: flat.types.len() - language.head.len(),
            hash: FxBuildHasher.hash_one(&flat.literals),
            flat,
        })
    }

    fn shifted(&self, language: &Language, first_own: usize) -> impl Iterator<Item = Literal> {
        let head = language.head.len();
        self.flat
            .literals
            .iter()
            .map(move |literal| literal.renamed(|var| if var < head { var } else { var - head + first_own }))
    }
}

/// Drops repeats, and thresholds that a tighter one implies.
fn drop_implied(language: &Language, literals: &mut Vec<Literal>) {
    let implies = |tight: &Literal, loose: &Literal| match (language.as_threshold(tight), language.as_threshold(loose))
    {
        (Some(a), Some(b)) => {
            a.var == b.var && a.above == b.above && (a.bound == b.bound || (a.bound > b.bound) == a.above)
        }
        _ => tight == loose,
    };
    for position in (0..literals.len()).rev() {
        if (0..literals.len()).any(|other| other != position && implies(&literals[other], &literals[position])) {
            literals.remove(position);
        }
    }
}
