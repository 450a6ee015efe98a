//! How the patient lay otherwise at a later visit, as the reader found it.

use imvar_api::scan::PoseBasis;
use imvar_api::{Figure, Harmless, Invariant, Metric, Metrics, Result, Scene, Space};

const SHIFT: Metric = Metric::new("pose_shift_mm", "shift of the patient", "mm")
    .of_scene()
    .means("How far the middle of the earlier visit's regions has moved in the scanner");
const TURN: Metric =
    Metric::new("pose_turn_deg", "turn of the patient", "°").of_scene().means("By how much the patient has turned");
pub(crate) const UNTRUSTED: Metric = Metric::new("pose_untrusted", "doubt about the pose", "")
    .of_scene()
    .means("1 if nothing shows where the earlier visit's lesions lie in the later one");

/// Reports the motion, and what it rests on.
#[derive(Debug, Default)]
pub(crate) struct Pose;

impl Invariant for Pose {
    const NAME: &str = "pose";
    const ABOUT: &str = "How the patient lay otherwise at a later visit";
    const METRICS: &[Metric] = &[SHIFT, TURN, UNTRUSTED];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::VOXELS];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let Some(pose) = scene.scan().pose.into_option() else { return Ok(()) };
        let (kind, basis) = match pose.basis {
            PoseBasis::Image => ("image", "by the images"),
            PoseBasis::Organs => ("organs", "by the organs"),
            PoseBasis::Lesions => ("lesions", "by the lesions"),
            PoseBasis::Scanner => ("scanner", "as most regions are where they were in the scanner"),
            PoseBasis::None => {
                let form = "the two visits cannot be laid on each other, so which lesion is which is not known. It takes \
                            their scans (`reader.image`), an organ, or three lesions that stayed";
                out.total(UNTRUSTED, 1.0).phrase(form, &[]);
                return Ok(());
            }
        };
        let [shift, turn] = [pose.shift_mm, pose.turn_deg].map(|amount| Figure((amount * 10.0).round() / 10.0));
        out.total(TURN, pose.turn_deg).kind(kind);
        let mut annotation = out.total(SHIFT, pose.shift_mm);
        annotation.kind(kind).phrase("the patient moved {} mm and turned {}°, {}", &[&shift, &turn, &basis]);
        Ok(())
    }
}
