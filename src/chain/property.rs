//! How a value of the host's targets is read and written.

use std::any::{Any, TypeId};
use std::fmt;

use super::Host;
use super::tag::Tag;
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

/// Every closure has a type of its own. Those of one type that capture something differ by address.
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

    /// Returns whether the target has it. `lost` is only working memory.
    pub(super) fn write_one(
        self,
        host: &mut H,
        target: H::Target,
        value: V,
        lost: &mut Vec<u32>,
    ) -> bool {
        let before = lost.len();
        self.write(host, Rows { tags: &[0], values: &[value], targets: &[target], lost });
        lost.drain(before..).count() == 0
    }

    pub(super) fn write(self, host: &mut H, rows: Rows<'_, H, V>) {
        match self.0 {
            Access::Field(field) => field.write(host, rows),
            Access::Methods(_, set) => set.write(host, rows),
        }
    }
}

/// Values on their way to the host.
pub(super) struct Rows<'a, H: Host, V> {
    pub tags: &'a [u64],
    pub values: &'a [V],
    /// Each run's target.
    pub targets: &'a [H::Target],
    /// Takes the runs whose target lacks the property.
    pub lost: &'a mut Vec<u32>,
}

impl<H: Host, V: Value> Rows<'_, H, V> {
    #[inline]
    fn each(self, mut write: impl FnMut(H::Target, V) -> Option<()>) {
        let Self { tags, values, targets, lost } = self;
        let Some(&any) = targets.first() else { return };
        for (tags, values) in tags.chunks(64).zip(values.chunks(64)) {
            // The two reads miss the cache in turn, and overlap better in loops of their own.
            let mut found = [any; 64];
            found
                .iter_mut()
                .zip(tags)
                .for_each(|(target, &tag)| *target = targets[Tag(tag).run() as usize]);
            for ((&tag, &value), target) in tags.iter().zip(values).zip(&found) {
                if !Tag(tag).is_muted() && write(*target, value).is_none() {
                    lost.push(Tag(tag).run());
                }
            }
        }
    }
}

/// These write many rows a call, so that the host's closure is inlined into the loop.
trait Field<H: Host, V>: Any + Sync {
    fn read(&self, host: &mut H, target: H::Target) -> Option<V>;
    fn write(&self, host: &mut H, rows: Rows<'_, H, V>);
}

trait Setter<H: Host, V>: Any + Sync {
    fn write(&self, host: &mut H, rows: Rows<'_, H, V>);
}

impl<H: Host, V: Value, F> Field<H, V> for F
where
    F: Fn(&mut H, H::Target) -> Option<&mut V> + Sync + 'static,
{
    fn read(&self, host: &mut H, target: H::Target) -> Option<V> {
        self(host, target).copied()
    }

    fn write(&self, host: &mut H, rows: Rows<'_, H, V>) {
        rows.each(|target, value| self(host, target).map(|field| *field = value));
    }
}

impl<H: Host, V: Value, F> Setter<H, V> for F
where
    F: Fn(&mut H, H::Target, V) -> Option<()> + Sync + 'static,
{
    fn write(&self, host: &mut H, rows: Rows<'_, H, V>) {
        rows.each(|target, value| self(host, target, value));
    }
}

// Derived, these would ask the same of `H`.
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
