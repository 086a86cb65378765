//! What each name in a statement stands for. Every other file here builds on this reading.

use crate::data::{Label, Pred, Term};
use crate::ide::Snapshot;
use crate::problem::{FileId, Problem, Sign};
use crate::prove::goal_arguments;
use crate::syntax::{Document, Node, NodeKind, Span, Statement};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Predicate(Pred),
    Type(Term),
    Constant(Term),
    /// Belongs to its statement.
    Variable(Term),
    Directive(&'static str),
    Setting(&'static str),
    Label(Label),
    Sign(Sign),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// In a fact, or in a rule's head.
    Definition,
    /// In a directive.
    Declaration,
    Example,
    Use,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occurrence {
    pub symbol: Symbol,
    pub role: Role,
    pub span: Span,
}

/// The name under the cursor.
pub fn occurrence_at(snapshot: &Snapshot, offset: u32) -> Option<Occurrence> {
    let all = occurrences(snapshot.problem(), snapshot.file, snapshot.document().statement_at(offset)?);
    all.into_iter().rfind(|occurrence| occurrence.span.touches(offset))
}

/// The names in a statement, in order.
pub fn occurrences(problem: &Problem, file: FileId, statement: Statement) -> Vec<Occurrence> {
    let document = &problem.sources[file].document;
    let mut reader = OccurrenceFinder { problem, document, found: Vec::new() };
    if let Some(node) = document.tree(statement) {
        reader.statement(&node);
    } else if let Some(block) =
        problem.blocks.iter().find(|block| (block.place.file, block.header) == (file, statement.span))
    {
        reader.push(Symbol::Predicate(block.target), Role::Use, block.name);
    }
    reader.found.sort_by_key(|occurrence| occurrence.span);
    reader.found
}

struct OccurrenceFinder<'a> {
    problem: &'a Problem,
    document: &'a Document,
    found: Vec<Occurrence>,
}

impl OccurrenceFinder<'_> {
    fn push(&mut self, symbol: Symbol, role: Role, span: Span) {
        self.found.push(Occurrence { symbol, role, span });
    }

    fn statement(&mut self, node: &Node) {
        if let Some(goals) = node.directive_goals() {
            return goals.into_iter().for_each(|goal| self.directive(goal));
        }
        match (node.as_call(), node.as_call().and_then(|(pred, ..)| Label::named(pred.name))) {
            (Some((_, span, [atom])), Some(label)) if atom.as_call().is_some() => {
                self.push(Symbol::Label(label), Role::Example, span);
                self.atom(atom, Role::Example);
            }
            _ => {
                let (head, body) = node.head_and_body();
                self.atom(head, Role::Definition);
                body.into_iter().for_each(|goal| self.goal(goal, 0));
            }
        }
    }

    fn atom(&mut self, node: &Node, role: Role) {
        self.name(node, 0, role);
        node.children().for_each(|arg| self.data(arg, role));
    }

    /// The predicate that `node` calls when it is given `extra` more arguments. Operators have no name to point at.
    fn name(&mut self, node: &Node, extra: usize, role: Role) {
        let Some((pred, span, args)) = node.as_call() else { return };
        let is_infix = args.first().is_some_and(|first| first.span.start < span.start);
        let is_word = |first: u8| first.is_ascii_alphabetic() || first == b'\'' || !first.is_ascii();
        if self.document.is_foreign()
            || !is_infix && self.document.text().get_byte(span.start as usize).is_some_and(is_word)
        {
            self.push(Symbol::Predicate(Pred { arity: pred.arity + extra, ..pred }), role, span);
        }
    }

    fn goal(&mut self, node: &Node, extra: usize) {
        let Some((pred, _, args)) = node.as_call() else { return self.data(node, Role::Use) };
        self.name(node, extra, Role::Use);
        let is_built_in = extra == 0 && !self.problem.predicates.contains_key(&pred);
        let called: Vec<_> = if is_built_in { goal_arguments(pred).collect() } else { Vec::new() };
        for (position, arg) in args.iter().enumerate() {
            match called.iter().find(|&&(at, _)| at == position) {
                Some(&(_, extra)) => self.goal(arg, extra),
                None => self.data(arg, Role::Use),
            }
        }
    }

    fn data(&mut self, node: &Node, role: Role) {
        node.walk(&mut |part| match part.kind {
            NodeKind::Variable(name) if name != Term::UNDERSCORE => self.push(Symbol::Variable(name), role, part.span),
            NodeKind::Constant(term) if term != Term::NIL => self.push(Symbol::Constant(term), role, part.span),
            _ => {}
        });
    }

    fn directive(&mut self, goal: &Node) {
        let (Some((name, args)), Some((_, span, _))) = (goal.as_named(), goal.as_call()) else { return };
        self.push(Symbol::Directive(name), Role::Use, span);
        match (name, args) {
            ("modeh" | "modeb", [.., atom]) => {
                self.name(atom, 0, Role::Declaration);
                atom.children().for_each(|arg| self.slots(arg));
            }
            ("continuous", [ty]) => self.types(ty),
            ("set", [key, ..]) => {
                if let Some((name, [])) = key.as_named() {
                    self.push(Symbol::Setting(name), Role::Use, key.span);
                }
            }
            ("table_file", [table, ..]) => {
                if let Some(schema) = self.problem.schemas().find(|schema| Some(schema.name) == table.to_term()) {
                    self.push(Symbol::Predicate(schema.pred()), Role::Definition, table.span);
                }
            }
            ("dynamic" | "discontiguous" | "table", _) => goal.walk(&mut |part| {
                if let (Some(pred), Some(name)) = (part.as_indicator(), part.children().next()) {
                    self.push(Symbol::Predicate(pred), Role::Declaration, name.span);
                }
            }),
            _ => {}
        }
    }

    fn slots(&mut self, node: &Node) {
        let Some((_, span, args)) = node.as_call().filter(|(pred, ..)| pred.arity > 0) else {
            return match node.kind {
                NodeKind::List { .. } => node.children().for_each(|item| self.slots(item)),
                _ => self.data(node, Role::Declaration),
            };
        };
        let is_written = |sign: &Sign| node.as_named().is_some_and(|(name, _)| name == sign.symbol());
        match (Sign::ALL.into_iter().find(is_written), args) {
            (Some(sign), [ty]) => {
                self.push(Symbol::Sign(sign), Role::Declaration, span);
                self.types(ty);
            }
            _ => args.iter().for_each(|arg| self.slots(arg)),
        }
    }

    fn types(&mut self, node: &Node) {
        node.walk(&mut |part| {
            if let NodeKind::Constant(ty) = part.kind {
                self.push(Symbol::Type(ty), Role::Declaration, part.span);
            }
        });
    }
}
