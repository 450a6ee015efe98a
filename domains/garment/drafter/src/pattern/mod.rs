//! The geometry of a pattern, which knows neither Rhai nor SVG.

mod allowance;
pub(crate) mod curve;
mod dart;
mod finished;
mod outline;
mod path;
mod piece;

pub(crate) use finished::FinishedPiece;
use kurbo::Point;
pub(crate) use outline::Edge;
pub(crate) use path::Path;
pub(crate) use piece::{Cut, Mark, Piece};

/// A failure is a sentence for the modeller. The script's engine adds the file and line.
pub(crate) type Result<T> = std::result::Result<T, String>;

/// Points this near each other are one: far above the error of arithmetic, and far below a pencil line.
const SAME_POINT_MM: f64 = 0.01;
/// A notch or dart this near to a seam is meant to be on it: about the width of a pencil line.
const ON_SEAM_MM: f64 = 0.5;
/// No garment reaches this far from its origin. The bound keeps the points of a curve few, and their squares finite.
const FARTHEST_MM: f64 = 20_000.0;

/// All that a model drew.
#[derive(Debug, Default)]
pub(crate) struct Pattern {
    pub(crate) title: String,
    /// In the order of drawing.
    pub(crate) pieces: Vec<FinishedPiece>,
}

impl Pattern {
    /// A lined coat has about 40.
    const MOST_PIECES: usize = 200;

    pub(crate) fn draw(&mut self, piece: Piece) -> Result<()> {
        if self.pieces.iter().any(|drawn| drawn.piece.name == piece.name) {
            return Err(format!("a piece called \"{}\" is already drawn", piece.name));
        }
        if self.pieces.len() == Self::MOST_PIECES {
            return Err(format!("a pattern has at most {} pieces", Self::MOST_PIECES));
        }
        self.pieces.push(FinishedPiece::new(piece)?);
        Ok(())
    }
}

/// Lets a point pass if it is within reach, which NaN is not.
pub(crate) fn within_reach(point: Point) -> Result<Point> {
    if point.x.abs() <= FARTHEST_MM && point.y.abs() <= FARTHEST_MM {
        Ok(point)
    } else {
        Err(format!("the point {point:.1} is more than {FARTHEST_MM} mm from the origin"))
    }
}
