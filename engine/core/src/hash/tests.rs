use crate::test_games::{IDLE, SharedTally, SplitTally, commands};
use crate::*;

#[test]
fn the_hash_is_blake3_of_the_padded_image() {
    let expected = |bytes: &[u8]| Hash(blake3::hash(bytes).into());
    assert_eq!(hash_image(&[7; 2048]), expected(&[7; 2048]));
    assert_eq!(hash_image(&[7; 2049]), expected(&[&[7; 2049][..], &[0; 6143]].concat()));
    assert_eq!(hash_image(&[7; 16_384]), expected(&[7; 16_384]));

    let mut simulation = Simulation::<SplitTally>::new(&SplitTally::setup(3, 1000)).unwrap();
    for inputs in [IDLE, commands([1, 0, 0]), IDLE, IDLE, commands([0, 2, 0])] {
        let hash = simulation.step(&inputs, &[]).hash;
        assert_eq!(hash, hash_image(&simulation.world().image()));
    }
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
