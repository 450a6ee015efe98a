//! `import "blocks/sleeve" as sleeve;` reads `blocks/sleeve.rhai` in the suite's folder, and nothing outside it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rhai::{Engine, EvalAltResult, Module, ModuleResolver, Position, Scope};

use super::{Outcome, compile, read};
use crate::instruments::Instruments;

/// Modules that import modules, shallow enough for the stack of a worker thread.
const DEEPEST_IMPORTS: usize = 8;

pub(super) struct Imports {
    /// With links resolved.
    suite_folder: PathBuf,
    /// Each module runs once in a draft. It is `None` while it is running.
    modules: RefCell<HashMap<PathBuf, Option<Rc<Module>>>>,
    instruments: Instruments,
}

impl Imports {
    pub(super) fn inside(suite_folder: &Path, instruments: &Instruments) -> io::Result<Self> {
        // The parent of a bare file name is empty, which the system does not take for the current folder.
        let suite_folder = suite_folder.join(".").canonicalize()?;
        Ok(Self { suite_folder, modules: RefCell::default(), instruments: instruments.clone() })
    }

    fn import(&self, engine: &Engine, name: &str, position: Position) -> Outcome<Rc<Module>> {
        let file = format!("{}.rhai", name.trim_end_matches(".rhai"));
        let failure = |why: &str| EvalAltResult::ErrorRuntime(format!("cannot import {file}: {why}").into(), position);

        let path = self.suite_folder.join(&file).canonicalize().map_err(|cause| failure(&cause.to_string()))?;
        if !path.starts_with(&self.suite_folder) {
            return Err(failure("it is outside the suite's folder").into());
        }
        if let Some(known) = self.modules.borrow().get(&path) {
            return Ok(known.clone().ok_or_else(|| failure("the imports go round in a circle"))?);
        }
        if self.modules.borrow().values().filter(|module| module.is_none()).count() == DEEPEST_IMPORTS {
            return Err(failure(&format!("imports are nested more than {DEEPEST_IMPORTS} deep")).into());
        }
        let text = read(&path).map_err(|cause| failure(&cause.to_string()))?;

        self.modules.borrow_mut().insert(path.clone(), None);
        let module = compile(engine, &file, &text)
            .and_then(|script| {
                self.instruments.follow(&file, &text, script, |it| Module::eval_ast_as_new(Scope::new(), it, engine))
            })
            .map(Rc::new)
            .map_err(|error| EvalAltResult::ErrorInModule(file, error, position))?;
        self.modules.borrow_mut().insert(path, Some(Rc::clone(&module)));
        Ok(module)
    }
}

impl ModuleResolver for Imports {
    fn resolve(&self, engine: &Engine, _: Option<&str>, name: &str, position: Position) -> Outcome<Rc<Module>> {
        // A script may catch the failure and go on.
        self.import(engine, name, position).inspect_err(|_| self.instruments.lose_track())
    }
}
