//! Pieces: their outline, what is marked and written on them, and drawing them.

use std::cell::RefCell;
use std::rc::Rc;

use kurbo::{Line, Point};
use rhai::{Dynamic, Engine};

use super::Outcome;
use super::numbers::number;
use crate::pattern::curve::direction;
use crate::pattern::{self, Cut, Edge, Mark, Path, Pattern, Piece};

pub(super) fn register(engine: &mut Engine, pattern: &Rc<RefCell<Pattern>>) {
    let (for_title, for_pieces) = (Rc::clone(pattern), Rc::clone(pattern));
    engine
        .register_type_with_name::<Piece>("piece")
        .register_fn("piece", |name: &str| raise(Piece::new(name)))
        .register_fn("title", move |text: &str| text.clone_into(&mut for_title.borrow_mut().title))
        .register_fn("draw", move |piece: &mut Piece| raise(for_pieces.borrow_mut().draw(piece.clone())));
    register_outline(engine);
    register_marks(engine);
    register_text(engine);
}

fn register_outline(engine: &mut Engine) {
    engine
        .register_fn("seam", |piece: &mut Piece, name: &str, path: Path| {
            raise(piece.outline.add(Edge::Seam(name.to_owned()), &path))
        })
        .register_fn("fold", |piece: &mut Piece, from: Point, to: Point| {
            raise(piece.outline.add(Edge::Fold, &Path::new([from, to])?))
        })
        .register_fn("dart", |piece: &mut Piece, tip: Point, end: Point| raise(piece.outline.add_dart(tip, end)))
        .register_fn("dart", |piece: &mut Piece, middle: Point, width: Dynamic, depth: Dynamic| {
            raise(piece.outline.cut_dart(middle, number(&width)?, number(&depth)?))
        })
        .register_fn("allowance", |piece: &mut Piece, width: Dynamic| raise(piece.set_allowance(None, number(&width)?)))
        .register_fn("allowance", |piece: &mut Piece, seam: &str, width: Dynamic| {
            raise(piece.set_allowance(Some(seam), number(&width)?))
        })
        .register_fn("length", |piece: &mut Piece, seam: &str| raise(piece.outline.length(seam)))
        .register_fn("along", |piece: &mut Piece, seam: &str, by: Dynamic| {
            raise(piece.outline.along(seam, number(&by)?))
        });
}

fn register_marks(engine: &mut Engine) {
    engine
        .register_fn("notch", |piece: &mut Piece, at: Point| raise(piece.notch(at)))
        .register_fn("grain", |piece: &mut Piece, from: Point, to: Point| {
            straight(from, to).map(|line| piece.grain = Some(line))
        })
        .register_fn("inner_line", |piece: &mut Piece, path: Path| raise(piece.mark(Mark::InnerLine(path))))
        .register_fn("drill_hole", |piece: &mut Piece, at: Point| raise(piece.mark(Mark::DrillHole(at))))
        .register_fn("button", |piece: &mut Piece, at: Point| raise(piece.mark(Mark::Button(at))))
        .register_fn("buttonhole", |piece: &mut Piece, from: Point, to: Point| {
            raise(piece.mark(Mark::Buttonhole(straight(from, to)?)))
        });
}

fn register_text(engine: &mut Engine) {
    engine
        .register_fn("label", |piece: &mut Piece, text: &str| raise(piece.label(text)))
        .register_fn("cut", |piece: &mut Piece, count: Dynamic, material: &str| {
            let count = number(&count)?;
            if count.fract() != 0.0 {
                return Err(format!("a piece cannot be cut {count} times").into());
            }
            raise(piece.cut(Cut { count: count as i64, is_mirrored: false, material: material.to_owned() }))
        })
        .register_fn("cut_pair", |piece: &mut Piece, material: &str| {
            raise(piece.cut(Cut { count: 2, is_mirrored: true, material: material.to_owned() }))
        });
}

fn straight(from: Point, to: Point) -> Outcome<Line> {
    raise(direction(from, to).map(|_| Line::new(from, to)))
}

fn raise<T>(result: pattern::Result<T>) -> Outcome<T> {
    result.map_err(Into::into)
}
