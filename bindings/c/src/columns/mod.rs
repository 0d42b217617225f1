//! Spawning a batch from one definition and some columns of numbers, for the JavaScript package.
//!
//! This is only in the wasm module, and not in the header. JavaScript has an array for each option, and
//! writing a whole definition for each entity would take longer than spawning it.

mod plain;

use std::{ptr, slice};

use plain::Plain;
use tweenswarm::{Handle, Pool};

use crate::entity::TwsHandle;
use crate::object::Mut;
use crate::payload::Carried;
use crate::pointer::Out;
use crate::pool::{Core, TwsPool, with};
use crate::spawn::{self, Described};
use crate::status::{Result, TwsStatus, call, list};

/// The values of one field of a definition, for each entity in turn.
#[repr(C)]
pub struct Column {
    values: *const u32,
    /// How many words of four bytes each value has.
    words: usize,
    /// The field's place in the definition.
    field: *mut u32,
}

/// # Safety
/// Each column has a value at `index`, and its field has room for one.
#[inline(never)]
unsafe fn write_fields(columns: &[Column], index: usize) {
    for &Column { values, words, field } in columns {
        // SAFETY: The caller vouches for both sides. The usual widths are copied without a call.
        unsafe {
            let value = values.add(index * words);
            match words {
                1 => ptr::copy_nonoverlapping(value, field, 1),
                2 => ptr::copy_nonoverlapping(value, field, 2),
                3 => ptr::copy_nonoverlapping(value, field, 3),
                _ => ptr::copy_nonoverlapping(value, field, words),
            }
        }
    }
}

/// The arguments of [`spawn_columns`], for which its caller vouches. The count is not 0.
struct Batch<'a> {
    def: *const u8,
    columns: &'a [Column],
    count: usize,
}

impl Batch<'_> {
    /// Reads the definition of the entity at `index`, which is below the count.
    #[inline(always)]
    fn read<M: Described, T>(&self, index: usize, read: impl FnOnce(&M::Def) -> T) -> T {
        // SAFETY: Each column has such a value. The definition is for the pool, and so for `M`, and it
        // is borrowed only between the writes to it.
        unsafe {
            write_fields(self.columns, index);
            read(&*self.def.cast())
        }
    }

    #[inline(never)]
    fn spawn<M: Described, P: Carried>(&self, pool: &mut Pool<M, P>) -> Result<Vec<Handle>> {
        spawn::all(pool, self.count, |index| {
            // Options that do not go together are a fault of the whole batch.
            self.read::<M, _>(index, M::with_payload).map_err(|cause| match cause.status {
                TwsStatus::Incompatible => cause,
                _ => cause.within(format_args!("batch item {index}")),
            })
        })
    }

    /// As [`Self::spawn`], by the short cut. It is `None` if the batch is not plain.
    #[inline(never)]
    fn spawn_plain<M: Plain>(&self, pool: &mut Pool<M>) -> Option<Result<Vec<Handle>>> {
        let is_plain =
            |column: &Column| M::FIELDS.contains(&(column.field.addr() - self.def.addr()));
        if !self.columns.iter().all(is_plain) {
            return None;
        }
        // SAFETY: As in `read`, and no column has been written yet.
        let translate = M::translator(unsafe { &*self.def.cast() })?;
        self.read::<M, _>(0, M::with_payload::<()>).ok()?;
        let motions = (0..self.count).map(|index| self.read::<M, _>(index, &translate));
        Some(list(self.count).and_then(|mut spawned| {
            pool.spawn_batch(motions, &mut spawned)?;
            Ok(spawned)
        }))
    }
}

/// Adds all `count` entities or none. Each is described by `def`, once its own value from each column
/// has been written there.
///
/// # Safety
/// `def` is a definition of this version, for the pool's kind of entity. Each of the `column_count`
/// columns has `count` values for a field of numbers in it, and `handles` has room for as many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spawn_columns(
    mut pool: Mut<TwsPool>,
    def: *const u8,
    columns: *const Column,
    column_count: usize,
    count: usize,
    handles: Out<TwsHandle>,
) -> TwsStatus {
    call(|| {
        let (pool, handles) = (pool.object("pool")?, handles.required("handles")?);
        if count == 0 {
            return Ok(());
        }
        // SAFETY: The caller vouches for the count.
        let columns = unsafe { slice::from_raw_parts(columns, column_count) };
        let batch = Batch { def, columns, count };
        let plain = match &mut pool.core {
            Core::Scalars(core) => batch.spawn_plain(&mut core.pool),
            Core::Vec2s(core) => batch.spawn_plain(&mut core.pool),
            Core::Vec3s(core) => batch.spawn_plain(&mut core.pool),
            Core::Vec4s(core) => batch.spawn_plain(&mut core.pool),
            Core::Followers2(core) => batch.spawn_plain(&mut core.pool),
            Core::Followers3(core) => batch.spawn_plain(&mut core.pool),
            _ => None,
        };
        let spawned = plain.unwrap_or_else(|| with!(any, pool, |core| batch.spawn(core)))?;
        // SAFETY: There are `count` of them, which the caller has room for.
        unsafe { handles.put_all(spawned.into_iter().map(u64::from)) }
    })
}
