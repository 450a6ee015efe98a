//! Traces a script as it is written, by following it with Rhai's debugger. A routine draft has no debugger.
//!
//! `chart` reads a script before it runs, `parts` cuts its text into what a case may or may not enter, `follower`
//! turns the debugger's steps into events, `flow` knows what each depends on, `log` keeps those that the priority
//! asks for, and `values` writes a script's values as JSON.

mod chart;
mod flow;
mod follower;
mod log;
mod parts;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

pub(crate) use chart::Chart;
use follower::Follower;
use imvar_trace::Trace;
use rhai::debugger::DebuggerCommand;
use rhai::{AST, Dynamic, Engine, EvalAltResult};

/// The word with which a modeller adds an instrument: `trace(PRIORITY, NAME, VALUE)`.
const OWN_INSTRUMENT: &str = "trace";

/// The instruments of one draft. At priority 0 there are none.
#[derive(Clone)]
pub(crate) struct Instruments(Option<Rc<RefCell<Follower>>>);

impl Instruments {
    pub(crate) fn at(priority: u32) -> Self {
        Self((priority > 0).then(|| Rc::new(RefCell::new(Follower::new(priority)))))
    }

    pub(crate) fn register(&self, engine: &mut Engine) {
        // The call itself does nothing. The follower sees it go by.
        engine.register_fn(OWN_INSTRUMENT, |priority: i64, _: &str, _: Dynamic| -> Result<(), Box<EvalAltResult>> {
            if priority > 0 { Ok(()) } else { Err(format!("a priority is 1 or more, not {priority}").into()) }
        });
        let Some(follower) = self.0.clone() else { return };
        #[expect(deprecated, reason = "Rhai marks its debugger so to say that it may change")]
        engine.register_debugger(
            |_, debugger| debugger,
            move |context, event, node, _, _| {
                follower.borrow_mut().observe(&context, event, node);
                Ok(DebuggerCommand::StepInto)
            },
        );
    }

    /// Has `run` run a model or a module, and follows it.
    pub(crate) fn follow<T>(&self, file: &str, text: &str, script: AST, run: impl FnOnce(&AST) -> T) -> T {
        let Some(follower) = &self.0 else { return run(&script) };
        let script = Rc::new(script);
        let depth = follower.borrow_mut().enter_script(Chart::new(file, text, Rc::clone(&script)));
        let result = run(&script);
        follower.borrow_mut().unwind(depth);
        result
    }

    /// Notes that the draft depends on something that no chart shows, such as a file that is not there.
    pub(crate) fn lose_track(&self) {
        if let Some(follower) = &self.0 {
            follower.borrow_mut().lose_track();
        }
    }

    pub(crate) fn finish(self) -> Trace {
        self.0.map(|follower| follower.borrow_mut().finish()).unwrap_or_default()
    }
}
