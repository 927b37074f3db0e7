use rstest::rstest;

use super::parser::MAX_NESTING;
use super::{MAX_OUTPUT_BYTES, sample_host, sample_short_name};

#[rstest]
#[case::default("{{.Name}}.{{.Namespace}}.{{.Domain}}", "shop.prod.example.com")]
#[case::empty("", "")]
#[case::stray_braces("a}}b{c", "a}}b{c")]
#[case::inner_space("{{ \n.Name\t}}", "shop")]
#[case::trim_markers("a \r\n{{- .Name -}}\t b", "ashopb")]
#[case::no_trim_markers("a {{ .Name }} b", "a shop b")]
#[case::label(r#"{{index .Labels "zone"}}"#, "eu")]
#[case::absent_key(r#"a{{index .Annotations "zone"}}b"#, "ab")]
#[case::delimiter_in_a_string(r#"{{" -}}"}}"#, " -}}")]
#[case::parentheses(r#"{{( (index .Labels "zone") )}}"#, "eu")]
#[case::if_value("{{if .Name}}a{{end}}", "a")]
#[case::if_touching_a_parenthesis("{{if(.Name)}}a{{end}}", "a")]
#[case::if_empty(r#"{{if index .Labels "x"}}a{{else}}b{{end}}"#, "b")]
#[case::else_if(r#"{{if ne .Name "shop"}}a{{else if eq "eu" (index .Labels "zone")}}b{{else}}c{{end}}"#, "b")]
#[case::nested(r#"{{if eq .Name .Name}}{{if ""}}a{{else}}b{{end}}c{{end}}"#, "bc")]
fn supported(#[case] template: &str, #[case] expected: &str) {
    assert_eq!(sample_host(template).as_deref(), Some(expected));
}

#[rstest]
#[case::pipe("{{.Name | print}}")]
#[case::function(r#"{{printf "%s" .Name}}"#)]
#[case::with("{{with .Name}}{{.}}{{end}}")]
#[case::variable("{{$.Name}}")]
#[case::comment("{{/* a */}}")]
#[case::map_field("{{.Labels.zone}}")]
#[case::whole_map("{{if .Labels}}a{{end}}")]
#[case::field_of_the_other_template("{{.Tag}}")]
#[case::in_a_branch_not_taken(r#"{{if ""}}{{.Other}}{{end}}"#)]
#[case::backslash(r#"{{"a\n"}}"#)]
#[case::line_break_in_a_string("{{\"a\nb\"}}")]
#[case::raw_string("{{`a`}}")]
#[case::bare_index_operand(r#"{{if eq index .Labels "zone" "eu"}}a{{end}}"#)]
#[case::three_operands(r#"{{if eq .Name "a" "shop"}}a{{end}}"#)]
#[case::printed_comparison(r#"{{eq .Name "a"}}"#)]
#[case::touching_operands(r#"{{if eq "a""a"}}a{{end}}"#)]
#[case::field_chain("{{if eq (.Name).Name}}a{{end}}")]
#[case::left_marker_without_space("{{-.Name}}")]
#[case::right_marker_without_space("{{.Name-}}")]
#[case::empty_action("{{ }}")]
#[case::unclosed_action("{{.Name")]
#[case::unclosed_if("{{if .Name}}a")]
#[case::stray_end("a{{end}}")]
#[case::second_else("{{if .Name}}a{{else}}b{{else}}c{{end}}")]
fn unsupported(#[case] template: &str) {
    assert_eq!(sample_host(template), None);
}

#[rstest]
#[case::default("{{.Tag}}-{{.Name}}", Some("beta-shop"))]
#[case::on_the_tag(r#"{{if eq .Tag "beta"}}b{{end}}"#, Some("b"))]
#[case::no_namespace("{{.Namespace}}", None)]
#[case::no_labels(r#"{{index .Labels "zone"}}"#, None)]
fn tag_template(#[case] template: &str, #[case] expected: Option<&str>) {
    assert_eq!(sample_short_name(template).as_deref(), expected);
}

#[rstest]
#[case::at_the_limit(MAX_NESTING, true)]
#[case::one_deeper(MAX_NESTING + 1, false)]
#[case::far_deeper(100_000, false)]
fn nesting(#[case] depth: usize, #[case] is_supported: bool) {
    let ifs = "{{if .Name}}".repeat(depth) + &"{{end}}".repeat(depth);
    let parentheses = ["{{", &"(".repeat(depth), ".Name", &")".repeat(depth), "}}"].concat();
    assert_eq!([sample_host(&ifs).is_some(), sample_host(&parentheses).is_some()], [is_supported; 2]);
}

#[test]
fn long_output_is_cut_and_marked() {
    let longest = "é".repeat(MAX_OUTPUT_BYTES / 2);
    assert_eq!(sample_host(&longest).unwrap(), longest);
    assert_eq!(sample_host(&format!("{longest}a")).unwrap(), format!("{longest}…"));
}
