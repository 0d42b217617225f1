//! A loop that only moves bytes.

use std::hint::black_box;

use fearless_simd::{Level, dispatch};

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f32; 16]);

/// The floor for a frame: reads `READ` numbers per entity and writes `WRITTEN`, with one addition
/// for each, on the widest instructions that the processor has.
pub fn stream<const READ: usize, const WRITTEN: usize>(entities: usize) -> impl FnMut() {
    let input = vec![[Line([1.0; 16]); READ]; entities.div_ceil(16)];
    let mut output = vec![[[0.5_f32; 16]; WRITTEN]; entities.div_ceil(16)];
    move || {
        dispatch!(Level::new(), _ => add_up(black_box(&input), &mut output));
        black_box(&mut output);
    }
}

#[inline(always)]
fn add_up<const READ: usize, const WRITTEN: usize>(
    input: &[[Line; READ]],
    output: &mut [[[f32; 16]; WRITTEN]],
) {
    for (block, out) in input.iter().zip(output) {
        let mut sums = [[0.0; 16]; WRITTEN];
        for (column, line) in block.iter().enumerate() {
            for (sum, x) in sums[column % WRITTEN].iter_mut().zip(line.0) {
                *sum += x;
            }
        }
        *out = sums;
        // Stops the compiler from vectorising across blocks, which would need slow gathers.
        black_box(());
    }
}
