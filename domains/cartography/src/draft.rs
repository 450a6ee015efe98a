//! A map as it is read, before it is known what it is compared with; and from there to the globe.

use imvar_api::feature::{self, Change, Layer};
use imvar_api::{Figure, Path, Scene, SceneBuilder};
use imvar_geometry::globe;

use crate::crs::{Crs, End, Route, SHORT_M, System};
use crate::gdal;
use crate::options::{Options, is_same_name};
use crate::shape::{self, MOST_ADDED, Position};

pub(crate) struct Draft {
    pub(crate) scene: Scene<'static>,
    pub(crate) layers: Vec<Drafted>,
}

/// A layer that has geometry.
pub(crate) struct Drafted {
    /// As in the scene, where that of a lone layer is empty.
    pub(crate) name: String,
    pub(crate) own_name: String,
    pub(crate) system: System,
    /// The route that it has taken; `None` while it is in its own coordinates.
    pub(crate) taken: Option<Route>,
}

/// What is to become of a draft.
#[derive(Default)]
pub(crate) struct Plan {
    /// One for each of its layers.
    routes: Vec<Route>,
    /// How its systems differ from the baseline's.
    changes: feature::Map,
}

impl Plan {
    pub(crate) fn alone(draft: &Draft, options: &Options) -> Self {
        let route = |layer: &Drafted| Route::alone(&layer.system, options.towgs84.as_deref());
        Self { routes: draft.layers.iter().map(route).collect(), changes: feature::Map::default() }
    }

    pub(crate) fn of_both(drafts: [&Draft; 2], options: &Options) -> Result<[Self; 2], String> {
        let mut plans = drafts.map(|draft| Self::alone(draft, options));
        for (old, before) in drafts[0].layers.iter().enumerate() {
            let is_it =
                |it: &Drafted| it.name.len() + before.name.len() == 0 || is_same_name(&it.own_name, &before.own_name);
            let Some(new) = drafts[1].layers.iter().position(is_it) else { continue };
            let after = &drafts[1].layers[new];
            let sides = [(drafts[0], before), (drafts[1], after)].map(|(draft, it)| (&it.system, draft.longitude(it)));
            [plans[0].routes[old], plans[1].routes[new]] = Route::of_both(sides, options.towgs84.as_deref())?;

            let is_old = before.system.remoteness().max(after.system.remoteness()) > 1;
            if is_old && !before.system.is_same_as(&after.system) && !before.system.has_datum_of(&after.system) {
                plans[1].changes.datum_shifts.push(after.system.name.as_str().into());
            }
            let changes = &mut plans[1].changes;
            let heights = [before, after].map(|it| it.system.vertical.as_ref().filter(|it| !it.datum.is_empty()));
            if let [Some(old), Some(new)] = heights
                && !old.has_datum_of(new)
            {
                changes.height_datum_changes.push(Change::new(&before.name, &old.datum, &new.datum));
            }
            let units = [before, after].map(|it| it.system.vertical.as_ref().map(|it| Figure(it.unit_m).to_string()));
            if !before.system.is_same_as(&after.system) {
                changes.crs_changes.push(Change::new(&before.name, &before.system.name, &after.system.name));
            } else if units[0] != units[1] {
                let named = |unit: Option<String>| match unit {
                    Some(unit) => format!("{} with heights in units of {unit} m", before.system.name),
                    None => before.system.name.clone(),
                };
                let [old, new] = units.map(named);
                changes.crs_changes.push(Change::new(&before.name, &old, &new));
            }
        }
        Ok(plans)
    }

    /// Whether no layer of the draft has taken another route already.
    pub(crate) fn suits(&self, draft: &Draft) -> bool {
        draft.layers.iter().zip(&self.routes).all(|(layer, route)| layer.taken.as_ref().is_none_or(|it| it == route))
    }
}

impl Draft {
    fn longitude(&self, layer: &Drafted) -> Option<f64> {
        let features = self.scene.objects().filter(|feature| feature.layer() == layer.name);
        let first = features.flat_map(|feature| feature.paths()).next().filter(|_| layer.taken.is_some())?;
        Some(globe::near(first.coordinates()[0][0], 0.0))
    }

    /// The first position of a layer that is in its own coordinates.
    pub(crate) fn anchor(&self) -> Option<[f64; 2]> {
        let is_waiting = |name: &str| self.layers.iter().any(|it| it.name == name && it.taken.is_none());
        self.layers.iter().find(|layer| layer.taken.is_none())?;
        let features = self.scene.objects().filter(|feature| is_waiting(feature.layer()));
        features.flat_map(|feature| feature.paths()).next().map(|path| path.coordinates()[0])
    }

