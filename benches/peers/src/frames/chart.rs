//! The chart of whole frames.

use svg::Document;
use svg::node::element::{Line, Rectangle, Text};

use super::Outcome;

const WIDTH: f64 = 780.0;
/// The ends of the scale.
const LEFT: f64 = 360.0;
const RIGHT: f64 = 725.0;
/// Where the first workload begins.
const TOP: f64 = 76.0;
/// From one bar to the next, and the extra space after a workload.
const ROW: f64 = 18.0;
const GAP: f64 = 14.0;

const INK: &str = "#1f2328";
const FAINT_INK: &str = "#59636e";
const GRID: &str = "#e4e8ec";
const WIN: &str = "#0969da";
const LOSS: &str = "#d4690f";

fn text(x: f64, y: f64, words: impl Into<String>, colour: &str) -> Text {
    Text::new(words).set("x", x).set("y", y).set("fill", colour)
}

fn with_commas(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

/// With at least two significant digits.
fn ratio_label(ratio: f64) -> String {
    let decimals = (1.0 - ratio.log10().floor()).max(2.0) as usize;
    format!("{ratio:.decimals$}×")
}

/// A bar for each outcome, from a line at 1. The outcomes of a workload must be next to each other.
///
/// The scale is logarithmic, so that half as fast looks as bad as twice as fast looks good. The
/// chart has a background of its own, and so reads the same on a dark page.
pub fn chart(outcomes: &[Outcome]) -> Document {
    let workloads: Vec<&[Outcome]> =
        outcomes.chunk_by(|a, b| a.workload.name == b.workload.name).collect();
    let height_of = |rows: &[Outcome]| ROW * rows.len().max(2) as f64 + GAP;
    let bottom = TOP + workloads.iter().map(|rows| height_of(rows)).sum::<f64>() - GAP / 2.0;
    let height = bottom + 30.0;

    let ratios = || outcomes.iter().map(Outcome::times_faster);
    let (least, most) = (ratios().fold(0.5, f64::min), ratios().fold(2.0, f64::max));
    let x_of = |ratio: f64| (LEFT + (RIGHT - LEFT) * (ratio / least).log(most / least)).round();
    let upright = |x: f64, colour: &str| {
        let line = Line::new().set("x1", x).set("x2", x).set("stroke", colour);
        line.set("y1", TOP - GAP / 2.0).set("y2", bottom)
    };

    let threads = match outcomes.first().map_or(1, |outcome| outcome.threads) {
        1 => "on one thread".into(),
        threads => format!("with {threads} threads against its one"),
    };
    let title = format!("Whole frames: times faster than a plain loop, {threads}");
    let mut document = Document::new()
        .set("viewBox", (0, 0, WIDTH, height))
        .set("width", WIDTH)
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .add(Rectangle::new().set("width", WIDTH).set("height", height).set("fill", "white"))
        .add(text(10.0, 24.0, title, INK).set("font-weight", "bold"))
        .add(text(LEFT - 65.0, TOP - 16.0, "Entities", FAINT_INK).set("text-anchor", "end"))
        .add(text(x_of(1.0) - 8.0, TOP - 16.0, "← slower", LOSS).set("text-anchor", "end"))
        .add(text(x_of(1.0) + 8.0, TOP - 16.0, "faster →", WIN));

    let mut ticks = vec![0.001, 0.01, 0.1, 1.0, 10.0, 100.0];
    if most / least < 200.0 {
        ticks.extend([0.02, 0.05, 0.2, 0.5, 2.0, 5.0, 20.0, 50.0]);
    }
    for tick in ticks.into_iter().filter(|tick| (least..=most).contains(tick)) {
        let label = text(x_of(tick), bottom + 16.0, format!("{tick}×"), FAINT_INK);
        document = document.add(upright(x_of(tick), GRID)).add(label.set("text-anchor", "middle"));
    }

    let mut top = TOP;
    for rows in workloads {
        let workload = rows[0].workload;
        document = document
            .add(text(10.0, top + 12.0, workload.name, INK).set("font-weight", "bold"))
            .add(text(10.0, top + ROW + 12.0, workload.summary, FAINT_INK).set("font-size", 12));
        for (row, outcome) in rows.iter().enumerate() {
            let (y, ratio) = (top + ROW * row as f64, outcome.times_faster());
            let (base, tip) = (x_of(1.0), x_of(ratio));
            let (colour, label_x, anchor) =
                if ratio >= 1.0 { (WIN, tip + 5.0, "start") } else { (LOSS, tip - 5.0, "end") };
            let size = text(LEFT - 65.0, y + 12.0, with_commas(outcome.entities), FAINT_INK);
            let bar = Rectangle::new().set("x", base.min(tip)).set("y", y).set("fill", colour);
            document = document
                .add(size.set("text-anchor", "end"))
                .add(bar.set("width", (tip - base).abs()).set("height", ROW - 3.0))
                .add(text(label_x, y + 12.0, ratio_label(ratio), INK).set("text-anchor", anchor));
        }
        top += height_of(rows);
    }
    document.add(upright(x_of(1.0), INK).set("stroke-width", 1.5))
}
