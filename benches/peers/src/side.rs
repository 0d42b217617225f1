//! One library's way of doing a workload.

/// An entity's number, and what was written for it. A position has zeros after it.
pub type Row = (usize, [f32; 4]);

pub trait Side: Send {
    /// Advances time, looks for entities that have ended, and writes every value to a packed buffer.
    fn frame(&mut self, dt: f32);

    /// A frame, and then what is in the buffer.
    fn checked_frame(&mut self, dt: f32) -> Vec<Row>;
}

pub type Boxed = Box<dyn Side>;

pub fn row<const N: usize>(id: usize, numbers: [f32; N]) -> Row {
    (id, std::array::from_fn(|axis| numbers.get(axis).copied().unwrap_or(0.0)))
}
