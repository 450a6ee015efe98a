//! From cells as they were written to inputs: names, types and units, the same for every format.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::columns::{Columns, Holds};
use super::number::{self, DecimalMark, Reading};
use super::{Fault, Inputs, NAME, Row};

/// Up to here, a float holds every whole number exactly.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(super) struct Table {
    pub(super) lines: Vec<Line>,
    /// Of the lines that could not be cut into cells.
    pub(super) faults: Vec<Fault>,
    /// The format's own decimal mark, which holds unless cells show another.
    pub(super) usual_mark: Option<DecimalMark>,
}

pub(super) struct Line {
    /// Where it is, in words.
    pub(super) place: String,
    /// Each with its header.
    pub(super) cells: Vec<(String, Value)>,
}

/// What the cells of a whole table show, by which a single one is read.
#[derive(Default)]
struct Habits<'t> {
    /// For each header, how many more of its cells are numbers than not.
    lead_of_numbers: HashMap<&'t str, isize>,
    /// The decimal mark that the user set, or that all telling cells agree on.
    mark: Option<DecimalMark>,
    usual_mark: Option<DecimalMark>,
}

impl Table {
    pub(super) fn headers(&self) -> Vec<&str> {
        self.lines.iter().take(1).flat_map(|line| &line.cells).map(|(header, _)| header.as_str()).collect()
    }

    /// With the fault of each line that gives none.
    pub(super) fn rows(mut self, columns: &Columns, set_mark: Option<DecimalMark>) -> (Vec<Row>, Vec<Fault>) {
        let mut faults = std::mem::take(&mut self.faults);
        let habits = self.habits(columns, set_mark);
        let mut rows: Vec<Row> = Vec::new();
        let mut seen = HashMap::new();
        for line in &self.lines {
            let row = match line.row(columns, &habits) {
                Ok(row) => row,
                Err(fault) => {
                    faults.push(Fault { row: line.name(columns), ..fault });
                    continue;
                }
            };
            let &mut (index, first) = seen.entry(row.name.clone()).or_insert((rows.len(), &line.place));
            match rows.get(index) {
                None => rows.push(row),
                Some(earlier) if *earlier == row => {}
                Some(_) => {
                    let problem = format!("`{}` is in {first} too, with other inputs. Rename one.", row.name);
                    faults.push(Fault::new(&line.place, problem));
                }
            }
        }
        if let Some(((last, above), line)) = rows.split_last().zip(self.lines.last())
            && is_total(last, above)
        {
            faults.push(Fault::new(&line.place, "it holds the totals of the rows above. Remove it."));
            rows.pop();
        }
        (rows, faults)
    }

    fn habits(&self, columns: &Columns, set_mark: Option<DecimalMark>) -> Habits<'_> {
        let (mut habits, mut marks) = (Habits::default(), Vec::new());
        for (header, cell) in self.lines.iter().flat_map(|line| &line.cells) {
            if is_blank(cell) || columns.input(header).is_none_or(|(_, holds)| holds == Holds::Text) {
                continue;
            }
            let reading = reading(cell);
            *habits.lead_of_numbers.entry(header).or_default() += if reading == Reading::NoNumber { -1 } else { 1 };
            if let Reading::Certain(_, Some(mark)) = reading
                && !marks.contains(&mark)
            {
                marks.push(mark);
            }
        }
        habits.mark = set_mark.or(if let [only] = marks[..] { Some(only) } else { None });
        habits.usual_mark = self.usual_mark.filter(|_| marks.is_empty());
        habits
    }
}

impl Line {
    fn name(&self, columns: &Columns) -> Option<String> {
        let (_, cell) =
            self.cells.iter().find(|(header, _)| columns.input(header).is_some_and(|(input, _)| input == NAME))?;
        name(cell).ok()
    }

