//! Draws the ratios as `target/performance.svg`.

use std::fmt::Write;

use anyhow::Result;
use tidegate_catalog::Entry;
use tidegate_e2e::in_repository;

const LEFT: f64 = 230.0;
const LONGEST_BAR: f64 = 560.0;
const ROW: usize = 32;

pub(crate) fn write(policies: &[Entry], in_process: &[Option<f64>], over_http: &[Option<f64>]) -> Result<()> {
    let pixels_per_unit =
        LONGEST_BAR / in_process.iter().chain(over_http).flatten().copied().fold(1.0, f64::max);
    let bottom = 60 + ROW * policies.len();
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="840" height="{}" font-family="sans-serif" font-size="12">"#,
        bottom + 24
    );
    writeln!(svg, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    writeln!(
        svg,
        r#"<text x="10" y="20" font-size="14">Median request time, as a multiple of a module that does nothing</text>"#
    )?;
    for (row, policy) in policies.iter().enumerate() {
        writeln!(
            svg,
            r#"<text x="{}" y="{}" text-anchor="end">{}</text>"#,
            LEFT - 8.0,
            76 + ROW * row,
            policy.name
        )?;
    }
    writeln!(
        svg,
        r##"<path d="M{0:.0} 54V{bottom}" stroke="#bbb"/><text x="{0:.0}" y="{1}" text-anchor="middle">1</text>"##,
        LEFT + pixels_per_unit,
        bottom + 14
    )?;
    for (series, (label, colour, ratios)) in [
        ("on policy-server, without lookups", "#1f6feb", over_http),
        ("in the test host, with lookups", "#adb5bd", in_process),
    ]
    .into_iter()
    .enumerate()
    .filter(|(_, (.., ratios))| !ratios.is_empty())
    {
        writeln!(
            svg,
            r#"<rect x="{0}" y="32" width="12" height="12" fill="{colour}"/><text x="{0}" dx="18" y="42">{label}</text>"#,
            230 + 240 * series
        )?;
        for (row, ratio) in ratios.iter().enumerate().filter_map(|(row, ratio)| Some((row, (*ratio)?))) {
            let (y, width) = (60 + ROW * row + 13 * series, ratio * pixels_per_unit);
            writeln!(svg, r#"<rect x="{LEFT}" y="{y}" width="{width:.0}" height="12" fill="{colour}"/>"#)?;
            writeln!(
                svg,
                r#"<text x="{:.0}" y="{}" font-size="11">{ratio:.2}</text>"#,
                LEFT + width + 4.0,
                y + 10
            )?;
        }
    }
    Ok(std::fs::write(in_repository("target/performance.svg"), svg + "</svg>\n")?)
}
