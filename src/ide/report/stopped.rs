//! Says when a theory is only the best that a stopped run had found.

use super::Subject;
use crate::data::Pred;
use crate::learn::Stop;
use crate::problem::{Author, Problem};

pub(super) fn note(subject: &Subject, target: Pred) -> Option<String> {
    let stop = if subject.timed_out.contains(&target) {
        Stop::TimeLimit
    } else {
        recorded_stop(subject.program.problem(), target)?
    };
    let advice = if stop == Stop::TimeLimit { "Raise `time_limit` and learn again" } else { "Learn again" };
    Some(format!("This theory was cut short: learning was {stop}. {advice} to let it finish."))
}

/// The run may be long gone, so this goes by the comment that it left in the block.
fn recorded_stop(problem: &Problem, target: Pred) -> Option<Stop> {
    let block = problem.blocks.iter().find(|block| block.target == target)?;
    let document = &problem.sources[block.place.file].document;
    let written = block.parts.iter().filter(|part| part.author == Author::Learner);
    let mut comments = written.map(|part| document.slice(part.span)).filter(|text| text.starts_with('%'));
    comments.find_map(|comment| {
        [Stop::TimeLimit, Stop::Cancelled].into_iter().find(|stop| comment.contains(&format!("was {stop}")))
    })
}
