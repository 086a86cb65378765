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
    /// Also merging literals and moving thresholds.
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
            variants.extend(retuned(lattice, aim, &rule.body));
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

/// Each body in which two literals of one schema have become one.
fn merged(language: &Language, literals: &[Literal]) -> Vec<Body> {
    let merge = |[first, second]: [&Literal; 2]| {
        if first.schema != second.schema || first.negated || second.negated {
            return None;
        }
        let mut renames = Vec::new();
        for (a, b) in first.args.iter().zip(&second.args).filter(|(a, b)| a != b) {
            let (kept, gone) = (a.var()?.min(b.var()?), a.var()?.max(b.var()?));
            renames.push((gone >= language.head.len()).then_some((gone, kept))?);
        }
        let rename = |var| renames.iter().find(|&&(gone, _)| gone == var).map_or(var, |&(_, kept)| kept);
        let renamed = literals.iter().map(|literal| literal.renamed(rename)).unique().collect_vec();
        // A literal cannot bind one new variable twice.
        let repeats = |literal: &Literal| literal.vars().duplicates().count();
        let is_sound = renamed.iter().map(repeats).sum::<usize>() <= literals.iter().map(repeats).sum();
        (is_sound && renamed.len() < literals.len()).then(|| Body::new(language, renamed))?
    };
    literals.iter().array_combinations().filter_map(merge).collect()
}

/// Each body with one threshold moved to where it is worth most.
fn retuned(lattice: &mut Lattice, aim: &Aim, body: &Body) -> Vec<Body> {
    let (engine, window) = (lattice.engine, lattice.window.clone());
    let language = &engine.language;
    lattice.measure(body.parts.iter());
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
