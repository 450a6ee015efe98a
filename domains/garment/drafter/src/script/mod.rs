//! Runs a model: a Rhai engine with a pattern maker's vocabulary, and bounds on what a script may use up.

mod failure;
mod imports;
mod inputs;
mod lines;
mod numbers;
mod pieces;
mod points;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::{fs, io};

use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicIteratorPackage, BasicMapPackage, BasicStringPackage, LogicPackage,
    MoreStringPackage, Package,
};
use rhai::{AST, Engine, EvalAltResult, Module, OptimizationLevel};
use serde_json::{Map, Value};

use crate::instruments::{Chart, Instruments};
use crate::pattern::Pattern;
use crate::{DraftError, Place};

/// What a word of the vocabulary returns. Rhai gives a failure the line of the call.
type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// Room for hundreds of calls to `solve`, yet an endless loop is stopped in a fraction of a second.
const MOST_OPERATIONS: u64 = 500_000;
/// With the next, shallow enough for the stack of a worker thread.
const DEEPEST_CALLS: usize = 16;
const DEEPEST_EXPRESSION: usize = 64;
/// Of the bytes in a text, the items in a list or a map, and the variables in scope.
const MOST_ITEMS: usize = 5000;

thread_local! {
    /// The parts of Rhai's library that a model gets: no clock, no sleep, and no mathematics that can give NaN.
    /// They take longer to build than a draft takes to run.
    static LIBRARY: [Rc<Module>; 7] = [
        ArithmeticPackage::new().as_shared_module(),
        LogicPackage::new().as_shared_module(),
        BasicStringPackage::new().as_shared_module(),
        MoreStringPackage::new().as_shared_module(),
        BasicIteratorPackage::new().as_shared_module(),
        BasicArrayPackage::new().as_shared_module(),
        BasicMapPackage::new().as_shared_module(),
    ];
}

pub(crate) fn run(
    suite_folder: &Path,
    model: &Path,
    inputs: &Map<String, Value>,
    instruments: &Instruments,
) -> Result<Pattern, DraftError> {
    let unreadable = |cause: io::Error| DraftError::Unreadable { model: model.to_owned(), cause };
    let text = read(&suite_folder.join(model)).map_err(unreadable)?;

    let pattern = Rc::new(RefCell::new(Pattern::default()));
    let mut engine = bounded_engine();
    engine.set_module_resolver(imports::Imports::inside(suite_folder, instruments).map_err(unreadable)?);
    numbers::register(&mut engine);
    inputs::register(&mut engine, inputs);
    points::register(&mut engine);
    lines::register(&mut engine);
    pieces::register(&mut engine, &pattern);
    instruments.register(&mut engine);

    let file = model.display().to_string();
    let outcome = compile(&engine, &file, &text)
        .and_then(|script| instruments.follow(&file, &text, script, |script| engine.run_ast(script)));
    outcome.map_err(|error| failure::explain(model, *error))?;
    let pattern = pattern.take();
    if pattern.pieces.is_empty() {
        let message = "the model draws nothing. Finish each piece with `draw(piece)`.".into();
        return Err(DraftError::Script { at: Place { file, line: None }, message, callers: Vec::new() });
    }
    Ok(pattern)
}

pub(crate) fn chart(suite_folder: &Path, file: &str) -> Option<Chart> {
    let text = read(&suite_folder.join(file)).ok()?;
    Some(Chart::new(file, &text, Rc::new(compile(&bounded_engine(), file, &text).ok()?)))
}

fn bounded_engine() -> Engine {
    let mut engine = Engine::new_raw();
    LIBRARY.with(|library| {
        for module in library {
            engine.register_global_module(Rc::clone(module));
        }
    });
    engine
        // A script runs once, so optimising gains nothing, and every statement stays on the line it was written on.
        .set_optimization_level(OptimizationLevel::None)
        .set_fail_on_invalid_map_property(true)
        .set_max_operations(MOST_OPERATIONS)
        .set_max_call_levels(DEEPEST_CALLS)
        .set_max_expr_depths(DEEPEST_EXPRESSION, DEEPEST_EXPRESSION)
        .set_max_string_size(MOST_ITEMS)
        .set_max_array_size(MOST_ITEMS)
        .set_max_map_size(MOST_ITEMS)
        .set_max_variables(MOST_ITEMS)
        // Code that is made at run time has no file and line.
        .disable_symbol("eval")
        // Standard output may be the pattern.
        .on_print(|text| eprintln!("{text}"));
    engine
}

fn read(path: &Path) -> io::Result<String> {
    io::read_to_string(imvar_engine::text::reader(fs::File::open(path)?))
}

fn compile(engine: &Engine, file: &str, text: &str) -> Outcome<AST> {
    let mut script = engine.compile(text)?;
    script.set_source(file);
    Ok(script)
}
