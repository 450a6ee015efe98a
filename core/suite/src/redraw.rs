//! Draws a case again, to see whether a result from earlier still holds. No list of files can show that for certain.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use imvar_engine::Verdict;
use imvar_trace::Tracing;

use crate::examiner::stopped;
use crate::generator::Ended;
use crate::workers::in_parallel;
use crate::{Examiner, ImageId, Result, StoredCase};

/// How a case differs from its outcome when it is drawn again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Redrawn {
    /// By more than the profile's limits.
    #[error("the generator now draws {0} otherwise")]
    Otherwise(String),
    /// The case's name, and how the generator failed.
    #[error("{0} cannot be drawn again: {1}")]
    Failed(String, String),
}

impl Examiner<'_> {
    /// Draws cases again, and returns those whose outcome that does not bear out. Once one of a model's cases differs,
    /// the others are not worth the time, and are returned too.
    pub fn drawn_otherwise<'c>(
        &self,
        cases: &[&'c StoredCase],
        jobs: NonZeroUsize,
    ) -> Result<Vec<(&'c StoredCase, Option<Redrawn>)>> {
        let (waiting, changed_models) = (Mutex::new(cases.iter().copied()), Mutex::new(HashSet::new()));
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        let changed_models = || changed_models.lock().unwrap_or_else(PoisonError::into_inner);
        in_parallel(self.suite, jobs.get().min(cases.len()), || {
            let mut differing = Vec::new();
            while let Some(case) = next() {
                let has_changed = changed_models().contains(case.model());
                if has_changed {
                    differing.push((case, None));
                } else if let Some(redrawn) = self.redraw(case)? {
                    changed_models().insert(case.model());
                    differing.push((case, Some(redrawn)));
                }
            }
            Ok(differing)
        })
    }

    /// `None` if it comes out as it did.
    fn redraw(&self, case: &StoredCase) -> Result<Option<Redrawn>> {
        let (record, name) = (&case.record, case.name().to_owned());
        let attempt = self.generate(record, Tracing::at(0))?;
        let is_alike = match (&attempt.ended, case.outcome().and_then(|outcome| outcome.candidate.as_ref())) {
            (Ended::Stopped, _) => return Err(stopped()),
            (Ended::Failed(why), _) => return Ok(Some(Redrawn::Failed(name, why.to_string()))),
            (Ended::Wrote, None) => self.judge(record, &attempt)?.ok_or_else(stopped)?.case.verdict == Verdict::Pass,
            (Ended::Wrote, Some(_)) if self.lost_file(record, &attempt).is_some() => false,
            (Ended::Wrote, Some(earlier)) => {
                ImageId::of(&attempt.output, self.suite.settings.extension()).is_ok_and(|image| image == *earlier)
                    || self
                        .changes(record, self.suite.image(earlier)?.path(), &attempt.output)
                        .is_ok_and(|changes| changes.is_empty())
            }
        };
        Ok((!is_alike).then_some(Redrawn::Otherwise(name)))
    }
}
