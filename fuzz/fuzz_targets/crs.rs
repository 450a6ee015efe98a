//! The input is a code, WKT or a PROJ string, as the CRS of a line.

#![no_main]

libfuzzer_sys::fuzz_target!(|crs: &str| {
    let map = serde_json::json!({
        "type": "LineString",
        "crs": { "properties": { "name": crs } },
        "coordinates": [[25, 60], [25.5, 60], [380_000, 6_670_000]],
    });
    imvar_fuzz::read_file(&imvar_cartography::Cartography, "a.geojson", map.to_string().as_bytes());
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    imvar_fuzz::mutate_text(bytes, size, most, seed)
});
