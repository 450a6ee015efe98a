//! `vet` with a generator: what it stores, what it cannot know, and how an order becomes a case.

use serde_json::json;

use crate::workshop::{Recorded, Workshop};

const VET: &str = "vet panel --inputs orders.csv";

/// Accepted panels of 300, 310, … mm, with a plain collar.
fn shop_of(cases: usize) -> Workshop {
    let shop = Workshop::empty();
    let rows: Vec<_> = (0..cases).map(|case| format!("c{case},{},plain\n", 300 + 10 * case)).collect();
    shop.write("bodies.csv", format!("name,width,collar\n{}", rows.concat()));
    shop.imvar("add panel.sh --inputs bodies.csv").success();
    shop.imvar("run").code(1);
    shop.imvar("accept --all --by tester").success();
    shop
}

#[test]
fn a_bad_row_or_a_failing_generator_stops_no_other_order_and_nothing_is_stored() {
    let shop = shop_of(20);
    shop.write("panel.sh", "case $name in wide) width=$((width + 3)) ;; crash) exit 3 ;; esac");
    let rows = "sound,405,plain\nwide,405,plain\ncrash,405,plain\ntypo,4O5,plain\nband,405,band\n";
    shop.write("orders.csv", format!("name,width,collar\n{rows}"));
    let stored = || ["cases", "baselines"].map(|folder| shop.files(folder));
    let before = stored();
    let cases = json!([
        {"name": "panel/band", "verdict": "review", "findings": [{"metric": "input_unseen", "field": "collar"}]},
        {"name": "panel/crash", "verdict": "error"},
        {"name": "panel/sound", "verdict": "pass"},
        {"name": "panel/typo", "verdict": "error"},
        {"name": "panel/wide", "verdict": "review"},
    ]);
    shop.gives(VET, 2, json!({ "cases": cases }));
    shop.imvar(VET).prints_as_recorded().says_as_recorded();
    assert_eq!(stored(), before);
}

#[test]
fn too_few_cases_need_review_until_enough_are_accepted() {
    let shop = shop_of(19);
    shop.write("orders.csv", "name,width,collar\nanna,405,plain\nben,415,plain\n");
    let too_few = json!({"verdict": "review", "findings": [{"metric": "too_few_cases", "value": 19, "limit": 20}]});
    shop.gives(VET, 1, json!({"cases": [too_few, too_few]}));
    shop.imvar(&format!("{VET} --accept --by tester")).code(1);
    assert_eq!(shop.cases("status").len(), 19);

    shop.imvar(&format!("{VET} --accept anna --by tester"));
    shop.imvar(&format!("{VET} --accept --by tester")).success();
    assert_eq!(shop.verdicts("run"), ["pass"; 21]);
}

#[test]
fn what_was_learned_is_a_cache_that_follows_the_baselines_and_forgets_a_person() {
    let shop = shop_of(21);
    shop.write("orders.csv", "name,width,collar\nanna,405,plain\n");
    shop.imvar(VET).success();
    let (cache, _) = shop.files(".imvar/norms").pop_first().expect("a cache");
    std::fs::write(cache, "damaged").unwrap();
    shop.imvar(VET).success();

    shop.write("panel.sh", "width=$((width + 5))");
    shop.imvar(VET).code(1);
    shop.imvar("run").code(1);
    shop.imvar("accept --all --by tester").success();
    shop.imvar(VET).success();

    shop.imvar("forget c7").success();
    assert!(shop.files(".imvar/norms").is_empty());
}

/// Two balls. The liver follows age, sex and a build that no input states; the spleen follows that build alone.
#[cfg(feature = "medical")]
fn write_organs(shop: &Workshop, file: &str, [age, is_man, build]: [f32; 3], spleen_share: f32) {
    let volumes = [build * (60_000.0 - 300.0 * age + 9_000.0 * is_man), build * 14_000.0 * spleen_share];
    let label = |[x, y, z]: [f32; 3]| {
        let is_in =
            |(middle, volume): (f32, f32)| (x - middle).hypot(y - 30.3).hypot(z - 30.6).powi(3) <= volume / 4.189;
        [30.0, 80.0].into_iter().zip(volumes).position(is_in).map_or(0, |organ| organ as u8 + 1)
    };
    std::fs::create_dir_all(shop.path(file).with_file_name("")).expect("the folder is made");
    phantom::write_nifti(&shop.path(file), [70, 42, 42], [1.5; 3], label).expect("the folder is writable");
}

#[cfg(feature = "medical")]
#[test]
fn a_structure_is_judged_by_age_sex_and_the_other_structures() {
    let (shop, mut random) = (Workshop::bare(), fastrand::Rng::with_seed(1));
    let command = r#"["sh", "-c", 'cp masks/$(grep -o "p[0-9]\+" "$0").nii.gz "$1"', "{inputs}", "{output}"]"#;
    shop.write("imvar.toml", format!("[generator]\ncommand = {command}\nextension = 'nii.gz'\n"));
    let person = |number: usize| {
        let (age, build) = (random.u8(20..80), 0.8 + 0.4 * random.f32());
        write_organs(&shop, &format!("masks/p{number}.nii.gz"), [age.into(), (number % 2) as f32, build], 1.0);
        format!("p{number},{age},{}\n", ["f", "m"][number % 2])
    };
    shop.write("people.csv", format!("name,age,sex\n{}", (0..60).map(person).collect::<String>()));
    shop.imvar("add abdomen --inputs people.csv").success();
    shop.imvar("run").code(1);
    shop.imvar("accept --all --by tester").success();

    // Both spleens are of a size that accepted cases have. Only the liver shows that one is too large for its body.
    write_organs(&shop, "new/large.nii.gz", [50.0, 1.0, 1.15], 1.0);
    write_organs(&shop, "new/swollen.nii.gz", [50.0, 1.0, 0.85], 1.35);
    shop.write("new.csv", "name,age,sex\nlarge,50,m\nswollen,50,m\n");
    let swollen = json!({"verdict": "review", "findings": [{"metric": "volume_mm3"}]});
    shop.gives("vet abdomen --inputs new.csv --images new", 1, json!({"cases": [{"verdict": "pass"}, swollen]}));
}
