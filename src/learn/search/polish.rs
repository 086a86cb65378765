//! Improves one rule in the company of the others: fewer literals, and better thresholds.

use itertools::Itertools;

use super::cost::is_allowed;
use super::{Aim, Found, Lattice};
use crate::learn::engine::{Mass, Query, Series};
use crate::learn::language::{Body, Language, Literal, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Changes {
    /// Only dropping literals.
    Drops,
    /// Also merging literals, swapping parts and moving thresholds.
    All,
}

pub(super) fn polish(lattice: &mut Lattice, aim: &Aim, mut rule: Found, changes: Changes) -> Found {
    let (engine, window) = (lattice.engine, lattice.window.clone());
    let worth = |rule: &Found| aim.worth(aim.pick, window.mass_of_both(&rule.cover, &aim.live), rule.body.bits());
    while !engine.is_interrupted() {
        let literals = rule.body.flat(&engine.language).literals;
        let mut variants =
            (0..literals.len()).filter_map(|position| without(&engine.language, &literals, position)).collect_vec();
        if changes == Changes::All {
            variants.extend(merged(&engine.language, &literals));
            lattice.measure(rule.body.parts.iter());
            variants.extend(retuned(lattice, aim, &rule.body));
            variants.extend(swapped(lattice, aim, &rule.body));
        }
        let variants = variants.into_iter().map(|body| Found { body, ..rule.clone() }).collect_vec();
        let usable = |variant: &Found| {
            variant.orders & aim.orders != 0 && is_allowed(engine.settings, window.mass(&variant.cover))
        };
        match lattice.adopt(&variants).into_iter().filter(usable).max_by(|a, b| worth(a).total_cmp(&worth(b))) {
            Some(best) if worth(&best) > worth(&rule) + 1e-6 => rule = best,
            _ => break,
        }
    }
    rule
}

/// The body without one literal, and without those that only served it.
fn without(language: &Language, literals: &[Literal], position: usize) -> Option<Body> {
    let mut rest = literals.to_vec();
    let dropped = rest.remove(position);
    let uses = |rest: &[Literal], var: usize| rest.iter().filter(|literal| literal.vars().contains(&var)).count();
    let mut freed = dropped.vars().filter(|&var| var >= language.head.len()).collect_vec();
    // A literal that only measured something for a threshold goes with the threshold.
    while let Some(var) = freed.pop().filter(|_| language.schema(&dropped).role == Role::Comparison) {
        if uses(&rest, var) == 1 {
            rest.retain(|literal| !literal.vars().contains(&var));
        }
    }
    Body::new(language, rest.clone()).or_else(|| {
        // Whatever needed its outputs goes too.
        let mut lost = dropped
            .vars()
            .filter(|&var| uses(&literals[..position], var) == 0 && var >= language.head.len())
            .collect_vec();
        rest.retain(|literal| {
            let is_lost = literal.vars().any(|var| lost.contains(&var));
            let newest = lost.iter().copied().max().unwrap_or(0);
            lost.extend(literal.vars().filter(|&var| is_lost && var > newest));
            !is_lost
        });
        Body::new(language, rest)
    })
}

/// Each body in which a literal is gone, and another of its schema supplies its new variables.
fn merged(language: &Language, literals: &[Literal]) -> Vec<Body> {
    let merge = |(kept, gone): (usize, usize)| {
        let is_new = |position: usize, var: usize| {
            var >= language.head.len() && !literals[..position].iter().flat_map(Literal::vars).contains(&var)
        };
        if kept == gone || literals[kept].schema != literals[gone].schema || literals[kept].negated {
            return None;
        }
        let pairs = literals[gone]
            .args
            .iter()
            .zip(&literals[kept].args)
            .filter(|(arg, _)| arg.var().is_some_and(|var| is_new(gone, var)));
        let renames: Vec<(usize, usize)> = pairs.map(|(old, new)| old.var().zip(new.var())).collect::<Option<_>>()?;
        let rename = |var| renames.iter().find(|&&(old, _)| old == var).map_or(var, |&(_, new)| new);
        let rest = literals.iter().enumerate().filter(|&(position, _)| position != gone);
        (!renames.is_empty())
            .then(|| Body::new(language, rest.map(|(_, literal)| literal.renamed(rename)).collect()))?
    };
    (0..literals.len()).cartesian_product(0..literals.len()).filter_map(merge).collect()
}

/// The best body in which one or two parts have given way to a first step.
fn swapped(lattice: &Lattice, aim: &Aim, body: &Body) -> Option<Body> {
    let (window, language) = (&lattice.window, &lattice.engine.language);
    let mut best =
        (aim.worth(aim.pick, window.mass_of_both(&lattice.cover(body.parts.iter())?.0, &aim.live), body.bits()), None);
    for gone in (1..=2).flat_map(|count| body.parts.iter().combinations(count)) {
        let rest = Body { parts: body.parts.iter().filter(|part| !gone.contains(part)).cloned().collect() };
        let (live, bits) = (&lattice.cover(rest.parts.iter())?.0 & &aim.live, rest.bits());
        for step in lattice.first_steps() {
            let p = window.positives_in_both(&live, &step.cover);
            let worth = |n| aim.worth(aim.pick, Mass { p, n }, bits + step.bits);
            if p > 0.0 && worth(0.0) > best.0 && worth(window.negatives_in_both(&live, &step.cover)) > best.0 {
                best = (worth(window.negatives_in_both(&live, &step.cover)), Some((rest.clone(), step)));
            }
        }
        lattice.engine.spend(lattice.first_steps().count() * (4 + window.words() / 8));
    }
    let (rest, step) = best.1?;
    Some(Body::new(language, step.literals.to_vec())?.parts.iter().fold(rest, Body::and))
}

/// Each body with one threshold moved to where it is worth most.
fn retuned(lattice: &Lattice, aim: &Aim, body: &Body) -> Vec<Body> {
    let (engine, window) = (lattice.engine, lattice.window.clone());
    let language = &engine.language;
    let retune = |part_at: usize, position: usize| {
        let part = &body.parts[part_at];
        let threshold = language.as_threshold(&part.flat.literals[position])?;
        let others = Body { parts: body.parts.iter().filter(|other| *other != part).cloned().collect() };
        let among = &lattice.cover(others.parts.iter())?.0 & &aim.live;
        let mut literals = part.flat.literals.clone();
        literals.remove(position);
        let mut query = Query::new(language, &literals, language.head.len());
        let mut extremes = Vec::new();
        for example in among.ones() {
            let mut extreme = None;
            let visited = query.each(window.example(example), |binding| {
                let term = binding[threshold.var];
                let beats = |value: f64| extreme.is_none_or(|(known, _)| (value > known) == threshold.above);
                extreme = term.as_number().filter(|&value| beats(value)).map(|value| (value, term)).or(extreme);
                Ok(())
            });
            visited.ok()?;
            extremes.extend(extreme.map(|(_, term)| (term, example as u32)));
        }
        engine.spend(query.work() + 8 * extremes.len());
        let series = Series::new(None, language.threshold_on(threshold.var, part.flat.types[threshold.var])?, extremes);
        let mut best = (f64::NEG_INFINITY, None);
        let add = |mass: &mut Mass, example: u32| *mass = *mass + window.mass_at(example as usize);
        series.sweep(&series.gaps().collect_vec(), Mass::default(), add, |gap, above, &mass| {
            if above == threshold.above && is_allowed(engine.settings, mass) && aim.worth(aim.pick, mass, 0.0) > best.0
            {
                best = (aim.worth(aim.pick, mass, 0.0), Some(gap));
            }
        });
        literals.extend(series.cut(best.1?, threshold.above));
        Some(Body::new(language, literals)?.parts.iter().fold(others, Body::and))
    };
    let places = body
        .parts
        .iter()
        .enumerate()
        .flat_map(|(part_at, part)| (0..part.flat.literals.len()).map(move |position| (part_at, position)));
    places.filter_map(|(part_at, position)| retune(part_at, position)).collect()
}
