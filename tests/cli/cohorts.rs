//! Cohorts of masks: what must be seen, other grids, intensities, and the table.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::{Folder, assert_fields, assert_wording, each, names, shown, worded};

type Place = [f32; 3];

const FINE: Place = [1.0; 3];
const THICK: Place = [0.7, 0.7, 5.0];
const MIDDLE: Place = [21.2, 19.7, 20.4];

impl Folder {
    /// Of a cube of 42 mm.
    fn with_scan(self, name: &str, spacing: Place, value: impl Fn(Place) -> u8) -> Self {
        std::fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        phantom::write_nifti(&self.path(name), spacing.map(|step| (42.0 / step) as u16), spacing, value).unwrap();
        self
    }

    fn case(&self, flags: &[&str]) -> Value {
        self.json(&[&["compare", "a/p.nii.gz", "b/p.nii.gz", "--all"], flags].concat())["cases"][0].take()
    }
}

fn pair(spacings: [Place; 2], before: impl Fn(Place) -> u8, after: impl Fn(Place) -> u8) -> Folder {
    Folder::new().with_scan("a/p.nii.gz", spacings[0], before).with_scan("b/p.nii.gz", spacings[1], after)
}

fn ball(centre: Place, radius: f32) -> impl Fn(Place) -> u8 + Copy {
    move |place| ((0..3).map(|axis| (place[axis] - centre[axis]).powi(2)).sum::<f32>() <= radius * radius).into()
}

/// From 0 to 39, and the same at a place each time.
fn noise([x, y, z]: Place) -> u8 {
    fastrand::Rng::with_seed(((x * 1e4 + y * 100.0 + z) * 4.0) as u64).u8(..40)
}

fn metrics(case: &Value) -> Vec<&str> {
    let standing = case["findings"].as_array().unwrap().iter().filter(|it| it["explained_by"].is_null());
    standing.map(|it| it["metric"].as_str().unwrap()).collect()
}

#[test]
fn a_nodule_of_one_thick_slice_is_seen_and_scattered_voxels_pass() {
    let slab = |[_, _, z]: Place| u8::from(z < 33.0);
    let nodule = |place| slab(place) | ball([21.0, 21.0, 35.0], 2.0)(place);
    assert_fields!(worded(shown(&pair([THICK; 2], slab, nodule).case(&[]))), [{"metric": "patch_voxels", "kind": "gained", "value": 25}]);
    let rounded = |place: Place| slab(place) | u8::from(noise(place) == 0);
    assert_eq!(pair([THICK; 2], slab, rounded).case(&[])["verdict"], "pass");
}

#[test]
fn a_resampled_organ_passes_unless_it_moved_or_grew() {
    let organ = ball(MIDDLE, 12.0);
    for spacings in [[FINE, THICK], [THICK, FINE], [FINE, [2.0; 3]], [[0.8, 0.8, 2.5], [1.5; 3]]] {
        let same = pair(spacings, organ, organ).case(&[]);
        assert_eq!((metrics(&same), &same["verdict"]), (vec!["grid_differs"], &"pass".into()), "{spacings:?}");
        assert!(each(&same, "dice")[0] > 0.85);
        assert_eq!(pair(spacings, organ, ball(MIDDLE, 13.5)).case(&[])["verdict"], "review", "{spacings:?}");

        // Two balls of radius r at a distance d share 1 - 3d/4r + d³/16r³ of themselves.
        let moved = pair(spacings, organ, ball([29.2, 19.7, 20.4], 12.0)).case(&[]);
        assert!(metrics(&moved).contains(&"dice") && metrics(&moved).contains(&"hausdorff_voxels"));
        assert!((each(&moved, "dice")[0] - 0.519).abs() < 0.03 && (each(&moved, "hausdorff_mm")[0] - 8.0).abs() < 2.0);
    }
    let nudged = pair([FINE, [3.0; 3]], organ, ball([24.8, 19.7, 20.4], 12.0)).case(&[]);
    assert!(nudged["findings"].as_array().unwrap().iter().any(|it| it["metric"] == "centroid_shift_voxels"));
    let strict = pair([FINE, THICK], organ, organ).case(&["--set=reader.allow_for_grids=false"]);
    assert!(metrics(&strict).contains(&"dice"));
}

#[test]
fn a_rise_in_intensity_is_seen_under_a_threshold_and_in_the_scan_beside_a_mask() {
    let organ = ball(MIDDLE, 8.0);
    let scan = |level: u8| move |place| 10 + organ(place) * level;
    let risen = |object| json!({"object": object, "field": "intensity_mean", "old": 60, "new": 210, "value": 71.4});
    let folder = pair([[2.0; 3]; 2], scan(50), scan(200));
    assert_fields!(shown(&folder.case(&["--set=reader.min=30"])), [risen("region")]);

    let folder = pair([[2.0; 3]; 2], organ, organ);
    let folder = folder.with_scan("a/ct/p.nii.gz", FINE, scan(50)).with_scan("b/ct/p.nii.gz", FINE, scan(200));
    let case = folder.case(&["--set=reader.image=ct/{name}.nii.gz"]);
    assert_fields!((shown(&case), each(&case, "intensity_p95")), [[risen("1")], [210]]);
    let shared = folder.case(&["--set=reader.image=../none/p.nii"]);
    assert_eq!((metrics(&shared), &shared["verdict"]), (vec!["image_unread"], &"pass".into()));
    let one_sided = folder.with_scan("b/mr.nii.gz", FINE, scan(200)).case(&["--set=reader.image=mr.nii.gz"]);
    assert_eq!((metrics(&one_sided), &one_sided["verdict"]), (vec!["intensities_uncompared"], &"review".into()));

    // A mask of 0 and 255 has no intensity to hold against one of 0 and 1.
    assert_eq!(pair([[2.0; 3]; 2], organ, |it| 255 * organ(it)).case(&["--set=reader.min=1"])["verdict"], "pass");
}

