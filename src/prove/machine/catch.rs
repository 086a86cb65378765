//! Exceptions: finds the `catch/3` that an error belongs to.

use super::{Alternative, Machine};
use crate::data::Term;
use crate::prove::compile::Fallback;
use crate::prove::stuck::{Fault, Halt, MachineResult};

impl Machine<'_> {
    /// Resumes at the innermost running `catch/3`. Our own limits cannot be caught.
    pub(super) fn catch(&mut self, halt: Halt) -> MachineResult {
        let error = match halt {
            Halt::Unbound => Some(("instantiation_error", 0)),
            Halt::Error(Fault::Thrown) => None,
            Halt::Error(Fault::Undefined) => Some(("evaluation_error", 1)),
            Halt::Error(Fault::Overflow | Fault::UnsupportedFunction) => return Err(halt),
            Halt::Error(_) => Some(("type_error", 2)),
            _ => return Err(halt),
        };
        let mut running = self.at.frame;
        while let Some(choice) = self.choices.pop() {
            while running > choice.at.frame && matches!(choice.other, Alternative::Branch(Fallback::Catch)) {
                running = self.frames[running as usize].then.frame;
            }
            // A `catch/3` that has exited leaves its choice behind, but its frame is no ancestor of ours.
            if matches!(choice.other, Alternative::Branch(Fallback::Catch)) && running == choice.at.frame {
                self.restore(&choice);
                self.tables.abandon_from(choice.unfinished as usize);
                if let Some((name, arity)) = error {
                    let (details, context) = (self.heap.variables(arity), self.heap.variables(1));
                    let kind = self.heap.compound(Term::atom(name), details.iter());
                    let ball = self.heap.compound(Term::atom("error"), [kind].into_iter().chain(context.iter()));
                    self.heap.ball = self.heap.freeze(std::iter::once(ball))?.into_vec();
                }
                return Ok(true);
            }
        }
        Err(halt)
    }
}
