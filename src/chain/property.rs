//! How a value of the host's targets is read and written.

use std::any::{Any, TypeId};
use std::fmt;

use super::Host;
use super::row_tag::RowTag;
use crate::Value;

/// How to read and write one value of a target.
///
/// Define each once, as a constant: two definitions are two properties, even if they reach the
/// same field. If a target lacks the property, a chain that needs it is dropped.
///
/// ```
/// use tweenswarm::Vec2;
/// use tweenswarm::chain::Property;
///
/// struct Node {
///     position: Vec2,
///     opacity: u8,
/// }
/// type Scene = Vec<Node>;
///
/// const POSITION: Property<Scene, Vec2> =
///     Property::field(&|scene: &mut Scene, id| Some(&mut scene.get_mut(id)?.position));
/// const OPACITY: Property<Scene, f32> = Property::new(
///     &|scene: &Scene, id| Some(scene.get(id)?.opacity.into()),
///     &|scene: &mut Scene, id, opacity: f32| Some(scene.get_mut(id)?.opacity = opacity.round() as u8),
/// );
/// ```
#[must_use]
pub struct Property<H: Host, V: Value>(Access<H, V>);

/// Tells properties apart: the type of the closure that writes one, and that closure's address.
///
/// The address of a constant can differ between uses, so the type is what counts for a closure that
/// captures nothing, and its address is given as 0. Closures that capture can share a type.
pub(super) type PropertyId = (TypeId, usize);

type Getter<H, V> = dyn Fn(&H, <H as Host>::Target) -> Option<V> + Sync;

enum Access<H: Host, V: Value> {
    Field(&'static dyn Field<H, V>),
    Methods(&'static Getter<H, V>, &'static dyn Setter<H, V>),
}

impl<H: Host, V: Value> Property<H, V> {
    /// A value that can be borrowed. `borrow` gives `None` if the target is gone or lacks it.
    pub const fn field<F>(borrow: &'static F) -> Self
    where
        F: Fn(&mut H, H::Target) -> Option<&mut V> + Sync,
    {
        Self(Access::Field(borrow))
    }

    /// A value behind a getter and a setter. Each gives `None` if the target is gone or lacks it.
    pub const fn new<G, S>(get: &'static G, set: &'static S) -> Self
    where
        G: Fn(&H, H::Target) -> Option<V> + Sync,
        S: Fn(&mut H, H::Target, V) -> Option<()> + Sync,
    {
        Self(Access::Methods(get, set))
    }

    pub(super) fn id(self) -> PropertyId {
        let writer: &dyn Any = match self.0 {
            Access::Field(field) => field,
            Access::Methods(_, set) => set,
        };
        (
            writer.type_id(),
            if size_of_val(writer) > 0 { std::ptr::from_ref(writer).addr() } else { 0 },
        )
    }

    pub(super) fn read(self, host: &mut H, target: H::Target) -> Option<V> {
        match self.0 {
            Access::Field(field) => field.read(host, target),
            Access::Methods(get, _) => get(host, target),
        }
    }

    /// Writes one value, and returns whether the target has the property. `lost` is working memory,
    /// and is left as it was.
    pub(super) fn write_one(
        self,
        host: &mut H,
        target: H::Target,
        value: V,
        lost: &mut Vec<u32>,
    ) -> bool {
        let before = lost.len();
        self.write(host, Writes { tags: &[0], values: &[value], targets: &[target], lost });
        lost.drain(before..).count() == 0
    }

    pub(super) fn write(self, host: &mut H, writes: Writes<'_, H, V>) {
        match self.0 {
            Access::Field(field) => field.write(host, writes),
            Access::Methods(_, set) => set.write(host, writes),
        }
    }
}

/// Values on their way to the host.
pub(super) struct Writes<'a, H: Host, V> {
    /// The [`RowTag`] of each value's row.
    pub tags: &'a [u64],
    pub values: &'a [V],
    /// Each run's target.
    pub targets: &'a [H::Target],
    /// Collects the indices of the runs whose target lacks the property.
    pub lost: &'a mut Vec<u32>,
}

impl<H: Host, V: Value> Writes<'_, H, V> {
    #[inline]
    fn each(self, mut write: impl FnMut(H::Target, V) -> Option<()>) {
        let Self { tags, values, targets, lost } = self;
        let Some(&any) = targets.first() else { return };
        for (tags, values) in tags.chunks(64).zip(values.chunks(64)) {
            // Finding a row's target misses the cache, and so does writing to that target. In a
            // loop of their own, the first misses overlap and do not hold up the writes.
            let mut found = [any; 64];
            for (target, &tag) in found.iter_mut().zip(tags) {
                *target = targets[RowTag(tag).run() as usize];
            }
            for ((&tag, &value), target) in tags.iter().zip(values).zip(&found) {
                if !RowTag(tag).is_muted() && write(*target, value).is_none() {
                    lost.push(RowTag(tag).run());
                }
            }
        }
    }
}

/// The host's closure with its type erased. A dynamic call for each row would be slow, so this and
/// [`Setter`] write many rows a call, and the closure is inlined into that loop.
trait Field<H: Host, V>: Any + Sync {
    fn read(&self, host: &mut H, target: H::Target) -> Option<V>;
    fn write(&self, host: &mut H, writes: Writes<'_, H, V>);
}

trait Setter<H: Host, V>: Any + Sync {
    fn write(&self, host: &mut H, writes: Writes<'_, H, V>);
}

impl<H: Host, V: Value, F> Field<H, V> for F
where
    F: Fn(&mut H, H::Target) -> Option<&mut V> + Sync + 'static,
{
    fn read(&self, host: &mut H, target: H::Target) -> Option<V> {
        self(host, target).copied()
    }

    fn write(&self, host: &mut H, writes: Writes<'_, H, V>) {
        writes.each(|target, value| self(host, target).map(|field| *field = value));
    }
}

impl<H: Host, V: Value, F> Setter<H, V> for F
where
    F: Fn(&mut H, H::Target, V) -> Option<()> + Sync + 'static,
{
    fn write(&self, host: &mut H, writes: Writes<'_, H, V>) {
        writes.each(|target, value| self(host, target, value));
    }
}

// Deriving these would require `H: Clone` and `H: Copy`.
impl<H: Host, V: Value> Clone for Access<H, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: Host, V: Value> Copy for Access<H, V> {}

impl<H: Host, V: Value> Clone for Property<H, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: Host, V: Value> Copy for Property<H, V> {}

impl<H: Host, V: Value> fmt::Debug for Property<H, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Property<{}>", std::any::type_name::<V>())
    }
}
