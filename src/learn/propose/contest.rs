//! Judges every theory that is offered by the one measure, and keeps the shortest.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::Brief;
use super::programs::Direction;
use crate::data::{Clause, Goal, Pattern, Relation, Term};
use crate::learn::Step;
use crate::learn::cover::{Bits, Engine, Window};
use crate::learn::language::Body;
use crate::learn::measure::{Mass, Measure, Size};
use crate::learn::task::{Case, Row};
use crate::learn::tuning::{MAX_OUTPUTS, OPENED_EXAMPLES, QUICK_STEPS, TRIED_SINGLY, UNBOUND_OUTPUT_BITS};
use crate::prove::{Program, Prover, Stuck};

pub struct Contest<'a> {
    pub engine: &'a Engine<'a>,
    pub brief: Brief<'a>,
    pub case: Case,
    /// All the examples.
    pub window: Arc<Window>,
    pub measure: Measure,
    pub best: Entry,
    /// How the target is called, if it may be a program.
    direction: Option<Direction>,
    by_size: OnceCell<Vec<usize>>,
}

/// A theory for the case.
#[derive(Clone, Default)]
pub struct Entry {
    pub clauses: Vec<Clause>,
    /// The same rules as the covering search holds them. A program has none.
    pub bodies: Vec<Body>,
    pub size: Size,
    pub covered: Bits,
    /// The bits that it takes to pick each positive's output from among the theory's answers.
    pub ambiguity: f64,
    /// The search's own steps, where it has them.
    pub steps: Vec<Step>,
}

/// What judging a theory showed. It ends as soon as the theory cannot win.
#[derive(Default)]
pub struct Verdict {
    pub is_best: bool,
    /// Whether a proof raised an error or did not end.
    pub is_broken: bool,
    /// The examples that it was seen to get wrong, the smallest first.
    pub mistakes: Vec<usize>,
    /// The positives for which it gives other outputs too.
    pub ambiguous: Vec<usize>,
}

impl<'a> Contest<'a> {
    pub fn new(engine: &'a Engine<'a>, mut case: Case, direction: Option<Direction>, brief: Brief<'a>) -> Contest<'a> {
        if let Some(direction) = direction.as_ref().filter(|_| brief.is_assumed) {
            direction.drop_unknown_inputs(&mut case);
        }
        let window = Arc::new(Window::complete(&case));
        let best = Entry { covered: window.empty_set(), ..Entry::default() };
        let measure = Measure::new(window.total);
        Contest { engine, brief, case, window, measure, best, direction, by_size: OnceCell::new() }
    }

    pub fn length(&self) -> f64 {
        self.length_of(&self.best, self.covered())
    }

    pub fn covered(&self) -> Mass {
        self.window.mass(&self.best.covered)
    }

    pub fn is_exact(&self) -> bool {
        self.measure.is_exact(self.covered())
    }

    /// Whether the best theory has no mistakes, and gives no outputs beyond the examples'.
    pub fn is_flawless(&self) -> bool {
        self.is_exact() && self.best.ambiguity == 0.0
    }

    pub fn is_recursive(&self, clauses: &[Clause]) -> bool {
        let task = self.engine.language.task;
        let goals = self.brief.fixed.iter().chain(clauses).flat_map(|clause| &clause.body);
        task.program.called_by(goals).contains(&task.target)
    }

    /// The examples by their size, positives and negatives in turn.
    pub fn by_size(&self) -> &[usize] {
        self.by_size.get_or_init(|| {
            let window = &self.window;
            let size = |&at: &usize| self.direction.as_ref().map(|direction| direction.size_of(window.example(at)));
            let sorted = window.all.ones().sorted_by_cached_key(size);
            let (positives, negatives): (Vec<_>, Vec<_>) = sorted.partition(|&position| window.is_positive(position));
            positives.into_iter().interleave(negatives).collect()
        })
    }

    /// `entry.covered` is taken on trust unless the theory is recursive or that set is empty. Without patience,
    /// a slow proof counts as one that does not end.
    pub fn offer(&mut self, mut entry: Entry, is_patient: bool) -> Verdict {
        let mut verdict = Verdict::default();
        let needs_proof = entry.covered.is_empty() || self.is_recursive(&entry.clauses);
        if needs_proof || self.direction.as_ref().is_some_and(|direction| direction.is_function) {
            let task = self.engine.language.task;
            let program = task.program.with_theory(task.target, &[self.brief.fixed, &entry.clauses].concat());
            let max_steps = if is_patient { task.settings().proof_steps } else { QUICK_STEPS };
            let mut trial =
                Trial { contest: self, program: &program, prover: program.prover(task.interrupt), max_steps };
            let may_win =
                (!needs_proof || trial.prove_all(&mut entry, &mut verdict)) && trial.open(&mut entry, &mut verdict);
            self.engine.budget.spend(2 * trial.prover.steps_spent() as usize);
            if !may_win {
                return verdict;
            }
        }
        let covered = self.window.mass(&entry.covered);
        let allowed_negatives =
            self.engine.settings.noise.map_or(f64::INFINITY, |noise| noise as f64 * entry.size.rules);
        verdict.is_best = covered.negative <= allowed_negatives && self.length_of(&entry, covered) < self.length();
        if verdict.is_best {
            self.best = entry;
        }
        verdict
    }

    /// Adds those of `rows` that are not examples yet, and judges the best theory again.
    pub fn add_negatives(&mut self, rows: Vec<Row>) -> bool {
        if !self.case.add_negatives(rows) {
            return false;
        }
        let earlier = Entry { covered: Bits::new(), ..std::mem::take(&mut self.best) };
        let price = self.measure.price;
        *self = Contest::new(self.engine, self.case.clone(), self.direction.take(), self.brief);
        self.measure.price = price;
        // Others are offered again by their strategy, which needs no proof for that.
        if self.is_recursive(&earlier.clauses) {
            self.offer(earlier, true);
        }
        true
    }

    fn length_of(&self, entry: &Entry, covered: Mass) -> f64 {
        let values = self
            .direction
            .as_ref()
            .filter(|direction| direction.is_function)
            .map_or(1, |direction| direction.output_count);
        self.measure.length(covered, entry.size) + self.measure.output_bits(covered, entry.ambiguity, values)
    }
}

/// Runs one theory in the prover.
struct Trial<'c> {
    contest: &'c Contest<'c>,
    program: &'c Program,
    prover: Prover<'c>,
    max_steps: u64,
}

