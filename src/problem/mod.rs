//! Statements to an immutable snapshot: modes, settings, facts, examples and theory.
//!
//! Building one walks chunks, rules and directives but never rows, and it keeps the previous
//! snapshot's relations and indexes where the rows are unchanged. So it is done on every keystroke.

mod authorship;
mod block;
mod build;
mod classes;
mod conform;
mod decision;
mod directive;
mod fingerprint;
mod mode;
mod order;
mod reading;
mod schema;
mod settings;
mod source;
mod table;

use std::sync::Arc;

pub use block::{Author, Block, BlockPart};
pub use build::MAX_IMPORT_DEPTH;
pub use classes::{ClassPlaces, Row};
pub use conform::{Breach, ModeFault, confined_variable, conform};
pub use decision::assignment;
pub use directive::{DIRECTIVES, Directive, Reason, Rejected};
pub use fingerprint::Fingerprint;
pub use mode::{Mode, ModeDeclaration, Sign, Slot};
pub use order::{counted, order_sensitive};
pub use reading::{Booleans, Form, Notation, NumberStyle, Reading};
pub use schema::{Column, ColumnKind, Layout, Schema, Shape, Storage, Target};
pub use settings::{SETTINGS, SearchMethod, Setting, SettingError, Settings};
pub use source::{FileId, Import, ImportKind, LoadError, Loader, NoFiles, Place, Source};
pub use table::Table;

use crate::data::{Clause, Label, OrderedMap, Pred, Term};
use crate::syntax::{Document, Item, Node, RowKind, Span};

#[derive(Clone, Default)]
pub struct Problem {
    /// The file that was opened, then those that it brings in. A [`FileId`] is a position here.
    pub sources: Vec<Arc<Source>>,
    pub directives: Vec<Directive>,
    /// Each import, the place of its file name, and the file if it could be read.
    pub imports: Vec<(Import, Place, Option<FileId>)>,
    pub settings: Settings,
    pub head_modes: Vec<ModeDeclaration>,
    pub body_modes: Vec<ModeDeclaration>,
    /// The types declared continuous.
    pub continuous: Vec<Term>,
    /// Those of the head modes, or without any, the examples' predicates.
    pub targets: Vec<Pred>,
    /// Whatever has a fact, a rule, an example or a declaration such as `dynamic`.
    pub predicates: OrderedMap<Pred, Predicate>,
    pub blocks: Vec<Block>,
    /// Statements that parse but mean nothing.
    pub rejected: Vec<Rejected>,
}

#[derive(Clone)]
pub struct Predicate {
    /// Its ground facts. A target has none: they are among its `rules`, as part of the theory.
    pub facts: Table,
    /// Its other clauses, in order.
    pub rules: Vec<Arc<Rule>>,
    /// Indexed by [`Label`].
    pub examples: [Table; 4],
    /// Named by `dynamic` or `discontiguous`, so that having no clauses is no mistake.
    pub declared: bool,
    pub tabled: bool,
    /// Its examples are a part of a target's, with all of that part's negatives listed, as in a fold.
    pub is_open: bool,
}

pub struct Rule {
    pub clause: Clause,
    /// The variables' names as written.
    pub names: Vec<Term>,
    pub place: Place,
    /// Absent for a target's fact in another system's syntax, and for a rule that no file holds.
    pub node: Option<Node>,
    /// How many of the predicate's ground facts come first, which matters to a cut.
    pub facts_before: usize,
    /// Whether we wrote it in a learned block, and it is unchanged: learning again replaces it.
    pub learned: bool,
}

impl Rule {
    /// A rule that no file holds yet.
    pub fn learned(clause: Clause) -> Rule {
        let names = clause.variable_names().iter().map(|name| Term::atom(name)).collect();
        Rule { clause, names, place: Place::default(), node: None, facts_before: 0, learned: true }
    }

    /// A variable's name as written.
    pub fn name_of(&self, var: usize) -> &'static str {
        self.names[var].as_atom().unwrap_or_default()
    }

    /// On one line, with its own names for its variables.
    pub fn text(&self) -> String {
        self.clause.with_names(&|var| self.name_of(var).into())
    }

    /// The place of a goal of the body, or of the head for `None`.
    pub fn goal_place(&self, position: Option<usize>) -> Place {
        let span = |node: &Node| -> Option<Span> {
            let (head, body) = node.head_and_body();
            position.map_or(Some(head), |at| body.get(at).copied()).map(|goal| goal.span)
        };
        self.node.as_ref().and_then(span).map_or(self.place, |span| self.place.at(span))
    }
}

impl Predicate {
    fn new(arity: usize) -> Predicate {
        let empty = || Table::empty(arity);
        Predicate {
            facts: empty(),
            rules: Vec::new(),
            examples: std::array::from_fn(|_| empty()),
            declared: false,
            tabled: false,
            is_open: false,
        }
    }

    pub fn table(&self, label: Option<Label>) -> &Table {
        label.map_or(&self.facts, |label| &self.examples[label as usize])
    }

    pub fn table_mut(&mut self, label: Option<Label>) -> &mut Table {
        label.map_or(&mut self.facts, |label| &mut self.examples[label as usize])
    }

