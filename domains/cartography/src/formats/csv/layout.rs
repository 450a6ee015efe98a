//! Where a CSV file's header is, what separates its cells, and which of them are places.

use csv::{Position, Reader, ReaderBuilder, StringRecord};
use imvar_engine::ReadError;

use super::cell;

/// The names of the columns that make it a map, the likeliest first.
const SHAPES: &str = "wkt geometry geom the_geom wkb_geometry";
const EASTINGS: &str = "x lon long lng longitude easting";
const NORTHINGS: &str = "y lat latitude northing";

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The rows of a title or of notes that may stand above the header.
const MOST_TITLE_ROWS: usize = 20;

pub(super) struct Layout {
    pub(super) separator: u8,
    /// What the rows above the header say.
    pub(super) title: Vec<String>,
    /// How many rows come before the first feature.
    rows_above: usize,
    pub(super) names: Vec<String>,
    pub(super) places: Places,
}

/// By the indices of their columns.
#[derive(Clone, Copy)]
pub(super) enum Places {
    Shapes(usize),
    Coordinates([usize; 2]),
}

impl Layout {
    /// `None` unless one of the first rows names places.
    pub(super) fn of(text: &str) -> Option<Self> {
        let with = |separator| {
            let mut title = Vec::new();
            for (row, rows_above) in
                reader(text, separator).into_records().map_while(Result::ok).zip(1..=MOST_TITLE_ROWS)
            {
                let names: Vec<_> = (0..row.len()).map(|column| cell(&row, column).to_owned()).collect();
                if let Some(places) = Places::among(&names) {
                    return Some(Self { separator, title, rows_above, names, places });
                }
                // Excel's `sep=;` only names the separator.
                title.extend(Some(names.join(" ").trim().to_owned()).filter(|line| !line.is_empty() && line != "sep="));
            }
            None
        };
        SEPARATORS.into_iter().filter_map(with).min_by_key(|layout| layout.rows_above)
    }

    /// Visits each row below the header that is not empty, and puts its line to an error.
    pub(super) fn each_row(
        &self,
        text: &str,
        mut visit: impl FnMut(&StringRecord) -> Result<(), String>,
    ) -> Result<(), ReadError> {
        let (mut rows, mut row, mut count) = (reader(text, self.separator), StringRecord::new(), 0);
        while rows.read_record(&mut row).map_err(|error| ReadError::new(error.to_string()))? {
            count += 1;
            let Some(last) = (0..row.len()).rfind(|&column| !cell(&row, column).is_empty()) else { continue };
            let start = row.position().map_or(0, Position::byte) as usize;
            let written =
                text.get(start..rows.position().byte() as usize).unwrap_or_default().trim_start_matches(['\r', '\n']);
            let (cells, wanted) = (row.len(), self.names.len());
            let is_last = rows.position().byte() as usize == text.len();
            let visited = match () {
                () if count <= self.rows_above => Ok(()),
                () if is_last && self.has_open_quote(written) => {
                    Err("a quote is never closed. Is the file cut off?".to_owned())
                }
                () if last >= wanted => Err(format!(
                    "the row has {cells} cells, and the header {wanted}. Put a text that holds a {:?} in quotes.",
                    char::from(self.separator)
                )),
                // Some programs leave out the empty cells at the end of a row, but then they end the line.
                () if cells < wanted && (cells <= self.places.last() || !written.ends_with(['\n', '\r'])) => {
                    Err(format!("the row has {cells} cells, and the header {wanted}. Is the file cut off?"))
                }
                () => visit(&row),
            };
            let end = rows.position().byte() as usize;
            visited.map_err(|why| ReadError::at(line_at(text, end - written.len()), why))?;
        }
        Ok(())
    }

    /// The crate takes all that follows such a quote for one cell, and so it would a further row.
    fn has_open_quote(&self, row: &str) -> bool {
        reader(&format!("{row}\nfurther"), self.separator).into_records().count() == 1
    }
}

impl Places {
    fn among(names: &[String]) -> Option<Self> {
        let column = |wanted: &str| {
            wanted.split(' ').find_map(|wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
        };
        column(SHAPES).map(Self::Shapes).or_else(|| Some(Self::Coordinates([column(EASTINGS)?, column(NORTHINGS)?])))
    }

    pub(super) fn has(self, column: usize) -> bool {
        match self {
            Self::Shapes(own) => own == column,
            Self::Coordinates(own) => own.contains(&column),
        }
    }

    fn last(self) -> usize {
        match self {
            Self::Shapes(column) => column,
            Self::Coordinates([x, y]) => x.max(y),
        }
    }
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn line_at(text: &str, offset: usize) -> usize {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    text[..offset].matches(ending).count() + 1
}
