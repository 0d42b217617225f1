//! What the module keeps between calls: objects, columns and replies.

use std::any::Any;
use std::cell::RefCell;

use bytemuck::Pod;
use slab::Slab;

use crate::column::Column;
use crate::failure::Failure;

pub type Outcome<T = f64> = Result<T, Failure>;

#[derive(Default)]
pub struct Host {
    pub objects: Objects,
    pub replies: [Reply; 8],
    columns: Vec<Column>,
}

impl Host {
    /// The columns of this call, in the order in which they were pushed.
    pub fn columns<const N: usize>(&mut self) -> [Column; N] {
        let mut pushed = self.columns.drain(..);
        std::array::from_fn(|_| pushed.next().unwrap_or_default())
    }

    /// Leaves its code, message and index as replies, in UTF-16.
    fn report(&mut self, Failure { code, message, index }: Failure) -> f64 {
        self.columns.clear();
        let index = index.map_or(String::new(), |index| index.to_string());
        for (reply, text) in self.replies.iter_mut().zip([code, &message, &index]) {
            reply.0.clear();
            reply.0.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        }
        f64::NAN
    }
}

#[derive(Default)]
pub struct Objects(Slab<Box<dyn Any>>);

impl Objects {
    /// Returns its id.
    pub fn add(&mut self, object: impl Any) -> f64 {
        self.0.insert(Box::new(object)) as f64
    }

    pub fn get<T: Any>(&mut self, id: usize) -> Outcome<&mut T> {
        self.0.get_mut(id).and_then(|object| object.downcast_mut()).ok_or_else(mismatch)
    }

    /// Two objects at once, of which the second may be of any type.
    pub fn pair<T: Any>(&mut self, id: usize, other: usize) -> Outcome<(&mut T, &mut dyn Any)> {
        let [first, second] = self.0.get_disjoint_mut([id, other]).map_err(|_| mismatch())?;
        Ok((first.downcast_mut().ok_or_else(mismatch)?, &mut **second))
    }
}

/// The TypeScript rules this out first, with a message that names the two objects.
pub fn mismatch() -> Failure {
    Failure::incompatible("an id names no object of the type that the call needs")
}

/// An array for JavaScript to copy. Its memory is used again by later calls.
#[derive(Default)]
pub struct Reply(Vec<u8>);

impl Reply {
    /// Sets its length. What it then holds is left from earlier calls.
    pub fn bytes(&mut self, length: usize) -> Outcome<&mut [u8]> {
        self.0.try_reserve(length.saturating_sub(self.0.len()))?;
        self.0.resize(length, 0);
        Ok(&mut self.0)
    }

    pub fn fill<T: Pod>(&mut self, items: impl ExactSizeIterator<Item = T>) -> Outcome<()> {
        let places = self.bytes(items.len() * size_of::<T>())?.chunks_exact_mut(size_of::<T>());
        places
            .zip(items)
            .for_each(|(place, item)| place.copy_from_slice(bytemuck::bytes_of(&item)));
        Ok(())
    }

    pub fn handles(&mut self, handles: &[tweenswarm::Handle]) -> Outcome {
        self.fill(handles.iter().map(|&handle| u64::from(handle)))?;
        Ok(handles.len() as f64)
    }
}

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
}

/// Runs the body of an exported function, which must not call back into JavaScript.
pub fn call(body: impl FnOnce(&mut Host) -> Outcome) -> f64 {
    HOST.with_borrow_mut(|host| body(host).unwrap_or_else(|failure| host.report(failure)))
}

/// Adds a column to the next call, and returns the address to write it to.
#[unsafe(no_mangle)]
extern "C" fn push_column(length: usize) -> f64 {
    call(|host| {
        let mut numbers = Vec::new();
        numbers.try_reserve_exact(length)?;
        numbers.resize(length, 0.0);
        let address = numbers.as_mut_ptr().expose_provenance();
        host.columns.push(Column(numbers));
        Ok(address as f64)
    })
}

#[unsafe(no_mangle)]
extern "C" fn reply_address(index: usize) -> f64 {
    call(|host| Ok(host.replies[index].0.as_ptr().expose_provenance() as f64))
}

#[unsafe(no_mangle)]
extern "C" fn reply_length(index: usize) -> f64 {
    call(|host| Ok(host.replies[index].0.len() as f64))
}

#[unsafe(no_mangle)]
extern "C" fn release(id: usize) -> f64 {
    call(|host| Ok(host.objects.0.try_remove(id).is_some().into()))
}

#[unsafe(no_mangle)]
extern "C" fn count_objects() -> f64 {
    call(|host| Ok(host.objects.0.len() as f64))
}
