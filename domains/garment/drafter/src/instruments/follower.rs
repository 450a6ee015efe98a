//! Turns the debugger's steps into events.
//!
//! The debugger stops before a statement and never after it. So a statement stays open until the next one that is not
//! within it begins, and only then is its variable read, or its `if` known to have been passed by.

use std::collections::{BTreeSet, HashMap};

use imvar_trace::{Event, Kind, Trace, Tracing};
use rhai::debugger::{CallStackFrame, DebuggerEvent};
use rhai::{ASTNode, Dynamic, EvalContext, Scope, Stmt};
use serde_json::Value;

use super::OWN_INSTRUMENT;
use super::chart::{Chart, NodeId, is_closure};
use super::log::Log;
use super::values::{as_number, json, piece_name, rounded};

const COMPARISONS: [&str; 4] = ["<", "<=", ">", ">="];

/// The indices of a chart, and of a statement in it.
type Index = (usize, usize);

/// A script or a function that is running.
#[derive(Default)]
struct Frame {
    /// The length of Rhai's call stack in it.
    calls: usize,
    open: Vec<Index>,
    latest: Option<Index>,
    /// Whether its latest statement has called a closure yet.
    has_called_closure: bool,
    /// It runs in a closure that was called before, as `solve` does some 35 times. Its values are left out.
    is_repeat: bool,
}

#[derive(Default)]
pub(super) struct Follower {
    log: Log,
    /// Each with the parts of it that were entered.
    charts: Vec<(Chart, BTreeSet<usize>)>,
    statements: HashMap<NodeId, Index>,
    /// The fork that a node is the start of a way out of, and which way.
    ways: HashMap<NodeId, (Index, usize)>,
    frames: Vec<Frame>,
    /// The forks that have begun and not yet gone any way, innermost last.
    undecided: Vec<Index>,
    /// Of the latest comparison since the latest fork began.
    margin: Option<f64>,
    has_lost_track: bool,
}

impl Follower {
    pub(super) fn new(priority: u32) -> Self {
        Self { log: Log::new(priority), ..Self::default() }
    }

    /// Returns what [`Self::leave_script`] needs.
    pub(super) fn enter_script(&mut self, chart: Chart) -> usize {
        for (number, statement) in chart.statements.iter().enumerate() {
            let index = (self.charts.len(), number);
            self.statements.insert(statement.node, index);
            let ways = statement.fork.iter().flat_map(|fork| &fork.ways).enumerate();
            self.ways.extend(ways.filter_map(|(way, (_, start))| Some(((*start)?, (index, way)))));
        }
        self.charts.push((chart, BTreeSet::from([0])));
        self.frames.push(Frame::default());
        self.frames.len() - 1
    }

    pub(super) fn leave_script(&mut self, depth: usize) {
        self.frames.truncate(depth);
    }

    pub(super) fn lose_track(&mut self) {
        self.has_lost_track = true;
    }

    /// The trace ends with the parts that were entered, unless there is doubt of them.
    pub(super) fn finish(&mut self) -> Trace {
        for (chart, entered) in self.charts.iter().filter(|_| !self.has_lost_track) {
            let mut event = Event::new(Tracing::BRANCHES, &chart.file, Kind::Source);
            event.value = entered.iter().map(|&part| chart.parts.0[part].id.as_str()).collect();
            self.log.add(event);
        }
        self.log.take()
    }

    pub(super) fn observe(&mut self, context: &EvalContext, event: DebuggerEvent, node: ASTNode) {
        let (stack, scope) = (context.global_runtime_state().debugger().call_stack(), context.scope());
        let is_own = self.frames.last().is_some_and(|frame| frame.calls == stack.len());
        match (event, stack.last()) {
            (DebuggerEvent::FunctionExitWithValue(result), Some(call)) if is_own => self.leave(call, result, scope),
            (DebuggerEvent::FunctionExitWithValue(result), Some(call)) => self.called(call, result),
            (DebuggerEvent::FunctionExitWithError(_), _) if is_own => drop(self.frames.pop()),
            (DebuggerEvent::End, _) => self.close(0, scope),
            (DebuggerEvent::Step, Some(call)) if !is_own => self.enter(call, stack.len(), scope),
            (DebuggerEvent::Start | DebuggerEvent::Step, _) => self.step(node, scope),
            _ => {}
        }
    }

    fn step(&mut self, node: ASTNode, scope: &Scope) {
        let Some(id) = NodeId::of(node) else { return };
        if let Some(&(fork, way)) = self.ways.get(&id) {
            self.decide(fork, Some(way));
        }
        let Some(&index) = self.statements.get(&id) else {
            self.has_lost_track |= matches!(node, ASTNode::Stmt(statement) if !matches!(statement, Stmt::Noop(_)));
            return;
        };
        self.close(self.charts[index.0].0.statements[index.1].nesting, scope);
        let (chart, entered) = &mut self.charts[index.0];
        let statement = &chart.statements[index.1];
        entered.insert(statement.part);
        if statement.fork.is_some() {
            self.undecided.push(index);
            self.margin = None;
        }
        if let Some(frame) = self.frames.last_mut() {
            frame.open.push(index);
            (frame.latest, frame.has_called_closure) = (Some(index), false);
        }
    }

