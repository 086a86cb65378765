//! How long work is told to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Counting a theory gets this long even under a shorter time limit, and this long after a run is stopped.
const GRACE: Duration = Duration::from_secs(2);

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

    /// For counting or applying a theory under the setting `time_limit`.
    pub fn for_counting(&self, time_limit: Duration) -> Interrupt {
        self.within(time_limit.max(GRACE))
    }

    /// For counting the theory that a run has found, perhaps after the run was stopped.
    pub fn with_grace(&self) -> Interrupt {
        if self.check().is_err() {
            return Interrupt::default().within(GRACE);
        }
        let deadline = self.deadline.and_then(|deadline| deadline.checked_add(GRACE));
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
