//! The `linear()` of CSS Easing 2: straight lines between stops, as a table.

use std::fmt;
use std::sync::Arc;

use super::piece::DELAY;
use super::table::Corners;
use super::text::{Call, Short, is_blank, number};
use super::{Ease, EaseTable};
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::{MAX_EASE_OUTPUT, MAX_LINEAR_STOPS};

const A_STOP: &str = "a number and at most two percentages, as in 0.5 or 0.5 25% 75%, \
                      with commas between stops and points for decimals";
const MAX_PERCENTAGE: f64 = 1e9;

/// A stop as it was written.
struct Stop {
    output: f32,
    /// None, one or two.
    percentages: Vec<f64>,
}

/// A corner of the ease. `input` is a fraction of the lap, and may lie outside it.
#[derive(Clone, Copy, PartialEq)]
struct Corner {
    input: f64,
    output: f64,
}

pub(super) fn read(call: &Call<'_>) -> Result<Ease, Error> {
    let count = call.list().count();
    if count == 0 {
        return Err(Error::parse(call.text, "stops in the parentheses, as in linear(0, 0.8, 1)"));
    }
    in_range("the number of stops", count as f64, 1.0, MAX_LINEAR_STOPS as f64)?;
    let read = |(index, text)| Stop::read(text).map_err(|cause| cause.in_item("stop", index));
    let stops: Vec<Stop> = call.list().enumerate().map(read).collect::<Result<_, _>>()?;
    let points = points(&stops);
    if points == [0.0, 1.0].map(|end| Corner { input: end, output: end }) {
        return Ok(Ease::LINEAR);
    }
    let list: Vec<String> = stops.iter().map(Stop::to_string).collect();
    Ok(Ease::from_table(Arc::new(table(&points)?.named(format!("linear({})", list.join(", "))))))
}

impl Stop {
    fn read(text: &str) -> Result<Self, Error> {
        // Each number, and whether a % follows it. That ends a word as a space does: `1 25%75%`.
        let mut words = Vec::new();
        for part in text.split_inclusive('%') {
            let (before, numbers) = (words.len(), part.trim_end_matches('%').split(is_blank));
            words.extend(numbers.filter(|it| !it.is_empty()).take(4).map(|it| (it, false)));
            if words.len() == before || words.len() > 3 {
                return Err(Error::parse(text, A_STOP));
            }
            let last = words.len() - 1;
            words[last].1 = part.ends_with('%');
        }
        let (output, percentages) = match &words[..] {
            [(output, false), rest @ ..] | [rest @ .., (output, false)]
                if rest.iter().all(|&(_, is_percentage)| is_percentage) =>
            {
                (output, rest)
            }
            _ => return Err(Error::parse(text, A_STOP)),
        };
        let percentage = |&(text, _): &(&str, bool)| {
            in_range("the percentage", number(text)?, -MAX_PERCENTAGE, MAX_PERCENTAGE)
        };
        Ok(Self {
            output: in_range("the output", number(output)?, -MAX_EASE_OUTPUT, MAX_EASE_OUTPUT)?,
            percentages: percentages.iter().map(percentage).collect::<Result<_, _>>()?,
        })
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Short(self.output))?;
        self.percentages.iter().try_for_each(|&percentage| write!(f, " {}%", Short(percentage)))
    }
}

/// The points of one or more stops, with inputs that never fall.
///
/// With no percentage, the first stop is at 0, the last is at 1, and others are spread evenly
/// between their neighbours. An input that is less than an earlier one is raised to it.
fn points(stops: &[Stop]) -> Vec<Corner> {
    let mut points: Vec<Corner> = Vec::new();
    // The stops from this one on are still waiting for a later input to be spread up to.
    let mut unplaced = 0;
    for (index, stop) in stops.iter().enumerate() {
        let percentages: &[f64] = match &stop.percentages[..] {
            [] if index == 0 => &[0.0],
            [] if index + 1 == stops.len() => &[100.0],
            given => given,
        };
        for percentage in percentages {
            let from = points.last().map_or(percentage / 100.0, |point| point.input);
            let (to, between) =
                (from.at_least(percentage / 100.0), &stops[unplaced.min(index)..index]);
            points.extend((1..).zip(between).map(|(place, stop): (u32, _)| Corner {
                input: from + (to - from) * f64::from(place) / (between.len() + 1) as f64,
                output: stop.output.into(),
            }));
            points.push(Corner { input: to, output: stop.output.into() });
            unplaced = index + 1;
        }
    }
    points
}

/// The line that holds from `input` to the next point, as a function of any input.
///
/// At a jump that is the later line. Outside the points it is the one through the nearest two, or
/// a level one if those are a jump.
fn line_from(points: &[Corner], input: f64) -> impl Fn(f64) -> f64 {
    let passed = points.partition_point(|point| point.input <= input);
    let last = points.len() - 1;
    let (near, far) = match passed {
        0 => (points[0], points[last.min(1)]),
        _ if passed > last => (points[last], points[last.saturating_sub(1)]),
        _ => (points[passed - 1], points[passed]),
    };
    move |input| {
        let (run, rise) = (far.input - near.input, far.output - near.output);
        if run == 0.0 { near.output } else { near.output + rise * (input - near.input) / run }
    }
}

fn table(points: &[Corner]) -> Result<EaseTable, Error> {
    let most = f64::from(MAX_EASE_OUTPUT);
    let checked = |output: f64| in_range("the output beyond the outer stops", output, -most, most);
    let (mut starts, mut cubics) = (Vec::new(), Vec::new());
    let mut add = |start: f32, from: f64, to: f64| {
        starts.push(start);
        cubics.push([from as f32, (to - from) as f32, 0.0, 0.0]);
    };
    // A tween in its delay has not yet made a jump that is at the very start.
    let [first, opening] = [points[0].output, line_from(points, 0.0)(0.0)];
    if points[0].input == 0.0 && first != opening {
        add(DELAY, first, first);
    }
    let inner = points.iter().map(|point| point.input).filter(|&input| 0.0 < input && input < 1.0);
    let (mut from, mut covered) = (0.0, 0.0);
    for to in inner.chain([1.0]) {
        // A piece too narrow to hold an `f32` fraction is left out.
        if to as f32 > covered {
            let line = line_from(points, from);
            // Between two stops, only rounding could pass the limit.
            let [start, end] = [from, to].map(|input| f64::from(line(input) as f32));
            add(covered, checked(start)?, checked(end)?);
            covered = to as f32;
        }
        from = to;
    }
    let end = checked(f64::from(line_from(points, 1.0)(1.0) as f32))?;
    add(1.0, end, end);
    Ok(EaseTable::new(&starts, &cubics, Corners::At(&starts), None))
}
