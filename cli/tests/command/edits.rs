//! `mutate` leaves what it does not change as it was written.

use rstest::rstest;
use serde_json::Value;

use crate::repo::{Repo, WEBHOOK_ON_NODES, version};

fn mutate(text: &str, more: &str) -> String {
    let ran = Repo::with(&[("a.yaml", text)]).run(&format!("mutate {more}"));
    assert!(ran.code == 0 && !ran.err.contains("lost its comments"), "{}", ran.err);
    ran.out
}

const DEFAULTS: &str =
    "  rollout:\n    strategy:\n      rollingUpdate:\n        maxSurge: 1\n      type: RollingUpdate\n";

#[rstest]
fn quotes_comments_and_line_ends_stay(#[values("\n", "\r\n")] line_break: &str) {
    let metadata =
        "\n  # who pays\n  labels: {account: \"${ACCOUNT}\", zone: '${ZONE}', size: ${SIZE}}\n  name: prod";
    let text = version("'1.33.0'  # pinned").replace(" {name: prod}\n", &format!("{metadata}\n"));
    let expected = text.replace("'1.33.0'", "'v1.33.0'") + DEFAULTS;
    assert_eq!(mutate(&text.replace('\n', line_break), ""), expected.replace('\n', line_break));
}

#[test]
fn a_variable_that_is_filled_in_stays_a_string() {
    let text = version("1.33.0").replace("{name: prod}", "{name: prod, labels: {account: \"${ACCOUNT}\"}}");
    assert!(mutate(&text, "--var ACCOUNT=012").contains("{account: \"012\"}"));
}

#[test]
fn json_stays_json() {
    let value: Value = tidegate_yaml::from_str(&version("1.33.0")).unwrap();
    let expected: Value = tidegate_yaml::from_str(&(version("v1.33.0") + DEFAULTS)).unwrap();
    for text in [format!("{value}"), format!("{value:#}")] {
        assert_eq!(serde_json::from_str::<Value>(&mutate(&text, "")).unwrap(), expected);
    }
    let run = mutate(&format!("{value:#}\n{{\"a\": \"${{A}}\"}}{value}"), "");
    let objects: Vec<Value> = tidegate_yaml::from_stream(&run).unwrap();
    assert!(run.starts_with("---\n") && run.contains("{\"a\": \"${A}\"}"), "{run}");
    assert_eq!([&objects[0], &objects[2]], [&expected; 2]);
}

#[test]
fn a_change_below_an_anchor_does_not_reach_its_alias() {
    let text = WEBHOOK_ON_NODES.replace("- name: guard.example.com", "- &first\n  name: guard.example.com")
        + "- <<: *first # harmless\n  name: other.example.com\n  rules: []\n";
    let object: Value = tidegate_yaml::from_str(&mutate(&text, "--only webhook-remediation")).unwrap();
    let policies = [0, 1].map(|index| object["webhooks"][index]["failurePolicy"].as_str());
    assert_eq!(policies, [Some("Ignore"), None]);
}
