//! How a value of the host's targets is read and written.

use std::any::{Any, TypeId};
use std::fmt;

use super::Host;
use super::numbers::{Algebra, count_of, from_numbers, split_count, to_numbers};
use super::writes::{Chunk, Source, Writes};
use crate::{Value, Vec4};

/// How to read and write one value of a target. [`properties!`](super::properties) declares several at once.
///
/// Define each once, as a constant: two definitions are two properties, even if they reach the
/// same field. So in one timeline, move either a position or its x, and not both: neither sees what the other has done.
///
/// If a chain's own target lacks a property that it needs, the chain is dropped.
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
    Batched(&'static Getter<H, V>, &'static dyn BatchSetter<H, V>),
    /// The closure that reads and the one that writes, which may be the same. `V` is `Vec4`.
    Count([&'static (dyn Any + Sync); 2], &'static CounterAccess<H, V>),
}

/// Reads and writes an integer through a closure, which it is given with its type erased.
struct CounterAccess<H: Host, V> {
    read: fn(&dyn Any, &mut H, H::Target) -> Option<V>,
    write: WriteChunk<H, V>,
}

type WriteChunk<H, V> = fn(&dyn Any, &mut H, Chunk<'_, <H as Host>::Target, V>) -> u64;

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

    /// As [`Property::new`], with a setter that is given many values at once: in a step, all those of one kind of
    /// move. That is for a host, such as an ECS, in which finding where a property is stored costs more than writing it.
    ///
    /// ```
    /// use std::collections::HashMap;
    /// use tweenswarm::chain::{Chains, Host, Property, Writes, tween};
    ///
    /// struct Table(HashMap<&'static str, Vec<f32>>);
    /// # impl Host for Table {
    /// #     type Target = usize;
    /// #     fn exists(&self, _: usize) -> bool { true }
    /// # }
    /// const X: Property<Table, f32> = Property::batched(
    ///     &|table: &Table, row| table.0.get("x")?.get(row).copied(),
    ///     &|table: &mut Table, mut writes: Writes<Table, f32>| {
    ///         let column = table.0.entry("x").or_default();
    ///         writes.each(|row, x| Some(*column.get_mut(row)? = x));
    ///     },
    /// );
    ///
    /// let (mut table, mut tweens) = (Table([("x", vec![0.0; 3])].into()), Chains::new());
    /// tween(0).to(2.0, X, 8.0).stagger(0..3, 0.0, &mut tweens)?;
    /// tweens.step(0.5, &mut table)?;
    /// table.0.entry("x").or_default().pop();
    /// tweens.step(0.5, &mut table)?;
    /// assert_eq!((&table.0["x"], tweens.len()), (&vec![4.0, 4.0], 2));
    /// # Ok::<(), tweenswarm::chain::Error>(())
    /// ```
    pub const fn batched<G, S>(get: &'static G, set: &'static S) -> Self
    where
        G: Fn(&H, H::Target) -> Option<V> + Sync,
        S: Fn(&mut H, Writes<'_, H, V>) + Sync,
    {
        Self(Access::Batched(get, set))
    }

    pub(super) fn id(self) -> PropertyId {
        let writer: &dyn Any = match self.0 {
            Access::Field(field) => field,
            Access::Methods(_, set) => set,
            Access::Batched(_, set) => set,
            Access::Count([_, set], _) => set,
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
            Access::Methods(get, _) | Access::Batched(get, _) => get(host, target),
            Access::Count([get, _], tally) => (tally.read)(get, host, target),
        }
    }

    /// Writes one value, and returns whether the target has the property.
    #[inline]
    pub(super) fn write_one(self, host: &mut H, target: H::Target, value: V) -> bool {
        self.write(host, Chunk { targets: &[target], values: &[value], skipped: 0 }) == 0
    }

    /// Returns a bit for each target that lacks the property.
    #[inline]
    pub(super) fn write(self, host: &mut H, chunk: Chunk<'_, H::Target, V>) -> u64 {
        match self.0 {
            Access::Field(field) => field.write(host, chunk),
            Access::Methods(_, set) => set.write(host, chunk),
            Access::Count([_, set], tally) => (tally.write)(set, host, chunk),
            Access::Batched(_, set) => {
                let (count, mut failed) = (chunk.len(), 0);
                set.write(host, Writes { count, source: &mut |sink| failed = sink(chunk) });
                failed
            }
        }
    }

    /// Writes all that `source` has, which is at most `count` values.
    pub(super) fn write_all(
        self,
        host: &mut H,
        count: usize,
        source: &mut Source<'_, H::Target, V>,
    ) {
        match self.0 {
            Access::Batched(_, set) => set.write(host, Writes { count, source }),
            _ => source(&mut |chunk| self.write(host, chunk)),
        }
    }
}

impl<H: Host> Counter<H> {
    /// An integer that can be borrowed, of any type. `borrow` gives `None` if the target is gone or lacks it. A
    /// count stops at the limits of the type.
    pub const fn field<I, F>(borrow: &'static F) -> Self
    where
        I: Copy + TryFrom<i64> + TryInto<i64> + 'static,
        F: Fn(&mut H, H::Target) -> Option<&mut I> + Sync,
    {
        let tally = const {
            &CounterAccess {
                read: |borrow, host, target| {
                    Some(from_count(*borrow.downcast_ref::<F>()?(host, target)?))
                },
                write: |borrow, host, chunk| {
                    chunk.each_small(|target, value| {
                        let field = borrow.downcast_ref::<F>()?(host, target)?;
                        *field = to_count(value).unwrap_or(*field);
                        Some(())
                    })
                },
            }
        };
        Self(Property(Access::Count([borrow, borrow], tally)))
    }

    /// As [`Counter::field`], with a getter and a setter.
    ///
    /// ```
    /// use tweenswarm::chain::{Chains, Counter, tween};
    ///
    /// const SHOWN: Counter<Vec<String>> = Counter::new(
    ///     &|labels: &Vec<String>, id| labels.get(id)?.parse::<u8>().ok(),
    ///     &|labels: &mut Vec<String>, id, count: u8| Some(*labels.get_mut(id)? = count.to_string()),
    /// );
    ///
    /// let (mut labels, mut tweens) = (vec![String::from("100")], Chains::new());
    /// tween(0).count_by(4.0, SHOWN, 400).start(&mut tweens)?;
    /// tweens.step(1.0, &mut labels)?;
    /// assert_eq!(labels[0], "200");
    /// tweens.step(1.0, &mut labels)?;
    /// assert_eq!(labels[0], "255"); // the most that a `u8` holds
    /// # Ok::<(), tweenswarm::chain::Error>(())
    /// ```
    pub const fn new<I, G, S>(get: &'static G, set: &'static S) -> Self
    where
        I: Copy + TryFrom<i64> + TryInto<i64> + 'static,
        G: Fn(&H, H::Target) -> Option<I> + Sync,
        S: Fn(&mut H, H::Target, I) -> Option<()> + Sync,
    {
        let tally = const {
            &CounterAccess {
                read: |get, host, target| get.downcast_ref::<G>()?(host, target).map(from_count),
                write: |set, host, chunk| {
                    chunk.each(|target, value| match to_count(value) {
                        Some(count) => set.downcast_ref::<S>()?(host, target, count),
                        None => Some(()),
                    })
                },
            }
        };
        Self(Property(Access::Count([get, set], tally)))
    }
}

fn from_count(count: impl TryInto<i64>) -> Vec4 {
    from_numbers(&split_count(count.try_into().unwrap_or(i64::MAX) as f64))
}

/// The nearest number that the type holds.
fn to_count<I: TryFrom<i64>>(value: Vec4) -> Option<I> {
    let count = count_of(&to_numbers(value)) as i64;
    // Each integer type's limit is 0, or one of `i64`'s shifted down.
    let extreme = if count < 0 { i64::MIN } else { i64::MAX };
    let limits = (0..63).map(|shift| extreme >> shift).chain([0]);
    std::iter::once(count).chain(limits).find_map(|count| I::try_from(count).ok())
}

/// The host's closure with its type erased. A dynamic call for each row would be slow, so this and
/// [`Setter`] write many rows a call, and the closure is inlined into that loop.
trait Field<H: Host, V>: Any + Sync {
    fn read(&self, host: &mut H, target: H::Target) -> Option<V>;
    fn write(&self, host: &mut H, chunk: Chunk<'_, H::Target, V>) -> u64;
}

trait Setter<H: Host, V>: Any + Sync {
    fn write(&self, host: &mut H, chunk: Chunk<'_, H::Target, V>) -> u64;
}

trait BatchSetter<H: Host, V>: Any + Sync {
    fn write(&self, host: &mut H, writes: Writes<'_, H, V>);
}

impl<H: Host, V: Value, F> Field<H, V> for F
where
    F: Fn(&mut H, H::Target) -> Option<&mut V> + Sync + 'static,
{
    fn read(&self, host: &mut H, target: H::Target) -> Option<V> {
        self(host, target).copied()
    }

    fn write(&self, host: &mut H, chunk: Chunk<'_, H::Target, V>) -> u64 {
        chunk.each_small(|target, value| self(host, target).map(|field| *field = value))
    }
}

impl<H: Host, V: Value, F> Setter<H, V> for F
where
    F: Fn(&mut H, H::Target, V) -> Option<()> + Sync + 'static,
{
    fn write(&self, host: &mut H, chunk: Chunk<'_, H::Target, V>) -> u64 {
        chunk.each_small(|target, value| self(host, target, value))
    }
}

impl<H: Host, V: Value, F> BatchSetter<H, V> for F
where
    F: Fn(&mut H, Writes<'_, H, V>) + Sync + 'static,
{
    fn write(&self, host: &mut H, writes: Writes<'_, H, V>) {
        self(host, writes);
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
