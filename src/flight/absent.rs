//! Stands in for this module without the `shots` feature, when no row has orders.

mod frame;

pub(crate) use frame::Frame;

/// There are none, so a pool's table of them stays empty.
#[derive(Debug)]
pub(crate) enum Orders {}

impl Orders {
    pub fn checksum(&self) -> u64 {
        match *self {}
    }
}
