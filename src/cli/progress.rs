//! The progress of a run or a hunt: a bar on a terminal, and a line now and then in a log.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use imvar_report::text::counted;
use imvar_suite::Progress;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::output;

/// The bar counts work, not cases, in this many steps.
const STEPS: u64 = 1000;

/// Often enough that CI does not take a run for hung, and seldom enough to read a day of it.
const SECONDS_PER_LINE: u64 = 60;

pub(crate) struct RunProgress {
    bar: ProgressBar,
    started: Instant,
    lines_due: AtomicU64,
}

impl RunProgress {
    pub(crate) fn start() -> Self {
        let style = ProgressStyle::with_template("{elapsed_precise} {wide_bar} {msg}").expect("the template is valid");
        let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        // A case may take minutes, and a bar that stands still looks like a hang.
        bar.enable_steady_tick(Duration::from_secs(1));
        Self { bar, started: Instant::now(), lines_due: AtomicU64::new(0) }
    }

    pub(crate) fn show(&self, progress: Progress) {
        let done = || format!("{} of {}", HumanCount(progress.done as u64), counted(progress.total, "case"));
        self.tell(progress.fraction, done);
    }

    fn tell(&self, fraction: f64, done: impl Fn() -> String) {
        let elapsed = self.started.elapsed();
        let message = || {
            let left = elapsed.as_secs_f64() * (1.0 - fraction) / fraction;
            format!("{}, {} left", done(), HumanDuration(Duration::try_from_secs_f64(left).unwrap_or_default()))
        };
        let due = elapsed.as_secs() / SECONDS_PER_LINE;
        if !self.bar.is_hidden() {
            self.bar.set_position((fraction * STEPS as f64) as u64);
            self.bar.set_message(message());
        } else if self.lines_due.swap(due, Ordering::Relaxed) < due {
            output::note(message());
        }
    }
}

pub(crate) struct HuntProgress {
    display: RunProgress,
    budget: usize,
    runs: AtomicUsize,
    failures: AtomicUsize,
}

impl HuntProgress {
    pub(crate) fn start(budget: usize) -> Self {
        Self { display: RunProgress::start(), budget, runs: AtomicUsize::new(0), failures: AtomicUsize::new(0) }
    }

    pub(crate) fn count(&self, runs: usize, failed: bool) {
        let add = |sum: &AtomicUsize, more: usize| sum.fetch_add(more, Ordering::Relaxed) + more;
        let (runs, failures) = (add(&self.runs, runs), add(&self.failures, failed.into()));
        let done = || format!("{} of {}, {failures} failed", HumanCount(runs as u64), counted(self.budget, "run"));
        self.display.tell(runs as f64 / self.budget as f64, done);
    }
}
