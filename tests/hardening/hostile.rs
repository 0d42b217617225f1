//! Seeded scripts with hostile numbers. The script makes the assertions.

use tweenswarm::Backend;

use crate::script::dice::{Dice, seeded_bytes};
use crate::script::{chains, pools};

/// `TWEENSWARM_SCRIPTS` runs more.
fn each_script(play: impl Fn(Dice, Backend) -> u64) {
    let count = std::env::var("TWEENSWARM_SCRIPTS").map_or(60, |count| count.parse().unwrap());
    let backends: Vec<Backend> = Backend::available().collect();
    for seed in 0..count {
        let (bytes, wildness) = (seeded_bytes(seed as u64, 6000), [4, 16, 48, 128][seed % 4]);
        println!("seed {seed}");
        play(Dice::new(&bytes, wildness), backends[seed % backends.len()]);
    }
}

#[test]
fn vector_tweens_stay_sound_and_replay_alike() {
    pools::KINDS[..4].iter().for_each(each_script);
}

#[test]
fn rotations_and_transforms_stay_sound_and_replay_alike() {
    pools::KINDS[4..6].iter().for_each(each_script);
}

#[test]
fn followers_stay_sound_and_replay_alike() {
    pools::KINDS[6..8].iter().for_each(each_script);
}

#[test]
fn shots_stay_sound_and_replay_alike() {
    pools::KINDS[8..].iter().for_each(each_script);
}

#[test]
fn chains_stay_sound_and_agree_with_scalar() {
    each_script(|dice, backend| {
        let hash = chains::play(dice, backend);
        assert_eq!(hash, chains::play(dice, Backend::Scalar));
        hash
    });
}
