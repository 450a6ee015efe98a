//! What git knows of a suite's folder. Nothing here changes a repository.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io::{BufRead, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::At;
use crate::{Error, Result};

/// What ties git to one repository, as `git rev-parse --local-env-vars` lists it, less its settings. A hook inherits
/// these, and in a worktree they would make git take the suite's folder for the top.
const LOCAL_VARIABLES: [&str; 12] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

pub(crate) struct Git<'f> {
    folder: &'f Path,
}

impl<'f> Git<'f> {
    pub(crate) fn at(folder: &'f Path) -> Self {
        Self { folder }
    }

    /// The commit at which the working tree's branch left a revision. What an unfinished merge has brought in counts.
    pub(crate) fn fork_point(&self, revision: &str) -> Result<String> {
        self.line(["rev-parse", "--git-dir"])?;
        let commit =
            |name: &str| self.line(["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
        let theirs = commit(revision).map_err(|_| {
            Error::Refused(format!("git knows no revision `{revision}` here. Check its name, or fetch it."))
        })?;
        let ours = [Some("HEAD".to_owned()), commit("MERGE_HEAD").ok()];
        self.line(["merge-base".to_owned(), theirs].into_iter().chain(ours.into_iter().flatten())).map_err(|_| {
            Error::Refused(format!(
                "git has no commit that `{revision}` and this branch share. In a shallow clone: git fetch --unshallow"
            ))
        })
    }

    /// The path and the bytes of each file that a folder had in a commit.
    pub(crate) fn files_in(&self, commit: &str, folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let listing =
            self.run([OsStr::new("ls-tree"), "-rz".as_ref(), commit.as_ref(), "--".as_ref(), folder.as_ref()])?;
        let listing = String::from_utf8_lossy(&listing);
        let files: Vec<_> = entries(&listing).filter(|(facts, _)| facts[1] == "blob").collect();
        let mut wanted = tempfile::tempfile().at(self.folder)?;
        let lines: Vec<_> = files.iter().flat_map(|(facts, _)| [facts[2], "\n"]).collect();
        wanted.write_all(lines.concat().as_bytes()).and_then(|()| wanted.rewind()).at(self.folder)?;

        let batch = self.run_with(["cat-file", "--batch=%(objectsize)"], wanted.into())?;
        let mut rest = &batch[..];
        let mut next = || {
            let mut size = String::new();
            rest.read_line(&mut size).ok()?;
            let (bytes, after) = rest.split_at_checked(size.trim().parse().ok()?)?;
            rest = after.get(1..)?;
            Some(bytes.to_vec())
        };
        let files: Option<_> = files.iter().map(|(_, path)| Some((PathBuf::from(path), next()?))).collect();
        files.ok_or_else(|| Error::Refused(format!("git lacks a file of commit {commit}. Fetch it in full.")))
    }

    /// The bytes that a file had in a commit, as a checkout would give them.
    pub(crate) fn file(&self, commit: &str, file: &Path) -> Result<Vec<u8>> {
        let mut name = OsString::from(format!("{commit}:."));
        file.strip_prefix(self.folder).unwrap_or(file).iter().for_each(|part| name.extend([OsStr::new("/"), part]));
        self.run([OsStr::new("cat-file"), "--filters".as_ref(), &name])
    }

    /// A commit, of any branch, that has a file.
    pub(crate) fn commit_with(&self, file: &Path) -> Result<String> {
        let options = ["log", "-1", "--all", "--full-history", "--no-renames", "--diff-filter=A", "--format=%H", "--"];
        self.line(options.map(OsStr::new).into_iter().chain([file.as_os_str()]))
    }

    /// The files of a folder that one side of an unfinished merge removed, and the other changed.
    pub(crate) fn removed_on_one_side(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let listing =
            self.run([OsStr::new("ls-files"), "--unmerged".as_ref(), "-z".as_ref(), "--".as_ref(), folder.as_ref()])?;
        let (listing, mut stages) = (String::from_utf8_lossy(&listing), BTreeMap::<_, String>::new());
        entries(&listing).for_each(|(facts, path)| stages.entry(path).or_default().push_str(facts[2]));
        // Stage 1 is the common ancestor's version, and 2 and 3 are those of the sides.
        stages.retain(|_, stages| ["12", "13"].contains(&stages.as_str()));
        Ok(stages.into_keys().map(|path| self.folder.join(path)).collect())
    }

    /// The whole paths of the files and folders that git ignores. Where no repository would take the file `own`, the
    /// folder's `.gitignore` files decide alone. Without git, nothing is ignored.
    pub(crate) fn ignored(&self, own: &Path) -> HashSet<PathBuf> {
        let list = |options: &[&OsStr]| {
            let words =
                ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"].map(OsStr::new);
            let listing = self.run(options.iter().chain(&words)).ok()?;
            let listing = String::from_utf8_lossy(&listing);
            let paths: HashSet<_> = listing.split_terminator('\0').map(|path| self.folder.join(path)).collect();
            (!paths.contains(own) && !paths.contains(self.folder)).then_some(paths)
        };
        let alone = || {
            let empty = tempfile::tempdir().ok()?;
            let repository = empty.path().as_os_str();
            self.run(["init", "--bare", "--template="].map(OsStr::new).into_iter().chain([repository])).ok()?;
            list(&["--git-dir".as_ref(), repository, "--work-tree=.".as_ref()])
        };
        list(&[]).or_else(alone).unwrap_or_default()
    }

    /// The folder's path from the top of its repository, if it is in one.
    pub(crate) fn prefix(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.run(["rev-parse", "--show-prefix"]).ok()?).trim_end_matches('\n').to_owned())
    }

    fn line(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
        let line = String::from_utf8_lossy(&self.run(arguments)?).trim().to_owned();
        if line.is_empty() { Err(Error::Refused("git found nothing.".to_owned())) } else { Ok(line) }
    }

    fn run(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
        self.run_with(arguments, Stdio::null())
    }

    fn run_with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>, input: Stdio) -> Result<Vec<u8>> {
        let mut git = Command::new("git");
        LOCAL_VARIABLES.iter().for_each(|name| _ = git.env_remove(name));
        git.arg("--literal-pathspecs").args(arguments).current_dir(self.folder).stdin(input);
        match git.output() {
            Ok(ended) if ended.status.success() => Ok(ended.stdout),
            Ok(ended) => Err(Error::Refused(format!("git failed: {}", String::from_utf8_lossy(&ended.stderr).trim()))),
            Err(error) => Err(Error::Refused(format!("git cannot be started: {error}"))),
        }
    }
}

/// The three facts and the path of each entry, as `ls-tree -z` and `ls-files --unmerged -z` list them.
fn entries(listing: &str) -> impl Iterator<Item = ([&str; 3], &str)> {
    listing.split('\0').filter_map(|entry| {
        let (facts, path) = entry.split_once('\t')?;
        Some((facts.split(' ').collect::<Vec<_>>().try_into().ok()?, path))
    })
}
