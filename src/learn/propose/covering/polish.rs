//! Improves one rule in the company of the others: fewer literals, and better constants.

use std::sync::Arc;

use itertools::Itertools;

use super::{Candidate, Remainder};
use crate::learn::conditions::{Literal, Matches};
use crate::learn::cover::{CoverCache, Halt, Probe, Query};
use crate::learn::language::{Body, Language, Part};
use crate::learn::measure::Mass;
use crate::learn::tuning::MAX_ROWS_PER_LITERAL;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Changes {
    /// Only dropping and merging literals.
    Drops,
    /// Also swapping parts and refitting constants.
    All,
}

pub fn polish(cache: &mut CoverCache, remainder: &Remainder, mut rule: Candidate, changes: Changes) -> Candidate {
    let (engine, language) = (cache.engine, cache.engine.language);
    while !engine.budget.is_interrupted() {
        let literals = rule.body.conjunction(language).literals;
        let mut variants =
            (0..literals.len()).filter_map(|position| without(language, &literals, position)).collect_vec();
        let pairs = (0..literals.len()).cartesian_product(0..literals.len());
        variants.extend(pairs.filter_map(|(kept, gone)| merged(language, &literals, kept, gone)));
        if changes == Changes::All {
            cache.run(rule.body.parts.iter());
            for part in &rule.body.parts {
                let positions = 0..part.conjunction.literals.len();
                variants
                    .extend(positions.filter_map(|position| refitted(cache, remainder, &rule.body, part, position)));
            }
            variants.extend(swapped(cache, remainder, &rule));
        }
        variants.retain(|body| changes == Changes::Drops || engine.budget.allows_rule(body.printed_size(language)));
        let mut variants = Candidate::run_all(cache, variants);
        variants.retain(|Candidate { cover, .. }| {
            cover.orders & remainder.orders != 0 && cache.window.mass(&cover.examples).is_allowed(engine.settings)
        });
        let scored = variants.into_iter().map(|variant| (remainder.worth_of(&variant), variant));
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((worth, best)) if worth > remainder.worth_of(&rule) + 1e-6 => rule = best,
            _ => break,
        }
    }
    rule
}

/// The body without one literal, and without those that only served it or that needed it.
fn without(language: &Language, literals: &[Literal], position: usize) -> Option<Body> {
    let mut rest = literals.to_vec();
    let dropped = rest.remove(position);
    let own_vars = dropped.vars().filter(|&var| var >= language.head.len()).collect_vec();
    let uses =
        |literals: &[Literal], var: usize| literals.iter().filter(|literal| literal.vars().contains(&var)).count();
    for &var in own_vars.iter().filter(|_| language.form(&dropped).condition.tests_value()) {
        if uses(&rest, var) == 1 {
            rest.retain(|literal| !literal.vars().contains(&var));
        }
    }
    if let Some(body) = Body::new(language, rest.clone()) {
        return Some(body);
    }
    let mut lost = own_vars.into_iter().filter(|&var| uses(&literals[..position], var) == 0).collect_vec();
    rest.retain(|literal| {
        let is_lost = literal.vars().any(|var| lost.contains(&var));
        let newest = lost.iter().copied().max().unwrap_or(0);
        lost.extend(literal.vars().filter(|&var| is_lost && var > newest));
        !is_lost
    });
    Body::new(language, rest)
}

/// The body in which one literal is gone, and another of its form supplies its new variables.
fn merged(language: &Language, literals: &[Literal], kept: usize, gone: usize) -> Option<Body> {
    if kept == gone || literals[kept].form != literals[gone].form || literals[kept].negated {
        return None;
    }
    let is_new =
        |var: usize| var >= language.head.len() && !literals[..gone].iter().flat_map(Literal::vars).contains(&var);
    let mut renames = Vec::new();
    for (old, new) in literals[gone].args.iter().zip(&literals[kept].args) {
        if let Some(old) = old.var().filter(|&old| is_new(old)) {
            renames.push((old, new.var()?));
        }
    }
    if renames.is_empty() {
        return None;
    }
    let rename = |var| renames.iter().find(|&&(old, _)| old == var).map_or(var, |&(_, new)| new);
    let mut rest = literals.iter().map(|literal| literal.renamed(rename)).collect_vec();
    rest.remove(gone);
    Body::new(language, rest)
}

/// The best body in which one or two parts have given way to a first step.
fn swapped(cache: &CoverCache, remainder: &Remainder, rule: &Candidate) -> Option<Body> {
    let window = &cache.window;
    let (mut best, mut to_beat) = (None, remainder.worth_of(rule));
    for gone in (1..=2).flat_map(|count| rule.body.parts.iter().combinations(count)) {
        let rest = rule.body.without_parts(&gone);
        let (left, rest_bits) = (&cache.cover(&rest)?.examples & &remainder.examples, rest.bits());
        for step in cache.first_steps() {
            let worth = |mass| remainder.worth(mass, rest_bits + step.bits);
            let could_win = |positive| worth(Mass { positive, negative: 0.0 }) > to_beat;
            if let Some(mass) = window.mass_if(&left, &step.cover.examples, could_win)
                && worth(mass) > to_beat
            {
                (best, to_beat) = (Some((rest.clone(), step)), worth(mass));
            }
        }
        cache.engine.budget.spend(cache.first_steps().count() * (4 + window.words() / 8));
    }
    let (rest, step) = best?;
    rest.with_literals(cache.engine.language, step.literals.to_vec())
}

/// The body with the constant of one graded literal moved to where it is worth most.
fn refitted(cache: &CoverCache, remainder: &Remainder, body: &Body, part: &Arc<Part>, position: usize) -> Option<Body> {
    let (engine, window) = (cache.engine, &cache.window);
    let condition = &*engine.language.form(&part.conjunction.literals[position]).condition;
    let mut literals = part.conjunction.literals.clone();
    let open = literals.remove(position).reopened();
    if !condition.is_graded() || open.open_slots().is_empty() {
        return None;
    }
    let others = body.without_parts(&[part]);
    let among = &cache.cover(&others)?.examples & &remainder.examples;
    let mut query = Query::new(engine, &literals, engine.language.head.len());
    let (probe, mut matches, mut buffer) = (Probe::new(engine, &open, |_| true), Matches::new(&open), Vec::new());
    for example in among.ones() {
        let visited = query.each(window.example(example), |binding| {
            probe.rows(binding, &mut buffer)?.for_each(|row| matches.add(row, example as u32));
            if matches.len() > MAX_ROWS_PER_LITERAL { Err(Halt::TooLarge) } else { Ok(()) }
        });
        visited.ok()?;
    }
    engine.budget.spend(query.work + 8 * matches.len());
    let fillings = matches.fillings(condition, &|example| window.mass_at(example as usize));
    let mut passed = window.empty_set();
    let add = |mass: &mut Mass, example: u32| {
        if !passed.put(example as usize) {
            *mass += window.mass_at(example as usize);
        }
    };
    let worth =
        |mass: Mass| if mass.is_allowed(engine.settings) { remainder.worth(mass, 0.0) } else { f64::NEG_INFINITY };
    let (run, _) = fillings.best(fillings.series().next()?, Mass::default(), add, worth)?;
    literals.push(fillings.literal(&run));
    others.with_literals(engine.language, literals)
}
