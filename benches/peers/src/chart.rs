//! The chart of our times beside other libraries'.

use svg::Document;
use svg::node::element::{Rectangle, Text};

use crate::workloads::Outcome;

const LEFT: f64 = 110.0;
/// The length of the slower bar of each pair.
const BAR: f64 = 360.0;
const PAIR: f64 = 50.0;

/// Each workload has a scale of its own.
pub fn chart(outcomes: &[&Outcome]) -> Document {
    let (width, height) = (780, 50.0 + PAIR * outcomes.len() as f64);
    let text = |x: f64, y: f64, words: String| {
        Text::new(words).set("x", x).set("y", y).set("fill", "#1f2328")
    };
    let mut document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"))
        .add(text(10.0, 24.0, "Nanoseconds per entity per frame, 100,000 entities on one thread. Shorter is better.".into()).set("font-weight", "bold"));
    for (place, outcome) in outcomes.iter().enumerate() {
        let (top, ours, (peer, theirs)) =
            (44.0 + PAIR * place as f64, outcome.ours[0], outcome.peers[0]);
        document = document.add(text(10.0, top + 23.0, outcome.workload.into()));
        for (y, ns, name, colour) in
            [(top, ours, "tweenswarm", "#0969da"), (top + 19.0, theirs, peer, "#afb8c1")]
        {
            let length = (BAR * ns / ours.max(theirs)).round();
            let bar =
                Rectangle::new().set("x", LEFT).set("y", y).set("width", length).set("height", 17);
            document = document.add(bar.set("fill", colour)).add(text(
                LEFT + length + 6.0,
                y + 13.0,
                format!("{ns:.2}  {name}"),
            ));
        }
    }
    document
}
