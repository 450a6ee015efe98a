//! The progress of a run: a bar on a terminal, and a line now and then in a log.

use std::sync::atomic::{AtomicU64, Ordering};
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
        let elapsed = self.started.elapsed();
        let message = || {
            let left = elapsed.as_secs_f64() * (1.0 - progress.fraction) / progress.fraction;
            let left = HumanDuration(Duration::try_from_secs_f64(left).unwrap_or_default());
            format!("{} of {}, {left} left", HumanCount(progress.done as u64), counted(progress.total, "case"))
        };
        let due = elapsed.as_secs() / SECONDS_PER_LINE;
        if !self.bar.is_hidden() {
            self.bar.set_position((progress.fraction * STEPS as f64) as u64);
            self.bar.set_message(message());
        } else if self.lines_due.swap(due, Ordering::Relaxed) < due {
            output::note(message());
        }
    }
}
