//! Whether a file's time can be trusted. A file that changes twice within one step of its disk's clock keeps its time.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::files::{changed, identity};

/// That of the coarsest clock, which is FAT's.
const LONGEST_STEP: Duration = Duration::from_secs(2);

/// A point in time, by this machine's clock and by that of one disk.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Moment {
    by_machine: SystemTime,
    by_disk: Option<FileTime>,
}

/// When a file last changed, by the clock of its disk.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct FileTime {
    device: Option<u64>,
    time: SystemTime,
}

impl FileTime {
    pub(super) fn of(file: &Metadata) -> Option<Self> {
        Some(Self { device: identity(file).map(|(device, _)| device), time: changed(file)? })
    }
}

impl Moment {
    /// The disk of a folder tells its time by that of a new file, as it does for git's index.
    pub(super) fn now(folder: &Path) -> Self {
        let probe = tempfile::tempfile_in(folder).and_then(|file| file.metadata());
        let by_disk = probe.ok().as_ref().and_then(FileTime::of).filter(|disk| disk.device.is_some());
        Self { by_machine: SystemTime::now(), by_disk }
    }

    /// Whether any change to a file after this moment gives it a later time than the one that it has.
    pub(super) fn is_after(&self, file: FileTime) -> bool {
        match self.by_disk {
            Some(disk) if disk.device == file.device => file.time < disk.time,
            _ => file.time + LONGEST_STEP < self.by_machine,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time_on(device: u64, seconds: u64) -> FileTime {
        FileTime { device: Some(device), time: SystemTime::UNIX_EPOCH + Duration::from_secs(seconds) }
    }

    #[test]
    fn a_disk_whose_clock_is_behind_is_judged_by_its_own_and_another_by_the_longest_step() {
        let moment = Moment { by_machine: time_on(0, 100).time, by_disk: Some(time_on(1, 50)) };
        let files = [time_on(1, 49), time_on(1, 50), time_on(2, 97), time_on(2, 98)];
        assert_eq!(files.map(|file| moment.is_after(file)), [true, false, true, false]);
    }

    #[test]
    fn a_file_that_is_written_after_a_moment_is_not_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let moment = Moment::now(folder.path());
        let file = tempfile::tempfile_in(&folder).unwrap().metadata().unwrap();
        assert!(!moment.is_after(FileTime::of(&file).unwrap()));
    }
}
