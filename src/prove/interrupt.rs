//! How long work is told to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A cancel flag that clones share, and perhaps a deadline.
#[derive(Clone, Default)]
pub struct Interrupt {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interruption {
    Cancelled,
    TimeLimit,
}

impl Interrupt {
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Setting this cancels, for a signal handler that can do no more.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    /// The same flag, with a deadline no later than `limit` from now.
    pub fn within(&self, limit: Duration) -> Interrupt {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        Interrupt { cancelled: self.cancelled.clone(), deadline }
    }

    /// Reads the clock, so call it about once in a thousand steps.
    pub fn check(&self) -> Result<(), Interruption> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Interruption::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Interruption::TimeLimit)
        } else {
            Ok(())
        }
    }
}
