//! Turns the debugger's steps into events.
//!
//! The debugger stops before a statement and never after it. So a statement stays open until the next one that is not
//! within it begins, and only then is its variable read, or its `if` known to have been passed by.

use std::collections::{BTreeSet, HashMap};

use imvar_trace::{Event, Kind, Trace, Tracing};
use rhai::debugger::{CallStackFrame, DebuggerEvent};
use rhai::{ASTNode, Dynamic, EvalContext, Expr, Scope, Stmt};

use super::OWN_INSTRUMENT;
use super::chart::{Chart, NodeId, is_closure};
use super::flow::{Flow, Sources};
use super::log::Log;
use super::values::{as_number, json, piece_name, rounded};

const COMPARISONS: [&str; 4] = ["<", "<=", ">", ">="];
/// The words that change the outline of a piece, and so what is later measured along it.
const SHAPING: [&str; 3] = ["seam", "fold", "dart"];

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
    flow: Flow,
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
    /// The names of the measurements and options that were asked for.
    inputs: BTreeSet<String>,
}

impl Follower {
    pub(super) fn new(priority: u32) -> Self {
        Self { log: Log::new(priority), ..Self::default() }
    }

    /// Returns what [`Self::unwind`] needs.
    pub(super) fn enter_script(&mut self, chart: Chart) -> usize {
        for (number, statement) in chart.statements.iter().enumerate() {
            let index = (self.charts.len(), number);
            self.statements.insert(statement.node, index);
            let ways = statement.fork.iter().flat_map(|fork| &fork.ways).enumerate();
            self.ways.extend(ways.filter_map(|(way, (_, start))| Some(((*start)?, (index, way)))));
        }
        self.charts.push((chart, BTreeSet::from([0])));
        self.frames.push(Frame::default());
        self.flow.enter(true);
        self.frames.len() - 1
    }

    pub(super) fn unwind(&mut self, depth: usize) {
        self.frames.truncate(depth);
        self.flow.unwind(depth);
    }

    pub(super) fn lose_track(&mut self) {
        self.has_lost_track = true;
    }

    /// The trace ends with the parts that were entered and the inputs that were read, unless there is doubt of them.
    pub(super) fn finish(&mut self) -> Trace {
        let mut inputs = Some(std::mem::take(&mut self.inputs));
        for (chart, entered) in self.charts.iter().filter(|_| !self.has_lost_track) {
            let mut event = Event::new(Tracing::BRANCHES, &chart.file, Kind::Source);
            event.value = entered.iter().map(|&part| chart.parts.0[part].id.as_str()).collect();
            event.inputs = inputs.take();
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
            (DebuggerEvent::FunctionExitWithError(_), _) if is_own => self.unwind(self.frames.len() - 1),
            (DebuggerEvent::End, _) => self.close(0, scope),
            (DebuggerEvent::Step, Some(call)) if !is_own => self.enter(call, stack.len(), scope),
            (DebuggerEvent::Start | DebuggerEvent::Step, _) => self.step(node, scope),
            _ => return,
        }
        if let (DebuggerEvent::Start | DebuggerEvent::Step, ASTNode::Expr(Expr::Variable(variable, ..))) = (event, node)
            && self.log.wants(Tracing::VALUES)
        {
            self.flow.read(&variable.1);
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
            self.flow.begin();
            (frame.latest, frame.has_called_closure) = (Some(index), false);
        }
        // `x += 1` and `x.y = 1` keep something of what `x` was, and the debugger does not stop at it.
        if let (ASTNode::Stmt(Stmt::Assignment(assignment)), Some(name)) = (node, &statement.sets)
            && (assignment.0.is_op_assignment() || !matches!(assignment.1.lhs, Expr::Variable(..)))
        {
            self.flow.read(name);
        }
    }

    /// Ends the open statements that are nested at least this deep.
    fn close(&mut self, nesting: usize, scope: &Scope) {
        let mut has_closed_one = false;
        while let Some(frame) = self.frames.last_mut()
            && let Some(index) = frame.open.pop_if(|it| self.charts[it.0].0.statements[it.1].nesting >= nesting)
        {
            self.decide(index, None);
            if std::mem::replace(&mut has_closed_one, true) {
                self.flow.inherit();
            }
            let statement = &self.charts[index.0].0.statements[index.1];
            if self.log.wants(Tracing::VALUES)
                && let Some(name) = statement.sets.clone()
                && let Some(value) = scope.get(&name)
            {
                let sources = self.value((index.0, statement.line), &name, value, self.flow.sources());
                self.flow.set(&name, sources);
            }
            self.flow.end();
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
            let is_repeat = self.frames.last().is_some_and(|frame| frame.is_repeat);
            self.flow.decide(self.log.add_branch(event, self.flow.sources(), is_repeat));
        }
    }

