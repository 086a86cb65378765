//! A term as it was written, with the place of each part.

use smallvec::SmallVec;

use super::Span;
use crate::data::{Clause, Goal, OrderedSet, Pattern, Pred, Term};

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    /// Holds its name as an atom.
    Variable(Term),
    /// An atom, a number or a string.
    Constant(Term),
    /// Written with brackets or with an operator.
    Compound {
        name: Term,
        name_span: Span,
        args: Vec<Node>,
    },
    List {
        items: Vec<Node>,
        tail: Option<Box<Node>>,
    },
}

impl Node {
    /// The predicate that this would call, the place of its name, and its arguments.
    pub fn as_call(&self) -> Option<(Pred, Span, &[Node])> {
        match &self.kind {
            NodeKind::Compound { name, name_span, args } => {
                Some((Pred { name: *name, arity: args.len() }, *name_span, args))
            }
            &NodeKind::Constant(name) => name.as_atom().map(|_| (Pred { name, arity: 0 }, self.span, &[][..])),
            _ => None,
        }
    }

    /// The name as text and the arguments, for matching.
    pub fn as_named(&self) -> Option<(&'static str, &[Node])> {
        let (pred, _, args) = self.as_call()?;
        Some((pred.name.as_atom()?, args))
    }

    /// The goals after `:-`, if this is a directive.
    pub fn directive_goals(&self) -> Option<Vec<&Node>> {
        match self.as_named()? {
            (":-" | "?-", [goals]) => Some(goals.conjuncts()),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let (items, tail) = match &self.kind {
            NodeKind::Compound { args, .. } => (&args[..], None),
            NodeKind::List { items, tail } => (&items[..], tail.as_deref()),
            _ => (&[][..], None),
        };
        items.iter().chain(tail)
    }

    /// Visits this node and all below it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.children().for_each(|child| child.walk(visit));
    }

    /// The parts of `a, b, c`. Anything else is its only part.
    pub fn conjuncts(&self) -> Vec<&Node> {
        let (mut parts, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            match &node.kind {
                NodeKind::Compound { name: Term::COMMA, args, .. } if args.len() == 2 => {
                    pending.extend(args.iter().rev())
                }
                _ => parts.push(node),
            }
        }
        parts
    }

    /// The head and the body's conjuncts. A fact is all head.
    pub fn head_and_body(&self) -> (&Node, Vec<&Node>) {
        match &self.kind {
            NodeKind::Compound { name: Term::NECK, args, .. } if args.len() == 2 => (&args[0], args[1].conjuncts()),
            _ => (self, Vec::new()),
        }
    }

    /// `None` if there is a variable.
    #[inline]
    pub fn to_term(&self) -> Option<Term> {
        match &self.kind {
            NodeKind::Constant(term) => Some(*term),
            _ => self.structure_to_term(),
        }
    }

    fn structure_to_term(&self) -> Option<Term> {
        let mut parts = self.children().map(Node::to_term).collect::<Option<SmallVec<[Term; 8]>>>()?;
        match &self.kind {
            NodeKind::Compound { name, .. } => Some(Term::compound(*name, &parts)),
            NodeKind::List { tail, .. } => {
                let tail = if tail.is_some() { parts.pop()? } else { Term::NIL };
                Some(Term::list(&parts, tail))
            }
            _ => None,
        }
    }

    /// Converts the tree, asking `special` first about each node. A variable that it declines is variable 0.
    pub fn to_pattern(&self, special: &mut impl FnMut(&Node) -> Option<Pattern>) -> Pattern {
        if let Some(pattern) = special(self) {
            return pattern;
        }
        let mut parts: Vec<Pattern> = self.children().map(|child| child.to_pattern(special)).collect();
        match &self.kind {
            NodeKind::Variable(_) => Pattern::Var(0),
            NodeKind::Constant(term) => Pattern::Ground(*term),
            NodeKind::Compound { name, .. } => Pattern::compound(*name, parts),
            NodeKind::List { tail, .. } => {
                let tail = tail.as_ref().and_then(|_| parts.pop()).unwrap_or(Pattern::Ground(Term::NIL));
                parts.into_iter().rfold(tail, |rest, item| Pattern::compound(Term::CONS, vec![item, rest]))
            }
        }
    }

    /// The clause and its variables' names. `None` if the head cannot be called.
    pub fn to_clause(&self) -> Option<(Clause, Vec<Term>)> {
        let (head, body) = self.head_and_body();
        head.as_call()?;
        // Each `_` is a variable of its own, told apart by a count.
        let mut variables = OrderedSet::<(Term, usize)>::default();
        let mut number = |node: &Node| match node.kind {
            NodeKind::Variable(name) => {
                let occurrence = if name == Term::UNDERSCORE { variables.len() } else { 0 };
                Some(Pattern::Var(variables.insert_full((name, occurrence)).0))
            }
            _ => None,
        };
        let mut goal = |node: &Node| Goal::from_pattern(&node.to_pattern(&mut number));
        let (head, body) = (goal(head), body.into_iter().map(goal).collect());
        let clause = Clause { head, body, var_count: variables.len() };
        Some((clause, variables.into_iter().map(|(name, _)| name).collect()))
    }

    pub fn shifted(mut self, by: i64) -> Node {
        self.each_span(&mut |span| *span = span.shifted(by));
        self
    }

    /// Puts every part at `span`, for a statement that stands for text in another syntax.
    pub fn placed_at(mut self, span: Span) -> Node {
        self.each_span(&mut |own| *own = span);
        self
    }

    fn each_span(&mut self, change: &mut impl FnMut(&mut Span)) {
        change(&mut self.span);
        match &mut self.kind {
            NodeKind::Compound { name_span, args, .. } => {
                change(name_span);
                args.iter_mut().for_each(|arg| arg.each_span(change));
            }
            NodeKind::List { items, tail } => {
                items.iter_mut().chain(tail.as_deref_mut()).for_each(|item| item.each_span(change));
            }
            _ => {}
        }
    }
}
