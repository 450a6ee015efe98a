//! What is known of a script before it runs: its statements, its forks and its parts.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::ptr;
use std::rc::Rc;

use imvar_trace::{Branch, Event, Kind, Tracing};
use rhai::{AST, ASTNode, Expr, ImmutableString, Position, Stmt, StmtBlock};
use serde_json::Value;

use super::parts::{Parts, Text};

/// Tells a node from all others. The debugger's file and position do not: a closure runs under its caller's file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeId(usize);

impl NodeId {
    pub(super) fn of(node: ASTNode) -> Option<Self> {
        match node {
            ASTNode::Stmt(statement) => Some(Self(ptr::from_ref(statement).addr())),
            ASTNode::Expr(expression) => Some(Self(ptr::from_ref(expression).addr())),
            _ => None,
        }
    }

    /// The node at which the debugger first stops in a list of statements. It passes over mere wrappers.
    fn first_in(statements: &[Stmt]) -> Option<Self> {
        statements.iter().find_map(|statement| match statement {
            Stmt::Expr(expression) => Self::first_of(expression),
            _ => Self::of(statement.into()),
        })
    }

    fn first_of(expression: &Expr) -> Option<Self> {
        match expression {
            Expr::Stmt(block) => Self::first_in(block.statements()),
            _ => Self::of(expression.into()),
        }
    }
}

pub(super) struct Statement {
    pub(super) node: NodeId,
    pub(super) line: usize,
    /// How many statements of its function it lies within.
    pub(super) nesting: usize,
    pub(super) part: usize,
    /// The variable that it sets.
    pub(super) sets: Option<ImmutableString>,
    pub(super) fork: Option<Fork>,
    offset: Option<usize>,
}

/// An `if` or a `switch`.
pub(super) struct Fork {
    /// Its condition as written, made unique in its file.
    pub(super) name: String,
    /// Each way, with the node that it starts at. One that does nothing has none.
    pub(super) ways: Vec<(Value, Option<NodeId>)>,
}

pub(crate) struct Chart {
    pub(super) file: String,
    pub(super) statements: Vec<Statement>,
    pub(super) parts: Parts,
    /// A [`NodeId`] is an address, and is good for as long as this lives.
    _script: Rc<AST>,
}

impl Chart {
    pub(crate) fn new(file: &str, text: &str, script: Rc<AST>) -> Self {
        let text = Text::new(text);
        let mut statements = statements(&script, &text);
        let mut starts: Vec<_> = statements.iter().filter_map(|statement| statement.offset).collect();
        starts.sort_unstable();
        // Entering a block shows only by a statement in it, so an empty one belongs to the part around it.
        let mut blocks = blocks(&script, &text);
        blocks.retain(|block| {
            starts.get(starts.partition_point(|&it| it < block.start)).is_some_and(|&it| it < block.end)
        });
        if statements.iter().any(|statement| statement.offset.is_none()) {
            blocks.clear();
        }
        let parts = Parts::new(text.whole, blocks);

        let mut uses = HashMap::<_, usize>::new();
        for statement in &mut statements {
            statement.part = statement.offset.map_or(0, |offset| parts.around(offset));
            if let Some(Fork { name, .. }) = &mut statement.fork {
                let count = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                if count > 1 {
                    *name = format!("{name} ({count})");
                }
            }
        }
        Self { file: file.to_owned(), statements, parts, _script: script }
    }

    pub(crate) fn part_ids(&self) -> impl Iterator<Item = &str> {
        self.parts.0.iter().map(|part| part.id.as_str())
    }

    /// Every way out of every fork.
    pub(crate) fn branches(&self) -> Vec<Branch> {
        let forks = self.statements.iter().filter_map(|statement| Some((statement.line, statement.fork.as_ref()?)));
        let ways = forks.flat_map(|(line, fork)| fork.ways.iter().map(move |(way, _)| self.branch(line, fork, way)));
        ways.filter_map(|event| Branch::of(&event)).collect()
    }

    pub(super) fn event(&self, priority: u32, line: usize, kind: Kind) -> Event {
        Event::new(priority, format!("{}:{line}", self.file), kind)
    }

    pub(super) fn branch(&self, line: usize, fork: &Fork, way: &Value) -> Event {
        let mut event = self.event(Tracing::BRANCHES, line, Kind::Branch);
        (event.name, event.value) = (Some(fork.name.clone()), way.clone());
        event
    }
}

