//! The example shop drafts. Whether its seams match is for the binary's tests, which have the reader and the rules.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use imvar_drafter::{DraftError, draft};
use serde_json::{Map, Value};

use crate::support::paths;

fn shop() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../examples/shop")
}

fn bodies() -> Vec<Map<String, Value>> {
    let table = fs::read_to_string(shop().join("bodies.csv")).unwrap();
    let mut rows = table.lines().map(|row| row.split(','));
    let names = rows.next().unwrap().map(str::to_owned);
    rows.map(|row| names.clone().zip(row.map(|cell| cell.parse().unwrap_or_else(|_| cell.into()))).collect()).collect()
}

#[test]
fn every_model_drafts_for_the_extremes_of_every_measurement() {
    let bodies = bodies();
    let extremes = bodies[0].keys().flat_map(|name| {
        let size = |&index: &usize| bodies[index][name].as_i64();
        [(0..bodies.len()).min_by_key(size), (0..bodies.len()).max_by_key(size)]
    });
    for index in extremes.flatten().collect::<BTreeSet<_>>() {
        for (model, pieces) in [("skirt", 3), ("trousers", 6), ("bodice", 6), ("shirt", 11)] {
            let svg = draft(&shop(), Path::new(&format!("models/{model}.rhai")), &bodies[index]).unwrap();
            assert_eq!(paths(&svg, "seamline").len(), pieces, "{model} for {}", bodies[index]["name"]);
        }
    }
}

#[test]
fn a_body_that_a_model_cannot_fit_is_refused() {
    let misfits = [
        ("skirt", "skirt_length", 200, "cover the seat"),
        ("trousers", "inseam", 1100, "no room for a fly"),
        ("bodice", "back_length", 250, "no room for darts"),
        ("shirt", "neck", 900, "no shoulder seam"),
    ];
    for (model, input, value, words) in misfits {
        let mut body = bodies().remove(0);
        body.insert(input.into(), value.into());
        let error = draft(&shop(), Path::new(&format!("models/{model}.rhai")), &body).unwrap_err();
        assert!(matches!(&error, DraftError::Refused { reason, .. } if reason.contains(words)), "{error}");
    }
}

#[test]
fn a_draft_is_the_same_on_any_thread_and_after_any_other() {
    let bodies = bodies();
    let shirt = |index: usize| draft(&shop(), Path::new("models/shirt.rhai"), &bodies[index]).unwrap();
    let elsewhere = thread::scope(|scope| scope.spawn(|| shirt(0)).join().unwrap());
    assert_ne!(shirt(1), elsewhere);
    assert_eq!(shirt(0), elsewhere);
}