impl Trial<'_> {
    /// Returns whether the theory may still win. The smallest examples are tried one by one, since most theories lose
    /// on those, and the rest all together.
    fn prove_all(&mut self, entry: &mut Entry, verdict: &mut Verdict) -> bool {
        let (contest, window) = (self.contest, &self.contest.window);
        let (to_beat, mut wrong, mut rest) = (contest.length(), Mass::default(), None);
        entry.covered = window.empty_set();
        for (number, &position) in contest.by_size().iter().enumerate() {
            let is_proved = match number.checked_sub(TRIED_SINGLY) {
                None => self.ask(position, &[]).ok().map(|answers| !answers.is_empty()),
                Some(at) => rest.get_or_insert_with(|| self.prove_rest()).as_ref().map(|proved| proved[at]),
            };
            let Some(is_proved) = is_proved else {
                verdict.is_broken = true;
                return false;
            };
            entry.covered.set(position, is_proved);
            if is_proved != window.is_positive(position) {
                verdict.mistakes.push(position);
                wrong += window.mass_at(position);
                let at_best = Mass { positive: window.total.positive - wrong.positive, negative: wrong.negative };
                if contest.length_of(entry, at_best) >= to_beat {
                    return false;
                }
            }
        }
        true
    }

    /// `None` if some proof did not end.
    fn prove_rest(&self) -> Option<Bits> {
        let Contest { engine, case, window, .. } = self.contest;
        let rest = &self.contest.by_size()[TRIED_SINGLY..];
        let atoms = Relation::from_rows(case.head.args.len(), rest.iter().map(|&at| case.atom(window.example(at))));
        engine.budget.spend(2 * self.prover.steps_spent() as usize * rest.len() / TRIED_SINGLY);
        let covered = self.program.covered(case.head.pred(), &atoms, engine.language.task.interrupt).ok()?;
        covered.stuck.is_none().then_some(covered.proved)
    }

    /// Where the examples look like a function, runs some positives with their outputs unbound.
    fn open(&mut self, entry: &mut Entry, verdict: &mut Verdict) -> bool {
        let (contest, window) = (self.contest, &self.contest.window);
        let Some(direction) = contest.direction.as_ref().filter(|direction| direction.is_function) else { return true };
        let proved = contest.by_size().iter().filter(|&&at| window.is_positive(at) && entry.covered[at]);
        for &position in proved.take(OPENED_EXAMPLES) {
            let atom = contest.case.atom(window.example(position));
            match self.ask(position, &direction.outputs) {
                Ok(answers) if answers.len() == 1 && answers[0] == *atom => {}
                Ok(answers) if answers.len() == MAX_OUTPUTS || answers.contains(&atom.to_vec()) => {
                    entry.ambiguity += (answers.len() as f64).log2();
                    verdict.ambiguous.push(position);
                }
                Err(Stuck::Interrupted(_)) => return false,
                _ => {
                    entry.ambiguity += UNBOUND_OUTPUT_BITS;
                    break;
                }
            }
        }
        true
    }

    fn ask(&mut self, position: usize, unbound: &[usize]) -> Result<Vec<Vec<Term>>, Stuck> {
        let case = &self.contest.case;
        let atom = case.atom(self.contest.window.example(position));
        let mut given = atom.into_iter().map(Some).collect_vec();
        unbound.iter().for_each(|&place| given[place] = None);
        let goal = Goal { name: case.head.name, args: (0..given.len()).map(Pattern::Var).collect() };
        // The prover tables a program when it runs out of steps, so one that takes exponential time is best cut short.
        self.prover.set_steps(self.max_steps.min(QUICK_STEPS));
        match self.prover.answers(&goal, &given, MAX_OUTPUTS) {
            Err(Stuck::Budget) if self.max_steps > QUICK_STEPS => {
                self.prover.set_steps(self.max_steps);
                self.prover.answers(&goal, &given, MAX_OUTPUTS)
            }
            answers => answers,
        }
    }
}
