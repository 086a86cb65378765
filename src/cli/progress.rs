//! A progress bar, for a run on a terminal that takes long enough to need one.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::learn::Progress;

const DELAY: Duration = Duration::from_millis(200);
const STEPS: u64 = 1000;

/// Clears itself when dropped.
pub struct Bar {
    started: Instant,
    bar: OnceLock<Option<ProgressBar>>,
}

impl Bar {
    pub fn start() -> Bar {
        Bar { started: Instant::now(), bar: OnceLock::new() }
    }

    pub fn show(&self, progress: Progress) {
        let make = || {
            let style = ProgressStyle::with_template("{spinner} {bar:30} {elapsed} {wide_msg}").ok()?;
            let bar = ProgressBar::new(STEPS).with_style(style).with_elapsed(self.started.elapsed());
            bar.enable_steady_tick(DELAY);
            Some(bar.with_finish(ProgressFinish::AndClear))
        };
        if self.started.elapsed() > DELAY
            && let Some(bar) = self.bar.get_or_init(|| io::stderr().is_terminal().then(make).flatten())
        {
            bar.set_position((progress.fraction * STEPS as f64) as u64);
            bar.set_message(progress.message);
        }
    }
}
