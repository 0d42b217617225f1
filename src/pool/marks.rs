//! Bringing a row's playhead up to date, with the marks that a follower passes on the way.

use crate::geometry::Mark;
use crate::kernel::{Source, Stage};
use crate::time::{Marks, Moment, Playhead};

/// As [`Playhead::catch_up`], with the marks of the row's route if it reports them.
#[inline]
pub(super) fn catch_up(
    source: Source<'_>,
    row: usize,
    playhead: &mut Playhead,
    now: f64,
    report: &mut dyn FnMut(Moment),
) -> bool {
    if playhead.notes.marks.is_none() {
        return playhead.catch_up(now, None, report);
    }
    let (ease, route) = (source.ease(row), source.route(row));
    let way = |mark: &Mark| {
        let way = route.map_or(0.0, |route| route.share(mark.distance.into()));
        if source.rows.key.has(Stage::Backwards) { 1.0 - way } else { way }
    };
    let way = |index: usize| source.mark(row, index).map_or(0.0, way);
    let mut count = route.map_or(0, |route| route.marks.len());
    // An ease that stops short of 1 never gets to the last marks, so a bisection finds how many it does reach.
    if !ease.kind.always_ends_at_one() {
        let mut reached = 0;
        while reached < count {
            let middle = reached.midpoint(count);
            if ease.first_reaches(way(middle)).is_some() {
                reached = middle + 1
            } else {
                count = middle
            }
        }
    }
    playhead.catch_up(
        now,
        Some(&Marks { count, fraction: &|index| ease.time_of(way(index)) }),
        report,
    )
}
