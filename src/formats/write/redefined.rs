//! What SWI-Prolog needs before it lets a problem's own predicate replace one of its own.

use super::Export;
use crate::data::{Clause, Goal, Pred, Term};
use crate::formats::names::is_protected;

/// The standard's predicates that [`is_protected`] leaves out, since no column is given their name.
const ALSO_PROTECTED: &str = "=/2 \\=/2 ==/2 \\==/2 </2 >/2 =</2 >=/2 =:=/2 =\\=/2 @</2 @>/2 @=</2 @>=/2 =../2 is/2 \
    at_end_of_stream/0 at_end_of_stream/1 call/4 call/5 call/6 call/7 call/8 char_conversion/2 \
    current_char_conversion/2 current_input/1 current_op/3 current_output/1 current_predicate/1 current_prolog_flag/2 \
    discontiguous/1 dynamic/1 false/0 flush_output/0 flush_output/1 get_byte/1 get_byte/2 get_char/1 get_char/2 \
    get_code/1 get_code/2 halt/0 initialization/1 multifile/1 nl/0 peek_byte/1 peek_byte/2 peek_char/1 peek_char/2 \
    peek_code/1 peek_code/2 predicate_property/2 put_byte/1 put_byte/2 put_char/1 put_char/2 put_code/1 put_code/2 \
    read_term/2 read_term/3 repeat/0 retractall/1 set_input/1 set_output/1 set_prolog_flag/2 set_stream_position/2 \
    stream_property/2 subsumes_term/2 unify_with_occurs_check/2 with_mutex/2 write_canonical/1 write_canonical/2 \
    write_term/2 write_term/3";
const PROTECTED_FAMILIES: [&str; 3] = ["message_queue_", "mutex_", "thread_"];

/// A call to one of these is compiled to an instruction, which no definition replaces.
const INLINED: &str = "=/2 ==/2 \\==/2 @/2 arg/3 atom/1 atomic/1 call/1 call/2 call/3 call/4 call/5 call/6 call/7 call/8 \
    callable/1 compound/1 float/1 functor/3 integer/1 nonvar/1 number/1 rational/1 string/1 var/1";

fn is_listed(pred: Pred, list: &str) -> bool {
    let indicator = format!("{}/{}", pred.name.as_atom().unwrap_or_default(), pred.arity);
    list.split(' ').any(|listed| listed == indicator)
}

/// The directive that must come before the predicate's clauses, if one must.
pub(super) fn permission(pred: Pred) -> Option<String> {
    let name = pred.name.as_atom()?;
    let is_of_family = PROTECTED_FAMILIES.iter().any(|start| name.starts_with(start));
    if !is_protected(pred) && !is_listed(pred, ALSO_PROTECTED) && !is_of_family {
        return None;
    }
    let arguments = if pred.arity == 0 { String::new() } else { format!("({})", vec!["_"; pred.arity].join(", ")) };
    Some(format!(":- redefine_system_predicate({}{arguments}).", pred.name))
}

/// The rule with `call/1` around each goal that would otherwise miss the problem's own definition.
pub(super) fn calling_own(rule: &Clause, export: &Export) -> Clause {
    Clause { body: rule.body.iter().map(|goal| goal_calling_own(goal, export)).collect(), ..rule.clone() }
}

fn goal_calling_own(goal: &Goal, export: &Export) -> Goal {
    let pred = goal.pred();
    if export.problem.defines(pred) {
        let call = || Goal { name: Term::atom("call"), args: vec![goal.to_pattern()] };
        return if is_listed(pred, INLINED) { call() } else { goal.clone() };
    }
    let mut goal = goal.clone();
    for position in (export.goal_arguments)(pred) {
        let inner = Goal::from_pattern(&goal.args[position]);
        // A variable stays as it is.
        if inner.to_pattern() == goal.args[position] {
            goal.args[position] = goal_calling_own(&inner, export).to_pattern();
        }
    }
    goal
}