    pub fn is_defined(&self) -> bool {
        self.declared || !self.facts.is_empty() || !self.rules.is_empty()
    }
}

impl Problem {
    /// The head modes, then the body modes.
    pub fn declarations(&self) -> impl Iterator<Item = &ModeDeclaration> {
        self.head_modes.iter().chain(&self.body_modes)
    }

    /// The predicate's entry, added if it is new.
    pub fn predicate_mut(&mut self, pred: Pred) -> &mut Predicate {
        self.predicates.entry(pred).or_insert_with(|| Predicate::new(pred.arity))
    }

    /// The setting `closed_world`, as it applies to one target.
    pub fn closed_world(&self, target: Pred) -> Option<bool> {
        let is_open = self.predicates.get(&target).is_some_and(|predicate| predicate.is_open);
        if is_open { Some(false) } else { self.settings.closed_world }
    }

    pub fn has_held_out(&self, target: Pred) -> bool {
        let Some(predicate) = self.predicates.get(&target) else { return false };
        [Label::TestPos, Label::TestNeg].into_iter().any(|label| !predicate.table(Some(label)).is_empty())
    }

    /// The document that holds `place`.
    pub fn document(&self, place: Place) -> &Document {
        &self.sources[place.file].document
    }

    /// The places of the statements rejected for `reason`.
    pub fn rejected_for(&self, reason: Reason) -> impl Iterator<Item = Place> {
        self.rejected.iter().filter(move |rejected| rejected.reason == reason).map(|rejected| rejected.place)
    }

    /// The includes that lead from the main file to `place`, and then `place`. Routes sort in the order of reading.
    pub fn route_to(&self, place: Place) -> Vec<Place> {
        let includer = |inner: &Place| {
            let (_, outer, _) =
                self.imports.iter().find(|(_, outer, file)| *file == Some(inner.file) && outer.file < inner.file)?;
            Some(*outer)
        };
        let mut route: Vec<Place> = std::iter::successors(Some(place), includer).collect();
        route.reverse();
        route
    }

    /// Whether an import could not be read.
    pub fn lacks_a_file(&self) -> bool {
        self.imports.iter().any(|(.., file)| file.is_none())
    }

    /// Whether a call of `pred` can find a clause of the problem's own, now or after learning.
    pub fn defines(&self, pred: Pred) -> bool {
        self.predicates.get(&pred).is_some_and(Predicate::is_defined) || self.targets.contains(&pred)
    }

    /// Every clause other than the ground background facts.
    pub fn all_rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.predicates.values().flat_map(|predicate| &predicate.rules)
    }

    /// The places of a predicate's ground background facts, then of its other clauses' heads.
    pub fn definitions(&self, pred: Pred) -> impl Iterator<Item = Place> {
        let count = self.predicates.get(&pred).map_or(0, |predicate| predicate.facts.len());
        let facts = self.rows(RowKind { pred, label: None }, 0).take(count).map(|(place, _)| place);
        facts.chain(self.rules(pred).iter().map(|rule| rule.goal_place(None)))
    }

    /// The targets' clauses.
    pub fn theory(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.targets.iter().flat_map(|&target| self.rules(target))
    }

    /// The declared head modes and body modes.
    pub fn modes(&self) -> (Vec<Mode>, Vec<Mode>) {
        let modes = |declared: &[ModeDeclaration]| declared.iter().map(|declared| declared.mode.clone()).collect();
        (modes(&self.head_modes), modes(&self.body_modes))
    }

    /// The tables that it reads.
    pub fn schemas(&self) -> impl Iterator<Item = &Schema> {
        self.sources.iter().flat_map(|source| &source.tables)
    }

    /// A predicate's clauses other than ground background facts. For a target, its theory.
    pub fn rules(&self, pred: Pred) -> &[Arc<Rule>] {
        self.predicates.get(&pred).map_or(&[], |predicate| &predicate.rules)
    }

    /// The rows of one kind with their places, in the order of their [`Table`], after the first `skip`.
    pub fn rows(&self, kind: RowKind, mut skip: usize) -> impl Iterator<Item = (Place, &[Term])> {
        self.sources.iter().enumerate().flat_map(move |(file, source)| {
            let groups = source.document.row_groups().filter(|group| group.kind == kind);
            let skipped = if skip == 0 { 0 } else { skip.min(groups.map(|group| group.rows().len()).sum()) };
            skip -= skipped;
            source.document.rows(kind, skipped).filter_map(move |statement| match statement.item {
                Item::Row(_, row) => Some((Place { file, span: statement.span }, row)),
                Item::Other(_) => None,
            })
        })
    }

    /// Such as `family.foil:12`.
    pub fn describe(&self, place: Place) -> String {
        let (source, text) = (&self.sources[place.file], self.sources[place.file].document.text());
        format!("{}:{}", source.name(), text.byte_to_line((place.span.start as usize).min(text.len_bytes())) + 1)
    }

    /// A problem in one text, which can import nothing.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn from_text(text: &str) -> Problem {
        Problem::new(Arc::new(Source::parse("problem.foil".into(), text)), &NoFiles, None)
    }
}
