//! HP-GL and HP-GL/2, the language of plotters.

mod arcs;
mod encoded;
mod labels;
mod scaling;
mod scanner;

use std::f64::consts::TAU;

use encoded::Step;
use imvar_engine::ReadError;
use kurbo::{Affine, PathEl, Point, Rect, Size, Vec2};
use labels::Labels;
use scaling::Scaling;
use scanner::{Instruction, Scanner};

use crate::flatten::{Flattener, is_flat};
use crate::plotter::{Plotter, Subpath};
use crate::{Drawing, Format, Nature, Pen, Stroke, StrokeStyle, Unread, diagonal, digest};

const UNITS_PER_MM: f64 = 40.0;
/// From all that is drawn to the next page.
const APART_MM: f64 = 500.0;

/// These set speeds, widths, colours, fonts and media, ask the plotter something, or are comments. No line moves by them.
const WITHOUT_BEARING: &str = "AD AS BP CA CO CR CS CT CV DT EC FS FT LA MC MG MT NP NR OA OC OE OH OI OP OS OW PC PT \
    PW QL SA SD SL SS ST SV TR UL VA VN VS WU";

pub(crate) fn read(bytes: &[u8]) -> Result<Drawing, ReadError> {
    // It stays bytes, since encoded polylines use all eight bits.
    let mut plot = Vec::with_capacity(bytes.len());
    std::io::Read::read_to_end(&mut imvar_engine::text::reader(bytes), &mut plot)?;
    let (mut scanner, mut machine) = (Scanner::new(&plot), Machine::new());
    while let Some(instruction) = scanner.next()? {
        machine.obey(&instruction).map_err(|problem| scanner.fault(&instruction, problem))?;
    }
    machine.lift().map_err(|problem| ReadError::new(format!("its last line {problem}")))?;
    let Machine { mut drawing, labels, paper, scaling, pages, .. } = machine;
    let paper = paper.map(|paper| if scaling.is_turned { Size::new(paper.height, paper.width) } else { paper });
    let is_on_first_page =
        |stroke: &Stroke| pages.get(1).is_none_or(|&second| stroke.bounds.x1 < second - APART_MM / 2.0);
    drawing.page = paper.filter(|_| drawing.strokes.iter().all(is_on_first_page)).map(Size::to_rect);
    drawing.labels = labels.finish();
    group(&mut drawing);
    Ok(drawing)
}

/// A plotter. Places are in its own units.
struct Machine {
    drawing: Drawing,
    flattener: Flattener,
    labels: Labels,
    /// What the pen has drawn since its colour or its dashes last changed.
    path: Plotter,
    /// What `PM` has collected, to be filled or edged.
    polygon: Vec<Subpath>,
    mode: Mode,
    is_down: bool,
    /// Pen 0 draws nothing.
    pen: u64,
    style: StrokeStyle,
    scaling: Scaling,
    /// The length and the width that `PS` gives the plot.
    paper: Option<Size>,
    /// The left edge of each page on the sheet.
    pages: Vec<f64>,
    to_sheet: Affine,
}

#[derive(Clone, Copy, Default)]
struct Mode {
    is_relative: bool,
    is_in_polygon: bool,
}

type Obeyed = Result<(), String>;

impl Machine {
    fn new() -> Self {
        let mut drawing = Drawing { format: Format::Hpgl, ..Drawing::default() };
        drawing.group(None, None, Nature::Plain, []);
        Self {
            drawing,
            flattener: Flattener::default(),
            labels: Labels::new(),
            path: Plotter::default(),
            polygon: Vec::new(),
            mode: Mode::default(),
            is_down: false,
            pen: 1,
            style: StrokeStyle::Solid,
            scaling: Scaling::default(),
            paper: None,
            pages: vec![0.0],
            to_sheet: Affine::scale(1.0 / UNITS_PER_MM),
        }
    }

    fn obey(&mut self, instruction: &Instruction) -> Obeyed {
        let Instruction { name, numbers, text, .. } = instruction;
        let is_obeyed = self.move_pen(*name, numbers, text)?
            || self.draw_shape(*name, numbers)?
            || self.set_up(*name, numbers)?
            || self.write(*name, numbers, text)
            || WITHOUT_BEARING.as_bytes().split(|&byte| byte == b' ').any(|known| known == name);
        if !is_obeyed {
            let what = format!("instruction {}", String::from_utf8_lossy(name));
            // It may draw from where the pen is.
            let frame = vec![self.to_sheet * self.path.at()];
            self.drawing.unread.push(Unread { frame, ..Unread::new(what, digest(text.trim_ascii()), 0) });
        }
        Ok(())
    }