    /// `anchor` is where a plane that has no place on the globe meets it.
    pub(crate) fn place(self, plan: &Plan, anchor: [f64; 2]) -> Result<Scene<'static>, String> {
        let waiting: Vec<_> = self.layers.iter().zip(&plan.routes).filter(|(layer, _)| layer.taken.is_none()).collect();
        let mut scene = if waiting.is_empty() {
            SceneBuilder::from(self.scene)
        } else {
            let placed = |&(layer, route): &(&Drafted, &Route)| self.paths_on_globe(layer, route, anchor);
            let mut placed = waiting.iter().map(|it| placed(it).map(Vec::into_iter)).collect::<Result<Vec<_>, _>>()?;
            let mut scene = SceneBuilder::like(&self.scene);
            Layer::all(&self.scene).iter().for_each(|layer| layer.describe(&mut scene));
            for feature in self.scene.objects() {
                let mut object = scene.object(feature.name());
                object.like(feature);
                let layer = waiting.iter().position(|(layer, _)| layer.name == feature.layer());
                for path in feature.paths() {
                    let positions = layer.and_then(|layer| placed[layer].next());
                    shape::write(&mut object, path.role(), &positions.unwrap_or_else(|| shape::positions(path)), 1.0);
                }
            }
            scene
        };
        let feature::Map { datum_shifts, crs_changes, height_datum_changes, .. } = plan.changes.clone();
        let map = scene.map();
        (map.datum_shifts, map.crs_changes, map.height_datum_changes) =
            (datum_shifts, crs_changes, height_datum_changes);
        for (layer, _) in waiting.iter().filter(|(_, route)| matches!(route.end, End::Plane(_))) {
            map.unplaced.push(layer.system.name.as_str().into());
        }
        Ok(scene.finish())
    }

    fn paths_on_globe(&self, layer: &Drafted, route: &Route, anchor: [f64; 2]) -> Result<Vec<Vec<Position>>, String> {
        let features = self.scene.objects().filter(|feature| feature.layer() == layer.name);
        let paths = features.flat_map(|feature| feature.paths());
        let mut paths: Vec<_> = if route.through_gdal.is_empty() {
            paths.map(shape::positions).collect()
        } else {
            // Lines of latitude and longitude stay straight from one datum to another.
            let longest = if layer.system.is_angular() { f64::INFINITY } else { SHORT_M / layer.system.unit() };
            paths.map(|path| with_short_edges(path, longest)).collect::<Result<_, _>>()?
        };
        let mut places: Vec<_> = paths.iter().flatten().map(|&[x, y, ..]| [x, y]).collect();
        for [from, to] in &route.through_gdal {
            gdal::transform(from, to, &mut places)?;
        }
        paths.iter_mut().flatten().zip(places).for_each(|(position, place)| position[..2].copy_from_slice(&place));

        let (origin, factors) = match route.end {
            End::BuiltIn(_) => ([0.0; 2], [1.0; 2]),
            End::Angles(degrees) => ([0.0; 2], [degrees; 2]),
            // Were degrees taken for metres, a move of many kilometres would pass.
            End::Plane(_)
                if layer.system.stated_unit().is_none() && anchor[0].abs() <= 360.0 && anchor[1].abs() <= 90.0 =>
            {
                ([0.0; 2], [1.0; 2])
            }
            End::Plane(metres) => (anchor, [metres / globe::scale(0.0).x, metres / globe::scale(0.0).y]),
        };
        let mut crs = if let End::BuiltIn(definition) = &route.end { Crs::new(definition)? } else { Crs::ON_GLOBE };
        let mut located = Vec::new();
        for path in &mut paths {
            for position in path.iter_mut() {
                (0..2).for_each(|axis| position[axis] = (position[axis] - origin[axis]) * factors[axis]);
            }
            crs.locate(path, &mut located)?;
            if !route.through_gdal.is_empty() && !layer.system.is_angular() {
                // PROJ keeps longitudes within 180°.
                (1..located.len()).for_each(|at| located[at][0] = globe::near(located[at][0], located[at - 1][0]));
            }
            path.clone_from(&located);
        }
        Ok(paths)
    }
}

/// An edge is straight in its own CRS, and only its ends are transformed.
fn with_short_edges(path: Path, longest: f64) -> Result<Vec<Position>, String> {
    let own = shape::positions(path);
    let mut positions = vec![own[0]];
    for (from, to) in own.iter().zip(&own[1..]) {
        let pieces = ((to[0] - from[0]).hypot(to[1] - from[1]) / longest).ceil();
        if pieces + positions.len() as f64 > (own.len() + MOST_ADDED) as f64 {
            return Err(crate::crs::too_many_vertices());
        }
        let at = |piece| std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(piece) / pieces);
        positions.extend((1..pieces as u32).map(at).chain([*to]));
    }
    Ok(positions)
}
