//! Grows one rule, a literal at a time, and backs up from dead ends.

use itertools::Itertools;

use super::score::Scored;
use super::{Constants, listing_bits};
use crate::data::Clause;
use crate::learn::budget::Limit;
use crate::learn::conditions::Literal;
use crate::learn::cover::{Bindings, Bits, Engine, Orders, Window};
use crate::learn::language::{Body, Conjunction};
use crate::learn::measure::information_gain;
use crate::learn::tuning::classic::{
    ALTERNATIVE, DECISIVE, MAX_ALTERNATIVES, MAX_BACKUPS, MAX_BINDINGS, MAX_WEAK, MIN_PRECISION, SHORT_RULE_BITS,
};
use crate::learn::{Step, Suggestion};

pub(super) struct Climb<'a> {
    pub engine: &'a Engine<'a>,
    pub window: &'a Window,
    /// The uncovered positives and all negatives.
    pub left: &'a Bits,
    pub orders: Orders,
    pub constants: &'a Constants,
    pub trace: bool,
}

/// A rule that is being grown.
#[derive(Clone)]
pub(super) struct Growing {
    pub body: Conjunction,
    /// The examples that it may still cover.
    pub among: Bits,
    pub orders: Orders,
    /// The positions of the determinate literals. Most of those go again, so they count against no limit.
    determinate: Vec<usize>,
    bits: f64,
    counted_vars: usize,
    /// How many literals without gain it ends in.
    weak: usize,
    steps: Vec<Step>,
}

