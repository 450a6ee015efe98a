//! Priorities, baseline traces and `explain`, with an outside generator.

use std::fs;

use serde_json::json;

use crate::workshop::{Recorded, Workshop, any};

impl Workshop {
    /// Accepted cases of a model that speaks the trace protocol.
    pub(crate) fn traced(bodies: &str) -> Self {
        let shop = Self::empty();
        shop.write("panel.sh", include_str!("traced.sh")).write("ease.sh", "ease=10").write("bodies.csv", bodies);
        shop.imvar("add panel.sh --inputs bodies.csv").success();
        shop.imvar("run").code(1);
        shop.imvar("accept --all").success();
        shop.take_calls();
        shop
    }

    pub(crate) fn edit(&self, file: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(file).contains(old), "{file} does not hold `{old}`");
        self.write(file, self.read(file).replace(old, new))
    }

    /// The priorities that the generator was given since the last time, in order.
    fn take_priorities(&self) -> String {
        let priorities = self.read("priorities").replace('\n', "");
        self.write("priorities", "");
        priorities
    }
}

fn three_cases() -> Workshop {
    Workshop::traced(crate::workshop::BODIES)
}

#[test]
fn a_case_is_traced_in_full_only_until_its_trace_is_stored() {
    let shop = three_cases();
    assert_eq!(shop.take_priorities(), "333");
    shop.imvar("run").success();
    assert_eq!(shop.take_priorities(), "000");
    shop.imvar("run --priority 2").success();
    assert_eq!(shop.take_priorities(), "222");

    fs::remove_dir_all(shop.path("baselines/traces")).unwrap();
    shop.imvar("explain anna").success().says_as_recorded();
    shop.take_priorities();
    shop.imvar("run").success();
    shop.imvar("run").success();
    assert_eq!(shop.take_priorities(), "333000");
}

#[test]
fn a_flagged_case_is_traced_and_gives_its_group_the_cause() {
    let shop = three_cases();
    shop.write("ease.sh", "ease=30").take_priorities();
    let groups = shop.json("run --jobs 1")["groups"].clone();
    assert_eq!(shop.take_priorities(), "0333");
    assert_eq!(groups[0]["cause"]["at"], "ease.sh");
    shop.gives("run --resume", 1, json!({"groups": [{"cause": {"at": "ease.sh"}}]}));
    shop.imvar("run --resume --format markdown").code(1).prints_as_recorded();
    assert_eq!(shop.take_priorities(), "");
    shop.imvar("run anna").code(1).prints_as_recorded();
}

#[test]
fn explain_names_the_first_difference_and_passes_over_moved_lines() {
    let shop = three_cases();
    shop.edit("panel.sh", "panel.sh:", "panel.sh:10");
    assert_eq!(shop.json("explain anna")["first_difference"], json!(null));

    shop.edit("panel.sh", "-gt 450", "-gt 350");
    let difference = &shop.json("explain ben")["first_difference"];
    let found = ["at", "kind", "baseline", "candidate"].map(|key| difference[key].clone());
    assert_eq!(found, [json!("panel.sh:109"), json!("branch"), json!(false), json!(true)]);
    shop.imvar("explain ben").code(1).prints_as_recorded();
    shop.imvar("explain anna --trace").success().prints_as_recorded();
}

