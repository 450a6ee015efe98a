//! A case's history, and its earlier baselines.

use crate::workshop::{Says, Workshop};

/// Anna's panel went from 300 to 310 to 330 mm, and the earlier images are in git alone.
fn twice_widened() -> Workshop {
    let shop = Workshop::in_git();
    shop.change("width=$((width + 10))", "accept --by dora --why Roomier").commit();
    shop.change("width=1000", "reject --by emil").change("width=$((width + 30))", "accept --by emil");
    shop.imvar("prune").success();
    shop.commit();
    shop
}

#[test]
fn history_says_who_accepted_what_change_when_and_why() {
    let shop = twice_widened();
    let told = shop.imvar("history anna").success().prints("the first baseline");
    let told = told.prints(" UTC  accepted by dora: Roomier\n  panel  seam line moved out by up to 10 mm");
    told.prints("rejected by emil\n4  ").prints("(the baseline now)\n  panel  seam line moved out by up to 20 mm");
    assert_eq!(shop.json("history anna")["history"][1]["change"]["verdict"], "review");
}

#[test]
fn an_earlier_baseline_can_be_exported_and_put_back() {
    let shop = twice_widened();
    shop.imvar("export anna --baseline 2").success();
    assert!(shop.read("exported/baseline-2.svg").contains("h 310"));
    for number in [0, 3, 5] {
        shop.imvar(&format!("restore anna {number}")).code(2).says("no accept with the number");
    }
    shop.imvar("restore anna 2 --by finn").success().prints("Put back baseline 2 of panel/anna");
    shop.imvar("restore anna 2").success().prints("already");
    shop.imvar("history anna").prints("accepted by finn: Put back an earlier baseline  (the baseline now)");
    assert_eq!(shop.write("panel.sh", "width=310; stamp=later").verdicts("run anna"), ["pass"]);
}

#[test]
fn an_image_that_was_pruned_outside_git_is_said_to_be_gone() {
    let shop = Workshop::accepted();
    shop.change("width=600", "accept").imvar("prune").success();
    shop.imvar("history anna").success().prints("what it changed is not known");
    shop.imvar("restore anna 1").code(2).says("Was it pruned?");
}
