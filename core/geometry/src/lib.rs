//! Algorithms that `geo` and `kurbo` lack, on `kurbo`'s types. None of them knows a domain, and those of the plane know
//! no unit: every tolerance is an argument.
//!
//! A *ring* is a list of points whose last repeats its first.

mod align;
mod border;
mod boxes;
mod bundle;
mod closest;
mod clusters;
mod contour;
mod corners;
pub mod globe;
mod ground;
mod hausdorff;
mod hierarchy;
mod matching;
mod polyline;
mod projection;
mod segments;
mod sets;
mod sides;
mod tangle;

pub use align::{Placement, placements, refine, settle};
pub use border::Border;
pub use boxes::Boxes;
pub use clusters::clusters;
pub use contour::Contour;
pub use corners::corners;
pub use ground::Ground;
pub use hausdorff::{Gap, farthest, farthest_point, hausdorff};
pub use kurbo::{Line, Rect};
pub use matching::{Matching, assign};
pub use polyline::{Station, agree_point_for_point, bounds, centre, length, signed_area, stations};
pub use segments::{Hit, Nearest, Segments};
pub use sets::Sets;
pub use sides::{Stretch, common_stretches, is_carried};
pub use tangle::{Tangle, tangle};
