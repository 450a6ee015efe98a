//! Which piece is which, and which way round it lies.

use crate::support::{assert_any, assert_fields, compare, shown};

fn piece(name: &str, transform: &str, content: &str) -> String {
    format!("<g transform='{transform}'>{content}<text x='30' y='40'>{name}</text></g>")
}

const FRONT: &str = "<path d='M0 0H220L260 500H0Z'/>";
const BACK: &str = "<path d='M0 0H200L260 520H0Z'/>";
const BAND: &str = "<rect width='400' height='60'/>";

#[test]
fn pieces_are_paired_though_shuffled_turned_and_renamed() {
    let before = piece("Front", "", FRONT) + &piece("Back", "translate(400)", BACK);
    let after = piece("Dos", "translate(900 900) rotate(117)", BACK) + &piece("Devant", "rotate(-90)", FRONT);
    let case = compare(&before, &after, &[]);
    assert_fields!(case["counts"], {"added": 0, "removed": 0, "modified": 2});
    assert_any!(shown(&case), {"object": "Front", "new": "Devant", "severity": "review"});
    assert_any!(shown(&case), {"object": "Back", "new": "Dos", "severity": "review"});
}

#[test]
fn names_tell_twins_apart() {
    let before = piece("Waistband", "", BAND) + &piece("Facing", "translate(0 200)", BAND);
    assert_fields!(shown(&compare(&before, &piece("Facing", "", BAND), &[])), [{"metric": "removed", "object": "Waistband"}]);
}

#[test]
fn left_and_right_are_not_taken_for_each_other() {
    let (left, right) = (format!("<g transform='translate(900) scale(-1 1)'>{FRONT}</g>"), FRONT);
    assert_eq!(compare(&format!("{left}{right}"), &format!("{right}{left}"), &[])["verdict"], "pass");
    let two_rights = format!("{right}<g transform='translate(900)'>{right}</g>");
    assert_fields!(shown(&compare(&format!("{left}{right}"), &two_rights, &[])), [{"metric": "mirrored", "object": "piece 1"}]);
}

#[test]
fn marks_choose_how_a_symmetric_piece_lies() {
    let shapes = [BAND, "<rect width='200' height='200'/>", "<circle cx='100' cy='100' r='100'/>"];
    for (shape, angle) in shapes.into_iter().zip([180, 90, 37]) {
        let marked = format!("{shape}<path d='M100 0v5'/><circle cx='130' cy='30' r='2'/>");
        let turned = format!("<g transform='rotate({angle})'>{marked}</g>");
        assert_fields!(shown(&compare(&marked, &turned, &[])), []);
        let mirrored = format!("<g transform='scale(-1 1)'>{marked}</g>");
        assert_fields!(shown(&compare(&marked, &mirrored, &[])), [{"metric": "mirrored", "object": "piece 1"}]);
    }
}

#[test]
fn a_symmetric_piece_may_be_flipped() {
    let band = format!("{BAND}<path d='M200 0v5'/>");
    assert_eq!(compare(&band, &format!("<g transform='scale(-1 1)'>{band}</g>"), &[])["verdict"], "pass");
}

#[test]
fn a_much_changed_piece_is_paired_and_a_stranger_is_not() {
    let counts = |before: &str, after: &str| {
        let counts = compare(before, after, &[])["counts"].take();
        ["modified", "added", "removed"].map(|status| counts[status].as_u64().unwrap())
    };
    assert_eq!(counts(FRONT, "<path d='M0 0H220L275 580H0Z'/>"), [1, 0, 0]);
    assert_eq!(counts(&piece("Front", "", FRONT), &piece("Front", "", BAND)), [1, 0, 0]);
    assert_eq!(counts(FRONT, BAND), [0, 1, 1]);
}

#[test]
fn a_sheet_of_many_twins_pairs_them_all() {
    let loops = |count: usize| {
        (0..count).map(|n| format!("<rect x='{}' width='30' height='120'/>", 40 * n)).collect::<Vec<_>>().concat()
    };
    let case = compare(&loops(60), &loops(59), &[]);
    assert_eq!((&case["counts"]["unchanged"], &case["counts"]["removed"]), (&59.into(), &1.into()));
}

#[test]
fn of_two_ways_that_fit_as_well_the_unturned_one_is_shown() {
    let case = compare("<path d='M10 10H210V310H10Z'/>", "<path d='M10 10H210L225 322L10 310Z'/>", &[]);
    let spot = &case["findings"][0]["spot"]["from"];
    assert!(spot[0].as_f64().unwrap() > 200.0 && spot[1].as_f64().unwrap() < -300.0, "{spot}");
}

#[test]
fn a_profile_can_let_new_objects_pass_and_still_flag_lost_ones() {
    let (one, two) =
        ("<rect width='200' height='300'/>", "<rect width='200' height='300'/><circle cx='600' cy='99' r='90'/>");
    let verdict =
        |baseline, candidate| compare(baseline, candidate, &["--set", "pairing.added=note"])["verdict"].take();
    assert_eq!([verdict(one, two), verdict(two, one)], ["pass", "review"]);
}

#[test]
fn a_wider_piece_is_said_to_have_moved_at_its_side_and_not_at_the_edges_that_grew() {
    for width in [200, 333, 620] {
        let rectangle = |width: u32| format!("<rect width='{width}' height='300'/>");
        let first = shown(&compare(&rectangle(width), &rectangle(width + 5), &[])).remove(0);
        assert_fields!(first, {"metric": "deviation_mm", "value": 5});
        assert!(first["part"] == "right edge" || first["part"] == "left edge", "{first}");
    }
}

#[test]
fn hundreds_of_like_pieces_that_all_changed_each_find_a_partner() {
    let sheet = |hem: u32, shift: u32| {
        let at = |index: u32| format!("translate({} {})", shift + 70 * (index % 15), 70 * (index / 15));
        (0..150)
            .fold(String::new(), |all, it| format!("{all}<path transform='{}' d='M0 0h30l10 9v{hem}h-40z'/>", at(it)))
    };
    for shift in [0, 35] {
        let counts = compare(&sheet(40, 0), &sheet(43, shift), &[])["counts"].take();
        assert_eq!(counts, serde_json::json!({"added": 0, "removed": 0, "modified": 150, "unchanged": 0}));
    }
}

#[test]
fn a_short_grainline_on_a_small_piece_may_not_turn() {
    let sheet = |run: u32| {
        let small = format!("<path d='M0 0h60v45h-55z'/><path class='grainline' d='M25 10l{run} 25'/>");
        format!("<path d='M0 0H600L700 1400H0Z'/><g transform='translate(900)'>{small}</g>")
    };
    assert_fields!(shown(&compare(&sheet(0), &sheet(25), &[])), [{"metric": "grain_turn_deg", "object": "piece 2", "value": 45}]);
}
