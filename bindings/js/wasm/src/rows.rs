//! Moving numbers between the packed arrays of JavaScript and the fields of the library's structs.

/// The first row, and the bytes from one to the next.
struct Rows(*mut u32, usize);

/// # Safety
/// As for `copy_rows`.
#[inline(always)]
unsafe fn copy(from: Rows, to: Rows, words: usize, count: usize) {
    for row in 0..count {
        // SAFETY: The caller vouches for both rows.
        unsafe {
            let (source, target) = (from.0.byte_add(row * from.1), to.0.byte_add(row * to.1));
            for word in 0..words {
                target.add(word).write(source.add(word).read());
            }
        }
    }
}

/// Copies `words` times four bytes from each of `count` rows to each of as many. Strides are in bytes.
///
/// # Safety
/// Both sides have that many rows, which are aligned to four bytes and initialised where they are read.
#[unsafe(no_mangle)]
unsafe extern "C" fn copy_rows(
    from: *const u32,
    from_stride: usize,
    to: *mut u32,
    to_stride: usize,
    words: usize,
    count: usize,
) {
    let (from, to) = (Rows(from.cast_mut(), from_stride), Rows(to, to_stride));
    // The usual widths each get a loop in which the width is a constant.
    // SAFETY: The caller vouches for the rows.
    unsafe {
        match words {
            1 => copy(from, to, 1, count),
            2 => copy(from, to, 2, count),
            3 => copy(from, to, 3, count),
            _ => copy(from, to, words, count),
        }
    }
}
