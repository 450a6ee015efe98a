//! The input is the geometry of a feature in a sound GeoPackage.

#![no_main]

const GEOPACKAGE: &[u8] = include_bytes!("../seeds/geopackage/parcels.gpkg");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    imvar_fuzz::read_with(&imvar_cartography::Cartography, "a.gpkg", |path| {
        std::fs::write(path, GEOPACKAGE).expect("a temporary file can be written");
        let file = rusqlite::Connection::open(path).expect("the seed is a database");
        file.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF").expect("it can be written");
        file.execute("UPDATE parcels SET geom = ?1 WHERE fid = 1", [bytes]).expect("it has parcels");
    });
});
