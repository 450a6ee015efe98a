//! `vet` and `norms`, on a top whose every length is known in closed form.

use std::collections::BTreeMap;

use kurbo::{Affine, Point};
use serde_json::{Value, json};

use crate::dxf::{block, dxf, polyline};
use crate::printing::{Lines, Page, as_svg, pdf, stroked};
use crate::support::{Folder, assert_any, assert_fields, assert_wording, shown};

const ACCEPTED: usize = 40;

#[derive(Clone, Copy)]
struct Body {
    chest: f64,
    back: f64,
    wrist: f64,
}

const ANNA: Body = Body { chest: 1000.0, back: 450.0, wrist: 170.0 };

impl Body {
    fn random(dice: &mut fastrand::Rng) -> Self {
        let mut about = |middle: f64, reach: f64| (middle + reach * (dice.f64() + dice.f64() - 1.0)).round();
        let chest = about(1000.0, 200.0);
        Self { chest, back: about(350.0 + chest / 10.0, 40.0), wrist: about(70.0 + chest / 10.0, 15.0) }
    }

    fn inputs(self, name: &str) -> Value {
        json!({"name": name, "chest": self.chest, "back": self.back, "wrist": self.wrist})
    }
}

#[derive(Clone)]
struct Piece {
    name: &'static str,
    corners: Vec<Point>,
    /// Their heights on the left edge.
    notches: Vec<f64>,
    /// Where it lies on the sheet.
    place: Affine,
}

/// The back's hem is 0.28 × chest + 12. The band is as long.
fn top(Body { chest, back, wrist }: Body) -> Vec<Piece> {
    let hem = 0.28 * chest + 12.0;
    let piece = |name, corners: &[(f64, f64)], notches: &[f64], left: f64| Piece {
        name,
        corners: corners.iter().map(|&corner| corner.into()).collect(),
        notches: notches.to_vec(),
        place: Affine::translate((left, 100.0)),
    };
    let shoulder = (0.15 * chest, back);
    vec![
        piece(
            "Back",
            &[(0.0, 0.0), (hem, 0.0), (hem, 0.6 * back), shoulder, (0.0, back - 30.0)],
            &[60.0, 0.5 * back],
            50.0,
        ),
        piece("Cuff", &[(0.0, 0.0), (wrist + 40.0, 0.0), (wrist + 40.0, 150.0), (0.0, 100.0)], &[], 550.0),
        piece("Band", &[(0.0, 0.0), (hem, 0.0), (hem - 20.0, 90.0), (0.0, 60.0)], &[], 950.0),
    ]
}

impl Piece {
    fn on_sheet(&self, point: impl Into<Point>) -> (f64, f64) {
        (self.place * point.into()).into()
    }

    fn lines(&self) -> Lines {
        let ring = self.corners.iter().chain(&self.corners[..1]).map(|&corner| self.on_sheet(corner)).collect();
        let notches = self.notches.iter().map(|&up| vec![self.on_sheet((0.0, up)), self.on_sheet((6.0, up))]);
        [ring].into_iter().chain(notches).collect()
    }

    fn caption(&self) -> (f64, f64) {
        self.on_sheet((70.0, 30.0))
    }
}

fn svg(pieces: &[Piece]) -> Vec<u8> {
    let caption = |piece: &Piece| {
        let (x, y) = piece.caption();
        format!("<text x='{x}' y='{}' font-size='8' fill='black' stroke='none'>{}</text>", 1500.0 - y, piece.name)
    };
    let captions: String = pieces.iter().map(caption).collect();
    as_svg(&pieces.iter().flat_map(Piece::lines).collect()).replace("</svg>", &(captions + "</svg>")).into_bytes()
}

fn as_pdf(pieces: &[Piece]) -> Vec<u8> {
    let drawn = |piece: &Piece| {
        let (x, y) = piece.caption();
        format!("{} BT /F 8 Tf {x} {y} Td ({}) Tj ET\n", stroked(&piece.lines()), piece.name)
    };
    pdf(&[Page::new((1500.0, 1500.0), pieces.iter().map(drawn).collect())])
}

