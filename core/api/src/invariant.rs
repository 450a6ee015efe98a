use crate::{Comparison, Metric, Metrics, Scene, Setting, Settings, Space};

/// Why a plugin could not do its work. Any error or string converts into it.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of a plugin's work. An error makes the case an error; it never passes.
pub type Result<T> = std::result::Result<T, Error>;

/// Something that can be measured in an image and should survive harmless changes to it.
///
/// Each call works on a fresh value, made by `Default` and [`configure`](Self::configure), so no case can leak into
/// another.
pub trait Invariant: Default {
    /// The plugin's table in a profile: `[plugins.NAME]`.
    const NAME: &str;

    /// Every metric that the plugin records.
    const METRICS: &[Metric];

    /// The settings that a profile may give it.
    const SETTINGS: &[Setting] = &[];

    /// The kinds of scene that it can measure.
    const SPACES: &[Space] = &[Space::PLANE];

    /// Whether it can do without the objects that are the same in both versions, but for its totals. If every plugin of
    /// a profile can, a large file that was edited in place is compared by its edits alone.
    const IGNORES_UNCHANGED: bool = false;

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
