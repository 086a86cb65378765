//! Which of the rules in learned blocks are the learner's to replace.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Author, Block, Place, Problem, Rule};
use crate::data::Term;

impl Problem {
    /// Finds the blocks, and marks the rules that we wrote in them and that no rule of the user's relies on.
    pub(super) fn read_blocks(&mut self) {
        let sources = self.sources.iter().enumerate();
        self.blocks = sources.flat_map(|(file, source)| Block::all_in(&source.document, file)).collect();
        if self.blocks.is_empty() {
            return;
        }
        self.mark_learned();
        let guards = self.blocks.iter().flat_map(|block| self.guards_of_users_rules(block)).collect_vec();
        self.adopt(&guards);
        self.adopt(&self.helpers_of_users_rules());
    }

    /// The block that `place` lies in.
    pub fn block_around(&self, place: Place) -> Option<&Block> {
        Some(&self.blocks[part_at(&self.blocks, place)?.0])
    }

    fn mark_learned(&mut self) {
        let rules = self.predicates.values_mut().flat_map(|predicate| &mut predicate.rules);
        for rule in rules.filter_map(Arc::get_mut) {
            let author = part_at(&self.blocks, rule.place).map(|(block, part)| self.blocks[block].parts[part].author);
            rule.learned = author == Some(Author::Learner);
        }
    }

    fn adopt(&mut self, statements: &[Place]) {
        for &place in statements {
            let Some((block, part)) = part_at(&self.blocks, place) else { continue };
            let part = &mut self.blocks[block].parts[part];
            if part.author == Author::Learner {
                part.author = Author::Adopted;
            }
        }
        self.mark_learned();
    }

    /// In an ordered list, a rule applies only where the cuts before it do not. A default goes last anyway.
    fn guards_of_users_rules(&self, block: &Block) -> Vec<Place> {
        let rules = self.rules_in(block);
        let class_places = self.class_places(block.target, &rules.iter().map(|rule| &rule.clause).collect_vec());
        let last_own = rules.iter().rposition(|rule| !rule.learned && !rule.is_default(&class_places));
        let before = rules[..last_own.unwrap_or(0)].iter();
        before.filter(|rule| rule.has_cut() && !rule.is_default(&class_places)).map(|rule| rule.place).collect()
    }

    /// The target's rules that lie in the block.
    pub fn rules_in(&self, block: &Block) -> Vec<&Rule> {
        let is_inside = |rule: &&Rule| self.block_around(rule.place).is_some_and(|own| own.place == block.place);
        self.rules(block.target).iter().map(Arc::as_ref).filter(is_inside).collect()
    }

    /// The rules and `table` lines of the learned helpers that the user's rules call or add to.
    fn helpers_of_users_rules(&self) -> Vec<Place> {
        let is_helper = |rule: &&Arc<Rule>| rule.learned && !self.targets.contains(&rule.clause.head.pred());
        let mut helpers = self.all_rules().filter(is_helper).into_group_map_by(|rule| rule.clause.head.name);
        if helpers.is_empty() {
            return Vec::new();
        }
        let mut places = Vec::new();
        let mut needed = FxHashSet::<Term>::default();
        let mut callers = self.all_rules().filter(|rule| !rule.learned).collect_vec();
        while let Some(caller) = callers.pop() {
            let names = caller.mentions().into_iter().map(|(name, _)| name).chain([caller.clause.head.name]);
            for rule in names.filter_map(|name| helpers.remove(&name)).flatten().collect_vec() {
                needed.insert(rule.clause.head.name);
                places.push(rule.place);
                callers.push(rule);
            }
        }
        for directive in &self.directives {
            let Some(("table", [indicator])) = directive.goal.as_named() else { continue };
            if indicator.as_indicator().is_some_and(|pred| needed.contains(&pred.name)) {
                places.push(directive.place);
            }
        }
        places
    }
}

/// The positions of the block and of its part that is the statement at `place`.
fn part_at(blocks: &[Block], place: Place) -> Option<(usize, usize)> {
    let block = blocks.partition_point(|block| block.place < place).checked_sub(1)?;
    let part = blocks[block].parts.binary_search_by_key(&place.span, |part| part.span).ok()?;
    (blocks[block].place.file == place.file).then_some((block, part))
}
