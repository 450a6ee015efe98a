//! The entities that draw a line, as subpaths in their own coordinates.

use std::f64::consts::TAU;

use imvar_engine::ReadError;
use kurbo::{Point, Vec2};

use super::record::Record;
use super::spline;
use crate::plotter::{Plotter, Subpath};

const CLOSED: u32 = 1;
const MESH: u32 = 16 | 64;

/// `None` if the entity is of no such kind. `tolerance` is in the entity's units.
pub(super) fn subpaths(entity: &Record, tolerance: f64) -> Result<Option<Vec<Subpath>>, ReadError> {
    let mut plotter = Plotter::default();
    match entity.kind {
        "POINT" => polyline(&mut plotter, &[(entity.point(10)?, 0.0)], true),
        "LINE" => polyline(&mut plotter, &[(entity.point(10)?, 0.0), (entity.point(11)?, 0.0)], false),
        "LWPOLYLINE" => polyline(&mut plotter, &light_vertices(entity)?, entity.has_flag(CLOSED)?),
        "POLYLINE" if entity.has_flag(MESH)? => return Ok(None),
        "POLYLINE" => polyline(&mut plotter, &vertices(entity)?, entity.has_flag(CLOSED)?),
        "LEADER" => {
            polyline(&mut plotter, &entity.points(10)?.into_iter().map(|it| (it, 0.0)).collect::<Vec<_>>(), false);
        }
        "SOLID" | "TRACE" => {
            // Its corners come in the order of a Z, and a triangle leaves out the last.
            let corners =
                [entity.point(10)?, entity.point(11)?, entity.point(13).or(entity.point(12))?, entity.point(12)?];
            polyline(&mut plotter, &corners.map(|corner| (corner, 0.0)), true);
        }
        "CIRCLE" => plotter.ellipse(entity.point(10)?, radius(entity)?, 0.0, 0.0, TAU),
        "ARC" => {
            let (start, end) = (entity.number(50)?.to_radians(), entity.number(51)?.to_radians());
            plotter.ellipse(entity.point(10)?, radius(entity)?, 0.0, start, sweep(start, end));
        }
        "ELLIPSE" => {
            let (major, start) = (entity.point(11)?.to_vec2(), entity.number_or(41, 0.0)?);
            let radii = Vec2::new(1.0, entity.number(40)?) * major.length();
            // Its centre and axis are in world coordinates, so seen from below only its direction is reversed.
            let way = entity.number_or(230, 1.0)?.signum();
            let sweep = sweep(start, entity.number_or(42, TAU)?);
            plotter.ellipse(entity.point(10)?, radii, major.atan2(), way * start, way * sweep);
        }
        "SPLINE" => spline::plot(entity, tolerance, &mut plotter)?,
        _ => return Ok(None),
    }
    let mut subpaths = plotter.finish();
    subpaths.retain(|subpath| entity.kind == "POINT" || !subpath.ends.is_empty());
    Ok(Some(subpaths))
}

fn radius(entity: &Record) -> Result<Vec2, ReadError> {
    Some(entity.number(40)?)
        .filter(|&radius| radius >= 0.0)
        .map(Vec2::splat)
        .ok_or_else(|| entity.fault("has a negative radius"))
}

/// Anticlockwise, and a whole turn where the two angles are the same to their printed digits.
fn sweep(start: f64, end: f64) -> f64 {
    const SAME_RADIANS: f64 = 1e-6;
    Some((end - start).rem_euclid(TAU))
        .filter(|sweep| (SAME_RADIANS..TAU - SAME_RADIANS).contains(sweep))
        .unwrap_or(TAU)
}

/// Each vertex comes with its bulge: the tangent of a quarter of the angle of the arc to the next.
fn polyline(plotter: &mut Plotter, vertices: &[(Point, f64)], is_closed: bool) {
    /// Any less is rounding, and would be an arc with a radius of kilometres.
    const STRAIGHT: f64 = 1e-7;
    let Some(&(first, _)) = vertices.first() else { return };
    plotter.move_to(first);
    let ends = vertices[1..].iter().map(|&(end, _)| end).chain(is_closed.then_some(first));
    for (&(start, bulge), end) in vertices.iter().zip(ends) {
        if bulge.abs() < STRAIGHT {
            plotter.line_to(end);
        } else {
            let radius = start.distance(end) * (bulge.abs() + bulge.abs().recip()) / 4.0;
            plotter.arc_to(end, Vec2::splat(radius), 0.0, bulge.abs() > 1.0, bulge > 0.0);
        }
    }
    if is_closed {
        plotter.close();
    }
}

fn light_vertices(polyline: &Record) -> Result<Vec<(Point, f64)>, ReadError> {
    let mut vertices: Vec<_> = polyline.points(10)?.into_iter().map(|point| (point, 0.0)).collect();
    let declared = polyline.number_or(90, vertices.len() as f64)?;
    if declared as usize != vertices.len() {
        return Err(polyline.fault(format!("declares {declared} vertices and has {}", vertices.len())));
    }
    // Only a vertex that has a bulge is followed by one.
    let mut passed = 0_usize;
    for field in &polyline.fields {
        match (field.code, passed.checked_sub(1)) {
            (10, _) => passed += 1,
            (42, Some(last)) => vertices[last].1 = field.number()?,
            _ => {}
        }
    }
    Ok(vertices)
}

fn vertices(polyline: &Record) -> Result<Vec<(Point, f64)>, ReadError> {
    const SPLINE_FRAME: u32 = 16;
    let mut vertices = Vec::with_capacity(polyline.parts.len());
    for vertex in &polyline.parts {
        if !vertex.has_flag(SPLINE_FRAME)? {
            vertices.push((vertex.point(10)?, vertex.number_or(42, 0.0)?));
        }
    }
    Ok(vertices)
}
