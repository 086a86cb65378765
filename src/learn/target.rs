//! Learns one target around its hand-written rules: each head mode in turn, and each class.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::cover::{Engine, Window};
use super::language::Language;
use super::model::{Model, simplified};
use super::propose::{self, Brief};
use super::task::{Case, Examples, Task, TrainingSet};
use super::tuning::PLAIN_CLASS_RULES;
use super::{Figures, Note, Step, Theory, TheoryRule, assist};
use crate::data::{Clause, Goal, Pred};
use crate::problem::{Mode, Rule};
use crate::prove::{Interrupt, Program, cuts};

/// What the caller asks for beside the rules.
#[derive(Clone, Copy)]
pub(super) struct Watch<'a> {
    /// Takes the share of the target that is done, and the number of rules so far.
    pub progress: &'a (dyn Fn(f64, usize) + Sync),
    pub trace: bool,
}

/// A theory that is yet to be counted.
pub(super) struct Learned {
    pub theory: Theory,
    pub length: f64,
    pub is_exact: bool,
}

struct Learner<'a> {
    task: Task<'a>,
    examples: &'a Examples,
    watch: Watch<'a>,
    /// The user's rules, but for a default class.
    own: Vec<Clause>,
    own_default: Option<&'a Rule>,
    rules: Vec<Clause>,
    /// The examples that the rules so far cover: the positives, and then the negatives.
    decided: FixedBitSet,
    length: f64,
    is_exact: bool,
    /// Whether a rule may rely on those before it having failed.
    is_ordered: bool,
    notes: Vec<Note>,
    steps: Vec<Step>,
}

/// The rules for one case.
struct CaseRules {
    clauses: Vec<Clause>,
    /// The rows of the case's table that they cover.
    covered: Vec<u32>,
    length: f64,
    is_exact: bool,
    notes: Vec<Note>,
    steps: Vec<Step>,
}

pub(super) fn learn(task: Task, watch: Watch) -> Learned {
    let Ok(examples) = Examples::under(task.program, task.bias, task.target, task.interrupt) else {
        return Learned::nothing(task.program, task.target, task.interrupt);
    };
    let (own, own_default) = own_rules(task, &examples);
    let mut learner = Learner {
        task,
        examples: &examples,
        watch,
        is_ordered: own.iter().any(|rule| rule.body.iter().any(cuts)) && examples.has_classes(),
        own,
        own_default,
        rules: Vec::new(),
        decided: FixedBitSet::with_capacity(examples.positives.len() + examples.negatives.len()),
        length: 0.0,
        is_exact: true,
        notes: Vec::new(),
        steps: Vec::new(),
    };
    learner.set_aside_own();
    for mode in task.bias.heads_of(task.target) {
        learner.learn_mode(&task.bias.as_called(mode));
    }
    learner.finish()
}

/// The user's rules that go before the learned ones, and the one that goes after them. That is a default, or a last
/// rule that the user put after them and that is wrong for most rows.
fn own_rules<'a>(task: Task<'a>, examples: &Examples) -> (Vec<Clause>, Option<&'a Rule>) {
    let Task { program, target, interrupt, .. } = task;
    let rules = program.problem().rules(target);
    let first_learned = rules.iter().position(|rule| rule.learned);
    let block_file = first_learned.map_or(0, |first| rules[first].place.file);
    let is_mostly_wrong = |rule: &Rule| {
        let alone = program.with_theory(target, std::slice::from_ref(&rule.clause));
        let counts = Figures::count(&alone, target, examples, interrupt).map(|figures| figures.counts(None));
        counts.is_ok_and(|counts| counts.negatives > counts.positives)
    };
    let goes_last = |&position: &usize| {
        let (rule, follows) = (&rules[position], first_learned.is_some_and(|first| first < position));
        if rule.is_default(&examples.class_places) {
            return follows || rule.place.file == block_file;
        }
        follows && examples.has_classes() && position + 1 == rules.len() && is_mostly_wrong(rule)
    };
    let own = (0..rules.len()).filter(|&position| !rules[position].learned);
    let last = own.clone().rfind(goes_last);
    let before = own.filter(|&position| Some(position) != last).map(|position| rules[position].clause.clone());
    (before.collect(), last.map(|position| &*rules[position]))
}

