//! What other machines send: datagrams, lobby messages and invites.

use std::time::Duration;

use data_encoding::BASE32_NOPAD;
use gemlock_core::test_games::SplitTally;
use gemlock_core::{Key, Peer, Setup};
use gemlock_net::lobby::{Contact, Event, Lobby, LocalMember, Order, Pass, TICK};
use gemlock_net::{Options, Session, simulated_identity};
use gemlock_transport::Invite;

use crate::{edited, split_selector};

pub(crate) fn keyed_setup() -> Setup {
    let mut setup = SplitTally::setup(3, 100);
    (0..)
        .zip(&mut setup.players)
        .for_each(|(peer, player)| player.key = Some(simulated_identity(Peer(peer)).key()));
    setup
}

/// Edits one datagram of a match of three, which then plays on. The raw edits are also delivered as a
/// stream transfer.
pub(crate) fn packets(input: &[u8]) -> bool {
    let ((part, edits), setup) = (split_selector(input), keyed_setup());
    let start = |peer| {
        Session::<SplitTally>::new(
            &setup,
            simulated_identity(Peer(peer)),
            Options::default(),
            Duration::ZERO,
        )
    };
    let mut peers = [0, 1, 2].map(|peer| start(peer).expect("the setup is valid"));
    let (mut datagram, mut number, mut is_accepted) = (Vec::new(), 0, true);
    for tick in 0..part as u32 / 6 + 25 {
        for from in 0..3 {
            let _ = peers[from].submit(&tick);
            peers[from].tick(Duration::from_millis(34) * tick);
            while let Some(to) = peers[from].poll_transmit(&mut datagram) {
                if number == part {
                    let body = edited(&datagram[..datagram.len() - 4], edits);
                    let sum = crc32fast::hash(
                        &[&setup.match_id[..], &[from as u8, to.0], &body].concat(),
                    );
                    datagram = [&body[..], &sum.to_le_bytes()].concat();
                    let _ = peers[to.index()].receive_parcel(Peer(from as u8), edits);
                }
                is_accepted &= peers[to.index()].receive(Peer(from as u8), &datagram).is_ok();
                number += 1;
            }
            while peers[from].poll_final().is_some() {}
        }
    }
    is_accepted
}

/// Edits one message between a host and a guest who get ready and start a match.
pub(crate) fn lobby(input: &[u8]) -> bool {
    let ((part, edits), keys) = (split_selector(input), [Key([0; 32]), Key([1; 32])]);
    let member = |index: usize| LocalMember {
        key: keys[index],
        name: format!("P{index}"),
        host: keys[0],
        pass: Pass([1; 16]),
        roster: None,
        entropy: keys[index].0,
    };
    let host = Lobby::host::<SplitTally>(
        member(0),
        SplitTally::setup(2, 9),
        Options::default(),
        false,
        Duration::ZERO,
    );
    let guest =
        Lobby::join::<SplitTally>(member(1), [(keys[0], Contact::default())], Duration::ZERO);
    let (mut lobbies, mut number, mut starts) =
        ([host, guest].map(|lobby| lobby.expect("it is valid")), 0, 0);
    (0..2).for_each(|index| lobbies[index].connected(keys[1 - index]));
    for tick in 0..14 {
        for from in 0..2 {
            let orders =
                [(2, Order::Chat("hi".into())), (4, Order::Ready(true)), (7, Order::Start)];
            if let Some((_, order)) = orders.into_iter().find(|(at, _)| *at == tick) {
                let _ = lobbies[from].order(order);
            }
            lobbies[from].tick(TICK * tick);
            while let Some((_, message)) = lobbies[from].poll_transmit() {
                lobbies[1 - from].receive(
                    keys[from],
                    &edited(&message, if number == part % 20 { edits } else { &[] }),
                );
                number += 1;
            }
            starts += std::iter::from_fn(|| lobbies[from].poll_event())
                .filter(|event| matches!(event, Event::Start { .. }))
                .count();
        }
    }
    starts == 2
}

/// Edits an invite's decoded bytes, or its text.
pub(crate) fn invite(input: &[u8]) -> bool {
    const VALID: &str = "gemlockaicwozlnorscpyf3kk3l54kl4dzcpqvev7nxzeigdy3ovide32jr3p2aqw7ebwygvrtzmgpibudaol5u63t6hh5eaabacf3ior2haorpf4ytenzogaxdalrrhiztonbyhexqaaiap4aaaapv4qbadlnnbuqfux7y2qt5jg2vqo3ihdwjpcembhjsasijxb3gqcgnx5knbqc5nxi";
    let (part, edits) = split_selector(input);
    let mut text = edited(VALID.as_bytes(), edits);
    if part % 4 > 0 {
        let valid =
            BASE32_NOPAD.decode(VALID[7..].to_uppercase().as_bytes()).expect("it is an invite");
        let mut bytes = edited(&valid[..valid.len() - 4], edits);
        bytes.extend(&blake3::hash(&bytes).as_bytes()[..4]);
        text = format!("gemlock{}", BASE32_NOPAD.encode(&bytes)).into();
    }
    let Ok(invite) = String::from_utf8_lossy(&text).parse::<Invite>() else { return false };
    assert_eq!(invite.to_string().parse(), Ok(invite));
    true
}