#[test]
fn a_pass_at_a_raised_priority_refreshes_the_trace() {
    for priority in [1, 3] {
        let shop = three_cases();
        shop.edit("panel.sh", r#""value":false"#, r#""value":true"#).imvar("run").success();
        shop.gives(
            "explain anna",
            0,
            json!({"first_difference": {"at": "panel.sh:11", "baseline": false, "candidate": true}}),
        );
        shop.imvar(&format!("run --priority {priority}")).success();
        shop.write("ease.sh", "ease=30").gives(
            "explain anna",
            1,
            json!({"first_difference": {"name": "width", "baseline": 310, "candidate": 330}}),
        );
    }
}

#[test]
fn a_trace_follows_its_baseline_through_accept_and_undo() {
    let shop = three_cases();
    shop.write("ease.sh", "ease=30").imvar("run anna").code(1);
    shop.imvar("accept anna").success();
    shop.write("ease.sh", "ease=50").gives(
        "explain anna",
        1,
        json!({"first_difference": {"name": "width", "baseline": 330, "candidate": 350}}),
    );
    shop.imvar("undo anna").success();
    shop.gives("explain anna", 1, json!({"first_difference": {"name": "width", "baseline": 310, "candidate": 350}}));
}

#[test]
fn prune_and_forget_remove_traces() {
    let shop = three_cases();
    let traces = || [shop.files("baselines/traces").len(), shop.files(".imvar/traces").len()];
    shop.write("ease.sh", "ease=30").imvar("run --priority 3").code(1);
    shop.imvar("accept --all").success();
    assert_eq!(traces(), [6, 3]);
    assert!(shop.files("baselines/traces").keys().all(|path| !path.ends_with("anna")));

    shop.imvar("forget anna").success();
    assert_eq!(traces(), [4, 2]);
    shop.gives("prune", 0, json!({"images": any(2), "traces": any(2)}));
    shop.imvar("run").success();
    assert_eq!(traces(), [2, 0]);
    shop.gives("explain ben", 0, json!({"first_difference": null, "problem": null}));
}

#[test]
fn a_bad_trace_is_told_of_and_changes_no_verdict() {
    let faults = [
        r#"echo 'not JSON' >> "$IMVAR_TRACE""#,
        r#"head -c 17000000 /dev/zero >> "$IMVAR_TRACE""#,
        r#"rm "$IMVAR_TRACE""#,
    ];
    let shop = three_cases();
    for fault in faults {
        let model = format!("{}if [ $IMVAR_PRIORITY = 3 ]; then {fault}; fi", include_str!("traced.sh"));
        shop.write("panel.sh", model).write("ease.sh", "ease=10");
        shop.imvar("run anna --priority 3").success().says_as_recorded();
        shop.write("ease.sh", "ease=30").imvar("run anna").code(1);
        shop.imvar("explain anna").code(1).says_as_recorded();
    }

    let shop = three_cases();
    shop.files("baselines/traces").keys().for_each(|path| fs::write(path, "damaged").unwrap());
    shop.imvar("run").success();
    shop.write("ease.sh", "ease=30").imvar("run").code(1).says_as_recorded();
    assert_eq!(shop.verdicts("run --sample classes"), ["review"; 3]);
}

#[test]
fn explain_finds_an_object_that_depends_on_the_order() {
    let shop = three_cases();
    shop.gives("explain anna --order reverse", 0, json!({"order": {"was_reordered": false, "findings": []}}));
    shop.imvar("explain anna --order backward").code(2).says_as_recorded();
    shop.edit("panel.sh", "is_wide=false", r#"is_wide=false; [ "$IMVAR_ORDER" != shuffle:7 ] || ease=0"#);
    shop.imvar("explain anna --order shuffle:7").code(1).prints_as_recorded();
}

#[test]
fn a_generator_that_ignores_the_protocol_loses_only_causes_and_classes() {
    let shop = Workshop::accepted();
    shop.imvar("run").success().stderr("");
    shop.imvar("classes").code(2).says_as_recorded();
    shop.write("panel.sh", "width=700")
        .gives("explain anna", 1, json!({"case": {"verdict": "review"}}))
        .says_as_recorded();
    shop.take_calls();
    assert_eq!(shop.verdicts("run --sample classes"), ["review"; 3]);
    assert_eq!(shop.take_calls().len(), 3);
}

#[test]
fn an_accept_stores_every_trace_and_a_pass_leaves_git_clean() {
    let shop = Workshop::traced("name,width\na,300\nb,310\nc,320\nd,330\ne,340\n");
    shop.write("ease.sh", "ease=20").imvar("run").code(1);
    shop.imvar("accept --all").success();
    shop.imvar("prune").success();
    assert_eq!(shop.files("baselines/traces").len(), 5);

    // As of baselines that were delivered.
    std::fs::remove_dir_all(shop.path("baselines/traces")).unwrap();
    shop.start_git();
    shop.imvar("run").success();
    shop.git("status --porcelain").stdout("");
    shop.write("ease.sh", "ease=30").gives("explain a", 1, json!({"first_difference": {"name": "width"}}));
}