impl Learned {
    /// The hand-written rules alone.
    pub fn nothing(program: &Program, target: Pred, interrupt: &Interrupt) -> Learned {
        let written = program.problem().rules(target).iter().filter(|rule| !rule.learned);
        let rules = written.map(|rule| TheoryRule::new(rule.clause.clone(), false)).collect();
        Learned { theory: Theory::new(target, rules, interrupt), length: f64::INFINITY, is_exact: false }
    }
}

impl Learner<'_> {
    fn count(&self, clauses: &[Clause]) -> Option<Figures> {
        let Task { program, target, interrupt, .. } = self.task;
        Figures::count(&program.with_theory(target, clauses), target, self.examples, interrupt).ok()
    }

    /// Learning covers what the user's rules leave.
    fn set_aside_own(&mut self) {
        let Some(figures) = (!self.own.is_empty()).then(|| self.count(&self.own)).flatten() else { return };
        self.decided.extend(figures.right.theory.proved.ones());
        self.decided.extend(figures.negatives.theory.proved.ones().map(|row| self.examples.positives.len() + row));
        if self.examples.has_classes() {
            self.decided.extend(figures.wrong.theory.proved.ones());
            self.is_exact = figures.counts(None).negatives == 0;
            self.is_ordered |= !self.is_exact;
        }
    }

    /// Each class gets its rules, the rarest first. Unless they sort the examples exactly, the last is a default.
    fn learn_mode(&mut self, mode: &Mode) {
        let set = TrainingSet::new(mode, self.examples);
        let language = Language::new(self.task, set.slots.clone());
        let class_places = &self.examples.class_places;
        let default = self.own_default.filter(|rule| rule.is_default(class_places));
        let default_class = default.and_then(|rule| set.class_of(&rule.clause, class_places));
        for class in (0..set.heads.len()).filter(|&class| default_class != Some(class)) {
            let is_last = class + 1 == set.heads.len();
            let needs_default = self.examples.has_classes() && self.own_default.is_none() && is_last;
            let is_wanted = self.task.interrupt.check().is_ok() && !(needs_default && self.is_ordered);
            let mut rules = is_wanted.then(|| self.learn_class(&language, &set, class));
            let has_failed = rules.as_ref().is_some_and(|rules| !rules.is_exact) && self.task.interrupt.check().is_ok();
            // The rows that earlier rules decide may be all that was in the way.
            if has_failed
                && self.examples.has_classes()
                && !self.is_ordered
                && !needs_default
                && !self.decided.is_clear()
            {
                self.is_ordered = true;
                rules = Some(self.learn_class(&language, &set, class));
            }
            let is_plain = |rules: &CaseRules| rules.is_exact && rules.clauses.len() <= PLAIN_CLASS_RULES;
            match rules {
                Some(rules) if !needs_default || is_plain(&rules) => self.add(rules, &set),
                _ if needs_default => self.add_default(&set),
                _ => self.is_exact = false,
            }
        }
        self.is_ordered |= self.own_default.is_some();
    }

    fn add(&mut self, mut rules: CaseRules, set: &TrainingSet) {
        self.decided.extend(rules.covered.iter().filter_map(|&row| set.origin(row)));
        self.length += rules.length;
        self.is_exact &= rules.is_exact;
        self.is_ordered |= !rules.is_exact && self.examples.has_classes();
        self.rules.append(&mut rules.clauses);
        self.notes.append(&mut rules.notes);
        self.steps.append(&mut rules.steps);
    }

    fn add_default(&mut self, set: &TrainingSet) {
        self.rules.extend(set.commonest_class(&self.decided).map(|class| Clause::new(&set.heads[class], &[])));
        self.decided.extend((0..).map_while(|row| set.origin(row)));
        self.is_ordered = true;
    }

    fn learn_class(&self, language: &Language, set: &TrainingSet, class: usize) -> CaseRules {
        let (watch, rules_before) = (self.watch, self.rules.len());
        let progress =
            |share: f64, rules| (watch.progress)((class as f64 + share) / set.heads.len() as f64, rules_before + rules);
        let world = self.examples.closed_world;
        let brief = Brief {
            // The rules of a class that another precedes are proved by themselves, and the list's cuts come later.
            fixed: &if self.examples.has_classes() { Vec::new() } else { [&self.own[..], &self.rules].concat() },
            is_sampled: world.is_some_and(|world| world.sampled),
            is_assumed: world.is_some() && self.task.program.problem().closed_world(self.task.target).is_none(),
            trace: watch.trace,
            progress: &progress,
        };
        let case = set.case(class, &self.decided, !self.is_ordered);
        CaseRules::learn(&Engine::new(language, case.head.clone()), case, brief)
    }

    fn finish(mut self) -> Learned {
        let rules = std::mem::take(&mut self.rules);
        let class_places = self.examples.class_places.clone();
        let mut model = if self.is_ordered {
            Model::List { rules: rules.clone(), class_places }
        } else {
            Model::Set(rules.clone())
        };
        if self.task.settings().exceptions
            && let Some(figures) = self.count(&self.theory(&model).clauses())
        {
            let missed = figures.right.theory.proved.zeroes().map(|row| self.examples.positives.row(row));
            model
                .add_exceptions(missed.unique().map(|row| Clause::new(&Goal::ground(self.task.target.name, row), &[])));
        }
        let mut theory = self.theory(&model);
        theory.notes = self.assumptions(&rules);
        theory.notes.extend(self.notes.into_iter().unique_by(Note::topic));
        theory.trace = self.steps;
        if self.watch.trace && theory.trace.is_empty() {
            let program = self.task.program.with_theory(self.task.target, &theory.clauses());
            let task = Task { program: &program, ..self.task };
            theory.trace = rules.iter().flat_map(|rule| assist::spell_out(task, self.examples, rule)).collect();
        }
        Learned { theory, length: self.length, is_exact: self.is_exact }
    }

    fn theory(&self, model: &Model) -> Theory {
        let written = |clause: &Clause| TheoryRule::new(clause.clone(), false);
        let learned = model.to_clauses(&self.own, self.own_default.is_some()).into_iter();
        let rules = self.own.iter().map(written).chain(learned.map(|clause| TheoryRule::new(clause, true)));
        Theory::new(
            self.task.target,
            rules.chain(self.own_default.map(|rule| written(&rule.clause))).collect(),
            self.task.interrupt,
        )
    }

    fn assumptions(&self, rules: &[Clause]) -> Vec<Note> {
        let Task { program, bias, target, .. } = self.task;
        let mut notes = Vec::from_iter(Note::on_examples(self.examples));
        if bias.inferred {
            notes.push(Note::InferredModes);
        }
        let called = program.called_by(rules.iter().flat_map(|rule| &rule.body)).into_iter();
        notes.extend(called.filter(|&pred| pred != target && program.is_target(pred)).map(Note::UsesTarget));
        if self.is_ordered && self.own.len() + rules.len() + usize::from(self.own_default.is_some()) > 1 {
            notes.push(Note::OrderedClasses);
        }
        if !self.is_exact && self.examples.closed_world.is_some() {
            notes.push(Note::TooFewPositives);
        }
        notes
    }
}

impl CaseRules {
    /// With `prune`, a third of the examples are kept from the search, and then used to prune its rules.
    fn learn(engine: &Engine, case: Case, brief: Brief) -> CaseRules {
        let can_split = engine.settings.prune && case.count(true).min(case.count(false)) >= 3;
        let (growing, held_out) = can_split.then(|| case.split(0, 3, engine.settings.seed)).unzip();
        let (contest, mut notes) = propose::search(engine, growing.unwrap_or_else(|| case.clone()), brief);
        let (length, mut best, mut window) = (contest.length(), contest.best, contest.window);
        if let Some(held_out) = held_out.filter(|_| !best.bodies.is_empty()) {
            window = Arc::new(Window::complete(&case));
            best = propose::prune(engine, best.bodies, &held_out, &window);
        }
        if best.ambiguity > 0.0 {
            notes.insert(0, Note::OtherOutputs);
        }
        CaseRules {
            covered: best.covered.ones().map(|position| window.row(position)).collect(),
            is_exact: window.mistakes(&best.covered).is_clear(),
            clauses: simplified(best.clauses),
            steps: best.steps,
            length,
            notes,
        }
    }
}
