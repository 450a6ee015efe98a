//! Each tag, key and sidecar of a raster is changed in turn, and an unknown one is added.

use std::collections::BTreeMap;
use std::io::Cursor;

use serde_json::Value;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::map_files::{passing, save};
use crate::support::{Folder, assert_any, assert_fields, shown};

#[derive(Clone)]
enum Field {
    Shorts(Vec<u16>),
    Doubles(Vec<f64>),
    Text(&'static str),
}
use Field::{Doubles, Shorts, Text};

/// Eight cells in a row, of 10 m each.
#[derive(Clone)]
struct Raster {
    cells: [u16; 8],
    tags: BTreeMap<u16, Field>,
    keys: BTreeMap<u16, u16>,
    sidecars: BTreeMap<&'static str, Vec<u8>>,
}

impl Raster {
    fn new() -> Self {
        let tags = [(33550, Doubles(vec![10.0, 10.0, 0.0])), (33922, Doubles(vec![0.0, 0.0, 0.0, 5e5, 5e6, 0.0]))];
        let cells = [100, 200, 300, 400, 500, 600, 700, 800];
        Self { cells, tags: tags.into(), keys: [(1024, 1), (3072, 25832)].into(), sidecars: BTreeMap::new() }
    }

    fn tag(mut self, tag: u16, field: Field) -> Self {
        self.tags.insert(tag, field);
        self
    }

    fn key(mut self, key: u16, value: u16) -> Self {
        self.keys.insert(key, value);
        self
    }

    fn beside(mut self, ending: &'static str, content: impl Into<Vec<u8>>) -> Self {
        self.sidecars.insert(ending, content.into());
        self
    }

    fn aux(self, content: &str) -> Self {
        self.beside(".tif.aux.xml", format!("<PAMDataset>{content}</PAMDataset>"))
    }

    fn of_band(self, content: &str) -> Self {
        self.aux(&format!("<PAMRasterBand band='1'>{content}</PAMRasterBand>"))
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        let mut file = TiffEncoder::new(&mut bytes).unwrap();
        let mut image = file.new_image::<colortype::Gray16>(8, 1).unwrap();
        let keys = self.keys.iter().flat_map(|(&key, &value)| [key, 0, 1, value]);
        let keys = Shorts([1, 1, 0, self.keys.len() as u16].into_iter().chain(keys).collect());
        for (&number, field) in self.tags.iter().chain([(&34735, &keys)]) {
            let (tags, tag) = (image.encoder(), Tag::from_u16_exhaustive(number));
            match field {
                Shorts(numbers) => tags.write_tag(tag, &numbers[..]),
                Doubles(numbers) => tags.write_tag(tag, &numbers[..]),
                Text(text) => tags.write_tag(tag, *text),
            }
            .unwrap();
        }
        image.write_data(&self.cells).unwrap();
        bytes.into_inner()
    }

    fn save(&self, folder: &Folder, stem: &str) {
        save(folder, &format!("{stem}.tif"), self.bytes());
        self.sidecars.iter().for_each(|(ending, content)| save(folder, &format!("{stem}{ending}"), content));
    }

