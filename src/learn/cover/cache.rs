//! What is known about bodies on one window. Nothing here depends on which examples are still to be covered, so it
//! serves every rule of a theory and every wider search.
//!
//! Missing entries are listed first and then computed in parallel, so the work done, and with it the result, is the
//! same on any number of threads.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::window::WORD;
use super::{Bits, Engine, Halt, Orders, Query, Refinement, Window, expand};
use crate::data::{OrderedMap, Term};
use crate::learn::conditions::Literal;
use crate::learn::language::{Body, Part};
use crate::learn::tuning::{MAX_MEAN_ROWS, NARROW_BODY};

/// Examples are checked in parallel in blocks of this many words.
const BLOCK_WORDS: usize = 32;

/// The examples that a body covers, and the orders in which its recursion descends on them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Cover {
    pub examples: Bits,
    pub orders: Orders,
}

pub struct CoverCache<'a> {
    pub engine: &'a Engine<'a>,
    pub window: Arc<Window>,
    /// For some parts, the refinements that join exactly those.
    expansions: FxHashMap<Body, Vec<Expansion>>,
    /// `None` for a part that cannot be run.
    covers: FxHashMap<Arc<Part>, Option<Cover>>,
    /// About how many bytes those take.
    bytes: usize,
    /// Longer parts that proved useful somewhere, offered to every body as one step.
    shortcuts: OrderedMap<Arc<Part>, Refinement>,
}

struct Expansion {
    /// The examples that the refinements were run on.
    among: Bits,
    max_work: usize,
    refinements: Vec<Refinement>,
}

impl Cover {
    pub fn and(&self, other: &Cover) -> Cover {
        Cover { examples: &self.examples & &other.examples, orders: self.orders & other.orders }
    }
}

