use serde_json::json;

use crate::test_games::{IDLE, SplitTally, commands};
use crate::*;

fn split_world() -> World<SplitTally> {
    World::new(&SplitTally::setup(3, 1000)).unwrap()
}

#[test]
fn a_message_arrives_thirty_frames_later_at_everyone_but_its_sender() {
    let mut world = split_world();
    let untouched = world.parts()[0].digest;
    world.step(&commands([0, 5, 0]));
    let sender = world.parts()[1].digest;
    let pending: Vec<_> = world.mail_for(PartId(2)).map(|(due, from, _)| (due, from)).collect();
    assert_eq!(pending, [(Frame(30), PartId(1))]);

    (1..30).for_each(|_| world.step(&IDLE));
    assert_eq!(world.parts()[0].digest, untouched);
    world.step(&IDLE);
    assert_ne!(world.parts()[0].digest, untouched);
    assert_eq!(world.parts()[2].digest, world.parts()[0].digest);
    assert_eq!(world.parts()[1].digest, sender);
    assert_eq!(world.mail_for(PartId(2)).count(), 0);
}

#[test]
fn events_are_those_of_the_last_step() {
    let mut world = split_world();
    world.listen();
    world.step(&commands([4, 0, 6]));
    assert_eq!(world.events(), [(Seat(0), 4), (Seat(2), 6)]);
    world.step(&IDLE);
    assert_eq!(world.events(), []);
}

#[test]
fn json_has_the_first_part_on_top_and_messages_in_flight() {
    let mut world = split_world();
    world.step(&commands([4, 0, 6]));
    let state = world.to_json();
    assert_eq!(state.pointer("/sums/0"), Some(&json!("4")));
    assert_eq!(state.pointer("/parts/1/commands/2"), Some(&json!(1)));
    let envelope = json!([{"due": 30, "from": 2, "to": 255, "message": {"amount": 6}}]);
    assert_eq!(state.pointer("/parts/1/outbox"), Some(&envelope));
}

#[test]
fn an_image_from_outside_is_checked() {
    let mut world = split_world();
    world.step(&commands([0, 0, 6]));
    let good = world.image();
    let refusal = |frame, bytes: &[u8]| world.with_image(Frame(frame), bytes).err();
    assert_eq!(refusal(1, &good), None);
    assert_eq!(refusal(1, &good[..good.len() - 1]), Some(ImageError::TooShort));
    assert_eq!(refusal(1, &[&good[..], &[0, 0]].concat()), Some(ImageError::TooLong(2)));
    let overdue = "part 2 cannot have sent what is in its outbox";
    assert_eq!(refusal(31, &good), Some(ImageError::Impossible(overdue.into())));

    let mut bad_flag = good.clone();
    bad_flag[120] = 2;
    let problem = "in over, 2 stands for none of false, true";
    assert_eq!(refusal(1, &bad_flag), Some(ImageError::Impossible(problem.into())));
}
