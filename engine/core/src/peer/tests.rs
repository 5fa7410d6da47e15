use super::*;

#[test]
fn a_set_holds_only_peers_that_can_exist() {
    let peers: Peers = [0, 8, 9, 200].map(Peer).into_iter().collect();
    assert_eq!(peers.to_string(), "seat 0, the referee");
    assert_eq!(postcard::from_bytes::<Peers>(&[0xff, 0xff, 3]).unwrap().len(), MAX_PEERS);
}

#[test]
fn half_is_no_majority_and_outsiders_do_not_count() {
    let members = Peers::from(0b1111);
    assert!(Peers::from(0b0111).are_majority_of(members));
    assert!(!Peers::from(0b11_0011).are_majority_of(members));
}

#[test]
fn a_signature_holds_for_one_key_purpose_and_message() {
    let (ours, other) = (Identity::from_secret([1; 32]), Identity::from_secret([2; 32]));
    let signature = ours.sign("a result", b"seat 3 won");
    assert!(ours.key().verifies("a result", b"seat 3 won", &signature));
    assert!(!other.key().verifies("a result", b"seat 3 won", &signature));
    assert!(!ours.key().verifies("a vote", b"seat 3 won", &signature));
    assert!(!ours.key().verifies("a result", b"seat 4 won", &signature));
}

#[test]
fn a_key_reads_back_in_any_letter_case() {
    let key = Identity::from_secret([1; 32]).key();
    assert_eq!(format!(" {key}\r\n").to_uppercase().parse(), Ok(key));
    assert_eq!(key.to_string()[1..].parse::<Key>(), Err(KeyError));
}
