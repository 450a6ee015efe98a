//! A later scan against an earlier one, and against a standard.

use std::f32::consts::PI;

use serde_json::Value;

use crate::support::{Folder, any_has, assert_any, assert_fields, assert_wording, shown};

const EXTENT_MM: f32 = 144.0;
const MIDDLE: [f32; 3] = [72.0; 3];
const ORGAN: u8 = 1;
const LESION: u8 = 2;
/// Each is a centre and a radius.
const LESIONS: [([f32; 3], f32); 4] =
    [([45.0, 50.0, 50.0], 6.0), ([100.0, 55.0, 65.0], 7.0), ([70.0, 105.0, 95.0], 8.0), ([50.0, 85.0, 80.0], 5.0)];

#[derive(Clone)]
struct Visit {
    lesions: Vec<([f32; 3], f32)>,
    /// The organ's volume, as a share of its usual one.
    organ: f32,
    roll_degrees: f32,
    shift: [f32; 3],
    spacing: [f32; 3],
}

impl Visit {
    fn first(lesions: &[([f32; 3], f32)], organ: f32) -> Self {
        Self { lesions: lesions.to_vec(), organ, roll_degrees: 0.0, shift: [0.0; 3], spacing: [2.0; 3] }
    }

    /// The patient has rolled by 12° and moved by 17 mm, and the grid is another.
    fn later(lesions: &[([f32; 3], f32)], organ: f32) -> Self {
        Self { roll_degrees: 12.0, shift: [9.0, -8.0, 12.0], spacing: [1.8, 1.8, 3.0], ..Self::first(lesions, organ) }
    }

    fn label(&self, place: [f32; 3]) -> u8 {
        let lobes = [([80.0, 70.0, 60.0], [30.0, 16.0, 22.0]), ([92.0, 82.0, 72.0], [12.0, 14.0, 16.0])];
        let in_organ = [0, 1, 2].map(|axis| lobes[0].0[axis] + (place[axis] - lobes[0].0[axis]) / self.organ.cbrt());
        if self.lesions.iter().any(|&(centre, radius)| holds(centre, [radius; 3], place)) {
            LESION
        } else {
            ORGAN * u8::from(lobes.iter().any(|&(centre, radii)| holds(centre, radii, in_organ)))
        }
    }

    fn write(&self, folder: &Folder, name: &str, value: impl Fn([f32; 3]) -> u8) {
        let (file, size) = (folder.path(name), self.spacing.map(|step| (EXTENT_MM / step) as u16));
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        let in_scanner = |place| value(phantom::in_body(place, MIDDLE, self.roll_degrees, self.shift));
        phantom::write_nifti(&file, size, self.spacing, in_scanner).unwrap();
    }

    fn write_mask(&self, folder: &Folder, name: &str) {
        self.write(folder, name, |place| self.label(place));
    }

    /// It shows the organ, whether or not the mask has it.
    fn write_scan(&self, folder: &Folder, name: &str, gain: u8) {
        let whole = Self { organ: 1.0, ..self.clone() };
        self.write(folder, name, |place| {
            gain * (u8::from(holds(MIDDLE, [58.0, 46.0, 55.0], place)) + whole.label(place))
        });
    }
}

fn holds(centre: [f32; 3], radii: [f32; 3], place: [f32; 3]) -> bool {
    (0..3).map(|axis| ((place[axis] - centre[axis]) / radii[axis]).powi(2)).sum::<f32>() <= 1.0
}

fn masks(visits: [&Visit; 2]) -> Folder {
    let folder = Folder::new();
    visits.iter().zip(["a.nii.gz", "b.nii.gz"]).for_each(|(visit, name)| visit.write_mask(&folder, name));
    folder
}

fn case(folder: &Folder, flags: &[&str]) -> Value {
    folder.json(&[&["compare", "a.nii.gz", "b.nii.gz", "--all"], flags].concat())["cases"][0].take()
}

fn follow_up(visits: [&Visit; 2]) -> Value {
    case(&masks(visits), &["--profile=medical-followup"])
}

#[track_caller]
fn assert_passes_by(case: &Value, basis: &str) {
    assert_fields!(case, {"verdict": "pass"});
    assert_any!(shown(case), {"metric": "pose_shift_mm", "kind": basis});
    assert!((case["metrics"]["pose_turn_deg"].as_f64().unwrap() - 12.0).abs() < 1.5, "{}", case["metrics"]);
}

#[test]
fn the_pose_comes_from_the_image_or_else_the_organs_or_else_the_lesions() {
    assert_passes_by(&follow_up([&Visit::first(&LESIONS, 0.0), &Visit::later(&LESIONS, 0.0)]), "lesions");
    let lone = &LESIONS[..1];
    assert_passes_by(&follow_up([&Visit::first(lone, 1.0), &Visit::later(lone, 1.0)]), "organs");

    let [first, later] = [Visit::first(lone, 0.0), Visit::later(lone, 0.0)];
    let folder = masks([&first, &later]);
    first.write_scan(&folder, "scans/a.nii.gz", 40);
    later.write_scan(&folder, "scans/b.nii.gz", 70);
    assert_passes_by(
        &case(&folder, &["--profile=medical-followup", "--set=reader.image=scans/{name}.nii.gz"]),
        "image",
    );
}

#[test]
fn a_pose_that_nothing_shows_needs_review() {
    let case = follow_up([&Visit::first(&LESIONS[..1], 0.0), &Visit::later(&LESIONS[..1], 0.0)]);
    assert_fields!(case, {"verdict": "review"});
    assert_any!(shown(&case), {"metric": "pose_untrusted"});
}

