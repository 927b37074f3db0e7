//! What can be told about `successCondition` and `failureCondition` from their tokens, without evaluating them.

use serde::Deserialize;

use super::tokens::Token::{self, Name, Number, Placeholder, Sign, Text, UnclosedText, Unsupported};
use super::tokens::tokens;
use crate::argo::analysis::placeholders::{Piece, pieces};
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// A condition is well formed, and uses only `result` and the functions that exist.
    ///
    /// The controller compiles a condition only when it has a measurement. If that fails, every measurement ends
    /// in an error, and the release is aborted. This is a warning, because the language grows with the
    /// controller's version.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - name: health
    /// -      successCondition: result.status = "UP"
    /// +      successCondition: result.status == "UP"
    ///        provider: {web: {url: "http://web.shop/health"}}
    /// ```
    SYNTAX = "argo/condition-syntax";

    /// A condition treats `result` as the list or the number that its provider gives.
    ///
    /// Graphite, InfluxDB, CloudWatch and a Prometheus query without `scalar()` give a list, and Datadog gives one
    /// number. With the wrong one every measurement ends in an error, and the release is aborted. This is a warning.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - name: errors
    /// -      successCondition: result < 0.01
    /// +      successCondition: result[0] < 0.01
    ///        provider: {prometheus: {query: "sum(rate(errors_total[5m]))"}}
    /// ```
    RESULT = "argo/condition-result";
}

/// What a condition may name: the controller's own names, and then those of Expr v1.17.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "result", "asFloat", "asInt", "default", "isInf", "isNaN", "isNil",
    "true", "false", "nil", "$env", "abs", "all", "any", "bitand", "bitnand", "bitnot", "bitor", "bitshl", "bitshr",
    "bitushr", "bitxor", "ceil", "concat", "count", "date", "duration", "filter", "find", "findIndex", "findLast",
    "findLastIndex", "first", "flatten", "float", "floor", "fromBase64", "fromJSON", "fromPairs", "get", "groupBy",
    "hasPrefix", "hasSuffix", "indexOf", "int", "join", "keys", "last", "lastIndexOf", "len", "lower", "map", "max",
    "mean", "median", "min", "none", "now", "one", "reduce", "repeat", "replace", "reverse", "round", "sort", "sortBy",
    "split", "splitAfter", "string", "sum", "take", "timezone", "toBase64", "toJSON", "toPairs", "trim", "trimPrefix",
    "trimSuffix", "type", "uniq", "upper", "values",
];

/// The controller refuses a condition of more than 10,000 nodes, and a node takes few tokens.
const MAX_TOKENS: usize = 50_000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Conditions<'a> {
    success_condition: &'a str,
    failure_condition: &'a str,
}

pub(super) fn check(metric: Json, at: &Path, findings: &mut Findings) {
    let Some(conditions) = metric.decode::<Conditions>(at, findings) else { return };
    let Some(shape) = Shape::of(metric.get("provider")) else { return };
    for (field, condition) in [
        ("successCondition", conditions.success_condition),
        ("failureCondition", conditions.failure_condition),
    ] {
        let tokens: Vec<_> = tokens(condition).take(MAX_TOKENS).collect();
        if tokens.contains(&Unsupported) {
            continue;
        }
        if let Some((message, help)) = syntax_slip(&tokens) {
            findings.risky(&SYNTAX, &at.field(field), message).help(help);
        } else if let Some((message, help)) = shape.slip(&tokens) {
            findings.risky(&RESULT, &at.field(field), message).help(help);
        }
    }
}

/// What is wrong, and how to repair it.
type Slip = (&'static str, &'static str);

const UNPAIRED: Slip = ("its brackets or quotes do not pair up", "close each one that is opened");
const NO_OPERAND: Slip = (
    "an operator in it lacks a value on one side",
    "write it like `result[0] >= 0.95`; a share is a fraction, with no `%`",
);
const NO_OPERATOR: Slip = (
    "two values in it have no operator between them",
    "join conditions with `&&`, `||`, `and` or `or`, and write numbers without a unit",
);
const UNKNOWN_SIGN: Slip = (
    "it holds a sign that is not an operator",
    "compare with `==`, `!=`, `<=` or `>=`, join with `&&` or `||`, and use straight quotes",
);
const UNKNOWN_NAME: Slip = (
    "it holds a name that is neither `result` nor a function",
    "call the measurement `result`, put text in quotes, and write an argument as `{{args.NAME}}`",
);

fn syntax_slip(tokens: &[Token]) -> Option<Slip> {
    if tokens.len() == MAX_TOKENS {
        return Some(("it is too long for the controller to compile", "shorten it"));
    }
    let mut closers = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).and_then(|index| tokens.get(index)).copied();
        let after = tokens.get(index + 1).copied();
        let follows_value = matches!(before, Some(Name(_) | Number | Text | Sign(")" | "]" | "}")));
        let may_follow_value = follows_value || matches!(before, Some(Placeholder | Sign("#")));
        match token {
            UnclosedText => return Some(UNPAIRED),
            Name(_) | Number | Text if follows_value => return Some(NO_OPERATOR),
            Name(_) if matches!(before, Some(Sign("." | "?." | "#"))) => {}
            // A name before a colon may be the key of a map.
            Name(name) if !NAMES.contains(&name) && after != Some(Sign(":")) => return Some(UNKNOWN_NAME),
            Sign("(") => closers.push(")"),
            Sign("[") => closers.push("]"),
            Sign("{") => closers.push("}"),
            Sign(closer @ (")" | "]" | "}")) if closers.pop() != Some(closer) => return Some(UNPAIRED),
            Sign(")" | "]" | "}" | "," | ":" | "." | "?." | "#") => {}
            Sign(sign) if !is_prefix(sign) && !is_infix(sign) => return Some(UNKNOWN_SIGN),
            Sign(_) if matches!(after, None | Some(Sign(")" | "]" | "}" | ","))) => return Some(NO_OPERAND),
            // In `not in`, the value stands before both words.
            Sign("not") if after == Some(Sign("in")) && !may_follow_value => return Some(NO_OPERAND),
            Sign(sign) if !is_prefix(sign) && !may_follow_value && before != Some(Sign("not")) => {
                return Some(NO_OPERAND);
            }
            _ => {}
        }
    }
    (!closers.is_empty()).then_some(UNPAIRED)
}

