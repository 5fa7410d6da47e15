//! No member can choose the seed.

use super::*;
use crate::lobby::commit_reveal::{Commitment, Share};

fn draw_with(mut change: impl FnMut(usize, usize, &mut Message) + 'static) -> Network {
    let mut network = Network::of(3, 3);
    network.ready_all();
    network.tamper = Box::new(move |from, to, mut message| {
        change(from, to, &mut message);
        Some(message)
    });
    network.order(0, Order::Start).unwrap();
    network
}

#[test]
fn every_members_share_changes_the_seed() {
    let seed = |changed: usize| {
        let mut network = Network::of(3, 3);
        network.lobbies.entry(changed).and_modify(|lobby| lobby.me.entropy[0] ^= 1);
        network.start();
        network.started(1).unwrap().0.setup.seed
    };
    assert_eq!((0..4).map(seed).collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn a_host_cannot_swap_its_share() {
    let network = draw_with(|_, _, message| {
        if let Message::Shares(shares) = message {
            shares[0] = Share([7; 32]);
        }
    });
    assert_eq!((network.failure(1), network.started(1)), (Some(Failure::RiggedDraw), None));
}

#[test]
fn a_guest_reveals_nothing_unless_it_is_in_a_whole_list() {
    let changes: [fn(&mut Vec<Commitment>); 2] = [|list| list.swap(0, 1), |list| list.truncate(2)];
    for change in changes {
        let network = draw_with(move |from, to, message| match message {
            Message::Commitments(list) if to == 1 => change(list),
            Message::Reveal { .. } => assert_ne!(from, 1),
            _ => {}
        });
        assert_eq!(network.failure(1), Some(Failure::RiggedDraw));
    }
}

#[test]
fn a_host_cannot_commit_again_after_the_reveals() {
    let mut list = Vec::new();
    let network = draw_with(move |_, _, message| match message {
        Message::Commitments(first) => list.clone_from(first),
        Message::Shares(_) => *message = Message::Commitments(list.clone()),
        _ => {}
    });
    assert_eq!(network.failure(1), Some(Failure::RiggedDraw));
}

#[test]
fn guests_who_were_shown_different_tables_do_not_start() {
    let mut network = Network::of(3, 3);
    network.tamper = Box::new(|_, to, mut message| {
        if let (1, Message::Table { table, .. }) = (to, &mut message) {
            table.members_mut().for_each(|member| member.name.push('!'));
        }
        Some(message)
    });
    network.start();
    assert_eq!([0, 1, 2].map(|number| network.started(number)), [None, None, None]);
}

#[test]
fn a_guest_who_breaks_its_commitment_is_removed() {
    let network = draw_with(|from, _, message| {
        if let (2, Message::Reveal { share, .. }) = (from, message) {
            share.0[0] ^= 1;
        }
    });
    assert_eq!(network.failure(2), Some(Failure::Refused(Refusal::Misbehaved)));
    assert_eq!((network.seats(1), network.started(1)), (vec!["P0", "P1", "-"], None));
}

#[test]
fn a_guest_who_withholds_its_share_is_removed_and_the_next_draw_is_new() {
    let mut shares = Vec::new();
    let mut network = draw_with(move |from, _, message| match (from, &message) {
        (1, Message::Reveal { share, .. }) => {
            assert!(!shares.contains(share));
            shares.push(*share);
        }
        (2, Message::Reveal { .. }) => *message = Message::Wait,
        _ => {}
    });
    network.run_ms(10_000);
    assert_eq!(network.failure(2), Some(Failure::Refused(Refusal::Silent)));
    network.order(0, Order::Bot(Seat(2), Some(BotLevel::Easy))).unwrap();
    network.start();
    assert!(network.started(1).is_some());
}

#[test]
fn a_host_that_backs_out_after_the_reveals_is_noticed_even_if_it_says_nothing() {
    for instead in [Message::CancelRound, Message::Wait] {
        let mut network = draw_with(move |_, _, message| {
            if let Message::Shares(_) = message {
                *message = instead.clone();
            }
        });
        network.run_ms(20_000);
        assert_eq!(network.count(1, &Event::CalledOff { had_revealed: true }), 1);
    }
}

#[test]
fn a_host_cannot_make_a_guest_ready() {
    let mut network = Network::of(2, 2);
    network.at(0).table.members_mut().for_each(|member| member.is_ready = true);
    network.order(0, Order::Start).unwrap();
    assert_eq!((network.at(1).stage(), network.started(1)), (Stage::Open, None));
}