impl Climb<'_> {
    /// The first rule that is precise enough, and the steps that led to it.
    pub fn rule(&self) -> Option<(Body, Vec<Step>)> {
        let language = self.engine.language;
        let start = Growing {
            body: Conjunction::empty(language),
            among: self.left.clone(),
            orders: self.orders,
            determinate: Vec::new(),
            bits: 0.0,
            counted_vars: language.head.len(),
            weak: 0,
            steps: Vec::new(),
        };
        let mut alternatives = vec![(0.0, start)];
        for _ in 0..=MAX_BACKUPS {
            let (_, rule) = alternatives.pop()?;
            if let Some(rule) = self.climb(rule, &mut alternatives) {
                return Some((self.without_idle_literals(&rule)?, rule.steps));
            }
            alternatives.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        None
    }

    /// Adds literals until no negative is left, or none helps. Returns the most precise rule on the way.
    fn climb(&self, mut rule: Growing, alternatives: &mut Vec<(f64, Growing)>) -> Option<Growing> {
        let settings = self.engine.settings;
        let (mut best, mut to_beat) = (None, settings.min_precision.unwrap_or(MIN_PRECISION).next_down());
        while let Some(bindings) = self.bindings(&rule.body.literals, &rule.among) {
            rule.among = bindings.covered.clone();
            let covered = self.window.mass(&rule.among);
            if covered.precision() > to_beat && covered.is_allowed(settings) {
                (best, to_beat) = (Some(rule.clone()), covered.precision());
            }
            if covered.negative == 0.0 || !self.step(&mut rule, &bindings, alternatives) {
                break;
            }
        }
        best
    }

    pub(super) fn bindings(&self, literals: &[Literal], among: &Bits) -> Option<Bindings> {
        Bindings::new(self.engine, self.window, literals, among, usize::MAX)
            .filter(|_| !self.engine.budget.is_interrupted())
    }

    /// Adds the next literal, or all determinate ones, and remembers the close alternatives.
    fn step(&self, rule: &mut Growing, bindings: &Bindings, alternatives: &mut Vec<(f64, Growing)>) -> bool {
        let (before, bound) = (self.mass_of(bindings), rule.body.types.len());
        let scored = self.ranked(rule, bindings);
        let best_gain = scored.first().map_or(0.0, |best| best.gain);
        if !self.engine.budget.allows(Limit::Body, rule.body.literals.len() - rule.determinate.len() + 1) {
            return false;
        }
        if best_gain < DECISIVE * information_gain(before.positive, before, before.without_negatives()) {
            let determinate = self.determinate(bindings, rule, &scored);
            if let Some(&first) = determinate.first() {
                self.record(rule, &scored, first);
                for at in determinate {
                    rule.push_determinate(self.engine, &scored[at], bound);
                }
                return true;
            }
        }
        for at in
            (1..scored.len().min(MAX_ALTERNATIVES)).filter(|&at| scored[at].gain > ALTERNATIVE * best_gain.max(1e-9))
        {
            let mut alternative = rule.clone();
            self.record(&mut alternative, &scored, at);
            alternative.push(self.engine, &scored[at]);
            let mass = scored[at].mass;
            alternatives.push((information_gain(mass.positive, self.window.mass(self.left), mass), alternative));
        }
        let weak = scored.iter().position(|scored| scored.literal.opens_beyond(bound)).filter(|_| rule.weak < MAX_WEAK);
        let Some(chosen) = (if best_gain > 1e-9 { Some(0) } else { weak }) else { return false };
        self.record(rule, &scored, chosen);
        rule.push(self.engine, &scored[chosen]);
        true
    }

    /// The literals that the rule can afford, by their gain. Ties go to positive, opening and then short ones.
    fn ranked(&self, rule: &Growing, bindings: &Bindings) -> Vec<Scored> {
        let (engine, bound) = (self.engine, rule.body.types.len());
        let spare_bits =
            listing_bits(self.window, self.window.mass(&rule.among).positive).max(SHORT_RULE_BITS) - rule.bits;
        let max_bindings = MAX_BINDINGS.max(8 * self.window.all.len()) as f64;
        let mut scored = self.score_all(rule, bindings);
        scored.retain(|Scored { literal, mass, .. }| {
            let new_vars = literal.vars().filter(|&var| var >= bound).count();
            let is_affordable =
                mass.total() <= max_bindings && engine.language.literal_bits(literal, &rule.body.types) <= spare_bits;
            is_affordable && engine.budget.allows(Limit::Vars, rule.counted_vars + new_vars)
        });
        let tie = |Scored { literal, mass, .. }: &Scored| {
            let opens_a_way = mass.negative > 0.0 && literal.opens_beyond(bound);
            (literal.negated, !opens_a_way, engine.language.literal_bits(literal, &rule.body.types) as u32)
        };
        scored.sort_by(|a, b| b.gain.total_cmp(&a.gain).then_with(|| tie(a).cmp(&tie(b))));
        scored
    }

    /// The body less the determinate literals whose variables nothing came to use, unless those exclude negatives.
    fn without_idle_literals(&self, rule: &Growing) -> Option<Body> {
        let (language, literals) = (self.engine.language, &rule.body.literals);
        let mut kept: Vec<Literal> = Vec::new();
        for (position, literal) in literals.iter().enumerate().rev() {
            let is_old = |var: usize| {
                var < language.head.len() || literals[..position].iter().flat_map(Literal::vars).contains(&var)
            };
            let is_used = |var| !is_old(var) && kept.iter().flat_map(Literal::vars).contains(&var);
            if !rule.determinate.contains(&position) || literal.vars().any(is_used) {
                kept.insert(0, literal.clone());
            }
        }
        let negatives = self.bindings(&kept, self.left).map(|bindings| self.window.mass(&bindings.covered).negative);
        let is_as_good = negatives.is_some_and(|negatives| negatives <= self.window.mass(&rule.among).negative);
        Body::new(language, if is_as_good { kept } else { literals.clone() })
    }

    /// Adds a step to the trace, with the literals of most gain beside the one that was chosen.
    fn record(&self, rule: &mut Growing, scored: &[Scored], chosen: usize) {
        if !self.trace {
            return;
        }
        let (head, literals) = (&self.engine.head, &rule.body.literals);
        // Numbers far above the body's own stand in for `_`, and are then given their turn.
        let clause = |literals: &[Literal]| Clause::new(head, &self.engine.language.goals(literals, 1 << 20));
        let so_far = clause(literals);
        let suggestion = |Scored { literal, gain, .. }: &Scored| {
            let longer = [literals, std::slice::from_ref(literal)].concat();
            let after = self.bindings(&longer, &rule.among).map(|after| self.window.counts(&after.covered));
            Suggestion {
                goals: clause(&longer).body.split_off(so_far.body.len()),
                gain: *gain,
                counts: after.unwrap_or_default(),
            }
        };
        let shown = (0..scored.len().min(Step::SHOWN)).chain([chosen]).unique().collect_vec();
        let suggestions = shown.iter().map(|&at| suggestion(&scored[at])).collect();
        let (counts, chosen) = (self.window.counts(&rule.among), shown.iter().position(|&at| at == chosen));
        rule.steps.push(Step { clause: so_far, counts, suggestions, chosen });
    }
}

impl Growing {
    /// Whether all that the literal reads came from determinate literals of its own form, as in counting on and on.
    pub fn only_repeats_itself(&self, literal: &Literal) -> bool {
        let is_from_itself = |var: usize| {
            let source = self.body.literals.iter().position(|earlier| earlier.vars().contains(&var));
            let is_own = |at: usize| self.determinate.contains(&at) && self.body.literals[at].form == literal.form;
            self.body.depths[var] > 0 && source.is_some_and(is_own)
        };
        literal.vars().filter(|&var| var < self.body.types.len()).all(is_from_itself)
    }

    fn push(&mut self, engine: &Engine, scored: &Scored) {
        let bound = self.body.types.len();
        self.bits += engine.language.literal_bits(&scored.literal, &self.body.types);
        self.body.push(engine.language, scored.literal.clone());
        self.counted_vars += self.body.types.len() - bound;
        self.weak = if scored.gain > 1e-9 { 0 } else { self.weak + 1 };
        self.orders &= scored.orders;
    }

    /// The literal was numbered when the rule had `bound` variables.
    fn push_determinate(&mut self, engine: &Engine, scored: &Scored, bound: usize) {
        let added = self.body.types.len() - bound;
        self.determinate.push(self.body.literals.len());
        self.body.push(engine.language, scored.literal.renamed(|var| if var < bound { var } else { var + added }));
        self.weak = 0;
        self.orders &= scored.orders;
    }
}
