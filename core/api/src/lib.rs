//! Everything that the author of an imvar plugin needs.
//!
//! A plugin is a type that implements [`Invariant`]. It reads a [`Scene`], or the [`Pair`]s of a [`Comparison`], and
//! records [`Metric`]s. It knows nothing of files, limits or verdicts.
//!
//! What a file states is typed: [`Object::piece`], [`Object::region`], [`Scene::map`], [`Scene::raster`] and
//! [`Scene::scan`]; and [`picture`] has what is known of a picture. [`Comparison::both_state`] says whether two files can be held against each other in an [`Aspect`].
//!
//! `imvar plugin new NAME` starts a crate for one, [`testing`] runs it in a test, and `imvar plugin check` tries the
//! built library on awkward scenes.
//!
//! [`Point`], [`Vec2`] and [`Affine`] are those of `kurbo` 0.13, and polygons are those of [`geo_types`] 0.7. What is
//! hidden from this documentation is for imvar alone.
//!
//! ```
//! use imvar_api::{Invariant, Metric, Metrics, Result, Role, Scene};
//!
//! const HOLES: Metric = Metric::new("hole_count", "number of holes", "").means("The holes in an object");
//!
//! #[derive(Default)]
//! struct Holes;
//!
//! impl Invariant for Holes {
//!     const NAME: &str = "holes";
//!     const METRICS: &[Metric] = &[HOLES];
//!
//!     fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
//!         for object in scene.objects() {
//!             out.record(object, HOLES, object.paths_of(Role::HOLE).count() as f64);
//!         }
//!         Ok(())
//!     }
//! }
//!
//! imvar_api::export!(Holes);
//! ```

#[doc(hidden)]
pub mod abi;
mod annotation;
mod comparison;
mod cover;
mod facts;
pub mod feature;
mod figure;
mod invariant;
mod metric;
mod metrics;
mod name;
pub mod parts;
pub mod picture;
pub mod raster;
mod readings;
mod regrid;
mod sampling;
pub mod scan;
mod scene;
mod setting;
#[doc(hidden)]
pub mod sources;
pub mod testing;
mod value;
pub mod voxels;

pub use annotation::{Annotation, Direction, Spot};
pub use comparison::{Comparison, Match, Pair, Unpaired};
pub use cover::Cover;
pub use facts::piece;
pub use figure::Figure;
pub use geo_types;
pub use invariant::{Error, Harmless, Invariant, Result};
pub use kurbo::{Affine, Point, Vec2};
pub use metric::{Metric, Worst};
pub use metrics::{Metrics, Subject};
pub use name::folded;
pub use readings::{Reading, Readings};
pub use scene::{
    Aspect, AttributeKey, Grid, Lay, Leftover, Object, ObjectBuilder, Path, PathBuilder, Role, Run, Scene,
    SceneBuilder, Space,
};
pub use setting::{Setting, SettingKind, Settings};
pub use value::Value;
#[doc(hidden)]
pub use {annotation::fill, facts::header::HeaderField, value::json};
