//! Calls on entities by their handles. Each returns how many of them were there.

use tweenswarm::{Error, Handle, Motion, Pool, Tweens, Value};

use crate::column::Column;
use crate::host::{Outcome, call};
use crate::pool::with_pool;

/// The core checks a call's number before it looks at the handle, so the null handle has a bad one
/// refused before anything changes, and even if there are no others.
fn count(handles: &Column, mut steer: impl FnMut(Handle) -> Result<bool, Error>) -> Outcome {
    steer(Handle::NULL)?;
    let mut found = 0.0;
    for handle in handles.handles()? {
        found += f64::from(steer(handle)?);
    }
    Ok(found)
}

/// `action` is one of `Action` in `pool.ts`.
fn apply<M: Motion>(pool: &mut Pool<M>, handles: &Column, action: u32, number: f64) -> Outcome {
    match action {
        0 => Ok(pool.remove_batch(&handles.handles()?) as f64),
        1 => count(handles, |handle| Ok(pool.pause(handle))),
        2 => count(handles, |handle| Ok(pool.resume(handle))),
        3 => count(handles, |handle| Ok(pool.finish(handle).is_some())),
        4 => count(handles, |handle| Ok(pool.stop(handle).is_some())),
        5 => count(handles, |handle| pool.seek(handle, number)),
        6 => count(handles, |handle| pool.set_rate(handle, number as f32)),
        _ => count(handles, |handle| Ok(pool.contains(handle))),
    }
}

#[unsafe(no_mangle)]
extern "C" fn pool_steer(id: usize, action: u32, number: f64) -> f64 {
    call(|host| {
        let [handles] = host.columns();
        with_pool!(host.objects.get(id)?, |pool| apply(pool, &handles, action, number))
    })
}

/// With a duration it retargets, and without one it homes.
#[unsafe(no_mangle)]
extern "C" fn pool_set_end(id: usize) -> f64 {
    fn aim<V: Value>(pool: &mut Tweens<V>, [handles, to, duration]: &[Column; 3]) -> Outcome {
        let to = to.point::<V>(0);
        match duration.number(0) {
            Some(seconds) => count(handles, |handle| pool.retarget(handle, to, seconds)),
            None => Ok(pool.set_end_batch(&handles.handles()?, to)? as f64),
        }
    }

    call(|host| {
        let columns = host.columns();
        with_pool!(host.objects.get(id)?, Tweens1 | Tweens2 | Tweens3 | Tweens4 else "an end needs tweens", |pool| {
            aim(pool, &columns)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn pool_set_distance(id: usize, distance: f32) -> f64 {
    call(|host| {
        let [handles] = host.columns();
        with_pool!(host.objects.get(id)?, Followers2 | Followers3 else "a distance needs followers", |pool| {
            count(&handles, |handle| pool.set_distance(handle, distance))
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn pool_set_speed(id: usize, speed: f32) -> f64 {
    call(|host| {
        let [handles] = host.columns();
        with_pool!(host.objects.get(id)?, Followers2 | Followers3 else "a speed needs followers", |pool| {
            count(&handles, |handle| pool.set_speed(handle, speed))
        })
    })
}