    /// A function of a script begins. Its arguments are values of the line that calls it.
    fn enter(&mut self, call: &CallStackFrame, calls: usize, scope: &Scope) {
        let is_closure = is_closure(&call.fn_name);
        let mut arguments = Vec::new();
        if let Some(place) = self.place_of(call).filter(|_| self.wants_values() && !is_closure) {
            for (name, _, value) in scope.iter().skip(scope.len().saturating_sub(call.args.len())) {
                let sources = self.log.passing_on(&json(&value), self.flow.sources());
                arguments.push((name, self.value(place, name, &value, sources)));
            }
        }
        self.flow.enter(false);
        arguments.into_iter().for_each(|(name, sources)| self.flow.set(name, sources));
        let is_repeat = self.frames.last_mut().is_some_and(|caller| {
            caller.is_repeat || (is_closure && std::mem::replace(&mut caller.has_called_closure, true))
        });
        self.frames.push(Frame { calls, is_repeat, ..Frame::default() });
    }

    /// A function of a script ends. Its result is a value of its last line.
    fn leave(&mut self, call: &CallStackFrame, result: &Dynamic, scope: &Scope) {
        self.close(0, scope);
        let latest = self.frames.last().and_then(|frame| frame.latest);
        let mut sources = self.flow.result();
        if let Some((chart, number)) = latest.filter(|_| self.wants_values()) {
            let name = if is_closure(&call.fn_name) { "formula".to_owned() } else { format!("{}()", call.fn_name) };
            sources = self.value((chart, self.charts[chart].0.statements[number].line), &name, result, sources);
        }
        self.unwind(self.frames.len() - 1);
        self.flow.note(sources);
    }

    /// A word of the vocabulary, or an operator, was used.
    fn called(&mut self, call: &CallStackFrame, result: &Dynamic) {
        let word = call.fn_name.as_str();
        if let [left, right] = &call.args[..]
            && COMPARISONS.contains(&word)
        {
            self.margin = as_number(left).zip(as_number(right)).map(|(left, right)| left - right);
        }
        if let ("measurement" | "option", [name, ..]) = (word, &call.args[..]) {
            self.inputs.insert(name.to_string());
        }
        let Some((chart, line)) = self.place_of(call) else { return };
        let event = |priority, kind| self.charts[chart].0.event(priority, line, kind);
        match (word, &call.args[..]) {
            (OWN_INSTRUMENT, [priority, name, value]) => {
                let priority = priority.as_int().ok().and_then(|priority| priority.try_into().ok());
                if let Some(priority) = priority.filter(|&priority| self.log.wants(priority)) {
                    let mut event = event(priority, Kind::Value);
                    (event.name, event.value) = (Some(name.to_string()), json(value));
                    self.log.add_value(event, self.flow.sources());
                }
            }
            ("option", [name, _]) if self.wants_values() => {
                let sources = self.value((chart, line), &name.to_string(), result, self.flow.sources());
                self.flow.note(sources);
            }
            ("draw", [piece]) if self.log.wants(Tracing::OBJECTS) => {
                let mut event = event(Tracing::OBJECTS, Kind::Draw);
                event.object = piece_name(piece);
                self.log.add_from(event, self.flow.sources());
            }
            (_, [piece, given @ ..]) if result.is_unit() && self.wants_values() && piece_name(piece).is_some() => {
                let mut event = event(Tracing::VALUES, Kind::Value);
                (event.name, event.object) = (Some(word.to_owned()), piece_name(piece));
                event.value = if let [only] = given { json(only) } else { given.iter().map(json).collect() };
                let sources = self.log.add_value(event, self.flow.sources());
                if let Some(piece) = piece_name(piece).filter(|_| SHAPING.contains(&word)) {
                    let seam = given.first().filter(|it| it.is_string()).map(ToString::to_string);
                    self.flow.shape(piece, seam.as_deref(), &sources);
                }
            }
            (_, [piece, seam, ..]) if seam.is_string() => {
                piece_name(piece).iter().for_each(|piece| self.flow.read_seam(piece, &seam.to_string()));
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

    /// Reports a value of a chart's line, and returns the sources of whatever reads it. A piece is no value of its own:
    /// what is done to it is traced, call by call.
    fn value(&mut self, (chart, line): (usize, usize), name: &str, value: &Dynamic, sources: Sources) -> Sources {
        if piece_name(value).is_some() {
            return Sources::new();
        }
        let Some(value) = self.wants_values().then(|| json(value)).filter(|it| !it.is_null()) else { return sources };
        let mut event = self.charts[chart].0.event(Tracing::VALUES, line, Kind::Value);
        (event.name, event.value) = (Some(name.to_owned()), value);
        self.log.add_value(event, sources)
    }
}
