//! A suite whose generator writes a type of file that several domains read.

use std::io::Cursor;

use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::workshop::Workshop;

/// A square on a plain ground, if it has one: a picture, or else a map of classes.
fn tiff(is_picture: bool, has_square: bool) -> Vec<u8> {
    let is_in_square = |at: usize| has_square && (8..16).contains(&(at % 32)) && (8..16).contains(&(at / 32));
    let (mut bytes, cells) =
        (Cursor::new(Vec::new()), (0..32 * 32).map(|at| if is_in_square(at) { 20 } else { 220_u8 }));
    let mut file = TiffEncoder::new(&mut bytes).expect("it is in memory");
    let written = if is_picture {
        file.write_image::<colortype::RGB8>(32, 32, &cells.flat_map(|level| [level, level, 90]).collect::<Vec<_>>())
    } else {
        file.new_image::<colortype::Gray8>(32, 32).and_then(|mut image| {
            image.encoder().write_tag(Tag::ModelPixelScaleTag, &[1.0, 1.0, 0.0][..])?;
            image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 5e5, 5e6, 0.0][..])?;
            image.write_data(&cells.collect::<Vec<_>>())
        })
    };
    written.expect("it is in memory");
    bytes.into_inner()
}

#[test]
fn a_tiff_gets_its_profile_by_what_it_holds() {
    for (is_picture, metric) in [(true, "area_px"), (false, "patch_m2")] {
        let shop = Workshop::bare();
        shop.write("imvar.toml", "[generator]\ncommand = ['cp', '{model}', '{output}']\nextension = 'tif'\n");
        shop.write("sheet.tif", tiff(is_picture, true)).write("inputs.json", r#"{"name": "north"}"#);
        shop.imvar("add sheet.tif --inputs inputs.json").success();
        shop.imvar("run").code(1);
        shop.imvar("accept --all").success();
        shop.write("sheet.tif", tiff(is_picture, false));
        let finding = &shop.cases("run --html report")[0]["findings"][0];
        assert_eq!((finding["metric"].as_str(), finding["value"].as_f64()), (Some(metric), Some(64.0)));
    }
}
