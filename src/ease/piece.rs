//! The cubic pieces that a table is made of, whatever its size.

/// The coefficients of 1, u, u² and u³. The *place* `u` goes from 0 to 1 across a piece.
pub(super) type Cubic = [f32; 4];

/// A lookup first stores where each lane is, as vectors, and then loads that one lane at a time. A
/// load stalls on a recent store of another width, so this many blocks are located before any is
/// evaluated. By then the first block's stores have landed.
pub(super) const CHUNK: usize = 4;

/// The start of a level piece before 0, for a table that has another value in a row's delay.
pub(super) const DELAY: f32 = -1.0;

/// The coefficients of the cubic that does over `0..=1` what the given one does over
/// `from..=from + width`.
pub(super) fn reframed([a, b, c, d]: [f64; 4], from: f64, width: f64) -> [f64; 4] {
    [
        a + (b + (c + d * from) * from) * from,
        (b + (2.0 * c + 3.0 * d * from) * from) * width,
        (c + 3.0 * d * from) * width * width,
        d * width * width * width,
    ]
}
