//! A pool of any kind, and the calls on it as a whole.

use std::any::Any;

use tweenswarm::{Followers, Motion, Pool, Snapshot, Tweens, Vec2, Vec3, Vec4};

use crate::host::{Outcome, call, mismatch};
use crate::memory::growing_call;

pub enum AnyPool {
    Tweens1(Tweens<f32>),
    Tweens2(Tweens<Vec2>),
    Tweens3(Tweens<Vec3>),
    Tweens4(Tweens<Vec4>),
    Followers2(Followers<Vec2>),
    Followers3(Followers<Vec3>),
}

/// Evaluates an expression with the pool as its own type. It must be an `Outcome` if variants are
/// listed, since any other then fails with the message.
macro_rules! with_pool {
    ($any:expr, |$pool:ident| $body:expr) => {
        with_pool!(@match $any, $pool, $body, [Tweens1 Tweens2 Tweens3 Tweens4 Followers2 Followers3])
    };
    ($any:expr, $($variant:ident)|+ else $message:expr, |$pool:ident| $body:expr) => {
        with_pool!(@match $any, $pool, $body, [$($variant)+]
            _ => Err($crate::failure::Failure::incompatible($message)))
    };
    (@match $any:expr, $pool:ident, $body:expr, [$($variant:ident)+] $($rest:tt)*) => {
        match $any {
            $($crate::pool::AnyPool::$variant($pool) => $body,)+
            $($rest)*
        }
    };
}
pub(crate) use with_pool;

#[unsafe(no_mangle)]
extern "C" fn pool_new(follows: u32, dimensions: u32) -> f64 {
    let pool = match (follows != 0, dimensions) {
        (false, 1) => AnyPool::Tweens1(Pool::new()),
        (false, 2) => AnyPool::Tweens2(Pool::new()),
        (false, 3) => AnyPool::Tweens3(Pool::new()),
        (false, _) => AnyPool::Tweens4(Pool::new()),
        (true, 2) => AnyPool::Followers2(Pool::new()),
        (true, _) => AnyPool::Followers3(Pool::new()),
    };
    growing_call(|host| Ok(host.objects.add(pool)))
}

#[unsafe(no_mangle)]
extern "C" fn pool_size(id: usize) -> f64 {
    call(|host| with_pool!(host.objects.get(id)?, |pool| Ok(pool.len() as f64)))
}

#[unsafe(no_mangle)]
extern "C" fn pool_time(id: usize) -> f64 {
    call(|host| with_pool!(host.objects.get(id)?, |pool| Ok(pool.time())))
}

#[unsafe(no_mangle)]
extern "C" fn pool_time_scale(id: usize) -> f64 {
    call(|host| with_pool!(host.objects.get(id)?, |pool| Ok(pool.time_scale().into())))
}

#[unsafe(no_mangle)]
extern "C" fn pool_set_time_scale(id: usize, scale: f32) -> f64 {
    call(|host| {
        with_pool!(host.objects.get(id)?, |pool| pool.set_time_scale(scale))?;
        Ok(0.0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn pool_clear(id: usize) -> f64 {
    call(|host| {
        with_pool!(host.objects.get(id)?, |pool| pool.clear());
        Ok(0.0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn pool_checksum(id: usize) -> f64 {
    call(|host| {
        let checksum = with_pool!(host.objects.get(id)?, |pool| pool.checksum());
        host.replies[0].fill([checksum].into_iter())?;
        Ok(0.0)
    })
}

/// An empty snapshot that suits the pool.
#[unsafe(no_mangle)]
extern "C" fn snapshot_new(id: usize) -> f64 {
    fn like<M: Motion>(_: &Pool<M>) -> Snapshot<M> {
        Snapshot::new()
    }

    growing_call(|host| {
        with_pool!(host.objects.get(id)?, |pool| {
            let snapshot = like(pool);
            Ok(host.objects.add(snapshot))
        })
    })
}

fn as_snapshot<M: Motion + 'static>(object: &mut dyn Any) -> Outcome<&mut Snapshot<M>> {
    object.downcast_mut().ok_or_else(mismatch)
}

#[unsafe(no_mangle)]
extern "C" fn pool_save(id: usize, snapshot: usize) -> f64 {
    growing_call(|host| {
        let (pool, snapshot) = host.objects.pair(id, snapshot)?;
        with_pool!(pool, |pool| pool.save(as_snapshot(snapshot)?))?;
        Ok(0.0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn pool_restore(id: usize, snapshot: usize) -> f64 {
    growing_call(|host| {
        let (pool, snapshot) = host.objects.pair(id, snapshot)?;
        with_pool!(pool, |pool| pool.restore(as_snapshot(snapshot)?))?;
        Ok(0.0)
    })
}
