//! Ends a tree of processes when imvar dies, which it may do with no chance to end them itself.

use std::process::{Child, Command, Stdio};

use process_wrap::std::ChildWrapper;

/// A shell that waits on a pipe from this process. The system closes that pipe however this process ends.
pub(crate) struct Lifeline(Option<Child>);

impl Lifeline {
    /// Ties a [tree](super::spawn_tree) to this process, until this is dropped. Without a shell, it stays untied.
    pub(crate) fn to(tree: &dyn ChildWrapper) -> Self {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"read -r never; kill -s KILL -- "-$0""#, &tree.id().to_string()]);
        // Ctrl-C goes to imvar's whole group, and the shell must outlive it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok())
    }
}

impl Drop for Lifeline {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            // These can only fail if it has ended already.
            let _ = shell.kill().and_then(|()| shell.wait());
        }
    }
}