#[test]
fn other_profiles_move_no_mask() {
    let folder = masks([&Visit::first(&LESIONS, 1.0), &Visit::later(&LESIONS, 1.0)]);
    for profile in ["--profile=medical", "--profile=medical-cohort"] {
        assert_fields!(case(&folder, &[profile]), {"verdict": "review", "metrics": {"pose_shift_mm": null}});
    }
}

#[test]
fn each_lesion_has_its_fate_with_its_sizes() {
    let [first, second, third, _] = LESIONS;
    let later = [first, second, (third.0, 12.0), ([50.0, 85.0, 98.0], 5.0)];
    let findings = shown(&follow_up([&Visit::first(&LESIONS, 1.0), &Visit::later(&later, 1.0)]));
    assert_any!(findings, {"metric": "components_gone", "object": "2", "value": 1});
    assert_any!(findings, {"metric": "components_new", "object": "2", "value": 1});
    let grown = findings.iter().find(|finding| finding["metric"] == "component_change_pct").unwrap();
    for (side, radius) in [("old", 8.0_f32), ("new", 12.0)] {
        let exact = f64::from(4.0 / 3.0 * PI * radius.powi(3));
        assert!((grown[side].as_f64().unwrap() / exact - 1.0).abs() < 0.06, "{grown}");
    }
    crate::support::worded(findings);
}

#[test]
fn a_lesion_that_the_other_grid_can_miss_is_a_note() {
    let with_speck = [&LESIONS[..], &[([100.0, 100.0, 100.0], 1.2)]].concat();
    let case = follow_up([&Visit::first(&with_speck, 1.0), &Visit::later(&LESIONS, 1.0)]);
    assert_fields!(case, {"verdict": "pass"});
    assert_any!(shown(&case), {"metric": "components_too_small", "value": 1});

    // On one grid, and with no motion, sampling explains nothing.
    let case = follow_up([&Visit::first(&with_speck, 1.0), &Visit::first(&LESIONS, 1.0)]);
    assert_any!(shown(&case), {"metric": "components_gone", "severity": "review"});
}

#[test]
fn an_organ_may_not_change_by_a_fifth() {
    for (share, verdict) in [(0.85, "pass"), (0.75, "review"), (1.3, "review")] {
        let case = follow_up([&Visit::first(&LESIONS, 1.0), &Visit::later(&LESIONS, share)]);
        assert_fields!(case, {"verdict": verdict});
        assert_eq!(any_has!(shown(&case), {"metric": "organ_change_pct", "object": "1"}), verdict == "review");
    }
}

#[test]
fn another_grid_excuses_no_more_than_its_sampling_can_do() {
    let first = Visit::first(&[(MIDDLE, 12.0)], 0.0);
    for (share, verdict) in [(1.0_f32, "pass"), (0.77, "review")] {
        let later = Visit { spacing: [1.9, 1.9, 2.0], ..Visit::first(&[(MIDDLE, 12.0 * share.cbrt())], 0.0) };
        assert_fields!(case(&masks([&first, &later]), &[]), {"verdict": verdict});
    }
}

#[test]
fn a_range_is_not_met_by_a_region_that_is_not_there() {
    let folder = masks([&Visit::first(&LESIONS, 1.0), &Visit::first(&LESIONS, 0.0)]);
    let check = |name| folder.run(&["check", name, "--set=objects.1.regions.volume_mm3={min=10000,max=90000}"]).code;
    assert_eq!([check("a.nii.gz"), check("b.nii.gz")], [0, 1]);
}

#[test]
fn a_trend_follows_each_lesion_under_one_name() {
    let ([first, second, third, _], folder) = (LESIONS, Folder::new());
    Visit::first(&[first, second, third], 1.0).write_mask(&folder, "visits/2025-01-01.nii.gz");
    // The largest lesion becomes the smallest, goes, and comes back.
    Visit::later(&[first, second, (third.0, 5.0)], 1.0).write_mask(&folder, "visits/2025-02-01.nii.gz");
    Visit::first(&[first, second], 1.0).write_mask(&folder, "visits/2025-03-01.nii.gz");
    Visit::later(&[first, second, (third.0, 10.0)], 1.0).write_mask(&folder, "visits/2025-04-01.nii.gz");

    let arguments = ["trend", "visits", "--profile=medical-followup", "--metric=volume_mm3"];
    let trend = folder.json(&arguments);
    let series = |name: &str| trend["series"].as_array().unwrap().iter().find(|row| row["object"] == name).unwrap();
    let radii = |name: &str| {
        let radius = |volume: &Value| (volume.as_f64().unwrap() as f32 * 0.75 / PI).cbrt().round() as u8;
        series(name)["values"].as_array().unwrap().iter().map(radius).collect::<Vec<_>>()
    };
    assert_eq!(["2 #1", "2 #2", "2 #3"].map(radii), [[8, 5, 0, 10], [7; 4], [6; 4]]);
    // The volumes go as the cubes of the radii: 1,071 at first, 559 at the least, and 1,559 at last.
    for (change, exact) in [("change_from_first_pct", 45.6), ("change_from_least_pct", 178.9)] {
        assert!((series("all lesions")[change][3].as_f64().unwrap() - exact).abs() < 12.0, "{trend}");
    }
    assert_wording(&folder.run(&arguments).stdout);
}
