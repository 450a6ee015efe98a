//! Inputs as people save them. Every quirk ends here: a file gives the same rows however it was written.

mod columns;
mod delimited;
mod json;
mod number;
mod table;

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

pub(crate) use columns::Columns;
pub(crate) use number::DecimalMark;
use serde_json::Value;

use crate::error::At;
use crate::passwords::refuse_in_inputs;
use crate::{Error, Result, Suite};

/// The inputs of one case by their names, with lengths in millimetres.
pub type Inputs = serde_json::Map<String, Value>;

/// The input that names a row.
pub(crate) const NAME: &str = "name";

/// Room for some 300,000 bodies of 50 measurements. A larger file is the wrong file.
const MOST_MIB: u64 = 64;

/// Enough to tell a million unnamed rows apart, and short enough to type.
const UNNAMED_DIGITS: usize = 12;

/// One row of a CSV file, or one object of a JSON file.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    name: String,
    inputs: Inputs,
}

/// What a file of inputs holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rows {
    /// At least one, unless there are faults.
    pub rows: Vec<Row>,
    /// For each row that cannot be read: its name or its place, and why. Only [`Row::read_each`] gives any.
    pub faults: Vec<(String, String)>,
    /// What may be a slip, as sentences for the user.
    pub notes: Vec<String>,
}

impl Row {
    pub(crate) fn new(mut inputs: Inputs) -> Self {
        inputs.sort_keys();
        let name = inputs.get(NAME).and_then(Value::as_str).map_or_else(
            // Not its place in the file, which changes when the file is sorted.
            || blake3::hash(serde_json::json!(inputs).to_string().as_bytes()).to_hex()[..UNNAMED_DIGITS].to_owned(),
            str::to_owned,
        );
        Self { name, inputs }
    }

    /// Reads a CSV or JSON file, by a suite's settings for columns if there is a suite. Errors call it `file`.
    pub fn read_all(source: impl Read, file: &Path, suite: Option<&Suite>) -> Result<Rows> {
        let read = Self::read_each(source, file, suite)?;
        match read.faults.first() {
            Some((_, why)) => Err(Error::Refused(why.clone())),
            None => Ok(read),
        }
    }

    /// As [`read_all`](Self::read_all), but a row that cannot be read does not stop the others.
    pub fn read_each(source: impl Read, file: &Path, suite: Option<&Suite>) -> Result<Rows> {
        let mut bytes = Vec::new();
        source.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes).at(file)?;
        let refuse = |problem: &str| Err(Error::invalid(file.display(), problem));
        if bytes.len() as u64 > MOST_MIB << 20 {
            return refuse(&format!("it is larger than the limit of {MOST_MIB} MiB. Split it."));
        }
        let text = imvar_engine::text::decode_any(&bytes);
        if text.contains('\0') {
            return refuse("it is not text. Save it as CSV or JSON.");
        }

        let settings = suite.map(|suite| &suite.settings);
        let no_columns = Columns::default();
        let columns = settings.map_or(&no_columns, |settings| &settings.columns);
        let is_json = match file.extension().and_then(|extension| extension.to_str()) {
            Some("json" | "jsonl") => true,
            Some("csv" | "tsv") => false,
            _ => text.trim_start().starts_with(['{', '[']),
        };
        let table = if is_json { json::read(&text) } else { delimited::read(&text) };
        let error =
            |Fault { place, problem, .. }: &Fault| Error::invalid(format_args!("{}, {place}", file.display()), problem);
        let read = |table: table::Table| {
            // A hook's JSON is written for imvar, and need not have the columns of a spreadsheet.
            let notes = if is_json { Vec::new() } else { columns.unmatched(&table.headers())? };
            let (rows, faults) = table.rows(columns, settings.and_then(|settings| settings.decimal_mark));
            let names: HashSet<_> = rows.iter().map(Row::name).collect();
            let name = |fault: &Fault| {
                fault.row.clone().filter(|name| !names.contains(name.as_str())).unwrap_or_else(|| fault.place.clone())
            };
            let faults = faults.iter().map(|fault| (name(fault), error(fault).to_string())).collect();
            Ok(Rows { rows, faults, notes })
        };
        match table.and_then(read) {
            Ok(Rows { rows, faults, .. }) if rows.is_empty() && faults.is_empty() => {
                refuse("it has no rows of inputs.")
            }
            Ok(mut read) => {
                read.rows.iter().try_for_each(|row| refuse_in_inputs(&row.inputs, file.display()))?;
                if !read.rows.is_empty() && !read.rows.iter().any(|row| row.inputs.contains_key(NAME)) {
                    read.notes
                        .push(format!("it has no `{NAME}`, so its rows go by hashes. [columns] can rename a column."));
                }
                Ok(read)
            }
            Err(fault) => Err(error(&fault)),
        }
    }

    /// Its `name`, or else a hash of its inputs.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its inputs, `name` among them if it has one.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }
}

/// Something wrong at a place in the file.
#[derive(Debug)]
struct Fault {
    place: String,
    problem: String,
    /// The name of the row that it is in, if that can be read.
    row: Option<String>,
}

impl Fault {
    fn new(place: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { place: place.into(), problem: problem.into(), row: None }
    }
}
