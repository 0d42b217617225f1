//! What a step reports, and in what order.

use tweenswarm::EventKind::{Finished, Looped, Started};
use tweenswarm::{Ease, Repeat, Tweens};

use crate::{percent, pool_of, step, value_after};

#[test]
fn one_step_reports_start_laps_and_finish_in_order() {
    let tween = percent().delay(0.5).laps(3, Repeat::Accumulate);
    let events = step(&mut pool_of(tween.clone().report_start().report_laps()).0, 4.0);
    let seen: Vec<_> =
        events.iter().map(|event| (event.kind(), event.value(), event.left_over())).collect();
    assert_eq!(
        seen,
        [(Started, 0.0, 3.5), (Looped { times: 2 }, 200.0, 1.5), (Finished, 300.0, 0.5)]
    );
    assert_eq!(step(&mut pool_of(tween).0, 4.0).len(), 1, "only the finish is reported unasked");
}

#[test]
fn the_start_is_reported_once_on_the_tick_that_the_delay_ends() {
    let (mut pool, handle) = pool_of(percent().delay(0.5).report_start());
    let tick = 1.0 / f64::from(tweenswarm::TICKS_PER_SECOND);
    assert!(step(&mut pool, 0.5 - tick).is_empty());
    pool.pause(handle);
    pool.resume(handle);
    assert_eq!(step(&mut pool, tick)[0].kind(), Started);
    pool.seek(handle, -0.1).unwrap();
    assert!(step(&mut pool, 0.5).is_empty());
}

#[test]
fn events_come_in_row_order_after_those_of_finish_calls() {
    let (mut pool, eases) = (Tweens::new(), [Ease::SINE_IN, Ease::LINEAR, Ease::QUAD_IN]);
    let handles: Vec<_> = (0..99)
        .map(|i| {
            percent().duration(1.0 / (1 + i % 7) as f64).ease(eases[i % 3].clone()).tag(i as u64)
        })
        .map(|tween| pool.spawn(tween).unwrap())
        .collect();
    pool.finish(handles[50]);
    pool.finish(handles[4]);
    let mut expected = vec![50, 4];
    pool.for_each_batch(|batch| expected.extend(batch.tags()));
    assert_eq!(step(&mut pool, 1.0).iter().map(|event| event.tag()).collect::<Vec<_>>(), expected);
}

#[test]
fn respawning_with_the_time_left_over_loses_none() {
    let ((mut pool, mut handle), mut events) = (pool_of(percent().duration(0.3)), Vec::new());
    for _ in 0..1000 {
        pool.step(0.017, &mut events).unwrap();
        for event in &events {
            assert!(!pool.remove(event.handle()));
            handle = pool.spawn(percent().duration(0.3).delay(-event.left_over())).unwrap();
        }
    }
    assert_eq!(
        pool.value(handle),
        Some(value_after(percent().duration(0.3).endless(Repeat::Restart), 17.0))
    );
}

#[test]
fn a_loop_turned_back_before_its_first_step_reports_what_it_then_crosses() {
    let (mut pool, handle) = pool_of(percent().delay(-2.5).endless(Repeat::Restart).report_laps());
    pool.set_rate(handle, -1.0).unwrap();
    assert!(step(&mut pool, 0.5).is_empty());
    assert_eq!(step(&mut pool, 0.1)[0].kind(), Looped { times: 1 });
}

#[test]
fn nothing_is_dated_before_the_call_that_caused_it() {
    for speed in [0.01, 1.0] {
        let (mut pool, handle) = pool_of(percent().duration(100.0).delay(1.0).report_start());
        pool.seek(handle, 50.0).unwrap();
        pool.set_rate(handle, speed).unwrap();
        assert_eq!(step(&mut pool, 0.25)[0].left_over(), 0.25);

        let (mut pool, handle) = pool_of(percent().delay(-1.5));
        pool.set_rate(handle, speed).unwrap();
        assert_eq!(step(&mut pool, 0.25)[0].left_over(), 0.25);
    }
}
