//! Draws the ratios as `target/performance.svg`.

use std::fmt::Write;

use anyhow::Result;
use tidegate_catalog::Entry;
use tidegate_e2e::in_repository;

const LEFT: f64 = 230.0;
const PIXELS_PER_UNIT: f64 = 200.0;
const ROW: usize = 32;

pub(crate) fn write(policies: &[Entry], in_process: &[Option<f64>], over_http: &[Option<f64>]) -> Result<()> {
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
    for (ratio, label) in [(1.0, "1"), (1.2, "1.2, the target")] {
        let x = LEFT + ratio * PIXELS_PER_UNIT;
        writeln!(
            svg,
            r##"<path d="M{x} 54V{bottom}" stroke="#bbb"/><text x="{}" y="{}">{label}</text>"##,
            x - 4.0,
            bottom + 14
        )?;
    }
    for (series, (label, colour, ratios)) in [
        ("on policy-server, without lookups", "#1f6feb", over_http),
        ("in the test host, with lookups", "#adb5bd", in_process),
    ]
    .into_iter()
    .enumerate()
    {
        writeln!(
            svg,
            r#"<rect x="{0}" y="32" width="12" height="12" fill="{colour}"/><text x="{0}" dx="18" y="42">{label}</text>"#,
            230 + 240 * series
        )?;
        for (row, ratio) in ratios.iter().enumerate().filter_map(|(row, ratio)| Some((row, (*ratio)?))) {
            let (y, width) = (60 + ROW * row + 13 * series, ratio * PIXELS_PER_UNIT);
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
