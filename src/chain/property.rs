//! How a value of the host's targets is read and written.

use std::any::{Any, TypeId};
use std::fmt;

use super::Host;
use super::numbers::{Algebra, count_of, from_numbers, split_count, to_numbers};
use crate::{Value, Vec4};

/// How to read and write one value of a target. [`properties!`](super::properties) declares several at once.
///
/// Define each once, as a constant: two definitions are two properties, even if they reach the
/// same field. If a chain's own target lacks a property that it needs, the chain is dropped.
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

/// A whole number of a target, such as a score. A [`Property`] is exact only up to 16,777,216, and this is up to
/// [`MAX_COUNT`](super::MAX_COUNT).
///
/// ```
/// use tweenswarm::chain::{Chains, Counter, tween};
///
/// const SCORE: Counter<Vec<u32>> = Counter::field(&|scores: &mut Vec<u32>, id| scores.get_mut(id));
///
/// let (mut scores, mut tweens) = (vec![0], Chains::new());
/// tween(0).count_to(1.0, SCORE, 123_456_789).start(&mut tweens)?;
/// tweens.step(1.0, &mut scores)?;
/// assert_eq!(scores, [123_456_789]);
/// # Ok::<(), tweenswarm::chain::Error>(())
/// ```
#[must_use]
pub struct Counter<H: Host>(pub(super) Property<H, Vec4>);

