//! The steps and memory that one proof may use.

use super::Interrupt;
use super::stuck::{Halt, MachineResult};

/// How many steps pass between looks at the clock and the memory.
const CHECK_EVERY: u64 = 2048;

pub(super) struct Budget {
    pub steps: u64,
    pub bytes: usize,
    interrupt: Interrupt,
    /// Counts on across proofs, so that many short ones are interrupted too.
    spent: u64,
    ends_at: u64,
    checks_at: u64,
}

impl Budget {
    pub fn new(steps: u64, bytes: usize, interrupt: &Interrupt) -> Budget {
        Budget { steps, bytes, interrupt: interrupt.clone(), spent: 0, ends_at: 0, checks_at: 0 }
    }

    pub fn unlimited(&self) -> Budget {
        Budget { ends_at: u64::MAX, ..Budget::new(u64::MAX, self.bytes, &self.interrupt) }
    }

    pub fn renew(&mut self) {
        self.ends_at = self.spent.saturating_add(self.steps);
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> MachineResult<()> {
        if steps as u64 > self.ends_at - self.spent {
            return Err(Halt::Budget);
        }
        self.spent += steps as u64;
        Ok(())
    }

    #[inline]
    pub fn is_check_due(&self) -> bool {
        self.spent >= self.checks_at
    }

    pub fn check(&mut self, bytes_used: usize) -> MachineResult<()> {
        self.interrupt.check().map_err(Halt::Interrupted)?;
        self.checks_at = self.spent + CHECK_EVERY;
        if bytes_used > self.bytes { Err(Halt::Memory) } else { Ok(()) }
    }
}
