//! A DXF is lines in pairs, a group code and its value. Code 0 starts a record.

use imvar_engine::ReadError;
use kurbo::Point;

/// Text of this length is about as much work as a number.
pub(super) const BYTES_PER_FIELD: usize = 16;

#[derive(Debug)]
pub(super) struct Record<'t> {
    /// `LINE`, `SECTION`, and so on, in upper case as the format has them.
    pub(super) kind: &'t str,
    pub(super) line: usize,
    pub(super) fields: Vec<Field<'t>>,
    /// The vertices of a polyline, or the attributes of an insert.
    pub(super) parts: Vec<Record<'t>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field<'t> {
    pub(super) code: i32,
    pub(super) value: &'t str,
    line: usize,
}

/// The records before `EOF`.
pub(super) fn split(text: &str) -> Result<Vec<Record<'_>>, ReadError> {
    const COMMENT: i32 = 999;
    let mut lines = (1..).zip(text.lines()).skip_while(|(_, line)| line.trim().is_empty());
    let mut records: Vec<Record> = Vec::new();
    while let Some((line, code)) = lines.next() {
        let Some((_, value)) = lines.next() else { break };
        let code = code.trim().parse().map_err(|_| {
            let found: String = code.trim().chars().take(30).collect();
            let what = if records.is_empty() { "it is not a DXF file" } else { "a line is missing or extra" };
            ReadError::at(line, format!("{what}: \"{found}\" stands where a group code should"))
        })?;
        match (code, value.trim(), records.last_mut()) {
            (0, "EOF", _) => return Ok(records),
            (0, kind, _) => records.push(Record { kind, line: line + 1, fields: Vec::new(), parts: Vec::new() }),
            (COMMENT, ..) => {}
            (_, _, Some(record)) => record.fields.push(Field { code, value, line: line + 1 }),
            (_, _, None) => return Err(ReadError::at(line, "it is not a DXF file: it does not start with a section")),
        }
    }
    let cause = if records.is_empty() { "it is not a DXF file" } else { "the file is cut off: it has no EOF" };
    Err(ReadError::at(text.lines().count(), cause))
}

impl Field<'_> {
    pub(super) fn number(self) -> Result<f64, ReadError> {
        let value = self.value.trim();
        match value.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number),
            Ok(_) => Err(ReadError::at(self.line, format!("a coordinate is {value}. Was a measurement missing?"))),
            Err(_) => {
                Err(ReadError::at(self.line, format!("\"{value}\" is not a number, as group code {} needs", self.code)))
            }
        }
    }
}

impl<'t> Record<'t> {
    pub(super) fn fault(&self, problem: impl std::fmt::Display) -> ReadError {
        ReadError::at(self.line, format!("{} {problem}", self.kind))
    }

    /// About the work of drawing it: one for each field, its parts' too, and more for a long one.
    pub(super) fn weight(&self) -> usize {
        let own = self.fields.iter().map(|field| 1 + field.value.len() / BYTES_PER_FIELD);
        1 + own.chain(self.parts.iter().map(Self::weight)).sum::<usize>()
    }

    /// A fingerprint of all but its handles, which change with every save.
    pub(super) fn digest(&self) -> u64 {
        let fields = self.fields.iter().filter(|field| !matches!(field.code, 5 | 102 | 105 | 320..=369 | 390..=399));
        let own: Vec<_> = fields.map(|field| (field.code, field.value.trim())).collect();
        crate::digest((self.kind, own, self.parts.iter().map(Self::digest).collect::<Vec<_>>()))
    }

    pub(super) fn all(&self, code: i32) -> impl Iterator<Item = Field<'t>> {
        self.fields.iter().copied().filter(move |field| field.code == code)
    }

    pub(super) fn text(&self, code: i32) -> &'t str {
        self.all(code).next().map_or("", |field| field.value.trim())
    }

    pub(super) fn layer(&self) -> &'t str {
        self.text(8)
    }

    pub(super) fn name(&self) -> &'t str {
        self.text(2)
    }

    pub(super) fn number_or(&self, code: i32, default: f64) -> Result<f64, ReadError> {
        self.all(code).next().map_or(Ok(default), Field::number)
    }

    pub(super) fn number(&self, code: i32) -> Result<f64, ReadError> {
        self.all(code).next().ok_or_else(|| self.fault(format!("lacks its group code {code}")))?.number()
    }

    /// Whether any of these bits is set in group code 70.
    pub(super) fn has_flag(&self, bits: u32) -> Result<bool, ReadError> {
        Ok(self.number_or(70, 0.0)? as u32 & bits != 0)
    }

    /// The point whose x has this code. Its y is 10 further on.
    pub(super) fn point(&self, code: i32) -> Result<Point, ReadError> {
        Ok(Point::new(self.number(code)?, self.number(code + 10)?))
    }

    pub(super) fn points(&self, code: i32) -> Result<Vec<Point>, ReadError> {
        if self.all(code).count() != self.all(code + 10).count() {
            return Err(self.fault("has an x with no y, or a y with no x"));
        }
        self.all(code).zip(self.all(code + 10)).map(|(x, y)| Ok(Point::new(x.number()?, y.number()?))).collect()
    }
}
