//! Aleph's modes as ours: filtered by the determinations, with class arguments and thresholds made explicit.

use rustc_hash::FxHashSet;

use super::settings::as_setting;
use super::{Omit, section};
use crate::data::{Goal, Label, Pattern, Pred, Term};
use crate::formats::prolog::{PrologFile, copy_directive};
use crate::formats::statements::{Statements, compound, how_read};
use crate::syntax::{Item, Node, NodeKind};

const ORDERS: [&str; 4] = ["=<", ">=", "<", ">"];

/// What all the files say that bears on a mode.
#[derive(Default)]
pub(super) struct Language {
    /// The predicates that have positives.
    targets: FxHashSet<Pred>,
    /// Each target with a predicate that its rules may use.
    determinations: FxHashSet<(Pred, Pred)>,
    with_modes: FxHashSet<Pred>,
    /// Predicates such as `lteq/2`, which compare their two arguments.
    comparisons: FxHashSet<Pred>,
    /// The head's argument that is the class, from 0.
    dependent: Option<usize>,
}

impl Language {
    pub fn gather(files: &[PrologFile]) -> Language {
        let mut language =
            Language { comparisons: ORDERS.iter().map(|name| Pred::new(name, 2)).collect(), ..Language::default() };
        for file in files {
            let mut sections = vec![(0, file.label)];
            for goal in file.directives() {
                sections.extend(section(&goal).map(|label| (goal.span.start, label)));
                language.note(&goal);
            }
            for (at, &(start, _)) in sections.iter().enumerate().filter(|(_, (_, label))| *label == Some(Label::Pos)) {
                let end = sections.get(at + 1).map_or(u32::MAX, |&(start, _)| start);
                for statement in file.document.statements_from(start).take_while(|statement| statement.span.start < end)
                {
                    if let Item::Row(kind, _) = statement.item {
                        language.targets.insert(kind.pred);
                    }
                }
            }
            language.comparisons.extend(file.trees().filter_map(|node| defined_comparison(&node)));
        }
        language
    }

    fn note(&mut self, goal: &Node) {
        match goal.as_named() {
            Some(("determination", [target, body])) => {
                self.determinations.extend(target.as_indicator().zip(body.as_indicator()))
            }
            Some(("mode" | "modeh" | "modeb", [.., atom])) => {
                self.with_modes.extend(atom.as_call().map(|(pred, ..)| pred))
            }
            _ => {}
        }
        if let Some(("dependent", position)) = as_setting(goal) {
            self.dependent = position.as_int().and_then(|position| usize::try_from(position).ok()?.checked_sub(1));
        }
    }

    pub fn has_mode(&self, (name, arity): (&str, usize)) -> bool {
        self.with_modes.contains(&Pred::new(name, arity))
    }

    pub fn translate(&self, goal: &Node, out: &mut Statements, omit: &mut Omit) {
        let Some((kind, [.., atom])) = goal.as_named() else { return copy_directive(goal, out) };
        let Some((pred, _, args)) = atom.as_call() else { return copy_directive(goal, out) };
        let mut declare = |kind, atom: Node| copy_directive(&compound(kind, goal.span, vec![atom]), out);
        if kind != "modeb" && self.targets.contains(&pred) || kind == "modeh" && self.targets.is_empty() {
            declare("modeh", self.with_class(atom.clone()));
        } else if kind == "modeh" {
            omit("head modes that are left out, because they have no positives", goal.span, pred.to_string());
        }
        if kind == "modeh" {
            return;
        }
        let is_determined = |&target: &Pred| self.determinations.contains(&(target, pred));
        if !self.determinations.is_empty() && !self.targets.is_empty() && !self.targets.iter().any(is_determined) {
            if kind == "modeb" || !self.targets.contains(&pred) {
                omit("modes that are left out, because no determination allows them", goal.span, pred.to_string());
            }
            return;
        }
        let compared_type = match args {
            [left, right] if self.comparisons.contains(&pred) => threshold_type(left, right),
            _ => None,
        };
        match (pred.name.as_atom(), args, compared_type) {
            // Every mode's negation is tried.
            (Some("not" | "\\+"), [negated], _) => declare("modeb", negated.clone()),
            (_, _, Some(ty)) => {
                out.directive(goal.span, format_args!("continuous({ty})"));
                out.report(how_read(
                    goal.span,
                    format!("this mode asks for thresholds, so `{ty}` is continuous and rules compare it directly"),
                ));
            }
            _ => declare("modeb", atom.clone()),
        }
    }

    fn with_class(&self, mut atom: Node) -> Node {
        if let NodeKind::Compound { args, .. } = &mut atom.kind
            && let Some(NodeKind::Compound { name, args, .. }) =
                self.dependent.and_then(|at| args.get_mut(at)).map(|arg| &mut arg.kind)
            && args.len() == 1
        {
            *name = Term::atom("#");
        }
        atom
    }
}

/// The type in `+type, #type`, in either order.
fn threshold_type(left: &Node, right: &Node) -> Option<Term> {
    match (left.as_named()?, right.as_named()?) {
        (("+", [ty]), ("#", [_])) | (("#", [_]), ("+", [ty])) => ty.to_term(),
        _ => None,
    }
}

/// The head's predicate, if the rule is like `lteq(X, Y) :- number(X), number(Y), !, X =< Y.`
fn defined_comparison(node: &Node) -> Option<Pred> {
    let (clause, _) = node.to_clause()?;
    let both = [Pattern::Var(0), Pattern::Var(1)];
    let name = |goal: &Goal| goal.name.as_atom().unwrap_or_default();
    let compares = |goal: &Goal| ORDERS.contains(&name(goal)) && both.iter().all(|var| goal.args.contains(var));
    let guards = ["number", "float", "integer", "nonvar", "ground", "not", "\\+", "!"];
    let is_comparison = clause.body.iter().any(compares)
        && clause.body.iter().all(|goal| compares(goal) || guards.contains(&name(goal)));
    (clause.head.args == both && is_comparison).then(|| clause.head.pred())
}
