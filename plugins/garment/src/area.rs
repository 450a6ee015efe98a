//! Area and perimeter.

use geo::Area as _;
use imvar_api::{Harmless, Invariant, Metric, Metrics, Result, Role, Scene};

const AREA: Metric = Metric::new("area_mm2", "area", "mm²").means("The area inside the seam line, less its holes");
const PERIMETER: Metric = Metric::new("perimeter_mm", "perimeter", "mm").means("The length of the seam line");

/// The area inside each outline, less its holes, and the length of the outline.
#[derive(Debug, Default)]
pub(crate) struct Area;

impl Invariant for Area {
    const NAME: &str = "area";
    const ABOUT: &str = "The area and perimeter of each outline";
    const METRICS: &[Metric] = &[AREA, PERIMETER];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let (mut total_area, mut total_perimeter) = (0.0, 0.0);
        for object in scene.objects() {
            let area = object.polygons().unsigned_area();
            let perimeter = object.paths_of(Role::OUTLINE).map(|outline| outline.length()).sum();
            out.record(object, AREA, area);
            out.record(object, PERIMETER, perimeter);
            total_area += area;
            total_perimeter += perimeter;
        }
        out.total(AREA, total_area);
        out.total(PERIMETER, total_perimeter);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{measure, rectangle, scene};

    use super::*;

    #[test]
    fn a_hole_takes_from_the_area_and_adds_no_perimeter() {
        let frame = scene(|piece| {
            piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, 100.0, 50.0));
            piece.ring(Role::HOLE, rectangle(10.0, 10.0, 20.0, 5.0));
        });
        let recorded = measure(&Area, &frame).unwrap();
        assert_eq!(recorded.values(AREA), [4900.0, 4900.0]);
        assert_eq!(recorded.values(PERIMETER), [300.0, 300.0]);
    }
}
