//! The limits that all strategies share, and a record of those that were met.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::task::Task;
use crate::data::Pred;
use crate::problem::Settings;
use crate::prove::{Interrupt, Stuck};

/// A setting that can refuse candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Vars,
    Body,
    Depth,
    Clauses,
}

/// A body whose join was too large.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Skipped {
    pub rule: String,
    /// Whether more memory would do.
    pub for_memory: bool,
}

pub(super) struct Budget<'a> {
    settings: &'a Settings,
    interrupt: &'a Interrupt,
    /// Rows visited. Effort is counted in these and never in time, so results repeat.
    work: AtomicU64,
    refused: AtomicU8,
    /// The shortest such body.
    skipped: Mutex<Option<Skipped>>,
    /// The predicates with a call that met a limit of ours, where Prolog might have answered.
    stuck: Mutex<Vec<(Pred, Stuck)>>,
}

impl Limit {
    /// The setting's key and value.
    pub fn setting(self, settings: &Settings) -> (&'static str, usize) {
        match self {
            Limit::Vars => ("max_vars", settings.max_vars),
            Limit::Body => ("max_body", settings.max_body),
            Limit::Depth => ("max_depth", settings.max_depth),
            Limit::Clauses => ("max_clauses", settings.max_clauses),
        }
    }
}

impl<'a> Budget<'a> {
    pub fn new(task: &Task<'a>) -> Budget<'a> {
        let (settings, interrupt) = (task.settings(), task.interrupt);
        Budget { settings, interrupt, work: 0.into(), refused: 0.into(), skipped: None.into(), stuck: Mutex::default() }
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.check().is_err()
    }

    pub fn spend(&self, work: usize) {
        self.work.fetch_add(work as u64, Relaxed);
    }

    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// `memory_limit` is shared equally by the joins at hand, the covers, the calls and the programs that are kept.
    pub fn bytes_per_use(&self) -> usize {
        self.settings.memory_limit.saturating_mul(1 << 20) / 4
    }

    /// Whether `size` is within a limit. A refusal is remembered.
    pub fn allows(&self, limit: Limit, size: usize) -> bool {
        let is_allowed = size <= limit.setting(self.settings).1;
        if !is_allowed {
            self.refused.fetch_or(1 << limit as u8, Relaxed);
        }
        is_allowed
    }

    /// The same for a rule with so many goals and variables.
    pub fn allows_rule(&self, (goals, vars): (usize, usize)) -> bool {
        self.allows(Limit::Body, goals) & self.allows(Limit::Vars, vars)
    }

    /// The limits that refused a candidate.
    pub fn refusals(&self) -> impl Iterator<Item = Limit> {
        let refused = self.refused.load(Relaxed);
        let all = [Limit::Vars, Limit::Body, Limit::Depth, Limit::Clauses];
        all.into_iter().filter(move |&limit| refused & (1 << limit as u8) != 0)
    }

    pub fn note_skipped(&self, skipped: Skipped) {
        let mut known = self.skipped.lock();
        if known.as_ref().is_none_or(|known| (skipped.rule.len(), &skipped) < (known.rule.len(), known)) {
            *known = Some(skipped);
        }
    }

    pub fn note_stuck(&self, pred: Pred, why: Stuck) {
        let mut known = self.stuck.lock();
        if !why.is_raised() && !matches!(why, Stuck::Interrupted(_) | Stuck::NonGround) && !known.contains(&(pred, why))
        {
            known.push((pred, why));
        }
    }

    /// The first by name, so that it does not depend on the threads.
    pub fn stuck(&self) -> Option<(Pred, Stuck)> {
        self.stuck.lock().iter().copied().min_by_key(|(pred, why)| (pred.to_string(), why.to_string()))
    }

    pub fn skipped(&self) -> Option<Skipped> {
        self.skipped.lock().clone()
    }
}
