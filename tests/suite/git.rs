//! A workshop in a real git repository.

use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};

use crate::workshop::Workshop;

impl Workshop {
    /// Three cases with baselines, committed on `main`.
    pub(crate) fn in_git() -> Self {
        let shop = Self::accepted();
        shop.start_git();
        shop
    }

    pub(crate) fn start_git(&self) {
        self.write(".gitignore", "calls\npriorities\n").git("init --initial-branch main").success();
        self.commit();
    }

    /// Git, without the settings of whoever runs the tests.
    pub(crate) fn git(&self, words: &str) -> Assert {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(words.split_whitespace());
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").current_dir(self.path("")).assert()
    }

    pub(crate) fn commit(&self) -> &Self {
        self.git("add --all").success();
        self.git("commit --allow-empty --message work").success();
        self
    }

    /// Starts a branch from `main`.
    pub(crate) fn branch(&self, name: &str) -> &Self {
        self.git(&format!("switch --create {name} main")).success();
        self
    }

    /// Gives the model a new text, and decides on all that it changes.
    pub(crate) fn change(&self, model: &str, decision: &str) -> &Self {
        self.write("panel.sh", model).imvar("run").code(1);
        self.imvar(&format!("{decision} --all")).success();
        self
    }
}
