//! A rule that the modes do not allow, so that the learner could never find it.

use crate::check::{Diagnostic, Report, edits, unread};
use crate::data::{Pred, Term};
use crate::problem::{Breach, ModeFault, Problem, Rule, conform};
use crate::prove::is_builtin;

pub fn check(problem: &Problem, report: &mut Report) {
    let (heads, body) = problem.modes();
    if heads.is_empty() || body.is_empty() {
        return;
    }
    let unread = unread::names(problem);
    if ["modeh", "modeb"].iter().any(|name| unread.contains(&Term::atom(name))) {
        return;
    }
    let rules = problem.theory().filter(|rule| !rule.clause.body.is_empty() && !rule.learned);
    report.add_all(rules.filter_map(|rule| diagnose(problem, rule, conform(&rule.clause, &heads, &body).err()?)));
}

fn diagnose(problem: &Problem, rule: &Rule, breach: Breach) -> Option<Diagnostic> {
    let pred = called(rule, &breach);
    let declared =
        breach.mode.map(|at| if breach.goal.is_some() { &problem.body_modes[at] } else { &problem.head_modes[at] });
    // An undefined predicate has a diagnostic of its own.
    if breach.fault == ModeFault::NoMode && !problem.defines(pred) && !is_builtin(pred) {
        return None;
    }
    let why = why_breached(rule, &breach);
    let diagnostic =
        Diagnostic::warning("mode-breach", rule.goal_place(breach.goal), format!("this rule cannot be learned: {why}"));
    Some(
        diagnostic
            .with_related(declared.map(|declared| declared.place.at(declared.atom_span)), "the closest mode")
            .with_fix(breach.remedy.map(|mode| edits::add_body_mode(problem, &mode))),
    )
}

/// What is wrong with the goal at fault, as the end of a sentence.
pub fn why_breached(rule: &Rule, breach: &Breach) -> String {
    let name = |var: usize| rule.name_of(var);
    match breach.fault {
        ModeFault::NoMode => format!("no mode allows this use of `{}`", called(rule, breach)),
        ModeFault::Unbound { var, ty: Some(ty) } => {
            format!("nothing supplies the `{ty}` in `{}` before this goal", name(var))
        }
        ModeFault::Unbound { var, ty: None } => format!("nothing binds `{}` before this goal", name(var)),
        ModeFault::Unconnected => "none of this goal's `?` arguments is bound".into(),
        ModeFault::WrongType { var, has, wanted } => {
            format!("`{}` has type `{has}`, where `{wanted}` is needed", name(var))
        }
        ModeFault::NeedsConstant { var } => format!("`{}` stands where the mode asks for a constant", name(var)),
        ModeFault::NeedsVariable { constant, ty } => format!("`{constant}` is a constant, but no mode has `#{ty}`"),
    }
}

fn called(rule: &Rule, breach: &Breach) -> Pred {
    let goal = breach.goal.map_or(&rule.clause.head, |at| &rule.clause.body[at]);
    goal.negated().map_or(goal.pred(), |inner| inner.pred())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::check::fixture::{fixes, marks};

    const MODES: &str = ":- modeh(boss(+person)).\n:- modeb(leads(+team, -person)).";

    #[test]
    fn says_why_the_rule_cannot_be_learned() {
        let rules = "old(p). boss(P) :- leads(T, P). boss(P) :- leads(P, _). boss(P) :- old(P). boss(P) :- gone(P).";
        marks(
            "mode-breach",
            &format!("{MODES} {rules}"),
            expect![[r#"
                «leads(T, P)» this rule cannot be learned: nothing supplies the `team` in `T` before this goal
                  «leads(+team, -person)» the closest mode
                  fix: Add `modeb(leads(-team, +person))`
                «leads(P, _)» this rule cannot be learned: `P` has type `person`, where `team` is needed
                  «leads(+team, -person)» the closest mode
                  fix: Add `modeb(leads(+person, -person))`
                «old(P)» this rule cannot be learned: no mode allows this use of `old/1`
                  fix: Add `modeb(old(+person))`
            "#]],
        );
    }

    #[test]
    fn the_fix_adds_the_mode() {
        let rule = "\nboss(P) :- leads(T, P).";
        fixes("mode-breach", &format!("{MODES}{rule}"), &format!("{MODES}\n:- modeb(leads(-team, +person)).{rule}"));
    }
}
