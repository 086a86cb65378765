//! A target's theory, run on its examples.

use std::sync::Arc;

use super::Snapshot;
use super::memo::Memo;
use crate::data::Pred;
use crate::learn::{Counts, Figures};
use crate::problem::Problem;
use crate::prove::{Interrupt, Interruption, Program};

/// Its rules are those of [`Problem::rules`], in order.
pub struct Tally {
    program: Program,
    pub target: Pred,
    /// The listed examples come first.
    pub training: Figures,
    pub held_out: Option<Figures>,
    /// For each rule, what is left after its head and after each goal.
    prefixes: Arc<Memo<usize, Vec<Counts>>>,
}

/// The latest try at a target's tally. One that met the time limit is not repeated for the same text.
pub(super) struct Attempt {
    problem: Arc<Problem>,
    tally: Option<Arc<Tally>>,
}

impl Snapshot {
    /// `None` if the request is cancelled, or the time limit stops the count.
    pub fn tally(&self, target: Pred) -> Option<Arc<Tally>> {
        let is_current = |known: &Attempt| Arc::ptr_eq(&known.problem, self.problem());
        let attempt = |earlier: Option<&Attempt>| {
            let earlier = earlier.and_then(|earlier| earlier.tally.as_deref());
            let tally = Tally::new(&self.within_time_limit(), target, earlier).map(Arc::new);
            Some(Attempt { problem: self.problem().clone(), tally })
        };
        self.analysis.tallies.renew(target, &self.interrupt, is_current, attempt)?.tally.clone()
    }

    /// The same snapshot, for work that `time_limit` bounds from now on.
    pub fn within_time_limit(&self) -> Snapshot {
        Snapshot { interrupt: self.interrupt.for_counting(self.problem().settings.time_limit), ..self.clone() }
    }
}

impl Tally {
    fn new(snapshot: &Snapshot, target: Pred, earlier: Option<&Tally>) -> Option<Tally> {
        let (program, examples) = (snapshot.program(), snapshot.examples(target)?);
        let count = |examples| Figures::count(program, target, examples, &snapshot.interrupt).ok();
        let training = count(&examples)?;
        let mut held_out = None;
        if program.problem().has_held_out(target) {
            held_out = Some(count(&examples.held_out(program.problem(), target))?);
        }
        // The program hands back the very same coverage when nothing that it rests on has changed.
        let unaffected = earlier.filter(|earlier| {
            Arc::ptr_eq(&earlier.training.right, &training.right)
                && Arc::ptr_eq(&earlier.training.wrong, &training.wrong)
        });
        let prefixes = unaffected.map(|earlier| earlier.prefixes.clone()).unwrap_or_default();
        Some(Tally { program: program.clone(), target, training, held_out, prefixes })
    }

    /// The training examples left after a rule's head, and then after each of its goals.
    pub fn prefixes(&self, rule: usize, interrupt: &Interrupt) -> Option<Arc<Vec<Counts>>> {
        self.prefixes.get(rule, interrupt, || self.count_prefixes(rule, interrupt).ok())
    }

    fn count_prefixes(&self, rule: usize, interrupt: &Interrupt) -> Result<Vec<Counts>, Interruption> {
        let (program, examples) = (&self.program, &self.training.examples);
        if let Some(decisions) = &self.training.decisions {
            let (clause, reached) = (program.clauses(self.target)[rule], decisions.reaching(rule));
            let counts =
                program.prefix_decisions(clause, &reached, &examples.positives, &examples.class_places, interrupt)?;
            return Ok(counts.into_iter().map(|[positives, negatives]| Counts { positives, negatives }).collect());
        }
        let positives = program.prefix_coverage(self.target, rule, &examples.positives, interrupt)?;
        let negatives = program.prefix_coverage(self.target, rule, &examples.negatives, interrupt)?;
        let pairs = positives.iter().zip(&negatives);
        Ok(pairs.map(|(pos, neg)| Counts { positives: pos.count(), negatives: neg.count() }).collect())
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
        let sets = |figures: &Figures| {
            [&figures.right, &figures.wrong].map(|coverage| (coverage.theory.clone(), coverage.rules.clone()))
        };
        (sets(&tally.training), tally.held_out.as_ref().map(sets), Vec::from_iter(prefixes))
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
