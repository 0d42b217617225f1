//! Batches for the calls that take one handle. From JavaScript each handle would cost a `bigint`, and
//! each stale one a message.

use std::ffi::c_void;
use std::slice;

type Pointer = *mut c_void;
/// A `TwsStatus`, which is 0 if all went well.
type Status = u32;

unsafe extern "C" {
    fn tws_pool_contains(pool: Pointer, handle: u64, contains: &mut u32) -> Status;
}

/// Calls `steer` for each handle that is not stale, and counts those.
///
/// A call checks its numbers before its handle. So if there is no entity it is made with the null
/// handle, and says either that or what is wrong with the numbers.
///
/// # Safety
/// `pool` is a live pool.
unsafe fn each(
    pool: Pointer,
    handles: &[u64],
    found: &mut usize,
    steer: &dyn Fn(u64) -> Status,
) -> Status {
    *found = 0;
    for &handle in handles {
        let mut is_there = 0;
        // SAFETY: The caller vouches for the pool.
        let mut status = unsafe { tws_pool_contains(pool, handle, &mut is_there) };
        if is_there == 1 {
            status = steer(handle);
            *found += 1;
        }
        if status != 0 {
            return status;
        }
    }
    if *found == 0 { steer(0) } else { 0 }
}

/// Exports each function as `…_each`, with the first four parameters of the library's own batches.
macro_rules! batches {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {$(
        const _: () = {
            unsafe extern "C" {
                fn $name(pool: Pointer, handle: u64, $($argument: $type),*) -> Status;
            }

            #[unsafe(export_name = concat!(stringify!($name), "_each"))]
            unsafe extern "C" fn batch(
                pool: Pointer,
                handles: *const u64,
                count: usize,
                found: &mut usize,
                $($argument: $type),*
            ) -> Status {
                // SAFETY: The host promises `count` handles, and what the call on one needs.
                unsafe {
                    let handles = slice::from_raw_parts(handles, count);
                    each(pool, handles, found, &|handle| $name(pool, handle, $($argument),*))
                }
            }
        };
    )*};
}

batches! {
    tws_entity_finish(value: Pointer);
    tws_entity_forget_hits();
    tws_entity_pause();
    tws_entity_resume();
    tws_entity_seek(elapsed: f64);
    tws_entity_set_hitbox(hitbox: Pointer);
    tws_entity_set_payload(payload: Pointer);
    tws_entity_set_rate(rate: f32);
    tws_entity_stop(value: Pointer);
    tws_follower_clear_slows();
    tws_follower_renew_slow(source: u32, factor: f32, duration: f64);
    tws_follower_set_distance(distance: f32);
    tws_follower_set_speed(speed: f32);
    tws_follower_slow(factor: f32, duration: f64);
    tws_shot_bounce(normal: Pointer, restitution: f32);
    tws_shot_set_motion(def: Pointer);
    tws_tween_retarget(to: Pointer, duration: f64);
}
