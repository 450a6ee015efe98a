//! Keeps a connection's password out of what a suite stores.

use std::fmt::Display;

use imvar_engine::passwords;
use serde_json::Value;

use crate::record::Record;
use crate::{Error, Inputs, Result};

/// Every text in a value, however deep.
pub(crate) fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn refuse_in_inputs(inputs: &Inputs, place: impl Display) -> Result<()> {
    inputs.values().flat_map(texts).try_for_each(passwords::refuse).map_err(|why| Error::invalid(place, why))
}

impl Record {
    /// Every record is held to this as it is written, and as it is read, since an earlier imvar may have stored it.
    pub(crate) fn refuse_password(&self, place: impl Display) -> Result<()> {
        passwords::refuse(&self.model).map_err(|why| Error::invalid(&place, why))?;
        refuse_in_inputs(&self.inputs, place)
    }
}