fn as_dxf(pieces: &[Piece]) -> Vec<u8> {
    let drawn = |piece: &Piece| {
        let lines = piece.lines();
        let notch = |ends: &Vec<(f64, f64)>| {
            format!("LINE 8=4 10={} 20={} 11={} 21={} ", ends[0].0, ends[0].1, ends[1].0, ends[1].1)
        };
        block(piece.name, &(polyline(1, true, &lines[0][1..]) + &lines[1..].iter().map(notch).collect::<String>()))
    };
    let inserts: Vec<_> = pieces.iter().map(|piece| format!("INSERT 8=1 2={} 10=0 20=0", piece.name)).collect();
    dxf(&[("BLOCKS", &pieces.iter().map(drawn).collect::<String>()), ("ENTITIES", &inserts.join(" "))]).into_bytes()
}

/// A suite whose cases `0`, `1`, … were accepted after an edit.
fn shop_with(edit: impl Fn(usize, &mut Vec<Piece>)) -> Folder {
    let mut folder = Folder::new().with("imvar.toml", "[generator]\ncommand = ['false', '{output}']");
    let mut dice = fastrand::Rng::with_seed(7);
    for case in 0..ACCEPTED {
        let body = Body::random(&mut dice);
        let mut pieces = top(body);
        edit(case, &mut pieces);
        folder = folder.with("case.json", body.inputs(&case.to_string()).to_string()).with("case.svg", svg(&pieces));
        let added = folder.run(&["add", "top", "--inputs", "case.json", "--baseline", "case.svg", "--by", "tester"]);
        assert_eq!(added.code, 0, "{}", added.stderr);
    }
    folder
}

fn shop() -> Folder {
    shop_with(|_, _| ())
}

/// What is shown of each order, by its name. An order is its file's name, what it tells, and its image.
fn vet(mut folder: Folder, orders: Vec<(&str, Body, Vec<u8>)>) -> BTreeMap<String, Vec<Value>> {
    let mut rows = Vec::new();
    for (file, body, image) in orders {
        rows.push(body.inputs(file.split('.').next().unwrap()));
        folder = folder.with(&format!("orders/{file}"), image);
    }
    let folder = folder.with("orders.json", json!(rows).to_string());
    let mut results = folder.json(&["vet", "top", "--inputs", "orders.json", "--images", "orders"]);
    let of_case = |case: &Value| {
        let findings: Vec<_> = shown(case).into_iter().filter(|finding| finding["severity"] == "review").collect();
        assert_eq!(case["verdict"], if findings.is_empty() { "pass" } else { "review" }, "{case:#}");
        (case["name"].as_str().unwrap().replace("top/", ""), findings)
    };
    results["cases"].take().as_array().unwrap().iter().map(of_case).collect()
}

fn edited(edit: impl FnOnce(&mut Vec<Piece>)) -> Vec<Piece> {
    let mut pieces = top(ANNA);
    edit(&mut pieces);
    pieces
}

#[test]
fn each_fault_gets_one_finding_that_names_its_cause() {
    let typed = Body { wrist: 17.0, ..ANNA };
    let scaled = edited(|pieces| pieces.iter_mut().for_each(|piece| piece.place = Affine::scale(0.97) * piece.place));
    let said = vet(
        shop(),
        vec![
            ("sound.svg", ANNA, svg(&top(ANNA))),
            ("corner.svg", ANNA, svg(&edited(|pieces| pieces[0].corners[3].y -= 14.0))),
            ("notch.svg", ANNA, svg(&edited(|pieces| _ = pieces[0].notches.pop()))),
            ("piece.svg", ANNA, svg(&edited(|pieces| _ = pieces.remove(1)))),
            ("scale.svg", ANNA, svg(&scaled)),
            ("stale.svg", ANNA, svg(&top(Body { chest: 1040.0, ..ANNA }))),
            ("typed.svg", typed, svg(&top(typed))),
        ],
    );
    assert_fields!(said, {
        "sound": [],
        "corner": [{"object": "Back", "metric": "up_mm", "value": -14, "limit": 1}],
        "notch": [{"object": "Back", "metric": "notch_count", "old": "2 notches", "new": "1 notch"}],
        "piece": [{"object": "Cuff", "metric": "removed"}],
        "scale": [{"metric": "scale_pct", "value": 97}],
        "stale": [{"metric": "input_implied", "field": "chest", "old": 1000, "new": 1040}],
        "typed": [{"metric": "input_unlikely", "field": "wrist", "kind": "centimetres"}],
    });
    let messages: Vec<_> = said.values().flatten().map(|finding| finding["message"].as_str().unwrap()).collect();
    assert_wording(&messages.join("\n"));
}