/// Declares [properties](crate::chain::Property) and [counters](crate::chain::Counter) that are fields of a target.
///
/// It begins with how to borrow a target from the host, as an `Option`.
///
/// ```
/// use tweenswarm::Vec2;
///
/// struct Node {
///     position: Vec2,
///     score: u64,
/// }
///
/// tweenswarm::chain::properties! {
///     |nodes: Vec<Node>, id| nodes.get_mut(id);
///     POSITION: Property<Vec2> = position;
///     X: Property<f32> = position.x;
///     SCORE: Counter = score;
/// }
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! chain_properties {
    (
        |$host:ident: $host_type:ty, $id:pat_param| $target:expr;
        $($(#[$attribute:meta])* $visibility:vis $name:ident: $kind:ident $(<$value:ty>)? = $($field:tt).+;)+
    ) => {$(
        $(#[$attribute])*
        $visibility const $name: $crate::chain::$kind<$host_type $(, $value)?> =
            $crate::chain::$kind::field(&|$host: &mut $host_type, $id| {
                ::core::option::Option::Some(&mut $target?$(.$field)+)
            });
    )+};
}

/// Tells properties apart: the type of the closure that writes one, and that closure's address.
///
/// The address of a constant can differ between uses, so the type is what counts for a closure that
/// captures nothing, and its address is given as 0. Closures that capture can share a type.
pub(super) type PropertyId = (TypeId, usize);

type Getter<H, V> = dyn Fn(&H, <H as Host>::Target) -> Option<V> + Sync;

enum Access<H: Host, V: Value> {
    Field(&'static dyn Field<H, V>),
    Methods(&'static Getter<H, V>, &'static dyn Setter<H, V>),
    /// `V` is `Vec4`.
    Count(&'static (dyn Any + Sync), &'static Tally<H, V>),
}

/// Reads and writes through a closure that borrows an integer, which it is given with its type erased.
struct Tally<H: Host, V> {
    read: fn(&dyn Any, &mut H, H::Target) -> Option<V>,
    write: fn(&dyn Any, &mut H, Writes<'_, H, V>) -> u64,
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
            Access::Count(borrow, _) => borrow,
        };
        (
            writer.type_id(),
            if size_of_val(writer) > 0 { std::ptr::from_ref(writer).addr() } else { 0 },
        )
    }

    #[inline]
    pub(super) fn algebra(self) -> Algebra {
        if let Access::Count(..) = self.0 { Algebra::Count } else { Algebra::of::<V>() }
    }

    #[inline]
    pub(super) fn read(self, host: &mut H, target: H::Target) -> Option<V> {
        match self.0 {
            Access::Field(field) => field.read(host, target),
            Access::Methods(get, _) => get(host, target),
            Access::Count(borrow, tally) => (tally.read)(borrow, host, target),
        }
    }

    /// Writes one value, and returns whether the target has the property.
    #[inline]
    pub(super) fn write_one(self, host: &mut H, target: H::Target, value: V) -> bool {
        self.write(host, Writes { targets: &[target], values: &[value], skipped: 0 }) == 0
    }

    /// Returns a bit for each target that lacks the property.
    #[inline]
    pub(super) fn write(self, host: &mut H, writes: Writes<'_, H, V>) -> u64 {
        match self.0 {
            Access::Field(field) => field.write(host, writes),
            Access::Methods(_, set) => set.write(host, writes),
            Access::Count(borrow, tally) => (tally.write)(borrow, host, writes),
        }
    }
}

impl<H: Host> Counter<H> {
    /// An integer that can be borrowed, of any type. `borrow` gives `None` if the target is gone or lacks it. A
    /// number that the type cannot hold is not written.
    pub const fn field<I, F>(borrow: &'static F) -> Self
    where
        I: Copy + TryFrom<i64> + TryInto<i64> + 'static,
        F: Fn(&mut H, H::Target) -> Option<&mut I> + Sync,
    {
        let tally = const {
            &Tally {
                read: |borrow, host, target| {
                    let count = *borrow.downcast_ref::<F>()?(host, target)?;
                    Some(from_numbers(&split_count(count.try_into().unwrap_or(i64::MAX) as f64)))
                },
                write: |borrow, host, writes| {
                    writes.each(|target, value| {
                        let field = borrow.downcast_ref::<F>()?(host, target)?;
                        *field = I::try_from(count_of(&to_numbers(value)) as i64).unwrap_or(*field);
                        Some(())
                    })
                },
            }
        };
        Self(Property(Access::Count(borrow, tally)))
    }
}

/// The most values that are written in one call.
pub(super) const WRITES: usize = 64;

/// Values on their way to the host.
pub(super) struct Writes<'a, H: Host, V> {
    pub targets: &'a [H::Target],
    pub values: &'a [V],
    /// A bit for each that is not to be written.
    pub skipped: u64,
}

impl<H: Host, V: Value> Writes<'_, H, V> {
    #[inline]
    fn each(self, mut write: impl FnMut(H::Target, V) -> Option<()>) -> u64 {
        let mut failed = 0;
        let all = self.targets.iter().zip(self.values).enumerate();
        let mut write = |(bit, (&target, &value)): (usize, (&H::Target, &V))| {
            if write(target, value).is_none() {
                failed |= 1 << bit;
            }
        };
        if self.skipped == 0 {
            all.for_each(&mut write);
        } else {
            all.filter(|(bit, _)| self.skipped >> bit & 1 == 0).for_each(&mut write);
        }
        failed
    }
}

/// The host's closure with its type erased. A dynamic call for each row would be slow, so this and
/// [`Setter`] write many rows a call, and the closure is inlined into that loop.
trait Field<H: Host, V>: Any + Sync {
    fn read(&self, host: &mut H, target: H::Target) -> Option<V>;
    fn write(&self, host: &mut H, writes: Writes<'_, H, V>) -> u64;
}

trait Setter<H: Host, V>: Any + Sync {
    fn write(&self, host: &mut H, writes: Writes<'_, H, V>) -> u64;
}

impl<H: Host, V: Value, F> Field<H, V> for F
where
    F: Fn(&mut H, H::Target) -> Option<&mut V> + Sync + 'static,
{
    fn read(&self, host: &mut H, target: H::Target) -> Option<V> {
        self(host, target).copied()
    }

    fn write(&self, host: &mut H, writes: Writes<'_, H, V>) -> u64 {
        writes.each(|target, value| self(host, target).map(|field| *field = value))
    }
}

impl<H: Host, V: Value, F> Setter<H, V> for F
where
    F: Fn(&mut H, H::Target, V) -> Option<()> + Sync + 'static,
{
    fn write(&self, host: &mut H, writes: Writes<'_, H, V>) -> u64 {
        writes.each(|target, value| self(host, target, value))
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

impl<H: Host> Clone for Counter<H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: Host> Copy for Counter<H> {}

impl<H: Host, V: Value> fmt::Debug for Property<H, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Property<{}>", std::any::type_name::<V>())
    }
}

impl<H: Host> fmt::Debug for Counter<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Counter")
    }
}
