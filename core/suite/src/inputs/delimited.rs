//! CSV and its kin: finds the delimiter and the header, and lines the cells up under it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Fault;
use super::number::{self, DecimalMark, Reading};
use super::table::{Line, Table};

/// Of two that fit equally well the later wins, since a comma may also be a decimal mark.
const DELIMITERS: [u8; 4] = *b",|;\t";

/// A row that is not blank.
struct Cells {
    /// As a spreadsheet counts, from 1.
    row: u64,
    cells: Vec<String>,
}

impl Cells {
    /// How far its filled cells reach.
    fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn fault(&self, problem: impl Into<String>) -> Fault {
        Fault::new(format!("row {}", self.row), problem)
    }
}

pub(super) fn read(text: &str) -> Result<Table, Fault> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut delimiter, mut rows) = (b',', Vec::new());
    for other in DELIMITERS {
        let split = from_header(split(&text, other));
        if rows.is_empty() || (fit(&split) > 0 && fit(&split) >= fit(&rows)) {
            (delimiter, rows) = (other, split);
        }
    }
    // Where commas part the cells, they are hardly the decimal mark too.
    let usual_mark = (delimiter == b',').then_some(DecimalMark::Point);
    let Some((header, rows)) = rows.split_first() else {
        return Ok(Table { lines: Vec::new(), faults: Vec::new(), usual_mark });
    };
    if let Some(number) = header.cells.iter().find(|cell| number::read(cell) != Reading::NoNumber) {
        return Err(header.fault(format!(
            "`{number}` is no name for a column. The file needs a header row, with a name for every cell below it."
        )));
    }
    let mut table = Table { lines: Vec::new(), faults: Vec::new(), usual_mark };
    for row in rows {
        line(header, row).map_or_else(|fault| table.faults.push(fault), |line| table.lines.push(line));
    }
    Ok(table)
}

fn split(text: &str, delimiter: u8) -> Vec<Cells> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // With text in memory and rows of any length allowed, the reader has no error left to give.
    let rows = reader.into_records().flatten().filter_map(|record| {
        let start = record.position()?;
        let blank_lines = text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n').count();
        Some(Cells { row: start.line() + blank_lines as u64, cells: record.iter().map(tidy).collect() })
    });
    rows.filter(|row| row.extent() > 0).collect()
}

/// Takes off stray spaces, and the quotes that a space in front of them hid from the reader.
fn tidy(cell: &str) -> String {
    let trimmed = cell.trim();
    let quoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| cell.starts_with(' '));
    quoted.map_or_else(|| trimmed.to_owned(), |inner| inner.trim().replace("\"\"", "\""))
}

/// Drops titles: the header is the first row that is as wide as most rows are.
fn from_header(mut rows: Vec<Cells>) -> Vec<Cells> {
    let mut counts = BTreeMap::new();
    for row in &rows {
        *counts.entry(row.extent()).or_insert(0_usize) += 1;
    }
    // Titles are one cell wide, and may outnumber the rows of a short table.
    let commonest = counts.into_iter().max_by_key(|&(extent, count)| (extent > 1 && count > 1, count, extent));
    let usual = commonest.map_or(0, |(extent, _)| extent);
    let titles = rows.iter().take_while(|row| row.extent() < usual).count();
    rows.split_off(titles)
}

/// How many rows a delimiter cuts into as many cells as it does the header.
fn fit(rows: &[Cells]) -> usize {
    let Some(header) = rows.first().filter(|header| header.cells.len() > 1) else { return 0 };
    rows.iter().filter(|row| row.cells.len() >= header.extent() && row.extent() <= header.extent()).count()
}

fn line(header: &Cells, row: &Cells) -> Result<Line, Fault> {
    // With a cell too few or too many, there is no telling which of the others have slipped.
    if row.cells.len() < header.extent() || row.extent() > header.extent() {
        return Err(row.fault(format!(
            "it has {} cells, and the header in row {} has {}.",
            row.cells.len(),
            header.row,
            header.extent()
        )));
    }
    let mut cells = Vec::new();
    for (index, (name, cell)) in header.cells.iter().zip(&row.cells).enumerate() {
        if !name.is_empty() {
            cells.push((name.clone(), Value::from(cell.as_str())));
        } else if !cell.is_empty() {
            return Err(row.fault(format!("`{cell}` is in column {}, which has no name.", index + 1)));
        }
    }
    Ok(Line { place: format!("row {}", row.row), cells })
}
