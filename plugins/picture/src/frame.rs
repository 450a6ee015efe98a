//! A picture's size, and how the candidate lies on the baseline.

use imvar_api::picture::Picture;
use imvar_api::{Comparison, Figure, Harmless, Invariant, Metric, Metrics, Result, Scene, Space};

const WIDTH: Metric = Metric::new("width_px", "width", "px").of_scene().means("The width of a picture, or of a tile");
const HEIGHT: Metric = Metric::new("height_px", "height", "px").of_scene().means("Its height");
const TILES: Metric = Metric::new("tile_count", "number of tiles", "").of_scene().means("The tiles of a set");
const FRAME: Metric = Metric::new("frame_change_px", "change of the frame", "px")
    .of_scene()
    .means("How far an edge of the picture moved. What only one version shows is not compared");
const SHIFT: Metric = Metric::new("shift_px", "shift", "px").of_scene().means("How far the whole content moved");
const RESOLUTION: Metric = Metric::new("resolution_factor", "change of resolution", "")
    .of_scene()
    .means("How many times finer one version is than the other. They are compared at the coarser");

#[derive(Debug, Default)]
pub(crate) struct Frame;

impl Invariant for Frame {
    const NAME: &str = "frame";
    const ABOUT: &str = "The size of a picture, and how it lies on its baseline";
    const METRICS: &[Metric] = &[WIDTH, HEIGHT, TILES, FRAME, SHIFT, RESOLUTION];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::PIXELS];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let Picture { size: [width, height], tile_count, .. } = Picture::of(scene);
        out.total(WIDTH, width);
        out.total(HEIGHT, height);
        tile_count.map(|count| out.total(TILES, count));
        Ok(())
    }

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        let [old, new] = [comparison.baseline(), comparison.candidate()].map(Picture::of);
        let [was, is] = [&old, &new].map(|own| format!("{} × {}", Figure(own.size[0]), Figure(own.size[1])));
        let own = [0.0, 0.0, old.size[0], old.size[1]];
        let moves = new.frame.unwrap_or(own).into_iter().zip(own).map(|(edge, own)| (edge - own).abs());
        let edges = moves.zip(["left", "top", "right", "bottom"]);
        if let Some((amount, edge)) = edges.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let mut annotation = out.total(FRAME, amount);
            annotation.kind("frame changed").phrase("the picture's {} edge moved {} px", &[&edge, &Figure(amount)]);
            if was != is {
                annotation.aside(&format!(", {was} → {is}"));
            }
        }
        let shift = new.shift_px[0].hypot(new.shift_px[1]);
        out.total(SHIFT, shift).kind("shifted").phrase("the whole picture moved {} px", &[&Figure(shift)]);
        if new.scale > 0.0 && (new.scale - 1.0).abs() > f64::EPSILON {
            let (factor, way) = if new.scale < 1.0 { (new.scale.recip(), "coarser") } else { (new.scale, "finer") };
            out.total(RESOLUTION, factor)
                .kind("resolution")
                .phrase("the pixels are {} times {}", &[&Figure(factor), &way]);
        }
        Ok(())
    }
}
