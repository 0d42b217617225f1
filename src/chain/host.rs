//! The host's side: its targets.

use std::hash::Hash;

/// Your state: a scene, a world or a plain struct. Chains are lent it for each step.
///
/// A `Vec` is a host whose targets are its indices.
///
/// ```
/// use tweenswarm::chain::Host;
///
/// struct Hud {
///     score: f32,
/// }
///
/// // It is its own only target, and never goes away.
/// impl Host for Hud {
///     type Target = ();
///     fn exists(&self, (): ()) -> bool {
///         true
///     }
/// }
/// ```
pub trait Host: 'static {
    /// Names one thing that chains can move, such as an entity or a node's key.
    type Target: Copy + Eq + Hash;

    /// Whether `target` still exists. Once it does not, its chains are dropped and run no more hooks.
    fn exists(&self, target: Self::Target) -> bool;
}

impl<T: 'static> Host for Vec<T> {
    type Target = usize;

    fn exists(&self, target: usize) -> bool {
        target < self.len()
    }
}