#[test]
fn pieces_may_be_turned_and_laid_out_anew_in_any_format() {
    let relaid = |mut pieces: Vec<Piece>| {
        pieces.reverse();
        for (piece, (degrees, x, y)) in
            pieces.iter_mut().zip([(180.0, 1300.0, 1300.0), (37.0, 300.0, 900.0), (90.0, 800.0, 100.0)])
        {
            piece.place = Affine::translate((x, y)) * Affine::rotate(f64::to_radians(degrees));
        }
        pieces
    };
    let (sound, faulty) = (relaid(top(ANNA)), relaid(edited(|pieces| pieces[0].corners[3].y -= 3.0)));
    let said = vet(
        shop(),
        vec![
            ("svg.svg", ANNA, svg(&sound)),
            ("pdf.pdf", ANNA, as_pdf(&sound)),
            ("dxf.dxf", ANNA, as_dxf(&sound)),
            ("bad-svg.svg", ANNA, svg(&faulty)),
            ("bad-pdf.pdf", ANNA, as_pdf(&faulty)),
            ("bad-dxf.dxf", ANNA, as_dxf(&faulty)),
        ],
    );
    let low = json!([{"object": "Back", "metric": "up_mm", "value": -3}]);
    assert_fields!(said, {"svg": [], "pdf": [], "dxf": [], "bad-svg": low, "bad-pdf": low, "bad-dxf": low});
}

#[test]
fn a_body_far_outside_the_accepted_ones_needs_review() {
    let giant = Body { chest: 1500.0, back: 500.0, wrist: 220.0 };
    let said = vet(shop(), vec![("giant.svg", giant, svg(&top(giant)))]);
    assert_fields!(said["giant"], [{"metric": "input_outside", "field": "chest"}]);
}

#[test]
fn norms_are_the_formulas_of_the_draft_and_their_rules_hold() {
    let folder = shop();
    let model = folder.json(&["norms"])["models"][0].take();
    assert_fields!(model, {"model": "top", "cases": ACCEPTED, "outliers": []});
    let numbers = model["numbers"].as_array().unwrap();
    assert_any!(numbers, {"object": "Back", "metric": "seam_length_mm", "formula": "0.28 × chest + 12", "limit": 1});
    assert_any!(numbers, {"object": "Cuff", "metric": "width_mm", "formula": "wrist + 40"});

    let rules = &model["seam_rules"];
    assert_wording(&rules.to_string());
    let folder = folder.with("rules.toml", format!("extends = 'garment'\nplugins.seam-rules.rules = {rules}"));
    let longer = svg(&edited(|pieces| pieces[2].corners[1].x += 5.0));
    let folder = folder.with("sound.svg", svg(&top(ANNA))).with("longer.svg", longer);
    let code = |arguments: &[&str]| folder.run(&[&["check"], arguments].concat()).code;
    let codes =
        [&["sound.svg", "--profile", "rules.toml"][..], &["longer.svg", "--profile", "rules.toml"], &["longer.svg"]];
    assert_eq!(codes.map(code), [0, 1, 0]);
}

#[test]
fn faulty_baselines_are_named_and_do_not_spoil_the_norms() {
    let folder = shop_with(|case, pieces| match case {
        3 => pieces[0].corners[3].y += 25.0,
        8 => _ = pieces[0].notches.pop(),
        _ => (),
    });
    assert_eq!(folder.run(&["norms"]).code, 1);
    let outliers = folder.json(&["norms", "top"])["models"][0]["outliers"].take();
    assert_fields!(outliers, [{"case": "top/3", "object": "Back"}, {"case": "top/8", "object": "Back"}]);
    let said = vet(
        folder,
        vec![
            ("corner.svg", ANNA, svg(&edited(|pieces| pieces[0].corners[3].y += 2.0))),
            ("notch.svg", ANNA, svg(&edited(|pieces| _ = pieces[0].notches.pop()))),
        ],
    );
    assert_fields!(said, {"corner": [{"metric": "up_mm", "value": 2}], "notch": [{"metric": "notch_count"}]});
}