/// In the order of the text.
fn statements(script: &AST, text: &Text) -> Vec<Statement> {
    let mut found = HashMap::new();
    script.walk(&mut |path: &[ASTNode]| {
        let Some((&ASTNode::Stmt(statement), around)) = path.split_last() else { return true };
        let (node, position) = match statement {
            Stmt::Expr(expression) if matches!(**expression, Expr::Stmt(_)) => return true,
            Stmt::Expr(expression) => (ASTNode::from(&**expression), expression.start_position()),
            _ => (statement.into(), statement.position()),
        };
        if let Some(node) = NodeId::of(node) {
            let (line, offset) = (position.line().unwrap_or_default(), text.offset(position));
            let nesting = around.iter().filter(|node| node.is_stmt()).count();
            let (sets, fork) = (variable_set(statement), fork(statement, text));
            found.insert(node, Statement { node, line, nesting, part: 0, sets, fork, offset });
        }
        true
    });
    let mut statements: Vec<_> = found.into_values().collect();
    statements.sort_by_key(|statement| statement.offset);
    statements
}

fn variable_set(statement: &Stmt) -> Option<ImmutableString> {
    let mut target = match statement {
        Stmt::Var(declaration, ..) => return Some(declaration.0.name.clone()),
        Stmt::Assignment(assignment) => &assignment.1.lhs,
        _ => return None,
    };
    while let Expr::Dot(chain, ..) | Expr::Index(chain, ..) = target {
        target = &chain.lhs;
    }
    if let Expr::Variable(variable, ..) = target { Some(variable.1.clone()) } else { None }
}

fn fork(statement: &Stmt, text: &Text) -> Option<Fork> {
    let (keyword, end, mut ways) = match statement {
        Stmt::If(flow, _) => {
            let way = |value: bool, block: &StmtBlock| (value.into(), NodeId::first_in(block.statements()));
            ("if", flow.body.position(), vec![way(true, &flow.body), way(false, &flow.branch)])
        }
        Stmt::Switch(switch, _) => {
            let arms = switch.1.expressions.iter().zip(1..);
            let ways = arms.map(|(arm, number)| (format!("arm {number}").into(), NodeId::first_of(&arm.rhs)));
            let none = switch.1.def_case.is_none().then(|| ("no arm".into(), None));
            ("switch", Position::NONE, ways.chain(none).collect())
        }
        _ => return None,
    };
    // Ways that do nothing cannot be told from each other.
    if ways.iter().filter(|(_, start)| start.is_none()).count() > 1 {
        ways.retain(|(_, start)| start.is_some());
    }
    let start = text.offset(statement.position())?;
    let end = text.offset(end).or_else(|| Some(start + text.whole[start..].find('{')?))?;
    let words: Vec<_> = text.whole.get(start + keyword.len()..end)?.split_whitespace().collect();
    Some(Fork { name: words.join(" "), ways })
}

/// The bodies of functions, forks and loops. Those in a closure are left out: whatever one of them names, the closure
/// captures, whether it is entered or not.
fn blocks(script: &AST, text: &Text) -> Vec<Range<usize>> {
    let mut in_closures = HashSet::new();
    script.clone_functions_only_filtered(|_, _, _, name, _| is_closure(name)).walk(&mut |path: &[ASTNode]| {
        in_closures.extend(path.first().copied().and_then(NodeId::of));
        true
    });
    let functions = script.iter_fn_def().filter(|function| !is_closure(&function.name));
    let mut spans: Vec<_> = functions.map(|it| (it.body.start_position(), it.body.end_position())).collect();
    script.walk(&mut |path: &[ASTNode]| {
        let span = |block: &StmtBlock| (block.position(), block.end_position());
        match path {
            [outermost, ..] if NodeId::of(*outermost).is_some_and(|node| in_closures.contains(&node)) => {}
            [.., ASTNode::Stmt(Stmt::If(flow, _) | Stmt::While(flow, _))] => {
                spans.extend([span(&flow.body), span(&flow.branch)]);
            }
            [.., ASTNode::Stmt(Stmt::For(each, _))] => spans.push(span(&each.2.body)),
            [.., ASTNode::Stmt(Stmt::Switch(..)), ASTNode::Expr(Expr::Stmt(arm))] => spans.push(span(arm)),
            _ => {}
        }
        true
    });
    spans.into_iter().filter_map(|(open, close)| text.block(open, close)).collect()
}

pub(super) fn is_closure(function: &str) -> bool {
    function.starts_with("anon$")
}
