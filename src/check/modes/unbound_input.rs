//! A mode that leaves unbound what the background rule needs bound.

use std::sync::Arc;

use crate::check::{Diagnostic, Fix, Report};
use crate::data::Pattern;
use crate::problem::{ModeDeclaration, Problem, Sign};
use crate::prove::Program;

pub fn check(problem: &Problem, report: &mut Report) {
    let is_computed = |declared: &&ModeDeclaration| {
        !problem.rules(declared.mode.pred()).is_empty() || !problem.defines(declared.mode.pred())
    };
    let mut program = None;
    report.add_all(problem.body_modes.iter().filter(is_computed).filter_map(|declared| {
        diagnose(program.get_or_insert_with(|| Program::new(Arc::new(problem.clone()), None)), declared)
    }));
}

fn diagnose(program: &Program, declared: &ModeDeclaration) -> Option<Diagnostic> {
    let (mode, pred) = (&declared.mode, declared.mode.pred());
    let open_slot = |arg: &Pattern| match *arg {
        Pattern::Var(slot) => matches!(mode.slots[slot].sign, Sign::Out | Sign::Either).then_some(slot),
        _ => None,
    };
    let mut open: Vec<Option<usize>> = mode.template.args.iter().map(open_slot).collect();
    // A lone `?` in a mode with no `+` is always bound.
    let count = |sign| mode.slots.iter().filter(|slot| slot.sign == sign).count();
    if count(Sign::In) == 0 && count(Sign::Either) == 1 {
        open.iter_mut().for_each(|slot| *slot = slot.filter(|&slot| mode.slots[slot].sign == Sign::Out));
    }
    let found = program.unbound_input(pred, &open.iter().map(Option::is_none).collect::<Vec<_>>())?;
    let slot = open[found.argument]?;
    let (place, bound) = (declared.place.at(declared.slot_spans[slot]), format!("+{}", mode.slots[slot].ty));
    let site = found.site.and_then(|(owner, rule, goal, var)| {
        let rule = program.problem().rules(owner).get(rule)?;
        Some((rule.goal_place(Some(goal)), format!("`{}`", rule.name_of(var))))
    });
    let (goal, needed) = site.unzip();
    let message = format!(
        "`{}` needs {} bound, but this mode may leave it unbound; write `{bound}`",
        found.builtin.name,
        needed.as_deref().unwrap_or("this argument")
    );
    Some(
        Diagnostic::warning("unbound-input", place, message)
            .with_related(goal, "it is needed here")
            .with_fix(Fix::change_to(place, bound)),
    )
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    #[test]
    fn names_the_built_in_and_the_variable() {
        marks(
            "unbound-input",
            ":- modeb(over(-n)). :- modeb(over(?n)). :- modeb(next(+n, -n)). over(W) :- W > 50. next(A, B) :- B is A + 1.",
            expect![[r#"
                «-n» `>` needs `W` bound, but this mode may leave it unbound; write `+n`
                  «W > 50» it is needed here
                  fix: Change to `+n`
            "#]],
        );
        fixes("unbound-input", ":- modeb(+n < -n).", ":- modeb(+n < +n).");
    }
}
