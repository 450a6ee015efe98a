//! Slurm's commands, and the options that a suite gives them.

use std::num::NonZeroUsize;
use std::process::{Command, Stdio};
use std::{env, fs};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Error, Result, Suite, disk};

/// The `[slurm]` of a suite file.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Cluster {
    /// As `sbatch --partition` takes it.
    partition: Option<String>,
    /// For a whole batch.
    time: Option<String>,
    /// As `sbatch --mem` takes it.
    memory: Option<String>,
    /// The cases that one task runs, one after another.
    pub(super) batch_size: NonZeroUsize,
    /// Any further options of `sbatch`.
    options: Vec<String>,
}

impl Default for Cluster {
    fn default() -> Self {
        let batch_size = const { NonZeroUsize::new(20).expect("it is not zero") };
        Self { partition: None, time: None, memory: None, batch_size, options: Vec::new() }
    }
}

impl Cluster {
    /// The value that the last of `options` gives to one of `sbatch`, which takes any start of a long name that is no
    /// other option's too.
    fn option(&self, short: &str, long: &str, shortest: &str) -> Option<&str> {
        self.options.iter().enumerate().rev().find_map(|(at, word)| {
            let (name, value) = word.split_once('=').map_or((word.as_str(), None), |(name, it)| (name, Some(it)));
            let is_long = long.starts_with(name) && name.starts_with(shortest);
            let attached = if is_long { value } else { Some(word.strip_prefix(short)?).filter(|it| !it.is_empty()) };
            attached.or_else(|| self.options.get(at + 1).map(String::as_str))
        })
    }

    /// The clusters that `sbatch` submits to. `squeue` and `scancel` would look on the local one.
    fn clusters(&self) -> Option<String> {
        self.option("-M", "--clusters", "--cluster").map(str::to_owned).or_else(|| env::var("SBATCH_CLUSTERS").ok())
    }

    /// The tasks are imvar's to number, but the user may limit how many run at once.
    fn array(&self, count: usize) -> String {
        let throttle = self.option("-a", "--array", "--ar").and_then(|array| array.rfind('%').map(|at| &array[at..]));
        format!("--array=0-{}{}", count - 1, throttle.unwrap_or_default())
    }
}

/// Slurm's commands, for the jobs of one suite.
pub(super) struct Slurm<'s> {
    suite: &'s Suite,
    job_name: String,
}

impl<'s> Slurm<'s> {
    pub(super) fn of(suite: &'s Suite) -> Self {
        let place = blake3::hash(suite.folder().as_os_str().as_encoded_bytes()).to_hex();
        Self { suite, job_name: format!("imvar-{}", &place[..12]) }
    }

    pub(super) fn submit(&self, task: &str, count: usize) -> Result<()> {
        let cluster @ Cluster { partition, time, memory, options, .. } = &self.suite.settings.slurm;
        let given = [("partition", partition), ("time", time), ("mem", memory)];
        let given = given.into_iter().filter_map(|(option, value)| Some(format!("--{option}={}", value.as_ref()?)));
        let own = [
            format!("--job-name={}", self.job_name),
            cluster.array(count),
            "--output=.imvar/slurm/%A_%a.log".to_owned(),
            // Slurm would hold a requeued task back for minutes.
            "--no-requeue".to_owned(),
            format!("--wrap=exec {task} \"$SLURM_ARRAY_TASK_ID\""),
        ];
        self.call("sbatch", given.chain(options.iter().cloned()).chain(own)).map(drop)
    }

    pub(super) fn is_busy(&self) -> Result<bool> {
        let options = ["--me", "--all", "--noheader", "--format=%j", "--states=PENDING,CONFIGURING,RUNNING,SUSPENDED"];
        // A line may name the cluster even where that has no job.
        Ok(self.call_on_own_jobs("squeue", &options)?.lines().any(|line| line.trim() == self.job_name))
    }

    pub(super) fn cancel(&self) -> Result<()> {
        self.call_on_own_jobs("scancel", &[]).map(drop)
    }

    /// Once for each cluster, since `scancel` is documented to take only one.
    fn call_on_own_jobs(&self, program: &str, options: &[&str]) -> Result<String> {
        let call = |cluster: Option<&str>| {
            let own =
                cluster.map(|it| format!("--clusters={it}")).into_iter().chain([format!("--name={}", self.job_name)]);
            self.call(program, options.iter().map(|&option| option.to_owned()).chain(own))
        };
        self.suite
            .settings
            .slurm
            .clusters()
            .map_or_else(|| call(None), |all| all.split(',').map(Some).map(call).collect())
    }

    fn call(&self, program: &str, options: impl IntoIterator<Item = String>) -> Result<String> {
        let ended = Command::new(program).args(options).current_dir(self.suite.folder()).stdin(Stdio::null()).output();
        let ended = ended.map_err(|error| {
            Error::Refused(format!("`{program}` cannot be started: {error}. Is this a Slurm login node?"))
        })?;
        if !ended.status.success() {
            return Err(Error::Refused(format!(
                "`{program}` failed: {}",
                String::from_utf8_lossy(&ended.stderr).trim()
            )));
        }
        Ok(String::from_utf8_lossy(&ended.stdout).into_owned())
    }

    pub(super) fn fruitless(&self) -> Error {
        let logs = disk::list(&self.suite.slurm_folder()).unwrap_or_default();
        let log = logs.iter().rfind(|file| file.extension().is_some_and(|it| it == "log"));
        let said = log.and_then(|log| fs::read(log).ok()).map(|log| String::from_utf8_lossy(&log).into_owned());
        Error::Refused(format!(
            "Slurm's jobs end without finishing a case. Can the nodes see this folder and imvar, and are `time` and \
             `memory` enough? Then: imvar run --resume\n{}",
            said.unwrap_or_default().lines().last().unwrap_or_default()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(options: &str) -> Cluster {
        Cluster { options: options.split(' ').map(str::to_owned).collect(), ..Cluster::default() }
    }

    #[test]
    fn an_option_is_found_however_it_is_written() {
        for options in
            ["--clusters=a,b", "--cluster a,b", "-M a,b", "-Ma,b", "-M c --cluster-constraint=x --clusters=a,b"]
        {
            assert_eq!(with(options).clusters().as_deref(), Some("a,b"), "{options}");
        }
        for options in ["--array=0-99%10", "--array 1%10", "-a0-3%10 --account=x"] {
            assert_eq!(with(options).array(5), "--array=0-4%10", "{options}");
        }
        assert_eq!(with("--account=50%").array(5), "--array=0-4");
    }
}
