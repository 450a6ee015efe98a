//! The example shop's skirt with three slips, none of which shows in a stored case. The inputs are learned.

use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::ensure;
use imvar_hunt::{Found, Plan};
use imvar_suite::{Hunt, OnChange, Row, Suite};
use include_dir::include_dir;
use tempfile::TempDir;

const MODEL: &str = "models/skirt.rhai";

/// What is written in place of what.
const SLIPS: [(&str, &str); 3] = [
    // The hem of a wide, long skirt outgrows the cloth: a limit's margin leads there.
    ("let hem = point(hip.x + flare,", "let hem = point(hip.x + flare + 2 * max(hip.x + length - 780, 0),"),
    // The band of a narrow waist on wide hips is too long: so does a seam rule's.
    ("band(back.length(\"waist\"),", "band(back.length(\"waist\") + max(girth.hip - girth.waist - 120, 0) / 120,"),
    // A branch for short, stout bodies crashes: only the trace leads there.
    ("let balance = 8;", "let balance = 8;\nif girth.waist - length > 110 { balance = balanse; }"),
];

pub(crate) struct Shop {
    suite: Suite,
    _folder: TempDir,
}

impl Shop {
    pub(crate) fn open() -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        include_dir!("$CARGO_MANIFEST_DIR/examples/shop").extract(&folder)?;
        let suite = Suite::open(folder.path())?;
        let mut script = fs::read_to_string(suite.folder().join(MODEL))?;
        for (sound, slip) in SLIPS {
            ensure!(script.contains(sound), "{MODEL} has no `{sound}`");
            script = script.replace(sound, slip);
        }
        fs::write(suite.folder().join(MODEL), script)?;
        let rows = Row::read_all(File::open(suite.folder().join("bodies.csv"))?, Path::new("bodies.csv"), None)?.rows;
        suite.add(&[MODEL.to_owned()], &rows, OnChange::Refuse)?;
        Ok(Self { suite, _folder: folder })
    }

    pub(crate) fn hunt(&self, plan: Plan) -> anyhow::Result<Found> {
        let catalog = imvar::catalog();
        let profile = self.suite.profile(&catalog)?;
        let hunt = Hunt::new(&self.suite, &profile, imvar::GENERATOR, MODEL)?;
        Ok(hunt.execute((plan, None), false, &AtomicBool::new(false), &|_, _| {})?.found)
    }
}
