//! The rules of an `actions.` annotation.

use super::faults::Faults;
use super::schema::decode_action;
use crate::argo::MAX_STICKY_SECONDS;
use crate::go::Decoded;
use crate::rule::rules;

rules! {
    /// An action has a known `type`, and the block that goes with it.
    ///
    /// The types are `forward`, `redirect` and `fixed-response`, in lower case. On an action that it cannot
    /// build, the controller stops updating the load balancer, for every Ingress that shares it.
    ///
    /// ```diff
    ///  kind: Ingress
    ///  metadata:
    ///    annotations:
    ///      alb.ingress.kubernetes.io/actions.web: |
    /// -      {"type": "Forward", "targetGroupName": "web"}
    /// +      {"type": "forward", "targetGroupName": "web"}
    /// ```
    ACTION_TYPE = "alb/action-type";

    /// Each target group names one target, and has a weight if there are several.
    ///
    /// A target is either a `serviceName` with its `servicePort`, or a target group in AWS. On any other,
    /// the controller stops updating the load balancer, for every Ingress that shares it.
    ///
    /// ```diff
    ///  kind: Ingress
    ///  metadata:
    ///    annotations:
    ///      alb.ingress.kubernetes.io/actions.web: |
    /// -      {"type": "forward", "forwardConfig": {"targetGroups": [
    /// -        {"serviceName": "web"}]}}
    /// +      {"type": "forward", "forwardConfig": {"targetGroups": [
    /// +        {"serviceName": "web", "servicePort": 80}]}}
    /// ```
    TARGET_GROUP = "alb/target-group";
}

const MAX_BODY_CHARACTERS: usize = 1024;

pub(super) fn check(text: &str, faults: &mut Faults) {
    let action = match decode_action(text) {
        Ok(action) => action,
        Err(error) => return faults.undecodable(&error),
    };
    match action.get("type").text() {
        "forward" => check_forward(&action, faults),
        "fixed-response" => check_response(&action, "fixedResponseConfig", check_fixed_response, faults),
        "redirect" => check_response(&action, "redirectConfig", check_redirect, faults),
        _ => faults.stalls(
            &ACTION_TYPE,
            format_args!("the action has no known `type`"),
            "use `forward`, `redirect` or `fixed-response`, in lower case",
        ),
    }
}

fn check_response(
    action: &Decoded,
    block: &str,
    check_limits: fn(&Decoded, &mut Faults),
    faults: &mut Faults,
) {
    let config = action.get(block);
    if config.get("statusCode").text().is_empty() {
        faults.stalls(&ACTION_TYPE, format_args!("there is no `{block}` with a `statusCode`"), "add it");
    }
    check_limits(config, faults);
}

fn check_fixed_response(config: &Decoded, faults: &mut Faults) {
    let status = config.get("statusCode").text();
    if !matches!(status.as_bytes(), [] | [b'2' | b'4' | b'5', b'0'..=b'9', b'0'..=b'9']) {
        faults.refused_by_aws(
            format_args!("the fixed status `{status}`"),
            "use three digits that start with 2, 4 or 5",
        );
    }
    let length = config.get("messageBody").text().chars().count();
    if length > MAX_BODY_CHARACTERS {
        faults.refused_by_aws(format_args!("a `messageBody` of {length} characters"), "shorten it to 1024");
    }
}

fn check_redirect(config: &Decoded, faults: &mut Faults) {
    let status = config.get("statusCode").text();
    if !matches!(status, "" | "HTTP_301" | "HTTP_302") {
        faults.refused_by_aws(format_args!("the redirect status `{status}`"), "use `HTTP_301` or `HTTP_302`");
    }
    let protocol = config.get("protocol");
    if protocol.is_set() && !matches!(protocol.text(), "HTTP" | "HTTPS" | "#{protocol}") {
        faults.refused_by_aws(
            format_args!("the redirect protocol `{}`", protocol.text()),
            "use `HTTP`, `HTTPS` or `#{protocol}`",
        );
    }
}

fn names_aws_group(holder: &Decoded) -> bool {
    holder.get("targetGroupARN").is_set() || holder.get("targetGroupName").is_set()
}

fn check_forward(action: &Decoded, faults: &mut Faults) {
    const HELP: &str = "set either `forwardConfig`, or `targetGroupARN` or `targetGroupName`";
    let config = action.get("forwardConfig");
    match (config.is_set(), names_aws_group(action)) {
        (false, false) => faults.stalls(&ACTION_TYPE, format_args!("the action forwards nowhere"), HELP),
        (true, true) => {
            faults.stalls(&ACTION_TYPE, format_args!("the action names its targets in two ways"), HELP);
        }
        (true, false) => check_forward_config(config, faults),
        (false, true) => {}
    }
}

fn check_forward_config(config: &Decoded, faults: &mut Faults) {
    let groups = config.get("targetGroups").items();
    if groups.is_empty() {
        faults.refused_by_aws(format_args!("a forward to no `targetGroups`"), "add a target group");
    }
    for (index, group) in groups.iter().enumerate() {
        check_target(group, index, faults);
        match group.get("weight").int() {
            None if groups.len() > 1 => faults.stalls(
                &TARGET_GROUP,
                format_args!("`targetGroups[{index}]` is one of several and has no `weight`"),
                "give each group a weight",
            ),
            None | Some(0..=999) => {}
            Some(weight) => {
                faults.refused_by_aws(
                    format_args!("the weight {weight} of `targetGroups[{index}]`"),
                    "use 0 to 999",
                );
            }
        }
    }
    let stickiness = config.get("targetGroupStickinessConfig");
    let seconds = stickiness.get("durationSeconds").int().unwrap_or_default();
    if stickiness.get("enabled").is_true() && !(1..=MAX_STICKY_SECONDS).contains(&seconds.into()) {
        faults.refused_by_aws(
            format_args!("stickiness of {seconds} seconds"),
            "set `durationSeconds` from 1 to 604800",
        );
    }
}

fn check_target(group: &Decoded, index: usize, faults: &mut Faults) {
    let fault = match (group.get("serviceName").is_set(), names_aws_group(group)) {
        (false, false) => "names no target",
        (true, true) => "names both a service and an AWS target group",
        (true, false) if !group.get("servicePort").is_set() => "has no `servicePort`",
        _ => return,
    };
    faults.stalls(
        &TARGET_GROUP,
        format_args!("`targetGroups[{index}]` {fault}"),
        "set either `serviceName` and `servicePort`, or `targetGroupARN` or `targetGroupName`",
    );
}
