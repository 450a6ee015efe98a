//! Places boxes on a sheet without overlap. It is a layout for printing, not a marker for cutting cloth.

use kurbo::{Point, Rect, Size};

/// A little under the paper of a 60-inch plotter. A wider piece widens the sheet.
const SHEET_WIDTH_MM: f64 = 1450.0;
/// Room for scissors between two pieces.
const GAP_MM: f64 = 20.0;

/// Where each box goes, in the order given. The tallest are placed first, each as high and then as far left as it can.
pub(super) fn arrange(sizes: &[Size]) -> Vec<Rect> {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by(|&a, &b| sizes[b].height.total_cmp(&sizes[a].height));

    let mut places = vec![Rect::ZERO; sizes.len()];
    for (count, &index) in order.iter().enumerate() {
        let (size, taken) = (sizes[index], order[..count].iter().map(|&it| places[it]));
        let lowered = |x: f64| {
            let in_the_way = taken.clone().filter(|it| x < it.x1 + GAP_MM && it.x0 < x + size.width + GAP_MM);
            Point::new(x, in_the_way.map(|it| it.y1 + GAP_MM).fold(0.0, f64::max))
        };
        let beside = taken.clone().map(|it| it.x1 + GAP_MM).filter(|x| x + size.width <= SHEET_WIDTH_MM);
        let best =
            beside.map(lowered).fold(lowered(0.0), |best, it| if (it.y, it.x) < (best.y, best.x) { it } else { best });
        places[index] = Rect::from_origin_size(best, size);
    }
    places
}
