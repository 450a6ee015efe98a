//! An image of several files is refused, since a suite stores one.

use crate::common::assert_wording;
use crate::workshop::{Workshop, column};

#[test]
fn a_file_beside_the_output_is_an_error_if_it_may_bear_on_the_image() {
    let shop = Workshop::accepted();
    for model in [r#"touch "${3%.svg}-2.svg""#, r#"stamp=logo.png; touch "${3%/*}/logo.png""#] {
        let cases = shop.write("panel.sh", model).cases("run");
        assert_eq!(column(&cases, "verdict"), ["error"; 3]);
        assert_wording(cases[0]["error"].as_str().unwrap());
    }
    shop.edit("imvar.toml", "harmless = [", "harmless = ['output.json', ");
    shop.write("panel.sh", r#"touch "$3.log" "${3%.svg}.json" "${3%/*}/scratch.txt""#).imvar("run").success();
}

#[test]
#[cfg(feature = "medical")]
fn an_image_with_a_part_is_refused_however_it_comes() {
    let shop = Workshop::empty();
    let header = "ObjectType = Image\nNDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\nElementDataFile = voxels\n";
    shop.write("scan.mhd", header).write("voxels", [0, 1, 1, 0]).write("row.json", r#"{"name": "anna"}"#);
    let copy = r#"command = ["sh", "-c", 'cp scan.mhd "$0"; cp voxels "${0%/*}"', "{output}"]"#;
    shop.write("imvar.toml", format!("[generator]\nextension = 'mhd'\n{copy}"));
    shop.imvar("add liver --inputs row.json --baseline scan.mhd").code(2);
    shop.imvar("add liver --inputs row.json").success();
    assert_wording(shop.cases("run")[0]["error"].as_str().unwrap());
}
