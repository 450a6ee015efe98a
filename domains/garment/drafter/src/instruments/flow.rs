//! Which earlier events each value of a script was worked out from, so that a change can be followed to its piece.

use std::collections::{BTreeSet, HashMap};

/// Events, by their index in the trace.
pub(super) type Sources = BTreeSet<usize>;

/// It is told of the same frames and statements as the follower keeps.
#[derive(Default)]
pub(super) struct Flow {
    frames: Vec<Frame>,
    /// What scripts set outside their functions, which functions and other scripts can read.
    constants: HashMap<String, Sources>,
    /// By piece, the events that shape its outline, each with its seam unless it may touch any.
    outlines: HashMap<String, Vec<(Option<String>, usize)>>,
}

#[derive(Default)]
struct Frame {
    is_script: bool,
    variables: HashMap<String, Sources>,
    /// The statements that have begun, innermost last.
    open: Vec<Statement>,
    /// The branches under which it was called.
    conditions: Sources,
    /// What the statement that ended last had read, and every branch so far: all that a result can depend on.
    latest: Sources,
    branches: Sources,
}

#[derive(Default)]
struct Statement {
    read: Sources,
    is_decided: bool,
}

impl Flow {
    pub(super) fn enter(&mut self, is_script: bool) {
        let conditions = self.frames.last().map(|caller| {
            let forks = caller.open.iter().filter(|statement| statement.is_decided);
            let branches = forks.flat_map(|fork| fork.read.intersection(&caller.branches));
            branches.chain(&caller.conditions).copied().collect()
        });
        self.frames.push(Frame { is_script, conditions: conditions.unwrap_or_default(), ..Frame::default() });
    }

    /// Keeps so many frames.
    pub(super) fn unwind(&mut self, depth: usize) {
        self.frames.truncate(depth);
    }

    pub(super) fn begin(&mut self) {
        if let Some(frame) = self.frames.last_mut() {
            frame.open.push(Statement::default());
        }
    }

    /// Has the innermost statement take over what the one that just ended in it read, as `let x = if …` does.
    pub(super) fn inherit(&mut self) {
        let latest = self.frames.last().map(|frame| frame.latest.clone());
        self.note(latest.unwrap_or_default());
    }

    pub(super) fn end(&mut self) {
        if let Some(frame) = self.frames.last_mut() {
            frame.latest = frame.open.pop().unwrap_or_default().read;
        }
    }

    /// What follows from a fork depends on the way that it went, and no longer on what it compared.
    pub(super) fn decide(&mut self, branch: Sources) {
        if let Some(frame) = self.frames.last_mut()
            && let Some(fork) = frame.open.last_mut()
        {
            frame.branches.extend(&branch);
            *fork = Statement { read: branch, is_decided: true };
        }
    }

    /// A variable that no statement has set, such as a closure's, may hold anything that the callers have read.
    pub(super) fn read(&mut self, name: &str) {
        let known = self.frames.last().and_then(|frame| frame.variables.get(name)).or(self.constants.get(name));
        let anything = || self.frames.iter().flat_map(|frame| &frame.open).flat_map(|it| &it.read).copied().collect();
        self.note(known.cloned().unwrap_or_else(anything));
    }

    pub(super) fn note(&mut self, sources: Sources) {
        if let Some(statement) = self.frames.last_mut().and_then(|frame| frame.open.last_mut()) {
            statement.read.extend(sources);
        }
    }

    pub(super) fn set(&mut self, name: &str, sources: Sources) {
        let Some(frame) = self.frames.last_mut() else { return };
        if frame.is_script {
            self.constants.insert(name.to_owned(), sources.clone());
        }
        frame.variables.insert(name.to_owned(), sources);
    }

    /// All that the running statements have read so far.
    pub(super) fn sources(&self) -> Sources {
        let all = self.frames.last().map(|frame| frame.open.iter().flat_map(|it| &it.read).chain(&frame.conditions));
        all.into_iter().flatten().copied().collect()
    }

    /// Those of a function's result, once its statements have ended.
    pub(super) fn result(&self) -> Sources {
        let all = self.frames.last().map(|frame| frame.latest.iter().chain(&frame.branches).chain(&frame.conditions));
        all.into_iter().flatten().copied().collect()
    }

    pub(super) fn shape(&mut self, piece: String, seam: Option<&str>, sources: &Sources) {
        self.outlines.entry(piece).or_default().extend(sources.iter().map(|&event| (seam.map(str::to_owned), event)));
    }

    /// The script measures along a seam of a piece.
    pub(super) fn read_seam(&mut self, piece: &str, seam: &str) {
        let outline = self.outlines.get(piece).into_iter().flatten();
        self.note(outline.filter(|(own, _)| own.as_ref().is_none_or(|own| own == seam)).map(|&(_, it)| it).collect());
    }
}
