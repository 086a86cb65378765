//! The learner's single steps, for a user who refines a rule by hand or asks how one came about.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::conditions::Literal;
use super::cover::{Bits, CoverCache, Engine, Window, expand};
use super::language::{Body, WrittenRule};
use super::measure::{Mass, information_gain};
use super::model::{committed, uncommitted};
use super::task::{Case, Task, TrainingSet};
use super::tuning::EFFORTS;
use super::{Bias, Counts, Examples, Step, Suggestion, propose};
use crate::data::{Clause, Goal, Pattern, Term};
use crate::problem::{Mode, Sign, Slot};
use crate::prove::{Interrupt, Program, cuts};

const SUGGESTIONS: usize = 40;

/// The literals that could come next in `clause`, the highest gain first. Gain is over examples.
pub fn next_literals(program: &Program, clause: &Clause, interrupt: &Interrupt) -> Vec<Suggestion> {
    let suggest = |task: Task, examples: &Examples| {
        Assistant::with(task, examples, &uncommitted(clause, &examples.class_places), |assistant| {
            assistant.suggestions(SUGGESTIONS)
        })
    };
    for_target_of(program, clause, interrupt, suggest).unwrap_or_default()
}

/// `clause` with literals added so that it covers no negative, and as many positives as can be kept.
pub fn specialise(program: &Program, clause: &Clause, interrupt: &Interrupt) -> Option<Clause> {
    for_target_of(program, clause, interrupt, |task, examples| {
        let is_committed = examples.has_classes() && clause.body.iter().any(cuts);
        let plain = if is_committed { uncommitted(clause, &examples.class_places) } else { clause.clone() };
        let longer = Assistant::with(task, examples, &plain, |assistant| assistant.specialised())?;
        Some(if is_committed { committed(&longer, &examples.class_places) } else { longer })
    })
}

/// A learned rule a goal at a time, each beside the other literals that could have come next.
pub(super) fn spell_out(task: Task, examples: &Examples, rule: &Clause) -> Vec<Step> {
    let prefix = |length: usize| Clause::new(&rule.head, &rule.body[..length]);
    let step = |length: usize| {
        let (clause, goals) = (prefix(length), prefix(length + 1).body.split_off(length));
        let after = Assistant::with(task, examples, &prefix(length + 1), |assistant| assistant.covered(&[]))?;
        let (before, mut suggestions) = Assistant::with(task, examples, &clause, |assistant| {
            Some((assistant.covered(&[])?, assistant.suggestions(Step::SHOWN - 1)?))
        })?;
        suggestions.retain(|other| other.goals != goals);
        suggestions.insert(0, Suggestion::new(goals.clone(), before, after));
        suggestions.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let chosen = suggestions.iter().position(|suggestion| suggestion.goals == goals);
        Some(Step { clause, counts: before, suggestions, chosen })
    };
    (0..rule.body.len()).map_while(step).collect()
}

fn for_target_of<T>(
    program: &Program,
    clause: &Clause,
    interrupt: &Interrupt,
    work: impl FnOnce(Task, &Examples) -> Option<T>,
) -> Option<T> {
    let (bias, target) = (&Bias::of(program, interrupt), clause.head.pred());
    let examples = Examples::under(program, bias, target, interrupt).ok()?;
    work(
        Task { program, bias, target, forbidden: &program.above([target]).into_iter().skip(1).collect(), interrupt },
        &examples,
    )
}

/// Works on one rule that is given as Prolog.
struct Assistant<'a> {
    clause: &'a Clause,
    rule: &'a WrittenRule<'a>,
    examples: &'a Examples,
    case: Case,
    cache: CoverCache<'a>,
}

