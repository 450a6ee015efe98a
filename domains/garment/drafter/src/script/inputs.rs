//! What a script knows of its case: measurements and options, and how it turns a body down.

use std::rc::Rc;

use imvar_engine::suggestion;
use rhai::{Dynamic, Engine};
use serde_json::{Map, Value};

use super::{Outcome, failure};

type Inputs = Map<String, Value>;

pub(super) fn register(engine: &mut Engine, inputs: &Inputs) {
    let for_measurements = Rc::new(inputs.clone());
    let for_options = Rc::clone(&for_measurements);
    engine
        .register_fn("measurement", move |name: &str| measurement(&for_measurements, name))
        .register_fn("option", move |name: &str, default: Dynamic| option(&for_options, name, default))
        .register_fn("refuse", failure::refuse);
}

/// An empty cell is no input.
fn given<'i>(inputs: &'i Inputs, name: &str) -> Option<&'i Value> {
    inputs.get(&name.to_lowercase()).filter(|value| !value.is_null() && value.as_str() != Some(""))
}

fn measurement(inputs: &Inputs, name: &str) -> Outcome<f64> {
    let value = given(inputs, name).ok_or_else(|| {
        if inputs.contains_key(&name.to_lowercase()) {
            return format!("the measurement `{name}` is empty");
        }
        let numbers = inputs.iter().filter(|(_, value)| value.is_number()).map(|(name, _)| name.as_str());
        format!("the measurement `{name}` is missing. {}", suggestion(name, numbers))
    })?;
    let number = value.as_f64().filter(|&number| number > 0.0);
    Ok(number.ok_or_else(|| format!("the measurement `{name}` must be a number above 0, not {value}"))?)
}

/// The default says of which kind the option is. Rhai would compare text with a number and call it false.
fn option(inputs: &Inputs, name: &str, default: Dynamic) -> Outcome<Dynamic> {
    let Some(value) = given(inputs, name) else { return Ok(default) };
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let (kind, converted) = if default.is_string() {
        ("text", Some(text.into()))
    } else if default.is_bool() {
        ("true or false", text.to_lowercase().parse::<bool>().ok().map(Dynamic::from))
    } else {
        ("a number", value.as_i64().map(Dynamic::from).or(value.as_f64().map(Dynamic::from)))
    };
    Ok(converted.ok_or_else(|| format!("the option `{name}` must be {kind}, not {value}"))?)
}