    fn move_pen(&mut self, name: [u8; 2], numbers: &[f64], text: &[u8]) -> Result<bool, String> {
        match &name {
            b"PU" | b"PD" => self.is_down = name == *b"PD",
            b"PA" | b"PR" => self.mode.is_relative = name == *b"PR",
            b"PE" => return self.follow_encoded(text).map(|()| true),
            _ => return Ok(false),
        }
        let (pairs, []) = numbers.as_chunks() else { return Err("has an x with no y".to_owned()) };
        // A pen that is put down and lifted leaves a dot, as for a drill hole.
        if name == *b"PD" && pairs.is_empty() && !self.mode.is_in_polygon {
            self.path.line_to(self.path.at());
        }
        pairs.iter().for_each(|&[x, y]| self.go_to(self.place(x, y, self.mode.is_relative)));
        Ok(true)
    }

    fn follow_encoded(&mut self, text: &[u8]) -> Obeyed {
        for step in encoded::steps(text).ok_or("ends in the middle of a point")? {
            match step {
                Step::Pen(pen) => self.lift().map(|()| self.pen = pen as u64)?,
                Step::Move { by, is_down, is_absolute } => {
                    self.is_down = is_down;
                    self.go_to(self.place(by.x, by.y, !is_absolute));
                }
            }
        }
        Ok(())
    }

