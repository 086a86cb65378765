//! Signature help: the modes of the predicate whose arguments are being typed.

use itertools::Itertools;

use super::cursor::{Cursor, StatementPart};
use super::help;
use super::types::Types;
use crate::data::{Goal, Pattern, Pred, Term};
use crate::ide::Snapshot;
use crate::problem::{DIRECTIVES, Mode, Problem, SETTINGS};
use crate::syntax::{Span, parse_term, variable_name, with_names};

#[derive(Clone, Debug)]
pub struct Signature {
    pub label: String,
    /// Each one's place in the label, and its help in Markdown.
    pub parameters: Vec<(Span, String)>,
    pub help: String,
}

/// The signatures, with those that have enough parameters first, and the position of the cursor's argument.
pub fn signatures(snapshot: &Snapshot, offset: u32) -> Option<(Vec<Signature>, usize)> {
    let cursor = Cursor::at(snapshot.document(), offset)?;
    cursor.calls.iter().enumerate().rev().find_map(|(depth, call)| {
        let (name, position) = (call.name?, call.earlier.len());
        let mut found = match (cursor.part, depth) {
            (StatementPart::Directive, 0) => of_directive(name, call.earlier.first().and_then(Option::as_deref)),
            (StatementPart::Directive, _) => Vec::new(),
            _ => of_predicate(snapshot, Term::atom(name)),
        };
        found.sort_by_key(|signature| signature.parameters.len() <= position);
        (!found.is_empty()).then_some((found, position))
    })
}

fn of_predicate(snapshot: &Snapshot, name: Term) -> Vec<Signature> {
    let (problem, types) = (snapshot.problem(), Types::of(snapshot));
    if !types.modes(name).is_empty() {
        return types.modes(name).iter().filter_map(of_mode).collect();
    }
    // The call that is being typed may already count as a fact of another arity.
    let size = |pred: &Pred| problem.predicates[pred].facts.len() + problem.rules(*pred).len();
    let preds =
        problem.predicates.keys().filter(|pred| pred.name == name).sorted_by_key(|pred| std::cmp::Reverse(size(pred)));
    preds.filter_map(|&pred| signature(first_head(problem, pred), String::new())).collect()
}

fn of_mode(mode: &Mode) -> Option<Signature> {
    let mut signature = signature(mode.to_string(), String::new())?;
    for (position, (_, text)) in signature.parameters.iter_mut().enumerate() {
        text.extend(mode.slot_at(position).map(|slot| help::of_sign(slot.sign)));
    }
    Some(signature)
}

/// The first rule's head as its author named it, or else a letter for each argument.
fn first_head(problem: &Problem, pred: Pred) -> String {
    match problem.rules(pred).first() {
        Some(rule) => with_names(&rule.clause.head, &|var| rule.names[var].as_atom().unwrap_or_default().into()),
        None => {
            with_names(&Goal { name: pred.name, args: (0..pred.arity).map(Pattern::Var).collect() }, &variable_name)
        }
    }
}

fn of_directive(name: &str, first_argument: Option<&str>) -> Vec<Signature> {
    let setting = SETTINGS.iter().find(|setting| name == "set" && Some(setting.key) == first_argument);
    let known = DIRECTIVES.iter().filter(|directive| directive.0 == name);
    known
        .filter_map(|&(_, example, text)| match setting {
            Some(setting) => {
                signature(format!("set({}, {})", setting.key, setting.values[0]), help::of_setting(setting))
            }
            None => signature(example.into(), text.into()),
        })
        .collect()
}

fn signature(label: String, help: String) -> Option<Signature> {
    let parameters = parse_term(&label).ok()?.children().map(|arg| (arg.span, String::new())).collect();
    Some(Signature { label, parameters, help })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let Fixture { snapshot, offset } = Fixture::new(text);
        let (found, position) = signatures(&snapshot, offset).unwrap_or_default();
        let show = |Signature { label, parameters, .. }: &Signature| match parameters.get(position) {
            Some((span, _)) => {
                format!("{}«{}»{}", &label[..span.start as usize], &label[span.range()], &label[span.end as usize..])
            }
            None => label.clone(),
        };
        assert_eq!(found.iter().map(show).join(" "), expected);
    }

    #[test]
    fn each_mode_is_a_signature() {
        let modes = ":- modeb(p(+a)). :- modeb(p(+a, -é)). :- modeb(p(-a, #b)).\n";
        check(&format!("{modes}t(X) :- p(f(1, 2), [a, $0"), "p(+a, «-é») p(-a, «#b») p(+a)");
        check(&format!("{modes}pos(p(g(12$0"), "p(«+a») p(«+a», -é) p(«-a», #b)");
        check(&format!("{modes}p(a, b). $0"), "");
    }

    #[test]
    fn without_modes_the_first_rule_names_the_arguments() {
        check(":- modeb(t(+a)). near(From, To) :- road(From, To).\nt(X) :- near(X, $0", "near(From, «To»)");
        check(":- modeb(t(+a)). road(a, b).\nt(X) :- road($0", "road(«A», B)");
    }

    #[test]
    fn a_directive_shows_an_example() {
        check(":- set(negation, $0", "set(negation, «true»)");
        check(":- continuous($0", "continuous(«price»)");
    }
}
