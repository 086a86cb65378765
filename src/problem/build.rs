//! Gathers a snapshot from a file and its imports.

use std::sync::Arc;

use super::{Directive, FileId, Import, ImportKind, Loader, Place, Problem, Reason, Rejected, Rule, Source, Table};
use crate::data::{Clause, Goal, Label, OrderedSet, Pred};
use crate::syntax::{Node, NodeKind, Other, RowKind, Span};

pub const MAX_IMPORT_DEPTH: usize = 64;

impl Problem {
    /// `previous` lends its relations and indexes wherever the rows are unchanged.
    ///
    /// Directives and rules apply in the order of reading. A file's facts come before those of its imports.
    pub fn new(root: Arc<Source>, loader: &dyn Loader, previous: Option<&Problem>) -> Problem {
        let mut problem = Problem { sources: vec![root], ..Problem::default() };
        problem.read_directives(&mut vec![0], loader);
        (0..problem.sources.len()).for_each(|file| problem.read_clauses(file));
        problem.find_targets();
        problem.order_rules();
        problem.read_blocks();
        for (pred, predicate) in &mut problem.predicates {
            let Some(earlier) = previous.and_then(|previous| previous.predicates.get(pred)) else { continue };
            for label in Label::ALL.map(Some).into_iter().chain([None]) {
                predicate.table_mut(label).reuse(earlier.table(label));
            }
        }
        problem
    }

    fn reject(&mut self, file: FileId, span: Span, reason: Reason) {
        self.rejected.push(Rejected { place: Place { file, span }, reason });
    }

    /// `open` is the chain of files being read; the last is the one to read now.
    fn read_directives(&mut self, open: &mut Vec<FileId>, loader: &dyn Loader) {
        let file = open[open.len() - 1];
        let source = self.sources[file].clone();
        for (span, other) in source.document.others() {
            let Other::Term(node) = other else { continue };
            let Some(goals) = node.directive_goals() else { continue };
            let place = Place { file, span };
            for goal in goals {
                let goal = goal.clone().shifted(span.start.into());
                match self.read_directive(&goal, place) {
                    Ok(Some((import, span))) => self.import(import, Place { file, span }, open, loader),
                    Ok(None) => {}
                    Err((span, reason)) => self.reject(file, span, reason),
                }
                self.directives.push(Directive { place, goal });
            }
        }
        source.companions.iter().for_each(|companion| _ = self.add(companion.clone(), open, loader));
    }

    fn add(&mut self, source: Arc<Source>, open: &mut Vec<FileId>, loader: &dyn Loader) -> FileId {
        let file = self.sources.len();
        self.sources.push(source);
        open.push(file);
        self.read_directives(open, loader);
        open.pop();
        file
    }

    fn import(&mut self, import: Import, place: Place, open: &mut Vec<FileId>, loader: &dyn Loader) {
        let loaded = if open.len() > MAX_IMPORT_DEPTH {
            Err(Reason::ImportsTooDeep)
        } else {
            loader.load(&import).map_err(Reason::Unreadable)
        };
        let file = loaded.map_err(|reason| self.reject(place.file, place.span, reason)).ok().map(|source| {
            // One file can serve as several tables, but it is included only once.
            let is_same = |known: &Arc<Source>| match import.kind {
                ImportKind::Include => known.path == source.path,
                _ => Arc::ptr_eq(known, &source),
            };
            if let Some(known) = self.sources.iter().position(is_same) {
                if open.contains(&known) {
                    self.reject(place.file, place.span, Reason::CircularImport);
                }
                return known;
            }
            self.add(source, open, loader)
        });
        self.imports.push((import, place, file));
    }

    fn read_clauses(&mut self, file: FileId) {
        let source = self.sources[file].clone();
        // Each predicate's facts are walked once, however many rules lie among them.
        let mut facts = rustc_hash::FxHashMap::default();
        for (span, other) in source.document.others() {
            let Other::Term(node) = other else { continue };
            if node.directive_goals().is_some() {
                continue;
            }
            let node = node.clone().shifted(span.start.into());
            match read_clause(&node) {
                Ok((clause, names)) => {
                    let pred = clause.head.pred();
                    let predicate = self.predicate_mut(pred);
                    let (facts_before, rows) = facts.entry(pred).or_insert_with(|| {
                        (predicate.facts.len(), source.document.rows(RowKind { pred, label: None }, 0).peekable())
                    });
                    *facts_before += std::iter::from_fn(|| rows.next_if(|row| row.span.start < span.start)).count();
                    let rule = Rule {
                        clause,
                        names,
                        place: Place { file, span },
                        node: Some(node),
                        facts_before: *facts_before,
                        learned: false,
                    };
                    predicate.rules.push(Arc::new(rule));
                }
                Err((span, reason)) => self.reject(file, span, reason),
            }
        }
        for group in source.document.row_groups() {
            self.predicate_mut(group.kind.pred).table_mut(group.kind.label).push(group);
        }
    }

    fn find_targets(&mut self) {
        let mut targets: OrderedSet<Pred> = self.head_modes.iter().map(|declared| declared.mode.pred()).collect();
        if targets.is_empty() {
            let with_examples = self
                .predicates
                .iter()
                .filter(|(_, predicate)| predicate.examples.iter().any(|table| !table.is_empty()));
            targets.extend(with_examples.map(|(&pred, _)| pred));
        }
        for &pred in &targets {
            let facts = self.rows(RowKind { pred, label: None }, 0).map(|(place, row)| {
                let document = &self.sources[place.file].document;
                let node = document.statement_at(place.span.start).and_then(|statement| document.tree(statement));
                let clause = Clause::new(&Goal::ground(pred.name, row), &[]);
                Arc::new(Rule { clause, names: Vec::new(), place, node, facts_before: 0, learned: false })
            });
            let facts: Vec<_> = facts.collect();
            let predicate = self.predicate_mut(pred);
            predicate.facts = Table::empty(pred.arity);
            predicate.rules.extend(facts);
        }
        self.targets = targets.into_iter().collect();
    }

    /// An included file's rules stand where it is included. Rules among facts keep their places among those.
    fn order_rules(&mut self) {
        let mut predicates = std::mem::take(&mut self.predicates);
        for predicate in predicates.values_mut().filter(|predicate| predicate.facts.is_empty()) {
            predicate.rules.sort_by_cached_key(|rule| self.route_to(rule.place));
        }
        self.predicates = predicates;
    }
}

fn read_clause(node: &Node) -> Result<(Clause, Vec<crate::data::Term>), (Span, Reason)> {
    let (head, body) = node.head_and_body();
    let not_a_clause = (head.span, Reason::NotAClause);
    match head.as_call() {
        Some((pred, _, [atom])) if body.is_empty() && Label::named(pred.name).is_some() => {
            let mut variable = None;
            atom.walk(&mut |part| {
                variable = variable.or(matches!(part.kind, NodeKind::Variable(_)).then_some(part.span))
            });
            Err((variable.unwrap_or(atom.span), Reason::VariableInExample))
        }
        Some((pred, _, [_, _])) if matches!(pred.name.as_atom(), Some("," | "-->" | "=>" | ":-")) => Err(not_a_clause),
        _ => node.to_clause().ok_or(not_a_clause),
    }
}