impl Assistant<'_> {
    /// `None` if no example fits the head, or the head does not say which class it is about.
    fn with<T>(
        task: Task,
        examples: &Examples,
        clause: &Clause,
        work: impl FnOnce(&mut Assistant) -> Option<T>,
    ) -> Option<T> {
        let rule = &WrittenRule::new(task, clause);
        let mut mode = Mode { template: rule.head.clone(), slots: rule.language.head.clone() };
        for &place in &examples.class_places {
            clause.head.args[place].as_ground()?;
            mode.template.args[place] = Pattern::Var(mode.slots.len());
            mode.slots.push(Slot { sign: Sign::Constant, ty: Term::NIL });
        }
        let set = TrainingSet::new(&mode, examples);
        let case = set.case(set.heads.iter().position(|head| *head == rule.head)?, &FixedBitSet::new(), true);
        let engine = &Engine::new(&rule.language, rule.head.clone());
        let cache = CoverCache::new(engine, Arc::new(Window::complete(&case)));
        work(&mut Assistant { clause, rule, examples, case, cache })
    }

    fn body_with(&self, added: &[Literal]) -> Option<Body> {
        Body::new(&self.rule.language, [&self.rule.conjunction.literals[..], added].concat())
    }

    /// What the rule covers with some more literals. Only proof can say that of a recursive call.
    fn covered(&mut self, added: &[Literal]) -> Option<Counts> {
        let task = self.rule.language.task;
        if added.iter().any(|literal| self.rule.language.is_recursive(literal)) {
            let longer =
                Clause::new(&self.clause.head, &[self.clause.body.clone(), self.rule.following_goals(added)].concat());
            let count =
                |rows| task.program.covered_by(&longer, rows, task.interrupt).ok().map(|covered| covered.count());
            return Some(Counts {
                positives: count(&self.examples.positives)?,
                negatives: count(&self.examples.negatives)?,
            });
        }
        let body = self.body_with(added)?;
        self.cache.run(body.parts.iter());
        Some(self.cache.window.counts(&self.cache.cover(&body)?.examples))
    }

    /// Literals are ranked on a sample, and the leaders counted on all the examples.
    fn suggestions(&mut self, count: usize) -> Option<Vec<Suggestion>> {
        let (engine, effort, before) = (self.cache.engine, &EFFORTS[EFFORTS.len() - 1], self.covered(&[])?);
        let sample = Window::sample(
            &self.case,
            effort.window,
            &Bits::new(),
            &mut fastrand::Rng::with_seed(engine.settings.seed),
        );
        let steps = expand(engine, &sample, &self.rule.conjunction, &[], &sample.all, effort.expansion_work);
        let ranked = steps.iter().map(|step| {
            let mass = sample.mass(&step.cover.examples);
            (information_gain(mass.positive, before.into(), mass) - step.bits * 1e-4, step)
        });
        let mut suggestions = Vec::new();
        for (_, step) in ranked.sorted_by(|a, b| b.0.total_cmp(&a.0)) {
            let goals = self.rule.following_goals(&step.literals);
            if suggestions.len() == count || engine.budget.is_interrupted() {
                break;
            }
            if let Some(after) = self.covered(&step.literals).filter(|_| !self.clause.body.contains(&goals[0])) {
                suggestions.push(Suggestion::new(goals, before, after));
            }
        }
        suggestions.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        Some(suggestions)
    }

    fn specialised(&mut self) -> Option<Clause> {
        let (language, written) = (&self.rule.language, &self.rule.conjunction.literals);
        let start = self.body_with(&[])?;
        let mut longer = propose::specialise(&mut self.cache, start)?.conjunction(language).literals;
        // The user's own goals keep their order, and come first.
        longer.sort_by_key(|literal| written.iter().position(|own| own.form == literal.form).unwrap_or(usize::MAX));
        Some(language.clause(&self.rule.head, &longer))
    }
}

impl Suggestion {
    fn new(goals: Vec<Goal>, before: Counts, after: Counts) -> Suggestion {
        Suggestion { goals, gain: information_gain(after.positives as f64, before.into(), after.into()), counts: after }
    }
}

impl From<Counts> for Mass {
    fn from(counts: Counts) -> Mass {
        Mass { positive: counts.positives as f64, negative: counts.negatives as f64 }
    }
}
