//! Where the lines of a `TEXT`, an `ATTRIB` or an `MTEXT` start, however they are justified.

use imvar_engine::ReadError;
use kurbo::{Point, Vec2};

use super::record::Record;
use crate::label::usual_width;

/// That of an `MTEXT`, in heights of its letters.
const LINE_SPACING: f64 = 5.0 / 3.0;

pub(super) struct Setting {
    /// The point that the text is justified to.
    pub(super) anchor: Point,
    /// From the foot of its letters to their top.
    pub(super) up: Vec2,
    /// The share of each line that lies before the anchor.
    share_before: f64,
    /// How far the foot of the first line is below the anchor, in heights of its letters.
    drop: f64,
}

impl Setting {
    pub(super) fn of(entity: &Record, lines: usize) -> Result<Self, ReadError> {
        let point =
            |code| Ok::<_, ReadError>(Point::new(entity.number_or(code, 0.0)?, entity.number_or(code + 10, 0.0)?));
        let (first, second, height) = (point(10)?, point(11)?, entity.number_or(40, 1.0)?);
        let has_second = !entity.text(11).is_empty();
        let turned = Vec2::from_angle(entity.number_or(50, 0.0)?.to_radians());
        if entity.kind == "MTEXT" {
            // Its second point is its direction, and its attachment counts from the top left in rows of three.
            let along = if has_second && second != Point::ZERO { second.to_vec2().normalize() } else { turned };
            let attachment = (entity.number_or(71, 1.0)? - 1.0).clamp(0.0, 8.0);
            let whole = 1.0 + LINE_SPACING * lines.saturating_sub(1) as f64;
            let drop = 1.0 - whole * (attachment / 3.0).floor() / 2.0;
            return Ok(Self {
                anchor: first,
                up: along.turn_90() * height,
                share_before: attachment % 3.0 / 2.0,
                drop,
            });
        }
        let horizontal = entity.number_or(72, 0.0)? as u8;
        let vertical = entity.number_or(if entity.kind == "ATTRIB" { 74 } else { 73 }, 0.0)? as u8;
        let (anchor, along, share_before, drop) = match (horizontal, vertical) {
            _ if !has_second => (first, turned, 0.0, 0.0),
            (0, 0) => (first, turned, 0.0, 0.0),
            // It is stretched or squeezed from its first point to its second.
            (3 | 5, _) if first != second => (first.midpoint(second), (second - first).normalize(), 0.5, 0.0),
            (3.., _) => (second, turned, 0.5, 0.5),
            // A program that reads a justified text works its first point out anew.
            _ => (second, turned, f64::from(horizontal) / 2.0, f64::from(vertical.saturating_sub(1)) / 2.0),
        };
        Ok(Self { anchor, up: along.turn_90() * height, share_before, drop })
    }

    /// The foot of a line's first letter.
    pub(super) fn start(&self, line: &str, number: u32) -> Point {
        let width: f64 = line.chars().map(usual_width).sum();
        self.anchor + self.up.turn_90() * width * self.share_before
            - self.up * (self.drop + LINE_SPACING * f64::from(number))
    }
}