#[test]
fn two_images_are_compared_by_their_differences() {
    let (scan, spot) = (|place| 50 + noise(place), ball([20.0; 3], 2.0));
    let folder = pair([[2.0; 3]; 2], scan, |place| scan(place) + 150 * spot(place));
    let case = folder.case(&[]);
    assert_fields!(worded(shown(&case)), [{"metric": "difference_max", "object": "patch 1", "value": 150}]);
    assert_eq!((names(&case), &case["metrics"]["difference_max"]), (vec!["patch 1"], &150.0.into()));
    assert_eq!(folder.case(&["--set=reader.tolerance=150"])["verdict"], "pass");
    assert!(names(&folder.case(&["--set=reader.kind=mask"])).len() > 30);
    assert_eq!(pair([[2.0; 3]; 2], scan, scan).case(&[])["verdict"], "pass");
    assert_eq!(pair([[2.0; 3], FINE], scan, scan).case(&["--set=reader.tolerance=99"])["verdict"], "review");
}

fn table(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_table_has_every_case_and_region_and_a_miss_scores_0() {
    let liver = |[x, ..]: Place| u8::from(x < 20.0);
    let both = |place: Place| if place[0] > 30.0 { 2 } else { liver(place) };
    let mut folder = Folder::new().with("b/cut.nii", "").with_scan("b/only-new.nii.gz", [7.0; 3], liver);
    for name in ["a/cut.nii.gz", "a/gone.nii.gz", "a/extra.nii.gz", "b/=missed.nii", "a/same.nii.gz", "b/same.nii.gz"] {
        folder = folder.with_scan(name, [7.0; 3], liver);
    }
    let folder = folder.with_scan("a/=missed.nii.gz", [7.0; 3], both).with_scan("b/extra.nii.gz", [7.0; 3], both);

    for names in ["--set=reader.labels=true", "--set=reader.names.2='2'"] {
        let report = folder.json(&["compare", "a", "b", "--table", "cohort.csv", names]);
        assert_eq!(report["cases"][5]["objects"], serde_json::json!([]));
        let rows = table(&std::fs::read_to_string(folder.path("cohort.csv")).unwrap());
        let columns = "case region verdict status baseline_volume_mm3 candidate_volume_mm3 dice hd95_mm surface_dice";
        let line = |row: &HashMap<String, String>| columns.split(' ').map(|it| &*row[it]).collect::<Vec<_>>().join(",");
        let (empty, rows): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row["status"] == "empty");
        assert!(empty.iter().all(|row| row["dice"].is_empty()));
        assert_eq!(
            rows.into_iter().map(line).filter(|it| !it.contains(",2,new,")).collect::<Vec<_>>(),
            [
                "'=missed.nii.gz,1,review,unchanged,37044,37044,1,0,1",
                "'=missed.nii.gz,2,review,removed,12348,0,0,inf,0",
                "cut.nii.gz,1,error,removed,37044,0,0,inf,0",
                "extra.nii.gz,1,review,unchanged,37044,37044,1,0,1",
                "extra.nii.gz,2,review,added,0,12348,0,inf,0",
                "gone.nii.gz,1,review,removed,37044,0,0,inf,0",
                "only-new.nii.gz,1,new,new,,37044,,,",
                "same.nii.gz,1,pass,unchanged,37044,37044,1,0,1",
            ]
        );
    }
    assert_wording(&folder.run(&["compare", "a", "b", "--table", "a/same.nii.gz"]).stderr);

    let measured = table(&folder.run(&["measure", "b/extra.nii.gz", "b/cut.nii", "--format", "csv"]).stdout);
    assert_eq!(measured.iter().map(|row| &*row["volume_mm3"]).collect::<Vec<_>>(), ["37044", "12348", ""]);
    assert_wording(&measured[2]["error"]);
}

#[cfg(unix)]
#[test]
fn a_suite_finds_the_scan_by_the_name_of_the_case() {
    let suite = "profile = 'p.toml'\n[generator]\ncommand = ['cp', '{model}', '{output}']\nextension = 'nii.gz'";
    let folder = Folder::new().with("imvar.toml", suite).with("cases.csv", "name,x\np1,1\n");
    let folder = folder.with("p.toml", "extends = 'medical'\nreader.image = 'ct/{name}.nii.gz'");
    let folder = folder.with_scan("ct/p1.nii.gz", [7.0; 3], |_| 77).with_scan("net", [7.0; 3], ball(MIDDLE, 9.0));
    folder.run(&["add", "net", "--inputs", "cases.csv"]);
    folder.run(&["run"]);
    assert_eq!(folder.run(&["accept", "--all", "--by", "tester"]).code, 0);

    let folder = folder.with_scan("net", [7.0; 3], ball(MIDDLE, 14.0));
    assert_eq!(each(&folder.json(&["run", "--html", "report"])["cases"][0], "intensity_mean"), [77.0]);
    let pages = walkdir::WalkDir::new(folder.path("report/cases")).into_iter().flatten();
    assert!(
        pages
            .filter_map(|page| std::fs::read_to_string(page.path()).ok())
            .any(|page| page.contains(r#""source":"ct/p1.nii.gz""#))
    );
}
