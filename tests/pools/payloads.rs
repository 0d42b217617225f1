//! The user's own data in each entity.

use bytemuck::{Pod, Zeroable};
use tweenswarm::{
    Buffer, Follower, Followers, Handle, Path, Repeat, Snapshot, Tween, Tweens, Vec2,
};

use crate::{percent, pool_of};

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Look {
    size: f32,
    color: [u8; 4],
}

fn look(tag: u64) -> Look {
    Look { size: tag as f32, color: (tag as u32 * 77).to_le_bytes() }
}

fn sparks(count: u64) -> (Tweens<Vec2, Look>, Vec<Handle>) {
    let (mut pool, mut handles) = (Tweens::with_payload(), Vec::new());
    let spark = |tag| {
        Tween::line([tag as f32, 0.0], [tag as f32, 9.0]).duration(1.0 + (tag % 3) as f64).tag(tag)
    };
    pool.spawn_batch_with((0..count).map(|tag| (spark(tag), look(tag))), &mut handles).unwrap();
    (pool, handles)
}

#[test]
fn a_payload_stays_with_its_entity_however_that_is_moved() {
    let ((mut pool, handles), mut events) = (sparks(100), Vec::new());
    pool.remove_batch(&handles[10..30]);
    pool.set_rate(handles[1], 0.5).unwrap();
    pool.set_end_batch(&handles[40..60], [0.0, 0.0]).unwrap();
    pool.set_motion(handles[2], Tween::ray([0.0, 0.0], [1.0, 0.0])).unwrap();
    pool.stop(handles[4]);
    pool.finish(handles[5]);
    pool.step(1.0, &mut events).unwrap();
    assert_eq!(events.len(), 2 + 28);
    assert!(events.iter().all(|event| event.payload() == look(event.tag())));
    for (tag, &handle) in (0..).zip(&handles) {
        assert_eq!(pool.payload(handle), pool.contains(handle).then(|| look(tag)));
    }
    pool.for_each_batch(|batch| {
        assert!(batch.payloads().iter().copied().eq(batch.tags().iter().map(|&tag| look(tag))));
    });
}

#[test]
fn a_payload_is_changed_in_place() {
    let (mut pool, handles) = sparks(40);
    pool.remove(handles[0]);
    pool.payload_mut(handles[17]).unwrap().size -= 7.0;
    assert_eq!(pool.payload_mut(handles[0]), None);
    let wanted = [look(16), Look { size: 10.0, ..look(17) }, look(18)].map(Some);
    assert_eq!([16, 17, 18].map(|rank| pool.payload(handles[rank])), wanted);

    let (mut bare, handle) = pool_of(Tween::line(0.0, 1.0));
    assert_eq!(bare.payload_mut(handle), Some(&mut ()));
}

#[test]
fn a_payload_is_changed_by_handle_and_rolls_back() {
    let ((mut pool, handles), mut snapshot) = (sparks(3), Snapshot::new());
    pool.remove(handles[0]);
    pool.save(&mut snapshot).unwrap();
    assert!(!pool.set_payload(handles[0], look(9)));
    assert_eq!(pool.checksum(), snapshot.checksum());
    assert!(pool.set_payload(handles[1], look(9)));
    assert_eq!(
        [pool.payload(handles[1]), pool.payload(handles[2])],
        [Some(look(9)), Some(look(2))]
    );
    assert_ne!(pool.checksum(), snapshot.checksum());
    pool.restore(&snapshot).unwrap();
    assert_eq!(pool.payload(handles[1]), Some(look(1)));
}

#[test]
fn one_pass_fills_an_instance_with_a_position_an_angle_and_a_payload() {
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C)]
    struct Instance(Vec2, f32, Look);

    for count in [1, 16, 1000, 140_000] {
        let mut instances = vec![Instance::zeroed(); count];
        let (pool, _) = sparks(count as u64);
        let sample = pool.sample().instances(&mut instances, 20).values(Buffer::field(0));
        sample.angles(Buffer::field(8)).payloads(Buffer::field(12)).write().unwrap();
        for Instance(at, angle, own) in instances {
            assert_eq!((angle, own), (std::f32::consts::FRAC_PI_2, look(at.x as u64)));
        }
    }
}

#[test]
fn payloads_of_any_size_and_alignment_come_back_whole() {
    fn check<P: Pod + PartialEq + Send + Sync>() {
        let payload = |tag: u64| {
            let bytes: Vec<u8> =
                (0..size_of::<P>()).map(|byte| (tag as usize * 7 + byte) as u8).collect();
            bytemuck::pod_read_unaligned::<P>(&bytes)
        };
        let road = Path::polyline(&[[0.0, 0.0], [9.0, 0.0]]).build().unwrap();
        let (mut pool, mut tags, mut all) =
            (Followers::<Vec2, P>::with_payload(), Vec::new(), Vec::new());
        for tag in 0..600 {
            let creep = Follower::new(&road).laps(1 + tag as u32 % 2, Repeat::Restart);
            pool.spawn_with(creep.tag(tag % 9 + tag % 50 * 9), payload(tag % 9 + tag % 50 * 9))
                .unwrap();
        }
        pool.remove_tagged(10);
        pool.sample().tags(&mut tags).payloads(&mut all).write().unwrap();
        assert!(tags.len() > 500 && all.iter().copied().eq(tags.iter().map(|&tag| payload(tag))));
        let mut lent = Vec::new();
        pool.for_each_batch(|batch| lent.extend_from_slice(batch.payloads()));
        assert!(lent == all);
    }
    #[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
    #[repr(C, align(64))]
    struct Padded([u8; 64]);

    check::<u8>();
    check::<[u8; 3]>();
    check::<[u16; 7]>();
    check::<u128>();
    check::<Padded>();
    check::<[u64; 32]>();
}

#[test]
fn a_pool_with_no_payload_has_one_of_no_size() {
    let (pool, handle) = pool_of(percent());
    pool.for_each_batch(|batch| assert_eq!(batch.payloads(), [()]));
    assert_eq!(pool.payload(handle), Some(()));
    assert_eq!(pool.sample().payloads(&mut Vec::new()).write(), Ok(1));
    assert_eq!(pool.sample().after(3).payloads(&mut [(); 4]).write(), Ok(4));
}