fn is_prefix(sign: &str) -> bool {
    matches!(sign, "!" | "not" | "-" | "+")
}

fn is_infix(sign: &str) -> bool {
    is_comparison(sign)
        || matches!(sign, "&&" | "||" | "and" | "or" | "*" | "/" | "%" | "**" | "^" | ".." | "?" | "??" | "|")
        || matches!(sign, "in" | "matches" | "contains" | "startsWith" | "endsWith")
}

fn is_comparison(sign: &str) -> bool {
    matches!(sign, "==" | "!=" | "<" | "<=" | ">" | ">=")
}

/// What a provider gives as `result`.
#[derive(Clone, Copy)]
enum Shape {
    Number,
    List,
    /// CloudWatch's list, each entry of which keeps its numbers in `Values`.
    Series,
    Unknown,
}

impl Shape {
    /// Returns `None` for a Job and Kayenta, which ignore conditions, and for a plugin, which may have its own language.
    fn of(provider: Json) -> Option<Self> {
        provider.members().filter(|(_, fields)| fields.is_object()).find_map(|(name, fields)| match name {
            "datadog" => Some(Self::Number),
            "graphite" | "influxdb" => Some(Self::List),
            "prometheus" if selects_series(fields.get("query").text()) => Some(Self::List),
            "cloudWatch" => Some(Self::Series),
            "prometheus" | "newRelic" | "skywalking" | "wavefront" | "web" => Some(Self::Unknown),
            _ => None,
        })
    }

    fn slip(self, tokens: &[Token]) -> Option<Slip> {
        let is_compared =
            |rest: &[Token]| matches!(rest, [Sign(sign), Number | Placeholder, ..] if is_comparison(sign));
        let mut mentions = tokens.iter().enumerate().filter(|(_, token)| **token == Name("result"));
        mentions.find_map(|(index, _)| {
            let (before, from_here) = tokens.split_at_checked(index)?;
            if matches!(before.last(), Some(Sign("." | "?." | "in"))) {
                return None;
            }
            match (self, from_here) {
                (Self::Number, [_, Sign("["), ..]) => Some((
                    "it indexes `result`, but Datadog gives one number",
                    "write `result` or `default(result, 0)`",
                )),
                (Self::List, [_, rest @ ..]) if is_compared(rest) => Some((
                    "it compares `result` with a number, but the query gives a list",
                    "compare `result[0]`",
                )),
                (Self::Series, [_, Sign("["), Number, Sign("]"), rest @ ..] | [_, rest @ ..])
                    if is_compared(rest) =>
                {
                    Some((
                        "it compares a series of CloudWatch with a number",
                        "compare `result[0].Values[0]`",
                    ))
                }
                _ => None,
            }
        })
    }
}

/// Whether a PromQL query is sure to give a list: it has a selector or a range, and nothing turns that into a number.
fn selects_series(query: &str) -> bool {
    !query.contains("scalar")
        && !query.trim_start().starts_with("{{")
        && pieces(query).any(|piece| matches!(piece, Piece::Text(text) if text.contains(['{', '['])))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::guarded("len(result) == 0 || result[0] >= .95", None)]
    #[case::predicate("all(result.values, {asFloat(.value) >= 9e-3 and # != nil})", None)]
    #[case::named_pointer("reduce(result, #acc + #, 0) < 0x1F", None)]
    #[case::negated_word("result.code not in [500, 503] && !result?.down", None)]
    #[case::operator_as_member("result.matches > 0", None)]
    #[case::map_slice_and_range("{a: 1}.a in 1..3 ? result[1:] != nil : false", None)]
    #[case::escaped_quote(r#"result == "a\"(""#, None)]
    #[case::arguments("result.p{{args.n}} {{args.operator}} 0.{{args.limit}}", None)]
    #[case::assignment("result = 1", Some(UNKNOWN_SIGN))]
    #[case::reversed("result => 1", Some(UNKNOWN_SIGN))]
    #[case::curly_quotes("result == “UP”", Some(UNKNOWN_SIGN))]
    #[case::plural("results[0] > 1", Some(UNKNOWN_NAME))]
    #[case::bare_argument("result > args.limit", Some(UNKNOWN_NAME))]
    #[case::percent("result > 95%", Some(NO_OPERAND))]
    #[case::no_left_side(">= 0.95", Some(NO_OPERAND))]
    #[case::negated_word_alone("not in [1]", Some(NO_OPERAND))]
    #[case::unit("result < 500ms", Some(NO_OPERATOR))]
    #[case::upper_case("result > 1 AND result < 2", Some(NO_OPERATOR))]
    #[case::crossed("len(result[0)] > 1", Some(UNPAIRED))]
    #[case::open_quote("result == 'UP", Some(UNPAIRED))]
    fn syntax(#[case] condition: &str, #[case] expected: Option<Slip>) {
        assert_eq!(syntax_slip(&tokens(condition).collect::<Vec<_>>()), expected);
    }
}
