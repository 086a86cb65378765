//! The learner's single steps, for a user who refines a rule by hand.

use itertools::Itertools;

use super::engine::{Engine, Orders, Window};
use super::language::{Body, Flat, Language, Setup};
use super::search::{Aim, Beam, Effort, Found, Lattice, Pick, expand, information_gain};
use super::task::Case;
use super::{Bias, Candidate, Examples};
use crate::data::{Clause, OrderedSet, Pattern};
use crate::prove::{Interrupt, Program};

const SUGGESTIONS: usize = 40;
/// Candidates are ranked on at most this many examples of each label, and the leaders counted on all.
const RANKED_ON: usize = 4096;
const MAX_WORK: usize = 20_000_000;

/// The literals that could come next in `clause`, the highest gain first. Gain is over examples.
pub fn next_literals(program: &Program, clause: &Clause, interrupt: &Interrupt) -> Vec<Candidate> {
    around(program, clause, interrupt, |engine, flat, numbers| {
        let language = &engine.language;
        let sample = Window::sample(&engine.case, [RANKED_ON; 2], &mut fastrand::Rng::with_seed(engine.settings.seed));
        let mut everything = Lattice::complete(engine);
        let window = everything.window.clone();
        let before = window.mass(&found(&mut everything, flat, &[])?.cover);
        let gain = |mass: super::engine::Mass| information_gain(mass.p, before, mass);
        let written = |goal: &crate::data::Goal| {
            goal.substitute(&mut |var| {
                Pattern::Var(numbers.get(var).copied().unwrap_or_else(|| clause.var_count + var - numbers.len()))
            })
        };
        let mut candidates = expand(engine, &sample, flat, &[], &sample.all, MAX_WORK);
        candidates.sort_by_cached_key(|candidate| {
            std::cmp::Reverse(((gain(sample.mass(&candidate.cover)) - candidate.bits * 1e-4) * 1e6) as i64)
        });
        let counted = candidates.iter().filter_map(|candidate| {
            let unused = candidate
                .literals
                .iter()
                .flat_map(|literal| literal.vars())
                .map(|var| var + 1)
                .fold(flat.types.len(), usize::max);
            let goals = language.goals(&candidate.literals, unused).iter().map(written).collect_vec();
            let is_new = !clause.body.contains(&goals[0]) && !engine.is_interrupted();
            let exact = || Some(window.mass(&found(&mut everything, flat, &candidate.literals)?.cover));
            let mass = if sample.is_complete { Some(sample.mass(&candidate.cover)) } else { is_new.then(exact)? };
            mass.filter(|_| is_new).map(|mass| Candidate { goals, gain: gain(mass), counts: mass.into() })
        });
        Some(counted.take(SUGGESTIONS).sorted_by(|a, b| b.gain.total_cmp(&a.gain)).collect())
    })
    .unwrap_or_default()
}

/// `clause` with literals added so that it covers no negative, and as many positives as can be kept.
pub fn specialise(program: &Program, clause: &Clause, interrupt: &Interrupt) -> Option<Clause> {
    around(program, clause, interrupt, |engine, flat, _| {
        let mut lattice = Lattice::complete(engine);
        let (window, start) = (lattice.window.clone(), found(&mut lattice, flat, &[])?);
        let aim = Aim::new(&window, Pick::Pure, window.all.clone(), Orders::MAX, 0.0);
        let (met, best) = Beam { aim: &aim, effort: &Effort::ROUNDS[1], trace: false }.search(&mut lattice, start);
        let mut longer = met[best?].body.flat(&engine.language);
        // The user's own goals keep their places, unless an added one must come between.
        let given =
            |literal: &super::language::Literal| flat.literals.iter().position(|own| own.schema == literal.schema);
        longer.literals.sort_by_key(|literal| given(literal).unwrap_or(usize::MAX));
        Some(engine.language.clause(&engine.case.head, &longer))
    })
}

fn found(lattice: &mut Lattice, flat: &Flat, added: &[super::language::Literal]) -> Option<Found> {
    let body = Body::new(&lattice.engine.language, [&flat.literals[..], added].concat())?;
    lattice.adopt(&[Found { body, cover: Default::default(), orders: Orders::MAX, trail: Default::default() }]).pop()
}

/// Runs `work` on an engine whose head is the clause's, with its body and its variables' own numbers.
fn around<T>(
    program: &Program,
    clause: &Clause,
    interrupt: &Interrupt,
    work: impl FnOnce(&Engine, &Flat, &[usize]) -> Option<T>,
) -> Option<T> {
    let (bias, target) = (&Bias::of(program, interrupt), clause.head.pred());
    let (language, flat, numbers) =
        Language::around(Setup { program, bias, target, forbidden: &[], interrupt, reads_outputs: true }, clause);
    let mut seen = OrderedSet::default();
    let head = clause.head.substitute(&mut |var| Pattern::Var(seen.insert_full(var).0));
    let case = Case::new(head, language.head.clone(), &Examples::under(program, bias, target, interrupt).ok()?);
    work(&Engine::new(language, case), &flat, &numbers)
}
