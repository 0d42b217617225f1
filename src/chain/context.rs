//! What a hook is given.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::action::{Hook, HookCall};
use super::{ChainHandle, Chains, Host};

/// What a hook is given. Its fields are public so that the host and the chains can be borrowed at once.
///
/// ```
/// use tweenswarm::chain::{Chains, Context, tween};
///
/// let (mut lives, mut tweens) = (vec![3], Chains::new());
/// let lose_a_life = tween(0).delay(1.0).call(|cx: Context<Vec<u8>>| {
///     cx.host[cx.target] -= 1;
///     if cx.host[cx.target] == 0 {
///         cx.chains.stop(cx.handle);
///     }
/// });
/// lose_a_life.union().repeat_forever().start(&mut tweens)?;
/// tweens.step(60.0, &mut lives)?;
/// assert!(lives == [0] && tweens.is_empty());
/// # Ok::<(), tweenswarm::chain::Error>(())
/// ```
#[non_exhaustive]
pub struct Context<'a, H: Host> {
    /// The host.
    pub host: &'a mut H,
    /// All the chains, to start and steer any of them, the hook's own included.
    pub chains: &'a mut Chains<H>,
    /// The chain or the timeline that the hook is in.
    pub handle: ChainHandle,
    /// The target of the action that the hook is on.
    pub target: H::Target,
    /// How much of the action's time has gone, from 0 to 1, before any ease. An endless one stays at 0
    /// until it is told to finish.
    pub fraction: f32,
    /// Whether a [timeline](super::Timeline) is crossing the hook backwards. In a chain it never is.
    pub is_heading_back: bool,
}

/// A user's hook as it is stored.
pub(super) fn stored<H: Host>(hook: impl Fn(Context<'_, H>) + Send + Sync + 'static) -> Hook<H> {
    Arc::new(move |host: &mut H, chains: &mut dyn Any, call: HookCall<H::Target>| {
        let chains = chains.downcast_mut().expect("a `Hook<H>` is run only by a `Chains<H>`");
        let HookCall { handle, target, fraction, is_heading_back } = call;
        hook(Context { host, chains, handle, target, fraction, is_heading_back });
    })
}

impl<H: Host> fmt::Debug for Context<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("handle", &self.handle)
            .field("fraction", &self.fraction)
            .finish_non_exhaustive()
    }
}
