//! The bytes that lobby members exchange are part of the protocol.

use std::cell::RefCell;
use std::rc::Rc;

use super::*;

/// Covers the plan with its self-test script, the self-test hash, the commitments and the seed.
#[test]
fn the_messages_from_joining_to_starting_keep_their_bytes() {
    let transcript = Rc::new(RefCell::new(blake3::Hasher::new()));
    let mut network = Network::of(1, 3);
    let hasher = transcript.clone();
    network.tamper = Box::new(move |_, _, message| {
        hasher.borrow_mut().update(&message.write());
        Some(message)
    });
    (1..3).for_each(|number| network.join(local_member(number)));
    network.start();
    assert!(network.started(2).is_some());
    assert_eq!(
        transcript.borrow().finalize().to_string(),
        "4b66d2b5241595ab6895289f21684b7cf40fe42ed4af69466ab72b319fc7a96a"
    );
}
