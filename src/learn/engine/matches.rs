//! One pass over a projection's keys gives a literal's matches for all its constants and thresholds.

use smallvec::SmallVec;

use super::{Engine, Halt, Probe, Projection};
use crate::data::{OrderedMap, Term};
use crate::learn::language::{Arg, Literal, Role};

/// A literal is given up when reading its constants or values takes more steps than this.
const MAX_WORK: usize = 20_000_000;

/// A key of a projection, and how many rows of a literal match it.
#[derive(Clone, Copy)]
pub(in crate::learn) struct Key {
    pub key: u32,
    pub rows: u32,
}

/// The values that a continuous variable takes with each key, in ascending order.
pub(in crate::learn) struct Series {
    /// The literal that gives the variable its values, unless it had them before.
    pub opener: Option<Literal>,
    /// `X =< _`.
    pub comparison: Literal,
    pub values: Vec<(f64, u32)>,
}

#[derive(Default)]
pub(in crate::learn) struct Matches {
    /// The literal with its holes filled in each way that occurs, and the keys that each matches.
    pub literals: Vec<(Literal, Vec<Key>)>,
    pub series: Vec<Series>,
}

impl Matches {
    /// The first `bound` variables have values. Without `count_rows`, a key is probed only to its first match.
    pub fn new(
        engine: &Engine,
        literal: &Literal,
        bound: usize,
        projection: &Projection,
        count_rows: bool,
    ) -> Result<Matches, Halt> {
        let (language, keys) = (&engine.language, 0..projection.key_count());
        let schema = language.schema(literal);
        let mut matches = Matches::default();
        engine.spend(keys.len());
        if let (Role::Comparison, &[Arg::Var(var), Arg::Hole]) = (schema.role, &literal.args[..]) {
            let values = keys.map(|key| (projection.binding(key)[var as usize], key as u32)).collect();
            matches.series.push(Series::new(None, literal.clone(), values));
            return Ok(matches);
        }
        let (probe, holes) = (Probe::new(language, literal, |var| var < bound), literal.holes());
        let measured = probe.outputs.iter().filter(|_| holes.is_empty());
        let mut measured: Vec<_> = measured
            .filter_map(|&(slot, var)| Some((slot, language.threshold_on(var, schema.types[slot])?, Vec::new())))
            .collect();
        let mut buffer = Vec::new();
        if holes.is_empty() && measured.is_empty() {
            let limit = if count_rows && !probe.outputs.is_empty() { usize::MAX } else { 1 };
            let mut matched = Vec::new();
            for key in keys {
                let rows = probe.rows(projection.binding(key), &mut buffer)?.take(limit).count() as u32;
                matched.extend((rows > 0).then_some(Key { key: key as u32, rows }));
            }
            matches.literals.push((literal.clone(), matched));
            return Ok(matches);
        }
        let mut groups = OrderedMap::<SmallVec<[Term; 2]>, Vec<Key>>::default();
        let mut work = 0;
        for key in keys {
            for row in probe.rows(projection.binding(key), &mut buffer)? {
                if work > MAX_WORK {
                    engine.spend(work);
                    return Err(Halt::OutOfFuel);
                }
                let group = groups.entry(holes.iter().map(|&slot| row[slot]).collect()).or_default();
                match group.last_mut() {
                    Some(last) if last.key as usize == key => last.rows += u32::from(!probe.outputs.is_empty()),
                    _ => group.push(Key { key: key as u32, rows: 1 }),
                }
                measured.iter_mut().for_each(|(slot, _, values)| values.push((row[*slot], key as u32)));
                work += 2 + 8 * measured.len();
            }
        }
        engine.spend(work);
        matches.literals.extend(groups.into_iter().map(|(constants, keys)| (literal.filled(&constants), keys)));
        matches.series.extend(
            measured.into_iter().map(|(_, comparison, values)| Series::new(Some(literal.clone()), comparison, values)),
        );
        Ok(matches)
    }
}

impl Series {
    pub fn new(opener: Option<Literal>, comparison: Literal, values: Vec<(Term, u32)>) -> Series {
        let mut values: Vec<_> = values.into_iter().filter_map(|(term, key)| Some((term.as_number()?, key))).collect();
        values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Series { opener, comparison, values }
    }

    /// The positions in `values` before which a threshold can go.
    pub fn gaps(&self) -> impl Iterator<Item = usize> {
        (1..self.values.len()).filter(|&gap| self.values[gap - 1].0 < self.values[gap].0)
    }

    /// Folds the keys from the low end and then from the high end, and visits the total at each of `gaps`.
    pub fn sweep<T: Clone>(
        &self,
        gaps: &[usize],
        start: T,
        add: impl Fn(&mut T, u32),
        mut visit: impl FnMut(usize, bool, &T),
    ) {
        let (mut total, mut from) = (start.clone(), 0);
        for &gap in gaps {
            self.values[std::mem::replace(&mut from, gap)..gap].iter().for_each(|&(_, key)| add(&mut total, key));
            visit(gap, false, &total);
        }
        let (mut total, mut to) = (start, self.values.len());
        for &gap in gaps.iter().rev() {
            self.values[gap..std::mem::replace(&mut to, gap)].iter().for_each(|&(_, key)| add(&mut total, key));
            visit(gap, true, &total);
        }
    }

    /// The literals that hold for the values before `gap`, or with `above`, for the rest.
    pub fn cut(&self, gap: usize, above: bool) -> SmallVec<[Literal; 1]> {
        let threshold = self.comparison.cut_between(self.values[gap - 1].0, self.values[gap].0, above);
        self.opener.iter().cloned().chain([threshold]).collect()
    }
}