    fn row(&self, columns: &Columns, habits: &Habits) -> Result<Row, Fault> {
        let (mut inputs, mut taken) = (Inputs::new(), HashSet::new());
        for (header, cell) in &self.cells {
            let Some((input, holds)) = columns.input(header) else { continue };
            let fault = |problem: String| Fault::new(format!("{}, column `{header}`", self.place), problem);
            if !taken.insert(input.clone()) {
                return Err(fault(format!("an earlier column gives `{input}` too.")));
            }
            if input == NAME {
                inputs.insert(input, name(cell).map_err(fault)?.into());
            } else if !is_blank(cell) {
                inputs.insert(input, habits.value(header, cell, holds).map_err(fault)?);
            }
        }
        // Such as a note under the table.
        if inputs.keys().all(|input| input == NAME) && taken.iter().any(|input| input != NAME) {
            return Err(Fault::new(&self.place, "it has no inputs. Fill it in, or remove it."));
        }
        Ok(Row::new(inputs))
    }
}

impl Habits<'_> {
    fn value(&self, header: &str, cell: &Value, holds: Holds) -> Result<Value, String> {
        let text = text(cell);
        let number = match (holds, reading(cell)) {
            (Holds::Text, _) => return Ok(text.into()),
            (_, Reading::Certain(number, _)) => number,
            (_, Reading::Ambiguous { by_point, by_comma }) => {
                match self.mark.or(self.usual_mark.filter(|_| !text.contains(','))) {
                    Some(DecimalMark::Point) => by_point,
                    Some(DecimalMark::Comma) => by_comma,
                    None => {
                        return Err(format!(
                            "`{text}` may be {by_point} or {by_comma}. Set `decimal_mark` to \".\" or \",\" in the suite file."
                        ));
                    }
                }
            }
            (Holds::Length(_), Reading::NoNumber) => return Err(format!("`{text}` is not a number.")),
            (Holds::Anything, Reading::NoNumber) if self.lead_of_numbers.get(header).is_some_and(|&lead| lead >= 0) => {
                return Err(format!(
                    "`{text}` is not a number, as others in the column are. If it is right, set `text = true` for the column in the suite file."
                ));
            }
            (Holds::Anything, Reading::NoNumber) if cell.is_string() => {
                return Ok(text.to_lowercase().parse().map_or_else(|_| text.into(), Value::Bool));
            }
            (Holds::Anything, Reading::NoNumber) => return Ok(cell.clone()),
        };
        let number = if let Holds::Length(unit) = holds { unit.to_mm(number) } else { number };
        if number.abs() >= LARGEST_EXACT {
            return Err(format!("`{text}` is too large a number. If it is a code, set `text = true` for the column."));
        }
        // 92 and 92.0 are the same input.
        Ok(if number.fract() == 0.0 { Value::from(number as i64) } else { Value::from(number) })
    }
}

/// A name must be one that can be typed, so any run of white space in it is one plain space.
fn name(cell: &Value) -> Result<String, String> {
    let name = text(cell).split_whitespace().collect::<Vec<_>>().join(" ");
    if is_blank(cell) || name.contains(char::is_control) {
        return Err("a name must be plain text, and not empty.".to_owned());
    }
    Ok(name)
}

/// Whether a row is a spreadsheet's totals: each of its numbers is the sum of those above it.
fn is_total(row: &Row, above: &[Row]) -> bool {
    /// One column of round numbers, such as 100, 200 and 300, adds up by chance.
    const FEWEST_COLUMNS: usize = 2;
    /// Leaves room for binary fractions only.
    const RELATIVE_ERROR: f64 = 1e-9;
    let adds_up = |(input, total): &(&String, f64)| {
        let sum: f64 = above.iter().filter_map(|row| row.inputs.get(*input)?.as_f64()).sum();
        (sum - total).abs() <= RELATIVE_ERROR * total.abs()
    };
    let numbers: Vec<_> = row.inputs.iter().filter_map(|(input, value)| Some((input, value.as_f64()?))).collect();
    above.len() > 2 && numbers.len() >= FEWEST_COLUMNS && numbers.iter().all(adds_up)
}

fn is_blank(cell: &Value) -> bool {
    cell.is_null() || cell.as_str().is_some_and(|text| text.trim().is_empty())
}

fn text(cell: &Value) -> String {
    cell.as_str().map_or_else(|| cell.to_string(), |text| text.trim().to_owned())
}

/// Web forms send numbers as strings, so a string is read as a CSV cell is.
fn reading(cell: &Value) -> Reading {
    match cell {
        Value::String(text) => number::read(text.trim()),
        other => other.as_f64().map_or(Reading::NoNumber, |number| Reading::Certain(number, None)),
    }
}
