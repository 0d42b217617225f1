//! Deciding which of a node's spans wins at each time.
//!
//! While any is playing it is the one that started last. Otherwise it is the one that ended last.

use super::score::{Beat, Child, Piece, Score, TrackSpan};
use crate::chain::Host;

impl<H: Host> Score<H> {
    /// Finds the pieces and the beats, once all the spans and leaves are there.
    pub(super) fn cut(&mut self) {
        let Self { spans, nodes, pieces, additives, leaves, beats, .. } = self;
        spans.sort_by(|one, other| {
            one.node.cmp(&other.node).then(one.times[0].total_cmp(&other.times[0]))
        });
        let (mut first, mut playing) = (0, Vec::new());
        for own in spans.chunk_by_mut(|one, next| one.node == next.node) {
            let (node, first_piece) = (&mut nodes[own[0].node as usize], pieces.len());
            cut_node(own, first as u32, &mut playing, pieces);
            (node.spans, node.pieces) = (first..first + own.len(), first_piece..pieces.len());
            first += own.len();
        }

        let leaf = |index: &u32| &leaves[*index as usize];
        additives.sort_by(|one, other| {
            leaf(one)
                .track
                .cmp(&leaf(other).track)
                .then(leaf(one).first_end.total_cmp(&leaf(other).first_end))
        });
        first = 0;
        for own in additives.chunk_by(|one, next| leaf(one).track == leaf(next).track) {
            nodes[leaf(&own[0]).track as usize].additives = first..first + own.len();
            first += own.len();
        }

        for (track, node) in (0..).zip(&*nodes).filter(|(_, node)| node.warp == 0) {
            let own = &pieces[node.pieces.clone()];
            for (rank, piece) in own.iter().enumerate() {
                let (span, until) =
                    (spans[piece.span as usize], own.get(rank + 1).map(|next| next.start));
                let times =
                    [piece.start, span.times[1].clamp(piece.start, until.unwrap_or(f64::INFINITY))];
                let whole = match span.child {
                    Child::Leaf(leaf) if times == span.times && node.additives.is_empty() => {
                        Some((leaf, [rank == 0 && span.from.is_none(), until.is_none()]))
                    }
                    _ => None,
                };
                beats.push(Beat { times, latest: 0.0, track, whole });
            }
        }
        let offsets = additives.iter().map(leaf);
        beats.extend(offsets.map(|leaf| Beat {
            times: leaf.reach,
            latest: 0.0,
            track: leaf.track,
            whole: None,
        }));
        beats.sort_by(|one, other| one.times[0].total_cmp(&other.times[0]));
        let mut latest = 0.0;
        for beat in beats {
            latest = beat.times[1].clamp(latest, f64::INFINITY);
            beat.latest = latest;
        }
    }
}

/// `spans` are in the order of their starts, and the first has the index `first`. `playing` is working memory.
fn cut_node(
    spans: &mut [TrackSpan],
    first: u32,
    playing: &mut Vec<usize>,
    pieces: &mut Vec<Piece>,
) {
    let own_pieces = pieces.len();
    let mut give = |start: f64, rank: usize| {
        if pieces[own_pieces..].last().is_some_and(|last| last.start == start) {
            pieces.pop();
        }
        let span = first + rank as u32;
        if pieces[own_pieces..].last().is_none_or(|last| last.span != span) {
            pieces.push(Piece { start, span });
        }
    };
    // The span that the next would start from. The latest to start is on top of `playing`.
    let mut owner: Option<usize> = None;
    playing.clear();
    for rank in 0..=spans.len() {
        let start = spans.get(rank).map_or(f64::INFINITY, |span| span.times[0]);
        while let Some(&top) = playing.last()
            && let end = spans[top].times[1]
            && end <= start
        {
            while playing.pop_if(|under| spans[*under].times[1] <= end).is_some() {}
            owner = Some(top);
            if let Some(&next) = playing.last() {
                give(end, next);
                // One that starts just as another ends goes on from that, as in a chain.
                owner = Some(if end == start { top } else { next });
            }
        }
        let Some(span) = spans.get_mut(rank) else { return };
        span.from = owner.map(|owner| first + owner as u32);
        give(start, rank);
        playing.push(rank);
        owner = Some(rank);
    }
}
