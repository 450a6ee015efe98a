//! Turns Rhai's nested errors into one sentence with a file and a line.

use std::path::Path;

use rhai::{Dynamic, EvalAltResult, Position};

use super::{DEEPEST_CALLS, MOST_OPERATIONS, Outcome};
use crate::{DraftError, Place};

/// Ends the script in a way that `try` does not catch.
pub(super) fn refuse(reason: &str) -> Outcome<()> {
    Err(EvalAltResult::ErrorTerminated(Dynamic::from(reason.to_owned()), Position::NONE).into())
}

pub(super) fn explain(model: &Path, mut error: EvalAltResult) -> DraftError {
    let mut file = model.display().to_string();
    let mut callers = Vec::new();
    while let EvalAltResult::ErrorInFunctionCall(_, inner_file, inner, position)
    | EvalAltResult::ErrorInModule(inner_file, inner, position) = error
    {
        callers.extend(position.line().map(|line| Place { file: file.clone(), line: Some(line) }));
        if !inner_file.is_empty() {
            file = inner_file;
        }
        error = *inner;
    }
    let at = match error.take_position().line() {
        None => callers.pop().unwrap_or(Place { file, line: None }),
        line => Place { file, line },
    };
    callers.retain(|caller| *caller != at);
    callers.dedup();
    callers.reverse();

    let message = match error {
        EvalAltResult::ErrorTerminated(reason, _) => {
            return DraftError::Refused { model: model.to_owned(), reason: reason.to_string() };
        }
        EvalAltResult::ErrorRuntime(message, _) => message.to_string(),
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("the script takes more than {MOST_OPERATIONS} steps. Does a loop never end?")
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            format!("calls are nested more than {DEEPEST_CALLS} deep. Does a function call itself?")
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            format!("there is no function `{}`. Check its name and what it is given.", in_modellers_words(&call))
        }
        other => in_modellers_words(&other.to_string()),
    };
    DraftError::Script { at, message, callers }
}

/// Rhai names the types in a message as Rust does.
fn in_modellers_words(message: &str) -> String {
    const TYPES: [(&str, &str); 3] =
        [("&str | ImmutableString | String", "text"), ("i64", "number"), ("f64", "number")];
    TYPES.iter().fold(message.to_owned(), |message, (rust, plain)| message.replace(rust, plain))
}