    /// Ends the open statements that are nested at least this deep.
    fn close(&mut self, nesting: usize, scope: &Scope) {
        while let Some(frame) = self.frames.last_mut()
            && let Some(index) = frame.open.pop_if(|it| self.charts[it.0].0.statements[it.1].nesting >= nesting)
        {
            self.decide(index, None);
            let statement = &self.charts[index.0].0.statements[index.1];
            if self.wants_values()
                && let Some(name) = statement.sets.clone()
                && let Some(value) = scope.get(&name)
            {
                self.value(index.0, statement.line, &name, value);
            }
        }
    }

    /// With no way, the fork has ended without a step into any: it took the one that does nothing.
    fn decide(&mut self, index: Index, way: Option<usize>) {
        if self.undecided.pop_if(|latest| *latest == index).is_none() {
            return;
        }
        let chart = &self.charts[index.0].0;
        let statement = &chart.statements[index.1];
        let Some(fork) = &statement.fork else { return };
        let idle = || fork.ways.iter().position(|(_, start)| start.is_none());
        if let Some(way) = way.or_else(idle) {
            let mut event = chart.branch(statement.line, fork, &fork.ways[way].0);
            event.margin = self.margin.take().and_then(|margin| rounded(margin).as_f64());
            self.log.add_branch(event, self.frames.last().is_some_and(|frame| frame.is_repeat));
        }
    }

    /// A function of a script begins. Its arguments are values of the line that calls it.
    fn enter(&mut self, call: &CallStackFrame, calls: usize, scope: &Scope) {
        let is_closure = is_closure(&call.fn_name);
        if let Some((chart, line)) = self.place_of(call).filter(|_| self.wants_values() && !is_closure) {
            for (name, _, value) in scope.iter().skip(scope.len().saturating_sub(call.args.len())) {
                self.value(chart, line, name, &value);
            }
        }
        let is_repeat = self.frames.last_mut().is_some_and(|caller| {
            caller.is_repeat || (is_closure && std::mem::replace(&mut caller.has_called_closure, true))
        });
        self.frames.push(Frame { calls, is_repeat, ..Frame::default() });
    }

    /// A function of a script ends. Its result is a value of its last line.
    fn leave(&mut self, call: &CallStackFrame, result: &Dynamic, scope: &Scope) {
        self.close(0, scope);
        let latest = self.frames.last().and_then(|frame| frame.latest);
        if let Some((chart, number)) = latest.filter(|_| self.wants_values()) {
            let name = if is_closure(&call.fn_name) { "formula".to_owned() } else { format!("{}()", call.fn_name) };
            self.value(chart, self.charts[chart].0.statements[number].line, &name, result);
        }
        self.frames.pop();
    }

    /// A word of the vocabulary, or an operator, was used.
    fn called(&mut self, call: &CallStackFrame, result: &Dynamic) {
        let word = call.fn_name.as_str();
        if let [left, right] = &call.args[..]
            && COMPARISONS.contains(&word)
        {
            self.margin = as_number(left).zip(as_number(right)).map(|(left, right)| left - right);
        }
        let Some((chart, line)) = self.place_of(call) else { return };
        let event = |priority, kind| self.charts[chart].0.event(priority, line, kind);
        match (word, &call.args[..]) {
            (OWN_INSTRUMENT, [priority, name, value]) => {
                let priority = priority.as_int().ok().and_then(|priority| priority.try_into().ok());
                if let Some(priority) = priority.filter(|&priority| self.log.wants(priority)) {
                    let mut event = event(priority, Kind::Value);
                    (event.name, event.value) = (Some(name.to_string()), json(value));
                    self.log.add_value(event);
                }
            }
            ("option", [name, _]) if self.wants_values() => self.value(chart, line, &name.to_string(), result),
            ("draw", [piece]) if self.log.wants(Tracing::OBJECTS) => {
                let mut event = event(Tracing::OBJECTS, Kind::Draw);
                event.object = piece_name(piece);
                self.log.add(event);
            }
            (_, [piece, given @ ..]) if result.is_unit() && self.wants_values() && piece_name(piece).is_some() => {
                let mut event = event(Tracing::VALUES, Kind::Value);
                (event.name, event.object) = (Some(word.to_owned()), piece_name(piece));
                event.value = if let [only] = given { json(only) } else { given.iter().map(json).collect() };
                self.log.add_value(event);
            }
            _ => {}
        }
    }

    /// The chart and the line of a call that the innermost frame makes.
    fn place_of(&self, call: &CallStackFrame) -> Option<(usize, usize)> {
        let (chart, number) = self.frames.last()?.latest?;
        Some((chart, call.pos.line().unwrap_or(self.charts[chart].0.statements[number].line)))
    }

    fn wants_values(&self) -> bool {
        self.log.wants(Tracing::VALUES) && self.frames.last().is_some_and(|frame| !frame.is_repeat)
    }

    /// A piece is no value of its own: what is done to it is traced, call by call.
    fn value(&mut self, chart: usize, line: usize, name: &str, value: &Dynamic) {
        let value = if piece_name(value).is_some() { Value::Null } else { json(value) };
        if !value.is_null() {
            let mut event = self.charts[chart].0.event(Tracing::VALUES, line, Kind::Value);
            (event.name, event.value) = (Some(name.to_owned()), value);
            self.log.add_value(event);
        }
    }
}