impl<'a> CoverCache<'a> {
    pub fn new(engine: &'a Engine<'a>, window: Arc<Window>) -> CoverCache<'a> {
        let (expansions, covers, shortcuts) = Default::default();
        CoverCache { engine, window, expansions, covers, bytes: 0, shortcuts }
    }

    /// Makes sure of the refinements of each set of parts, on at least the examples given with it.
    pub fn expand<'b>(&mut self, wanted: impl Iterator<Item = (&'b Body, &'b Bits)>, max_work: usize) {
        self.forget_if_full();
        let (engine, window) = (self.engine, &*self.window);
        let mut missing = OrderedMap::<&Body, Bits>::default();
        for (body, examples) in wanted.filter(|(body, examples)| self.refinements(body, examples, max_work).is_none()) {
            *missing.entry(body).or_insert_with(|| window.empty_set()) |= examples;
        }
        let expansion = |(body, mut among): (&Body, Bits)| {
            let earlier = self.expansions.get(body).into_iter().flatten().filter(|known| known.max_work == max_work);
            if body.parts.is_empty() || earlier.count() > 1 || among.count_ones(..) * NARROW_BODY > among.len() {
                among.clone_from(&window.all);
            }
            let required = body.var_ranges(engine.language).collect_vec();
            let refinements = expand(engine, window, &body.conjunction(engine.language), &required, &among, max_work);
            // The head alone is always expanded in full.
            let max_work = if body.parts.is_empty() { usize::MAX } else { max_work };
            (body.clone(), Expansion { among, max_work, refinements })
        };
        let expansions: Vec<_> = missing.into_iter().collect_vec().into_par_iter().map(expansion).collect();
        for (body, expansion) in expansions {
            self.bytes += expansion.refinements.len() * (size_of::<Refinement>() + window.all.len() / 8);
            self.expansions.entry(body).or_default().push(expansion);
        }
    }

    pub fn refinements(&self, body: &Body, examples: &Bits, max_work: usize) -> Option<&[Refinement]> {
        let serves = |known: &&Expansion| known.max_work >= max_work && examples.is_subset(&known.among);
        Some(&self.expansions.get(body)?.iter().rev().find(serves)?.refinements)
    }

    pub fn shortcuts(&self) -> impl Iterator<Item = &Refinement> {
        self.shortcuts.values()
    }

    /// The literals and longer parts that are known to follow the head alone.
    pub fn first_steps(&self) -> impl Iterator<Item = &Refinement> {
        let listed = self.expansions.get(&Body::default()).into_iter().flatten();
        listed.flat_map(|known| &known.refinements).chain(self.shortcuts())
    }

    /// Every set of examples that some literal or chain tried so far picks out.
    pub fn tried(&self) -> impl Iterator<Item = &Bits> {
        let listed = self.expansions.values().flatten().flat_map(|known| &known.refinements);
        listed.map(|step| &step.cover).chain(self.covers.values().flatten()).map(|cover| &cover.examples)
    }

    /// Makes sure of the cover of each of `parts`.
    pub fn run<'b>(&mut self, parts: impl Iterator<Item = &'b Arc<Part>> + Clone) {
        self.forget_if_full();
        let missing = parts.filter(|part| !self.covers.contains_key(*part)).unique().collect_vec();
        let covers: Vec<_> = missing.par_iter().map(|&part| (part.clone(), self.run_part(part))).collect();
        self.bytes += covers.len() * self.window.all.len() / 8;
        self.covers.extend(covers);
    }

    /// What a body covers, once its parts have been run. `None` if it cannot be run, or would not end.
    pub fn cover(&self, body: &Body) -> Option<Cover> {
        let mut cover = Cover { examples: self.window.all.clone(), orders: Orders::MAX };
        for part in &body.parts {
            let own = self.covers.get(part)?.as_ref()?;
            cover.examples &= &own.examples;
            cover.orders &= own.orders;
        }
        (cover.orders != 0).then_some(cover)
    }

    /// Offers a part that has been run to every body from now on.
    pub fn add_shortcut(&mut self, part: &Arc<Part>) {
        let literals = &part.conjunction.literals[..];
        if let Some(Some(cover)) = self.covers.get(part)
            && literals.len() > 1
        {
            let step = || Refinement { literals: literals.into(), cover: cover.clone(), bits: part.bits };
            self.shortcuts.entry(part.clone()).or_insert_with(step);
        }
    }

    /// Forgetting costs only time.
    fn forget_if_full(&mut self) {
        if self.bytes > self.engine.budget.bytes_per_use() {
            (self.expansions, self.covers, self.bytes) = Default::default();
        }
    }

    fn run_part(&self, part: &Part) -> Option<Cover> {
        let (engine, window, literals) = (self.engine, &*self.window, &part.conjunction.literals);
        let mut orders = Orders::MAX;
        for end in 1..=literals.len() {
            orders &= engine.orders_of_last(&literals[..end], window.all.ones().map(|at| window.example(at)));
        }
        let mut read = literals.iter().flat_map(Literal::vars).filter(|&var| var < engine.language.head.len());
        let mut examples = window.all.clone();
        // A part that reads one head variable is run once for each of its values.
        match read.all_equal_value().ok().and_then(|var| window.grouped_by(var)) {
            _ if orders == 0 => return None,
            None => self.retain_holding(literals, &mut examples, |position| window.example(position))?,
            Some(groups) => {
                let mut holding = Bits::with_capacity(groups.firsts.len());
                holding.insert_range(..);
                self.retain_holding(literals, &mut holding, |value| window.example(groups.firsts[value]))?;
                for (word, values) in examples.as_mut_slice().iter_mut().zip(groups.numbers.chunks(WORD)) {
                    *word &= values.iter().rfold(0, |bits, &value| (bits << 1) | usize::from(holding[value as usize]));
                }
                engine.budget.spend(examples.len() / 8);
            }
        }
        Some(Cover { examples, orders })
    }

    fn retain_holding<'e>(
        &self,
        literals: &[Literal],
        set: &mut Bits,
        example: impl Fn(usize) -> &'e [Term] + Sync,
    ) -> Option<()> {
        let engine = self.engine;
        let run_block = |(block, words): (usize, &mut [usize])| {
            if engine.budget.is_interrupted() {
                return Err(Halt::Stuck);
            }
            let mut query = Query::new(engine, literals, engine.language.head.len());
            for (word, bits) in words.iter_mut().enumerate() {
                let (mut left, first) = (*bits, (block * BLOCK_WORDS + word) * WORD);
                while left != 0 {
                    let bit = left.trailing_zeros() as usize;
                    left &= left - 1;
                    *bits &= !(usize::from(!query.holds(example(first + bit))?) << bit);
                }
                if query.work > MAX_MEAN_ROWS * (word + 4) * WORD {
                    return Err(Halt::TooLarge);
                }
            }
            Ok(query.work)
        };
        let blocks: Vec<_> = set.as_mut_slice().par_chunks_mut(BLOCK_WORDS).enumerate().map(run_block).collect();
        engine.budget.spend(blocks.iter().map(|work| work.unwrap_or(MAX_MEAN_ROWS * 4 * WORD)).sum());
        if blocks.contains(&Err(Halt::TooLarge)) {
            engine.note_skipped(literals, false);
        }
        blocks.iter().all(Result::is_ok).then_some(())
    }
}