    fn against(&self, candidate: &Self) -> Vec<Value> {
        let folder = Folder::new();
        self.save(&folder, "a");
        candidate.save(&folder, "b");
        shown(&crate::maps::compared(&folder, ["a.tif", "b.tif"], &[]))
    }
}

/// The names of those that pass against a plain raster.
fn harmless<N: ToString>(cases: impl IntoIterator<Item = (N, Raster)>) -> String {
    let cases: Vec<_> = cases.into_iter().map(|(name, raster)| (name.to_string(), raster)).collect();
    passing(&cases, |folder, stem, changed| changed.unwrap_or(&Raster::new()).save(folder, stem)).join(" ")
}

#[test]
fn each_tag_counts() {
    // All of TIFF 6.0 that the encoder does not write itself, some private ones, and one that nobody has defined.
    let own = [256, 257, 258, 259, 273, 277, 278, 279, 317, 339];
    let numbers =
        (254..=341).filter(|tag| !own.contains(tag)).chain([700, 33432, 34264, 34675, 42112, 42113, 50844, 65000]);
    let passing = harmless(numbers.map(|tag| (tag, Raster::new().tag(tag, Shorts(vec![4])))));
    assert_eq!(passing, "254 255 269 280 281 282 283 288 289 292 293 296 297 305 306 315 316 320 322 323 340 341");

    let each_number = [33550, 33922].into_iter().flat_map(|tag| {
        let Doubles(numbers) = Raster::new().tags[&tag].clone() else { unreachable!() };
        (0..numbers.len()).map(move |index| {
            let mut numbers = numbers.clone();
            numbers[index] += 2.0;
            (format!("{tag}[{index}]"), Raster::new().tag(tag, Doubles(numbers)))
        })
    });
    // The level of the tiepoint is multiplied by a scale of 0.
    assert_eq!(harmless(each_number), "33922[2]");
}

#[test]
fn each_geokey_counts_unless_it_repeats_the_code() {
    let keys = (1024..=1026).chain(2048..=2062).chain(3072..=3096).chain(4096..=4099).chain([5120, 60000]);
    assert_eq!(harmless(keys.map(|key| (key, Raster::new().key(key, 9002)))), "1026 2049 3073 4097");
    let implied = [(1025, 1), (2048, 4258), (2050, 6258), (2054, 9102), (2056, 7019), (3076, 9001), (4099, 9001)];
    assert_fields!(
        Raster::new().against(&implied.iter().fold(Raster::new(), |all, &(key, value)| all.key(key, value))),
        []
    );
}

#[test]
fn each_sidecar_counts() {
    let of_band = ["Scale", "Offset", "UnitType", "NoDataValue", "ColorInterp", "Description", "Histograms", "Unknown"];
    let of_band = of_band.map(|name| (name, Raster::new().of_band(&format!("<{name}>2</{name}>"))));
    let item = |key| (key, Raster::new().aux(&format!("<Metadata><MDI key='{key}'>2</MDI></Metadata>")));
    let others = [
        ("names", Raster::new().of_band("<CategoryNames><Category>wood</Category></CategoryNames>")),
        ("colours", Raster::new().of_band("<ColorTable><Entry c1='9' c2='0' c3='0' c4='255'/></ColorTable>")),
        ("SRS", Raster::new().aux("<SRS>EPSG:25833</SRS>")),
        ("GCPList", Raster::new().aux("<GCPList><GCP Pixel='1'/></GCPList>")),
        ("world", Raster::new().beside(".tfw", "10 0 0 -10 0 0")),
    ];
    let files = [".tif.aux.xml", ".tif.msk", ".tif.ovr", ".tif.vat.dbf", ".tifw", ".wld", ".prj", ".RPB", "_rpc.txt"];
    let files = files.map(|ending| (ending, Raster::new().beside(ending, "other")));
    let all = of_band.into_iter().chain(["STATISTICS_MEAN", "UNKNOWN"].map(item)).chain(others).chain(files);
    assert_eq!(harmless(all), "Histograms STATISTICS_MEAN .tif.ovr");
}

#[test]
fn what_gives_the_cells_their_values_is_applied() {
    let halved = || Raster { cells: Raster::new().cells.map(|cell| cell / 2), ..Raster::new() };
    let by_tag = r#"<GDALMetadata><Item name="SCALE" sample="0" role="scale">2</Item></GDALMetadata>"#;
    let the_same = [
        halved().tag(42112, Text(by_tag)),
        halved().of_band("<Scale>2</Scale>"),
        halved().of_band("<Scale>200</Scale><UnitType>cm</UnitType>"),
        halved().key(4096, 32767).tag(33550, Doubles(vec![10.0, 10.0, 2.0])),
    ];
    the_same.iter().for_each(|candidate| assert_fields!(Raster::new().against(candidate), []));

    let mask = Raster { cells: [1, 1, 0, 0, 1, 1, 1, 1], ..Raster::new() }.bytes();
    assert_fields!(Raster::new().against(&Raster::new().beside(".tif.msk", mask)), [{"kind": "data lost", "value": 200}]);
}

#[test]
fn what_places_the_cells_is_applied() {
    let bare = || Raster { tags: BTreeMap::new(), ..Raster::new() };
    let by_world_file = |x: u32| bare().beside(".tfw", format!("10\r\n0\r\n0\r\n-10\r\n{x}\r\n4999995\r\n"));
    assert_fields!(Raster::new().against(&by_world_file(500_005)), []);
    assert_fields!(Raster::new().against(&bare().aux("<GeoTransform>5e5, 10, 0, 5e6, 0, -10</GeoTransform>")), []);
    assert_any!(by_world_file(500_005).against(&by_world_file(503_005)), {"kind": "moved", "value": 3001.2});
}

#[test]
fn a_suite_takes_a_raster_without_its_statistics_and_not_without_its_scale() {
    let added = |raster: Raster| {
        let folder = Folder::new().with(
            "imvar.toml",
            "profile = 'cartography'\n[generator]\ncommand = ['cp', '{model}', '{output}']\nextension = 'tif'",
        );
        raster.beside(".tif.ovr", "overviews").save(&folder, "dem");
        let folder = folder.with("case.json", r#"{"name": "town"}"#);
        folder.run(&["add", "dem.tif", "--inputs=case.json", "--baseline=dem.tif", "--by=anna"]).code
    };
    assert_eq!(["<Histograms/>", "<Scale>2</Scale>"].map(|content| added(Raster::new().of_band(content))), [0, 2]);
}
