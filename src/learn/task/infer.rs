//! Types and modes from the data: argument positions that share constants share a type.

use rustc_hash::FxHashMap;

use super::Bias;
use super::bias::known_rows;
use crate::data::{Label, OrderedMap, OrderedSet, Pred, Term, Value};
use crate::learn::tuning::{INTEGER_OVERLAP, MAX_CATEGORIES, MODE_TRIALS};
use crate::problem::{Mode, Sign, Slot};
use crate::prove::{Interrupt, Program};

type Position = (Pred, usize);

struct Column {
    values: OrderedSet<Term>,
    rows: usize,
    /// The first column of the same type.
    class: usize,
    /// Set on a class's first column.
    name: Option<Term>,
    /// On a class's first column, all of its columns.
    members: Vec<usize>,
}

pub(super) struct Inference<'a> {
    program: &'a Program,
    interrupt: &'a Interrupt,
    columns: OrderedMap<Position, Column>,
    /// Predicates without a finite set of facts.
    called: OrderedSet<Pred>,
    /// Each class's constants.
    constants: OrderedMap<usize, OrderedSet<Term>>,
    /// The classes that examples are about, or that have a column with many values.
    open_classes: OrderedSet<usize>,
}

impl<'a> Inference<'a> {
    pub fn new(program: &'a Program, declared: &Bias, interrupt: &'a Interrupt) -> Inference<'a> {
        let problem = program.problem();
        let mut inference = Inference {
            program,
            interrupt,
            columns: OrderedMap::default(),
            called: OrderedSet::default(),
            constants: OrderedMap::default(),
            open_classes: OrderedSet::default(),
        };
        let with_modes: OrderedSet<Pred> = declared.body.iter().map(Mode::pred).collect();
        let is_used = |pred: &Pred| declared.inferred || with_modes.contains(pred);
        let background = problem.predicates.iter().filter(|(pred, predicate)| predicate.is_defined() && is_used(pred));
        for pred in problem.targets.iter().chain(background.map(|(pred, _)| pred)).copied().collect::<OrderedSet<_>>() {
            let tables = known_rows(program, pred, interrupt);
            inference.called.extend(tables.is_empty().then_some(pred));
            for place in (0..pred.arity).filter(|_| !tables.is_empty()) {
                let values = tables.iter().flat_map(|rows| rows.rows().map(|row| row[place])).collect();
                let (rows, class) = (tables.iter().map(|rows| rows.len()).sum(), inference.columns.len());
                inference
                    .columns
                    .insert((pred, place), Column { values, rows, class, name: None, members: vec![class] });
            }
        }
        for mode in declared.heads.iter().chain(&declared.body).filter(|mode| mode.is_flat()) {
            for (place, slot) in mode.slots.iter().enumerate() {
                inference.columns.entry((mode.pred(), place)).and_modify(|column| column.name = Some(slot.ty));
            }
        }
        inference.merge_overlapping();
        inference.describe_classes();
        inference.name_classes();
        inference
    }

    fn merge_overlapping(&mut self) {
        let mut first_seen = FxHashMap::default();
        let mut numeric: Vec<usize> = Vec::new();
        for column in (0..self.columns.len()).take_while(|_| self.interrupt.check().is_ok()) {
            let values = &self.columns[column].values;
            let is_name = |term: &&Term| term.as_number().is_none();
            let mut partners: OrderedSet<usize> =
                values.iter().filter(is_name).map(|&term| *first_seen.entry(term).or_insert(column)).collect();
            if values.iter().all(|term| matches!(term.value(), Value::Int(_))) {
                partners.extend(numeric.iter().filter(|&&other| {
                    let mut pair = [values, &self.columns[other].values];
                    pair.sort_by_key(|values| values.len());
                    let shared = pair[0].iter().filter(|&term| pair[1].contains(term)).count();
                    shared > 0 && shared as f64 >= INTEGER_OVERLAP * pair[0].len() as f64
                }));
                numeric.push(column);
            }
            partners.into_iter().for_each(|partner| self.merge(column, partner));
        }
    }

    /// Two declared types stay apart.
    fn merge(&mut self, a: usize, b: usize) {
        let (a, b) = (self.columns[a].class, self.columns[b].class);
        let (kept, gone) = (a.min(b), a.max(b));
        let names = [self.columns[kept].name, self.columns[gone].name];
        if kept != gone && !matches!(names, [Some(x), Some(y)] if x != y) {
            self.columns[kept].name = names[0].or(names[1]);
            for member in std::mem::take(&mut self.columns[gone].members) {
                self.columns[member].class = kept;
                self.columns[kept].members.push(member);
            }
        }
    }

    fn describe_classes(&mut self) {
        for (&(pred, place), column) in &self.columns {
            self.constants.entry(column.class).or_default().extend(&column.values);
            if column.values.len() > MAX_CATEGORIES || place == 0 && self.program.is_target(pred) {
                self.open_classes.insert(column.class);
            }
        }
        self.columns.values_mut().for_each(|column| column.members.sort_unstable());
    }

    /// After a unary predicate that holds all of the type's constants, or else its first position.
    fn name_classes(&mut self) {
        let mut taken: OrderedSet<Term> = self.columns.values().filter_map(|column| column.name).collect();
        for class in 0..self.columns.len() {
            if self.columns[class].class != class || self.columns[class].name.is_some() {
                continue;
            }
            let size = self.constants[&class].len();
            let lists_all = |(pred, _): &Position, column: &Column| {
                pred.arity == 1 && column.values.len() == size && !self.program.is_target(*pred)
            };
            let listing = self.members(class).find(|(position, column)| lists_all(position, column));
            let name = listing.map(|((pred, _), _)| pred.name).unwrap_or_else(|| {
                let (pred, place) = self.columns.keys()[class];
                let stem = format!("{}_{}", pred.name.as_atom().unwrap_or_default(), place + 1);
                let mut names = (0..).map(|clashes| Term::atom(&(stem.clone() + &"_".repeat(clashes))));
                names.find(|name| !taken.contains(name)).unwrap_or(pred.name)
            });
            taken.insert(name);
            self.columns[class].name = Some(name);
        }
    }

    fn members(&self, class: usize) -> impl Iterator<Item = (&Position, &Column)> {
        self.columns[class].members.iter().filter_map(|&member| self.columns.get_index(member))
    }

    fn ty(&self, position: Position) -> Term {
        self.columns[self.columns[&position].class].name.unwrap_or(Term::NIL)
    }

    /// Whether the argument has few distinct, repeated values, which are not what the examples are about.
    fn is_category(&self, position: Position) -> bool {
        let column = &self.columns[&position];
        position.0.arity > 1
            && column.rows >= 2 * column.values.len()
            && !column.values.iter().any(|term| matches!(term.value(), Value::Float(_)))
            && !self.program.problem().continuous.contains(&self.ty(position))
            && !self.open_classes.contains(&column.class)
    }

    fn mode(&self, pred: Pred, sign: impl Fn(usize) -> Sign) -> Mode {
        Mode::flat(
            pred.name,
            (0..pred.arity).map(|place| Slot { sign: sign(place), ty: self.ty((pred, place)) }).collect(),
        )
    }

    /// Without negatives, a last argument with few values is a class, unless it may be computed from a structure.
    pub fn head_mode(&self, target: Pred) -> Mode {
        let unopposed = self.program.problem().predicates[&target].table(Some(Label::Neg)).is_empty();
        let is_structure = |term: &Term| matches!(term.value(), Value::Compound(..));
        let computes = (0..target.arity).any(|place| self.columns[&(target, place)].values.iter().any(is_structure));
        let is_class = |place| unopposed && !computes && place + 1 == target.arity && self.is_category((target, place));
        self.mode(target, |place| if is_class(place) { Sign::Constant } else { Sign::In })
    }

    pub fn body_modes(&self, heads: &[Mode]) -> Vec<Mode> {
        let problem = self.program.problem();
        let mut modes = Vec::new();
        for (&pred, predicate) in problem.predicates.iter().take_while(|_| self.interrupt.check().is_ok()) {
            if self.called.contains(&pred) {
                modes.extend(self.modes_by_trial(pred));
            } else if self.program.is_target(pred) {
                modes.extend(heads.iter().filter(|head| head.pred() == pred).cloned());
            } else if predicate.is_defined() {
                modes.extend(self.modes_of_facts(pred));
            }
        }
        modes
    }

    /// Modes for a predicate that has columns here.
    pub fn modes_of_facts(&self, pred: Pred) -> Vec<Mode> {
        let free = if pred.arity == 1 { Sign::In } else { Sign::Either };
        let categories = (0..pred.arity).filter(|&place| self.is_category((pred, place)));
        let with_constant =
            categories.map(|constant| self.mode(pred, |place| if place == constant { Sign::Constant } else { free }));
        with_constant.chain([self.mode(pred, |_| free)]).collect()
    }

    /// A rule's types show only when it runs: each choice of types is tried on some constants.
    fn modes_by_trial(&self, pred: Pred) -> Vec<Mode> {
        let types: Vec<(Term, &OrderedSet<Term>)> =
            self.constants.iter().map(|(&class, values)| (self.ty(self.columns.keys()[class]), values)).collect();
        let mut prover = self.program.prover(self.interrupt);
        let mut modes = Vec::new();
        for (ty, values) in types.iter().filter(|_| pred.arity > 0) {
            let input = Slot { sign: Sign::In, ty: *ty };
            let mut mode = Mode::flat(pred.name, vec![input; pred.arity]);
            let trials = |outputs: usize| {
                (0..values.len().min(MODE_TRIALS)).map(move |trial| {
                    let value =
                        |place: usize| values[(trial * values.len().div_ceil(MODE_TRIALS) + place) % values.len()];
                    (0..pred.arity)
                        .map(|place| (place + outputs < pred.arity).then(|| value(place)))
                        .collect::<Vec<_>>()
                })
            };
            let mut run = |outputs| {
                trials(outputs).map(|args| prover.answers(&mode.template, &args, 1)).collect::<Result<Vec<_>, _>>().ok()
            };
            let output = run(1).filter(|_| pred.arity > 1).and_then(|answers| answers.concat().pop()?.pop());
            if let Some(output) = output {
                let own = types.iter().find(|(_, values)| values.contains(&output));
                mode.slots[pred.arity - 1] = Slot { sign: Sign::Out, ty: own.map_or(*ty, |(ty, _)| *ty) };
                modes.push(mode);
            } else if run(0).is_some() {
                modes.push(mode);
            }
        }
        modes
    }
}

