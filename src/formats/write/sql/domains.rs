//! The constants of a type, for an argument that no fact ties down.

use itertools::Itertools;

use super::branch::Branch;
use super::error::{Expressed, Inexpressible};
use super::views::union;
use super::{Script, View};
use crate::data::{Goal, Label, Pattern, Pred, Term};
use crate::formats::statements::plain;

impl Script<'_> {
    /// Gives a view's argument a value before a goal tests it.
    pub(super) fn prepare_test(&mut self, var: usize, branch: &mut Branch) -> Expressed<()> {
        self.tested.extend(branch.asked(var));
        self.enumerate(var, branch)
    }

    /// If the variable is an argument of the view that has no value yet, lets it range over its type.
    pub(super) fn enumerate(&mut self, var: usize, branch: &mut Branch) -> Expressed<()> {
        let Some((pred, at)) = branch.asked(var) else { return Ok(()) };
        let ty = self.type_at(pred, at).ok_or(Inexpressible::UntypedArgument)?;
        let goal = Goal { name: ty, args: vec![Pattern::Var(var)] };
        if self.stored.contains_key(&goal.pred()) {
            return self.join_facts(&goal, branch).map(drop);
        }
        let view = self.domains.get(&ty).cloned().map_or_else(|| self.domain(ty), Ok)?;
        self.join_view(&view, &goal, branch, None).map(drop)
    }

    /// A view of a type's constants: those in its argument positions, and those of a unary predicate with its name.
    fn domain(&mut self, ty: Term) -> Expressed<View> {
        let typed = self.export.modes.iter().flat_map(|mode| (0..mode.template.args.len()).map(|at| (mode.pred(), at)));
        let positions =
            typed.filter(|&(pred, at)| self.type_at(pred, at) == Some(ty)).chain([(Pred { name: ty, arity: 1 }, 0)]);
        let (mut selects, mut listed) = (Vec::new(), Vec::new());
        for (pred, at) in positions.unique().collect_vec() {
            let Some(own) = self.export.problem.predicates.get(&pred) else { continue };
            if !self.stored.contains_key(&pred) {
                let tables = Label::ALL.map(Some).into_iter().chain([None]).map(|label| own.table(label));
                listed.extend(tables.flat_map(|table| table.relation().rows()).map(|row| &row[at..=at]));
                continue;
            }
            let mut branch = Branch::default();
            let first = branch.new_variables(pred.arity);
            let goal = Goal { name: pred.name, args: (first..first + pred.arity).map(Pattern::Var).collect() };
            if self.join_facts(&goal, &mut branch)? {
                selects.push((vec![self.needed(&goal.args[at], &mut branch)?], branch));
            }
        }
        let (name, columns) = (format!("{}_values", plain(ty)), vec![plain(ty)]);
        let listed = listed.into_iter().unique().collect_vec();
        let listed_name = if selects.is_empty() { name.clone() } else { format!("{name}_listed") };
        let listed = (!listed.is_empty()).then(|| self.values_view(&listed_name, columns.clone(), listed));
        let view = match listed {
            Some(listed) if selects.is_empty() => listed,
            listed => {
                for listed in listed.iter() {
                    let mut branch = Branch::default();
                    let goal = Goal { name: ty, args: vec![Pattern::Var(branch.new_variables(1))] };
                    self.join_view(listed, &goal, &mut branch, None)?;
                    selects.push((vec![self.needed(&goal.args[0], &mut branch)?], branch));
                }
                let view = View::of_selects(self.new_name(&name), columns, &selects);
                self.statements.push(format!(
                    "CREATE VIEW {} AS\n{};\n",
                    view.signature(),
                    union(&selects, &view, false)
                ));
                view
            }
        };
        self.domains.insert(ty, view.clone());
        Ok(view)
    }
}
