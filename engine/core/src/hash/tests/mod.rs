mod churn;
mod incremental;

use self::churn::{Churn, Edit};
use crate::test_games::{IDLE, SharedTally, commands};
use crate::*;

fn blake3_of(bytes: &[u8], padded_len: usize) -> [u8; 32] {
    blake3::hash(&[bytes, &vec![0; padded_len - bytes.len()]].concat()).into()
}

/// Two parts. The first has this many records of four bytes in its first pool, and the other has none.
fn with_records(state_hash: StateHash, records: u16) -> World<Churn> {
    let mut world = World::new(&Setup { state_hash, ..Churn::setup() }).unwrap();
    world.step(&[Input::command(&Edit::Resize(0, records)), Input::IDLE]);
    world
}

#[test]
fn the_flat_hash_is_blake3_of_the_padded_image() {
    for (records, len, padded_len) in [(502, 2048, 2048), (503, 2052, 8192), (4086, 16_384, 16_384)]
    {
        let world = with_records(StateHash::Flat, records);
        assert_eq!(
            (world.image().len(), world.hash().0),
            (len, blake3_of(&world.image(), padded_len))
        );
    }
}

#[test]
fn the_tree_hash_is_as_the_manual_defines_it() {
    let page = |bytes: &[u8]| blake3_of(bytes, 256);
    let root = |leaves: u32, top: &[[u8; 32]]| {
        Hash(blake3::hash(&[&leaves.to_le_bytes()[..], &[0], top.as_flattened()].concat()).into())
    };
    // The image is the first pool's count and records, 16 bytes more, and 20 of the second part.
    let leaves_of = |image: Vec<u8>| {
        let (rest, second_head) = image.split_at(image.len() - 20);
        let (records, after) = rest[4..].split_at(rest.len() - 20);
        let heads = [page(&[&rest[..4], after].concat()), page(second_head)];
        heads.into_iter().chain(records.chunks(256).map(page)).collect::<Vec<_>>()
    };
    let small = with_records(StateHash::Tree, 64);
    assert_eq!(small.hash(), root(3, &leaves_of(small.image())));

    let large = with_records(StateHash::Tree, 500);
    let leaves = leaves_of(large.image());
    let nodes = [page(leaves[..8].as_flattened()), page(leaves[8..].as_flattened())];
    assert_eq!(large.hash(), root(10, &nodes));
}

#[test]
fn the_chains_distinguish_different_inputs_from_different_state() {
    let after = |setup: &Setup, inputs: [Input; 3], records: &[MatchRecord]| {
        let mut simulation = Simulation::<SharedTally>::new(setup).unwrap();
        simulation.step(&inputs, records);
        simulation.step(&IDLE, &[]).chains
    };
    let setup = SharedTally::setup(3, 1000);
    let plain = after(&setup, IDLE, &[]);
    let differs = |other: Chains| (other.log != plain.log, other.state != plain.state);

    let noise = Input { command: Command::from_bytes(&[0xff]).unwrap(), ..Input::IDLE };
    let chat = MatchRecord::Chat { seat: Seat(0), text: "gl hf".into() };
    assert_eq!(differs(after(&setup, [noise; 3], &[])), (true, false));
    assert_eq!(differs(after(&setup, IDLE, &[chat])), (true, false));
    assert_eq!(differs(after(&Setup { seed: 8, ..setup.clone() }, IDLE, &[])), (true, false));
    assert_eq!(differs(after(&setup, commands([1, 0, 0]), &[])), (true, true));
}

#[test]
fn the_state_chain_remembers_a_difference_that_healed() {
    let last = |frames| {
        let mut simulation =
            Simulation::<SharedTally>::new(&SharedTally::setup(3, frames)).unwrap();
        [(); 3].map(|()| *simulation.step(&IDLE, &[]))[2]
    };
    assert_eq!(last(1).hash, last(2).hash);
    assert_ne!(last(1).chains.state, last(2).chains.state);
}