    fn draw_shape(&mut self, name: [u8; 2], numbers: &[f64]) -> Result<bool, String> {
        let at = self.path.at();
        match (&name, numbers) {
            (b"AA" | b"AR", &[x, y, degrees, ..]) => {
                let centre = self.place(x, y, name == *b"AR");
                self.turn(centre, degrees.to_radians().clamp(-TAU, TAU));
            }
            (b"AT" | b"RT", &[x1, y1, x2, y2, ..]) => {
                self.turn_through([(x1, y1), (x2, y2)].map(|(x, y)| self.place(x, y, name == *b"RT")));
            }
            (b"BZ" | b"BR", _) => {
                let (curves, []) = numbers.as_chunks::<6>() else {
                    return Err("has a curve without all its points".to_owned());
                };
                for curve in curves {
                    let [first, second, end] = [0, 2, 4].map(|at| self.place(curve[at], curve[at + 1], name == *b"BR"));
                    self.follow([PathEl::CurveTo(first, second, end)], end);
                }
            }
            (b"CI", &[radius, ..]) => {
                self.path.ellipse(at, self.place(radius, radius, true) - at, 0.0, 0.0, TAU);
                self.path.move_to(at);
            }
            (b"EA" | b"ER" | b"RA" | b"RR", &[x, y]) => {
                let (far, mut rectangle) = (self.place(x, y, name[1] == b'R'), Plotter::default());
                rectangle.move_to(at);
                [Point::new(far.x, at.y), far, Point::new(at.x, far.y)]
                    .into_iter()
                    .for_each(|it| rectangle.line_to(it));
                rectangle.close();
                self.lift().and_then(|()| self.paint(&rectangle.finish(), name[0] == b'R'))?;
            }
            (b"PM", [] | [0.0]) => self.lift().map(|()| self.mode.is_in_polygon = true)?,
            (b"PM", &[step]) => {
                if self.is_down {
                    self.path.close();
                }
                if step >= 2.0 {
                    (self.polygon, self.mode.is_in_polygon) = (self.take_path(), false);
                }
            }
            (b"FP" | b"EP", _) => self.lift().and_then(|()| self.paint(&self.polygon.clone(), name == *b"FP"))?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn set_up(&mut self, name: [u8; 2], numbers: &[f64]) -> Result<bool, String> {
        if [b"IN", b"DF", b"SP", b"LT", b"PG", b"AF", b"RO"].contains(&&name) {
            self.lift()?;
        }
        match (&name, numbers) {
            (b"IN" | b"DF", _) => {
                (self.mode, self.style) = (Mode::default(), StrokeStyle::Solid);
                self.scaling.set_units(&[])?;
                self.labels.reset();
                if name == *b"IN" {
                    self.is_down = false;
                    self.scaling.set_corners(&[])?;
                    self.path.move_to(Point::ZERO);
                }
            }
            (b"SP", _) => self.pen = numbers.first().map_or(0, |&pen| pen as u64),
            (b"LT", []) => self.style = StrokeStyle::Solid,
            (b"LT", _) => {
                self.style = StrokeStyle::Dashed(digest(numbers.iter().map(|it| it.to_bits()).collect::<Vec<_>>()));
            }
            (b"PG" | b"AF", _) => self.turn_page(),
            // The whole plot is turned, which changes nothing on it.
            (b"RO", _) if self.drawing.strokes.is_empty() => self.scaling.is_turned = matches!(numbers, [90.0 | 270.0]),
            (b"PS", _) => {
                self.paper = paper(numbers);
                self.scaling.set_paper(self.paper.filter(|_| numbers.len() > 1).map(|paper| paper * UNITS_PER_MM))?;
            }
            (b"IW", []) => {}
            (b"IP", _) => self.scaling.set_corners(numbers)?,
            (b"IR", _) => self.scaling.set_corners_in_percent(numbers)?,
            (b"SC", _) => self.scaling.set_units(numbers)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn write(&mut self, name: [u8; 2], numbers: &[f64], text: &[u8]) -> bool {
        match (&name, numbers) {
            (b"LB", _) => {
                let (text, ..) = encoding_rs::WINDOWS_1252.decode(text);
                let end = self.labels.write(&text, self.path.at(), self.to_sheet);
                self.path.move_to(end);
            }
            (b"SI", &[width, height]) => self.labels.size = Vec2::new(width, height) * 10.0 * UNITS_PER_MM,
            // A share of each plotter's own paper. The size of a text only chooses between names.
            (b"SI" | b"SR", _) => self.labels.size = Labels::USUAL_SIZE,
            (b"DI" | b"DR", &[run, rise]) => self.labels.direction = Vec2::from_angle(rise.atan2(run)),
            (b"DI" | b"DR", []) => self.labels.direction = Vec2::new(1.0, 0.0),
            (b"LO", _) => self.labels.origin = numbers.first().map_or(1, |&origin| origin as u8),
            (b"CP", &[letters, lines]) => {
                let [letter, line] = self.labels.cell();
                self.path.move_to(self.path.at() + letter * letters + line * lines);
            }
            _ => return false,
        }
        true
    }

    fn place(&self, x: f64, y: f64, is_relative: bool) -> Point {
        let place = self.scaling.from_user * Point::new(x, y);
        if is_relative { self.path.at() + (place - self.scaling.from_user * Point::ZERO) } else { place }
    }

    fn go_to(&mut self, place: Point) {
        if self.is_down { self.path.line_to(place) } else { self.path.move_to(place) }
    }

    fn follow(&mut self, curves: impl IntoIterator<Item = PathEl>, end: Point) {
        if self.is_down { self.path.draw(curves, end) } else { self.path.move_to(end) }
    }

    /// The next page lies to the right of all that is drawn.
    fn turn_page(&mut self) {
        let right = self.drawing.strokes.iter().map(|stroke| stroke.bounds.x1 + APART_MM).fold(0.0, f64::max);
        self.pages.push(right);
        self.to_sheet = Affine::scale(1.0 / UNITS_PER_MM).then_translate((right, 0.0).into());
    }

    /// Puts what the pen has drawn on the sheet.
    fn lift(&mut self) -> Obeyed {
        if self.mode.is_in_polygon {
            return Ok(());
        }
        let path = self.take_path();
        self.paint(&path, false)
    }

    fn take_path(&mut self) -> Vec<Subpath> {
        let path = std::mem::take(&mut self.path);
        self.path.move_to(path.at());
        path.finish()
    }

    fn paint(&mut self, path: &[Subpath], is_filled: bool) -> Obeyed {
        let style = if is_filled { StrokeStyle::FillOnly } else { self.style };
        for subpath in path.iter().filter(|_| self.pen > 0) {
            let points = self.flattener.points(subpath, self.to_sheet, is_filled)?;
            if !is_filled || !is_flat(&points) {
                let pen = Pen { style, colour: self.pen, tool: Some(self.pen as u32), is_filled, ..Pen::default() };
                self.drawing.paint(vec![Stroke::new(points, subpath.ends.len(), pen)]);
            }
        }
        Ok(())
    }
}

/// The size in millimetres that `PS` sets. A width that it leaves out is the roll's.
fn paper(numbers: &[f64]) -> Option<Size> {
    /// In the older HP-GL, a number up to this chooses between A3 and A4.
    const LAST_PAPER_CODE: f64 = 127.0;
    let length = numbers.first().filter(|&&length| length > LAST_PAPER_CODE)?;
    Some(Size::new(*length, numbers.get(1).copied().unwrap_or(f64::from(i32::MAX))) / UNITS_PER_MM)
}

/// A plot has no elements. Small rings that follow each other in one place are one, as the outlines of a logo are.
fn group(drawing: &mut Drawing) {
    const FIGURE_MM: f64 = 100.0;
    let (mut figure, mut group): (Option<Rect>, _) = (None, 0);
    for index in 0..drawing.strokes.len() {
        let stroke = &drawing.strokes[index];
        let own = stroke.is_ring().then_some(stroke.bounds);
        let joined =
            figure.zip(own).filter(|(figure, own)| figure.overlaps(*own)).map(|(figure, own)| figure.union(own));
        let joined = joined.filter(|&it| diagonal(it) <= FIGURE_MM);
        if joined.is_none() {
            group = drawing.group(Some(0), None, Nature::Plain, []);
        }
        (figure, drawing.strokes[index].pen.group) = (joined.or(own), group);
    }
}
