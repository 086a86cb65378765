//! The examples that a theory, and each of its rules, proves or leaves unknown.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;
use roaring::RoaringBitmap;

use super::{Provability, Stuck};
use crate::data::Pred;

/// Sets of examples, by their positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Covered {
    pub proved: FixedBitSet,
    /// Neither proved nor refuted.
    pub unknown: FixedBitSet,
    /// The first unknown example, and why.
    pub stuck: Option<(usize, Stuck)>,
}

/// One rule's examples. The sets are compressed, since there may be as many rules as examples.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleCoverage {
    pub(super) proved: RoaringBitmap,
    /// The unknown examples, by their reason.
    unknown: Vec<(Stuck, RoaringBitmap)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    pub theory: Covered,
    /// What each rule proves as the first step, with the whole theory for its recursive calls.
    /// A rule does not cover an example on which an earlier one cuts.
    pub rules: Vec<RuleCoverage>,
    /// The predicates that had to be tabled, the target among them.
    pub tabled: Vec<Pred>,
}

impl Covered {
    /// What the rules prove when they are tried in turn on `len` examples. As in Prolog, an error ends the query.
    fn by(rules: &[RuleCoverage], len: usize) -> Covered {
        let mut proved = FixedBitSet::with_capacity(len);
        let (mut unknown, mut raised) = (proved.clone(), proved.clone());
        for rule in rules {
            proved.extend(positions(&rule.proved).filter(|&example| !raised[example]));
            for (why, examples) in &rule.unknown {
                unknown.extend(positions(examples));
                if why.is_raised() {
                    raised.extend(positions(examples));
                }
            }
        }
        unknown.difference_with(&proved);
        let with_reason = |first| Some((first, rules.iter().find_map(|rule| rule.why_unknown(first))?));
        Covered { stuck: unknown.minimum().and_then(with_reason), proved, unknown }
    }

    pub fn count(&self) -> usize {
        self.proved.count_ones(..)
    }
}

impl RuleCoverage {
    pub fn count(&self) -> usize {
        self.proved.len() as usize
    }

    pub fn unknown_count(&self) -> usize {
        self.unknown.iter().map(|(_, examples)| examples.len() as usize).sum()
    }

    pub fn proves(&self, example: usize) -> bool {
        self.proved.contains(example as u32)
    }

    pub fn proved(&self) -> impl Iterator<Item = usize> {
        positions(&self.proved)
    }

    fn why_unknown(&self, example: usize) -> Option<Stuck> {
        self.unknown.iter().find(|(_, examples)| examples.contains(example as u32)).map(|&(why, _)| why)
    }

    pub(super) fn note(&mut self, example: usize, verdict: Provability) {
        match verdict {
            Provability::Proved => _ = self.proved.insert(example as u32),
            Provability::Failed => {}
            Provability::Unknown(why) => _ = self.unknown_for(why).insert(example as u32),
        }
    }

    pub(super) fn add(&mut self, other: RuleCoverage) {
        self.proved |= other.proved;
        for (why, examples) in other.unknown {
            *self.unknown_for(why) |= examples;
        }
    }

    fn unknown_for(&mut self, why: Stuck) -> &mut RoaringBitmap {
        let known = self.unknown.iter().position(|&(other, _)| other == why);
        let position = known.unwrap_or_else(|| {
            self.unknown.push((why, RoaringBitmap::new()));
            self.unknown.len() - 1
        });
        &mut self.unknown[position].1
    }
}

impl Coverage {
    /// Of `len` examples.
    pub(super) fn new(rules: Vec<RuleCoverage>, len: usize, tabled: Vec<Pred>) -> Coverage {
        Coverage { theory: Covered::by(&rules, len), rules, tabled }
    }

    /// What one rule proves, or with `None`, the whole theory.
    pub fn of(&self, rule: Option<usize>) -> Cow<'_, Covered> {
        match rule {
            Some(rule) => Cow::Owned(Covered::by(&self.rules[rule..=rule], self.theory.proved.len())),
            None => Cow::Borrowed(&self.theory),
        }
    }

    /// For each rule, how many examples it proves that no other does.
    pub fn own_counts(&self) -> Vec<usize> {
        let mut seen = FixedBitSet::with_capacity(self.theory.proved.len());
        let mut shared = seen.clone();
        for example in self.rules.iter().flat_map(RuleCoverage::proved) {
            if seen.put(example) {
                shared.insert(example);
            }
        }
        self.rules.iter().map(|rule| rule.proved().filter(|&example| !shared[example]).count()).collect()
    }
}

fn positions(examples: &RoaringBitmap) -> impl Iterator<Item = usize> {
    examples.iter().map(|example| example as usize)
}