impl Bias {
    /// Modes, in this bias's types, for the predicates with facts that no mode lets a rule use.
    pub fn missing_modes(&self, program: &Program, interrupt: &Interrupt) -> Vec<Mode> {
        let problem = program.problem();
        let has_mode = |pred: Pred| self.heads.iter().chain(&self.body).any(|mode| mode.pred() == pred);
        let is_type = |pred: Pred| {
            pred.arity == 1
                && self.heads.iter().chain(&self.body).flat_map(|mode| &mode.slots).any(|slot| slot.ty == pred.name)
        };
        let unused = problem
            .predicates
            .iter()
            .filter(|&(&pred, predicate)| !has_mode(pred) && !is_type(pred) && !predicate.facts.is_empty());
        let unused: Vec<Pred> = unused.map(|(&pred, _)| pred).collect();
        if unused.is_empty() {
            return Vec::new();
        }
        let inference = Inference::new(program, &Bias { inferred: true, ..self.clone() }, interrupt);
        let finite = unused.into_iter().filter(|pred| !inference.called.contains(pred));
        let reaches = |mode: &Mode| {
            mode.slots.iter().any(|slot| {
                self.heads.iter().chain(&self.body).any(|known| known.slots.iter().any(|other| other.ty == slot.ty))
            })
        };
        finite.filter_map(|pred| inference.modes_of_facts(pred).into_iter().next()).filter(reaches).collect()
    }
}
