//! A piece while a script is working on it.

use std::collections::BTreeMap;

use kurbo::{Line, Point};

use super::outline::Outline;
use super::{Path, Result};

/// Wider than the deepest hem, so more is a slip.
const WIDEST_ALLOWANCE_MM: f64 = 200.0;
/// Of notches, marks and lines of text together. A buttoned front has about 20.
const MOST_DETAILS: usize = 500;

#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub(crate) name: String,
    pub(crate) outline: Outline,
    pub(crate) grain: Option<Line>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) cuts: Vec<Cut>,
    pub(crate) labels: Vec<String>,
    pub(super) notches: Vec<Point>,
    allowance: f64,
    allowance_by_seam: BTreeMap<String, f64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Mark {
    InnerLine(Path),
    DrillHole(Point),
    Button(Point),
    Buttonhole(Line),
}

/// How many to cut from one material.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub(crate) count: i64,
    pub(crate) is_mirrored: bool,
    pub(crate) material: String,
}

impl Piece {
    pub(crate) fn new(name: &str) -> Result<Self> {
        if name.trim().is_empty() {
            return Err("a piece needs a name".into());
        }
        Ok(Self { name: name.to_owned(), ..Self::default() })
    }

    /// Sets the allowance of one seam, or of all that have none of their own.
    pub(crate) fn set_allowance(&mut self, seam: Option<&str>, width: f64) -> Result<()> {
        if !(0.0..=WIDEST_ALLOWANCE_MM).contains(&width) {
            return Err(format!("an allowance is 0 to {WIDEST_ALLOWANCE_MM} mm wide, not {width}"));
        }
        if let Some(seam) = seam {
            self.outline.stretches(seam)?;
            self.allowance_by_seam.insert(seam.to_owned(), width);
        } else {
            self.allowance = width;
        }
        Ok(())
    }

    pub(super) fn allowance(&self, seam: &str) -> f64 {
        self.allowance_by_seam.get(seam).copied().unwrap_or(self.allowance)
    }

    pub(crate) fn notch(&mut self, at: Point) -> Result<()> {
        self.outline.seam_at(at)?;
        self.check_room().map(|()| self.notches.push(at))
    }

    pub(crate) fn mark(&mut self, mark: Mark) -> Result<()> {
        self.check_room().map(|()| self.marks.push(mark))
    }

    pub(crate) fn label(&mut self, text: &str) -> Result<()> {
        self.check_room().map(|()| self.labels.push(text.to_owned()))
    }

    pub(crate) fn cut(&mut self, cut: Cut) -> Result<()> {
        if cut.count < 1 {
            return Err(format!("a piece cannot be cut {} times", cut.count));
        }
        self.check_room().map(|()| self.cuts.push(cut))
    }

    fn check_room(&self) -> Result<()> {
        if self.notches.len() + self.marks.len() + self.labels.len() + self.cuts.len() == MOST_DETAILS {
            return Err(format!("a piece has at most {MOST_DETAILS} notches, marks and labels"));
        }
        Ok(())
    }
}
