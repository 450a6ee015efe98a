use serde::{Deserialize, Serialize};

use crate::{Comparison, Metric, Metrics, Scene, Setting, Settings, Space};

/// Why a plugin could not do its work. Any error or string converts into it.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of a plugin's work. An error makes the case an error; it never passes.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that can be measured in an image and should survive harmless changes to it.
///
/// Each call works on a fresh value, made by `Default` and [`configure`](Self::configure), so no case can leak into
/// another.
pub trait Invariant: Default {
    /// What the plugin is called. A profile's table for it usually has the same name: `[plugins.NAME]`.
    const NAME: &str;

    /// Its version, usually `env!("CARGO_PKG_VERSION")`.
    const VERSION: &str = "";

    /// What it measures, in one line.
    const ABOUT: &str = "";

    /// Every metric that the plugin records.
    const METRICS: &[Metric];

    /// The settings that a profile may give it.
    const SETTINGS: &[Setting] = &[];

    /// The kinds of scene that it can measure.
    const SPACES: &[Space] = &[Space::PLANE];

    /// The changes that leave its numbers as they are. `imvar plugin check` tests each claim.
    const UNMOVED_BY: &[Harmless] = &[];

    /// Whether it can do without the objects that are the same in both versions, but for its totals. If every plugin of
    /// a profile can, a large file with few edits is compared by those alone.
    const IGNORES_UNCHANGED: bool = false;

    /// Whether its numbers on a pattern change only if the ink does, and not with the layout or with how lines are
    /// split. If so, it has no finding on a piece whose ink is the same, however that was read. If every plugin that has a
    /// limit says so, two files with the same ink pass without their pieces being looked for.
    const FOLLOWS_INK: bool = false;

    /// Takes the profile's settings, which already have the types that [`SETTINGS`](Self::SETTINGS) declares.
    fn configure(&mut self, _settings: &Settings) -> Result<()> {
        Ok(())
    }

    /// Measures one scene.
    fn measure(&self, _scene: &Scene, _out: &mut Metrics) -> Result<()> {
        Ok(())
    }

    /// Measures the differences between paired objects.
    fn compare(&self, _comparison: &Comparison, _out: &mut Metrics) -> Result<()> {
        Ok(())
    }
}

/// A change to a scene that a plugin can claim to be [unmoved by](Invariant::UNMOVED_BY).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Harmless {
    /// Everything lies elsewhere. A map moves along the parallels.
    Shift,
    /// Everything is turned. A map is given half a turn about a point on the equator, and a scan is turned in its slices.
    Rotation,
    /// The objects come in another order.
    Order,
    /// Each ring starts at another of its points.
    StartVertex,
}

impl Harmless {
    /// Shift, rotation, order and start vertex. It stays these four, so that no plugin comes to claim more than it did.
    pub const ALL: &[Self] = &[Self::Shift, Self::Rotation, Self::Order, Self::StartVertex];

    /// What messages call it.
    pub fn name(self) -> &'static str {
        ["shift", "rotation", "order", "start vertex"][self as usize]
    }
}
