//! Well-known text of a geometry.
//!
//! The `wkt` crate knows no arcs, and has no bound on nesting.

use imvar_api::Role;

use super::cursor::CUT_OFF;
use super::wkb::{Build, Within};
use crate::shape::{Position, Shape, ring_role};

/// Each type, at the place of its code in well-known binary. With it comes the code of a part that names no type.
const TYPES: [(&str, u32); 18] = [
    ("", 0),
    ("POINT", 0),
    ("LINESTRING", 0),
    ("POLYGON", 0),
    ("MULTIPOINT", 1),
    ("MULTILINESTRING", 2),
    ("MULTIPOLYGON", 3),
    ("GEOMETRYCOLLECTION", 0),
    ("CIRCULARSTRING", 0),
    ("COMPOUNDCURVE", 2),
    ("CURVEPOLYGON", 2),
    ("MULTICURVE", 2),
    ("MULTISURFACE", 3),
    ("", 0),
    ("", 0),
    ("POLYHEDRALSURFACE", 3),
    ("TIN", 3),
    ("TRIANGLE", 0),
];

/// The code that PostGIS puts before a geometry, and the rest.
pub(super) fn srid(text: &str) -> (Option<u32>, &str) {
    let split =
        || text.strip_prefix("SRID=")?.split_once(';').and_then(|(code, rest)| Some((code.parse().ok()?, rest)));
    split().map_or((None, text), |(code, rest)| (Some(code), rest))
}

pub(super) fn read(text: &str, shape: &mut Shape) -> Result<(), String> {
    let mut parser = Parser { rest: text, has_only_measures: false };
    parser.geometry(0, Within::default(), shape)?;
    if parser.rest.trim().is_empty() { Ok(()) } else { Err(parser.unexpected()) }
}

struct Parser<'t> {
    rest: &'t str,
    /// Whether a third number is a measure, and no height.
    has_only_measures: bool,
}

impl Parser<'_> {
    /// `implied` is its type unless it names one.
    fn geometry(&mut self, implied: u32, within: Within, shape: &mut Shape) -> Result<(), String> {
        let named = TYPES.iter().zip(0..).find(|((name, _), _)| !name.is_empty() && self.skip(name));
        let code = named.map(|(_, code)| code).or((implied > 0).then_some(implied)).ok_or_else(|| self.unexpected())?;
        if let Some(axes) = ["ZM", "Z", "M"].into_iter().find(|axes| self.skip(axes)) {
            self.has_only_measures = axes == "M";
        }
        let build = Build::of(code)?;
        build.begin(within, shape)?;
        match build {
            _ if self.skip("EMPTY") => {}
            // The points of a multipoint may do without brackets.
            Build::Point if named.is_none() && !self.rest.starts_with('(') => shape.points([self.position()?]),
            Build::Point => shape.points(self.positions()?),
            Build::Straight => shape.extend(self.positions()?),
            Build::Arcs => shape.extend_arcs(&self.positions()?)?,
            Build::Polygon => self.list(|parser, ring| parser.path(ring_role(ring), shape))?,
            _ => self
                .list(|parser, part| parser.geometry(TYPES[code as usize].1, build.part(part, within, shape), shape))?,
        }
        Ok(())
    }

    fn path(&mut self, role: Role, shape: &mut Shape) -> Result<(), String> {
        self.positions().map(|positions| shape.start(role).extend(positions))
    }

    fn positions(&mut self) -> Result<Vec<Position>, String> {
        let mut positions = Vec::new();
        self.list(|parser, _| parser.position().map(|position| positions.push(position)))?;
        Ok(positions)
    }

    fn position(&mut self) -> Result<Position, String> {
        let (numbers, rest) = self.rest.split_at(self.rest.find([',', ')']).ok_or(CUT_OFF)?);
        let parsed: Result<Vec<f64>, _> = numbers.split_whitespace().map(str::parse).collect();
        self.rest = rest;
        match parsed.as_deref() {
            Ok(&[x, y]) => Ok([x, y, f64::NAN, f64::NAN]),
            Ok(&[x, y, m]) if self.has_only_measures => Ok([x, y, f64::NAN, m]),
            Ok(&[x, y, z]) => Ok([x, y, z, f64::NAN]),
            Ok(&[x, y, z, m]) => Ok([x, y, z, m]),
            _ => Err(format!("\"{}\" is no position", excerpt(numbers))),
        }
    }

    /// Reads items in brackets, with commas between them.
    fn list(&mut self, mut item: impl FnMut(&mut Self, usize) -> Result<(), String>) -> Result<(), String> {
        let mut count = 0;
        while self.skip(if count == 0 { "(" } else { "," }) {
            item(self, count)?;
            count += 1;
        }
        if count > 0 && self.skip(")") { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Goes past any spaces, and past a word if that comes next, in any case.
    fn skip(&mut self, word: &str) -> bool {
        self.rest = self.rest.trim_start();
        let found = self.rest.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word));
        found.map(|(_, rest)| self.rest = rest).is_some()
    }

    fn unexpected(&self) -> String {
        if self.rest.is_empty() { CUT_OFF.to_owned() } else { format!("\"{}\" is no WKT", excerpt(self.rest)) }
    }
}

fn excerpt(text: &str) -> String {
    const LETTERS: usize = 30;
    text.trim().chars().take(LETTERS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(text: &str) -> Result<Vec<(Role, usize)>, String> {
        let mut shape = Shape::default();
        read(text, &mut shape).map(|()| shape.paths().map(|(role, positions)| (role, positions.len())).collect())
    }

    #[test]
    fn each_type_has_its_paths() {
        for points in
            ["MULTIPOINT(1 2, 3 4)", "multipoint Z ((1 2 0), (3 4 0))", "GEOMETRYCOLLECTION(POINT(1 2),POINTM(3 4 5))"]
        {
            assert_eq!(paths(points), Ok(vec![(Role::POINT, 1); 2]));
        }
        let holed = "MULTIPOLYGON (((0 0,9 0,9 9,0 0),(5 1,6 1,6 2,5 1)), EMPTY)";
        assert_eq!(paths(holed), Ok(vec![(Role::OUTLINE, 4), (Role::HOLE, 4)]));
        let half_disc = paths("CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,2 0),(2 0,0 0)))").unwrap();
        assert!(matches!(half_disc[..], [(Role::OUTLINE, 360..)]));
    }

    #[test]
    fn no_part_of_a_geometry_passes_for_the_whole() {
        let whole = "MULTILINESTRING((0 0,1 1),(2 2,3 3))";
        assert!((0..whole.len()).all(|end| paths(&whole[..end]).is_err()));
        assert!(paths("POINT(1 2) POINT(3 4)").is_err() && paths(&"GEOMETRYCOLLECTION(".repeat(100_000)).is_err());
    }
}
