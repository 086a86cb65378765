//! Bodies, kept as independent parts.
//!
//! Literals that share only head variables do not constrain each other. So a body covers an example when each of
//! its parts does, no join spans parts needlessly, and what is known about a part serves every body that holds it.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{Language, Plan};
use crate::data::Term;
use crate::learn::conditions::{Arg, Literal};
use crate::learn::tuning::RULE_BITS;

/// Literals in an order that the modes allow, with variables numbered by first appearance.
#[derive(Clone, Debug)]
pub struct Conjunction {
    pub literals: Vec<Literal>,
    /// For each variable, the head's included.
    pub types: Vec<Term>,
    /// For each variable, the length of the chain of literals from the head.
    pub depths: Vec<usize>,
}

/// Connected literals in canonical order, so that parts that differ only in their variables' names are equal.
#[derive(Debug)]
pub struct Part {
    pub conjunction: Conjunction,
    pub bits: f64,
    /// How many variables it adds to the head's.
    pub own_vars: usize,
    hash: u64,
}

/// Distinct parts, the shortest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Body {
    pub parts: Vec<Arc<Part>>,
}

impl Conjunction {
    pub fn empty(language: &Language) -> Conjunction {
        let types = language.head.iter().map(|slot| slot.ty).collect();
        Conjunction { literals: Vec::new(), types, depths: vec![0; language.head.len()] }
    }

    /// Adds a literal whose new variables continue the numbering.
    pub fn push(&mut self, language: &Language, literal: Literal) {
        let depth = self.depth_of(&literal);
        for (arg, &ty) in literal.args.iter().zip(&language.form(&literal).types) {
            if arg.var() == Some(self.types.len()) {
                self.types.push(ty);
                self.depths.push(depth);
            }
        }
        debug_assert!(!literal.opens_beyond(self.types.len()), "a new variable skips a number");
        self.literals.push(literal);
    }

    /// The depth that the literal's new variables would have.
    pub fn depth_of(&self, literal: &Literal) -> usize {
        1 + literal.vars().filter_map(|var| self.depths.get(var)).max().unwrap_or(&0)
    }
}

impl Body {
    /// `None` if no order of the literals fits the modes.
    pub fn new(language: &Language, literals: Vec<Literal>) -> Option<Body> {
        Body::default().with_literals(language, literals)
    }

    /// These parts and those of `literals`, which share only head variables with them.
    pub fn with_literals(mut self, language: &Language, mut literals: Vec<Literal>) -> Option<Body> {
        let head = language.head.len();
        while let Some(first) = literals.pop() {
            let mut connected = vec![first];
            let mut visited = 0;
            while let Some(literal) = connected.get(visited).cloned() {
                let is_shared = |var: usize| var >= head && literal.vars().any(|own| own == var);
                connected.extend(literals.extract_if(.., |other| other.vars().any(is_shared)));
                visited += 1;
            }
            self.insert(Arc::new(Part::new(language, connected)?));
        }
        Some(self)
    }

    pub fn insert(&mut self, part: Arc<Part>) {
        if let Err(position) = self.parts.binary_search_by(|known| known.order().cmp(&part.order())) {
            self.parts.insert(position, part);
        }
    }

    /// Adds literals that are numbered as in [`Body::conjunction`].
    pub fn extended(&self, language: &Language, added: &[Literal]) -> Option<Body> {
        let (mut untouched, mut literals) = (Body::default(), added.to_vec());
        for (part, range) in self.parts.iter().zip(self.var_ranges(language)) {
            if added.iter().flat_map(Literal::vars).any(|var| range.contains(&var)) {
                literals.extend(part.shifted(language, range.start));
            } else {
                untouched.parts.push(part.clone());
            }
        }
        untouched.with_literals(language, literals)
    }

    pub fn without_parts(&self, gone: &[&Arc<Part>]) -> Body {
        Body { parts: self.parts.iter().filter(|part| !gone.contains(part)).cloned().collect() }
    }

    /// The parts one after another.
    pub fn conjunction(&self, language: &Language) -> Conjunction {
        let mut conjunction = Conjunction::empty(language);
        for part in &self.parts {
            for literal in part.shifted(language, conjunction.types.len()) {
                conjunction.push(language, literal);
            }
        }
        conjunction
    }

    /// The numbers that each part's own variables have in [`Body::conjunction`].
    pub fn var_ranges(&self, language: &Language) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().scan(language.head.len(), |next, part| {
            *next += part.own_vars;
            Some(*next - part.own_vars..*next)
        })
    }

    pub fn bits(&self) -> f64 {
        RULE_BITS + self.parts.iter().map(|part| part.bits).sum::<f64>()
    }

    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.parts.iter().flat_map(|part| &part.conjunction.literals)
    }

    pub fn is_recursive(&self, language: &Language) -> bool {
        self.literals().any(|literal| language.is_recursive(literal))
    }

    /// The goals and the variables that the printed rule has.
    pub fn printed_size(&self, language: &Language) -> (usize, usize) {
        let goals: usize =
            self.literals().map(|literal| language.form(literal).condition.goal_count(literal.negated)).sum();
        let anonymous = self.literals().flat_map(|literal| &literal.args).filter(|&&arg| arg == Arg::Any).count();
        let named = language.head.len() + self.parts.iter().map(|part| part.own_vars).sum::<usize>();
        (goals, (named + anonymous + goals).saturating_sub(self.literals().count()))
    }
}

impl Part {
    fn new(language: &Language, mut literals: Vec<Literal>) -> Option<Part> {
        drop_implied(language, &mut literals);
        let plan = Plan::for_examples(language, literals)?;
        let (mut conjunction, mut bits) = (Conjunction::empty(language), 0.0);
        for literal in &plan.literals {
            let literal = plan.renumbered(literal);
            bits += language.literal_bits(&literal, &conjunction.types);
            conjunction.push(language, literal);
        }
        let own_vars = conjunction.types.len() - language.head.len();
        Some(Part { hash: FxBuildHasher.hash_one(&conjunction.literals), conjunction, bits, own_vars })
    }

    fn order(&self) -> (usize, &[Literal]) {
        (self.conjunction.literals.len(), &self.conjunction.literals)
    }

    fn shifted(&self, language: &Language, first_own: usize) -> impl Iterator<Item = Literal> {
        let head = language.head.len();
        let shift = move |var| if var < head { var } else { var - head + first_own };
        self.conjunction.literals.iter().map(move |literal| literal.renamed(shift))
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Part) -> bool {
        self.hash == other.hash && self.conjunction.literals == other.conjunction.literals
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

fn drop_implied(language: &Language, literals: &mut Vec<Literal>) {
    let implies = |tight: &Literal, loose: &Literal| {
        tight == loose || (tight.form == loose.form && language.form(tight).condition.implies(&tight.args, &loose.args))
    };
    for position in (0..literals.len()).rev() {
        if (0..literals.len()).any(|other| other != position && implies(&literals[other], &literals[position])) {
            literals.remove(position);
        }
    }
}
