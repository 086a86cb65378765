//! A target's theory, run on its examples.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::Snapshot;
use super::memo::Memo;
use crate::data::{Goal, Label, Pred, Relation};
use crate::learn::{Counts, Examples};
use crate::prove::{Coverage, Covered, Interrupt, Program};

/// Its rules are those of [`crate::problem::Problem::rules`], in order.
pub struct Tally {
    program: Program,
    pub target: Pred,
    pub training: Arc<Examples>,
    /// By [`Label`]. The listed examples come first.
    sets: [(Arc<Relation>, Arc<Coverage>); 4],
    /// For each rule, what is left after its head and after each goal.
    prefixes: Arc<Memo<usize, Vec<Counts>>>,
}

impl Snapshot {
    /// `None` if interrupted.
    pub fn tally(&self, target: Pred) -> Option<Arc<Tally>> {
        let is_current = |known: &Tally| Arc::ptr_eq(known.program.problem(), self.problem());
        self.analysis.tallies.renew(target, &self.interrupt, is_current, |earlier| Tally::new(self, target, earlier))
    }
}

impl Tally {
    fn new(snapshot: &Snapshot, target: Pred, earlier: Option<&Tally>) -> Option<Tally> {
        let (problem, examples) = (snapshot.problem(), snapshot.examples(target)?);
        let set = |label: Label, rows: &Arc<Relation>| {
            Some((rows.clone(), snapshot.program().cached_coverage(target, label, rows, &snapshot.interrupt).ok()?))
        };
        let [positives, negatives] =
            [Label::TestPos, Label::TestNeg].map(|label| match problem.predicates.get(&target) {
                Some(predicate) => predicate.table(Some(label)).relation().clone(),
                None => Arc::new(Relation::new(target.arity)),
            });
        let held_out = examples.held_out(positives, negatives);
        let sets = [
            set(Label::Pos, &examples.positives)?,
            set(Label::Neg, &examples.negatives)?,
            set(Label::TestPos, &held_out.positives)?,
            set(Label::TestNeg, &held_out.negatives)?,
        ];
        // The program hands back the very same coverage when nothing that it rests on has changed.
        let unaffected =
            earlier.filter(|earlier| (0..2).all(|label| Arc::ptr_eq(&earlier.sets[label].1, &sets[label].1)));
        let prefixes = unaffected.map(|earlier| earlier.prefixes.clone()).unwrap_or_default();
        Some(Tally { program: snapshot.program().clone(), target, training: examples, sets, prefixes })
    }

    pub fn rows(&self, label: Label) -> &Relation {
        &self.sets[label as usize].0
    }

    pub fn coverage(&self, label: Label) -> &Coverage {
        &self.sets[label as usize].1
    }

    /// What one rule proves, or with `None`, the whole theory.
    pub fn covered(&self, label: Label, rule: Option<usize>) -> &Covered {
        rule.map_or(&self.coverage(label).theory, |rule| &self.coverage(label).rules[rule])
    }

    /// The examples in `set`.
    pub fn goals(&self, label: Label, set: &FixedBitSet) -> impl Iterator<Item = Goal> {
        set.ones().map(move |at| Goal::ground(self.target.name, self.rows(label).row(at)))
    }

    /// The training examples left after a rule's head, and then after each of its goals.
    pub fn prefixes(&self, rule: usize, interrupt: &Interrupt) -> Option<Arc<Vec<Counts>>> {
        self.prefixes.get(rule, interrupt, || {
            let left = |label| self.program.prefix_coverage(self.target, rule, self.rows(label), interrupt).ok();
            let pairs = left(Label::Pos)?.into_iter().zip(left(Label::Neg)?);
            Some(pairs.map(|(pos, neg)| Counts { positives: pos.count(), negatives: neg.count() }).collect())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::ide::Workspace;
    use crate::syntax::{Document, Span};

    const LINES: [&str; 18] = [
        "p(a).",
        "p(b).",
        "q(b).",
        "q(c).",
        "e(a, b).",
        "e(c, a).",
        "r(A) :- q(A).",
        "r(A) :- e(A, _).",
        "via(G, A) :- call(G, A).",
        "pos(t(c)).",
        "neg(t(d)).",
        "test_pos(t(b)).",
        "t(a).",
        "t(A) :- p(A).",
        "t(A) :- r(A), \\+ p(A).",
        "t(A) :- e(A, B), t(B).",
        "t(A) :- via(q, A).",
        "t(A) :- q(A), !, p(A).",
    ];

    fn summary(snapshot: &Snapshot) -> impl PartialEq + std::fmt::Debug + use<> {
        let tally = snapshot.tally(Pred::new("t", 1)).unwrap();
        let prefixes =
            (0..snapshot.problem().rules(tally.target).len()).map(|rule| tally.prefixes(rule, &snapshot.interrupt));
        let sets = |label| {
            let Coverage { theory, rules, .. } = tally.coverage(label);
            Vec::from_iter(rules.iter().chain([theory]).map(|covered| covered.proved.clone()))
        };
        (Label::ALL.map(sets), Vec::from_iter(prefixes))
    }

    #[test]
    fn a_tally_that_follows_edits_equals_a_fresh_one() {
        let (mut rng, interrupt) = (fastrand::Rng::with_seed(5), Interrupt::default());
        let mut document = Document::parse(":- modeh(t(+x)). x(a). x(b). x(c). pos(t(a)).\n".into());
        let mut workspace = Workspace::default();
        let path = workspace.open(Path::new("/fixture/a.foil"), document.clone());
        for _ in 0..1500 {
            let line = format!("{}\n", rng.choice(LINES).unwrap());
            let text = document.text().to_string();
            match text.find(&format!("\n{line}")) {
                Some(at) => document.edit(Span::new(at + 1, at + 1 + line.len()), ""),
                None if rng.bool() => document.edit(Span::empty(text.len() as u32), &line),
                None => continue,
            };
            workspace.change(&path, document.clone());
            let mut fresh = Workspace::default();
            fresh.change(&path, document.clone());
            let [followed, fresh] =
                [&workspace, &fresh].map(|workspace| summary(&workspace.snapshot(&path, &interrupt).unwrap()));
            assert_eq!(followed, fresh, "{}", document.text());
        }
    }

    #[test]
    fn an_edit_keeps_what_it_cannot_affect() {
        let text = "p(a). q(b). unread(b). pos(t(a)). neg(t(b)). t(A) :- p(A). t(A) :- q(A).";
        let (mut document, mut workspace, target) =
            (Document::parse(text.into()), Workspace::default(), Pred::new("t", 1));
        let path = workspace.open(Path::new("/fixture/a.foil"), document.clone());
        let mut after = |old: &str, new: &str| {
            let at = document.text().to_string().find(old).unwrap();
            document.edit(Span::new(at, at + old.len()), new);
            workspace.change(&path, document.clone());
            workspace.snapshot(&path, &Interrupt::default()).unwrap().tally(target).unwrap()
        };
        let (first, other_fact, other_example) =
            (after("", ""), after("unread(b)", "unread(c)"), after("t(b)", "t(c)"));
        assert!(Arc::ptr_eq(&first.prefixes, &other_fact.prefixes));
        assert!(!Arc::ptr_eq(&other_fact.prefixes, &other_example.prefixes));

        // What learning again reads is the same relation, with the indexes that it has.
        let facts = |tally: &Tally| tally.program.relation(Pred::new("q", 1), &Interrupt::default()).unwrap();
        assert!(Arc::ptr_eq(&facts(&other_fact), &facts(&other_example)));
    }
}
