//! Teams and picks.

use gemlock_core::test_games::{Hero, Squads, recorded};
use gemlock_core::{Frame, Wish, replay::Replay};

use super::*;

fn wish(text: &str) -> Wish {
    Wish::parse::<Squads>(text).unwrap()
}

fn join(network: &mut Network, number: usize, wished: &str) {
    let contacts = [(key(0), Contact::default())];
    let mut lobby = Lobby::join::<Squads>(local_member(number), contacts, network.now).unwrap();
    lobby.order(Order::Pick(wish(wished))).unwrap();
    network.lobbies.insert(number, lobby);
    network.run_ms(300);
}

/// Three players and a bot in the mode with teams.
fn squads() -> Network {
    let mut network = Network::of(1, 1);
    let (setup, options) = (Setup::new::<Squads>("teams", 4, 0).unwrap(), Options::default());
    *network.at(0) =
        Lobby::host::<Squads>(local_member(0), setup, options, false, Duration::ZERO).unwrap();
    network.order(0, Order::Bot(Seat(3), Some(BotLevel::Easy))).unwrap();
    (1..3).for_each(|number| join(&mut network, number, ""));
    network
}

fn summary(lineup: &gemlock_core::Lineup) -> String {
    let describe = |seat| {
        let hero: Hero = lineup.entrant(seat).pick("hero").unwrap();
        format!("{} {hero}", lineup.team_name(seat).unwrap_or("-"))
    };
    Seat::all(lineup.entrants().len()).map(describe).collect::<Vec<_>>().join(", ")
}

fn pick(network: &mut Network, number: usize, text: &str) -> Result<(), String> {
    network.order(number, Order::Pick(wish(text))).map_err(|error| error.to_string())
}

#[test]
fn everyone_starts_with_the_teams_and_picks_that_were_chosen_and_keeps_them_for_a_rematch() {
    let mut network = squads();
    pick(&mut network, 0, "blue").unwrap();
    pick(&mut network, 0, "medic").unwrap();
    pick(&mut network, 2, "red archer").unwrap();
    pick(&mut network, 1, "red knight").unwrap();
    network.order(0, Order::PickForBot(Seat(3), wish("archer"))).unwrap();
    let expected = "blue medic, red knight, red archer, blue archer";
    assert_eq!(summary(&network.at(1).table().lineup), expected);
    network.start();
    for number in 0..3 {
        assert_eq!(summary(&network.started(number).unwrap().0.setup.lineup), expected);
        network.at(number).finish();
    }
    (0..3).for_each(|number| network.order(number, Order::Rematch).unwrap());
    network.run_ms(1000);
    assert_eq!(summary(&network.at(2).table().lineup), expected);
}

#[test]
fn an_invalid_pick_is_refused_and_a_clash_keeps_the_match_from_starting() {
    let mut network = squads();
    assert_eq!(pick(&mut network, 1, "archer hand=sword"), Err("an archer needs a bow".into()));
    assert_eq!(network.order(1, Order::PickForBot(Seat(3), wish("red"))), Err(OrderError::NotHost));
    assert_eq!(
        network.order(0, Order::PickForBot(Seat(1), wish("red"))),
        Err(OrderError::NoBot(Seat(1)))
    );
    (1..3).for_each(|number| pick(&mut network, number, "red medic").unwrap());
    network.ready_all();
    let refusal = network.order(0, Order::Start).unwrap_err().to_string();
    assert_eq!(refusal, "the match cannot start: seat 1: a team has one medic");
    pick(&mut network, 2, "blue").unwrap();
    assert_eq!(network.order(0, Order::Start), Ok(()));
}

#[test]
fn a_new_plan_drops_what_no_longer_fits_and_tells_its_player() {
    let mut network = squads();
    network.kill(2);
    join(&mut network, 2, "blue medic");
    assert!(summary(&network.at(0).table().lineup).contains("blue medic"));
    let brawl = Setup::new::<Squads>("brawl", 3, 0).unwrap();
    network.order(0, Order::Configure(Box::new(brawl), Options::default())).unwrap();
    assert_eq!(summary(&network.at(1).table().lineup), "- knight, - archer, - medic");
    let reason = "the mode \"brawl\" has no team \"blue\"".into();
    assert_eq!(network.count(2, &Event::PickDropped { reason }), 1);
    network.start();
    assert!(network.started(2).is_some());
}

#[test]
fn a_guest_agrees_to_no_match_in_which_the_host_has_changed_its_pick_or_broken_the_rules() {
    let forged = |wishes: [&str; 4]| {
        let mut network = squads();
        let setup = network.at(0).plan().unwrap().0.clone();
        let lineup = gemlock_core::Lineup::arrange::<Squads>(&setup, &wishes.map(wish)).unwrap();
        network.tamper = Box::new(move |from, _, mut message| {
            assert!(from != 1 || !matches!(message, Message::Commit { .. }));
            if let Message::Table { table, .. } = &mut message {
                table.lineup = lineup.clone();
            }
            Some(message)
        });
        pick(&mut network, 1, "medic").unwrap();
        network.start();
        (network.started(1).is_some(), network.failure(1))
    };
    assert_eq!(forged(["", "knight", "", ""]), (false, None));
    assert_eq!(forged(["red medic", "red medic", "", ""]), (false, Some(Failure::BadHost)));
}

#[test]
fn a_pick_that_crosses_the_start_calls_it_off_and_counts() {
    let mut network = squads();
    network.ready_all();
    network.at(1).order(Order::Pick(wish("knight"))).unwrap();
    network.order(0, Order::Start).unwrap();
    assert_eq!((network.at(0).stage(), network.started(1)), (Stage::Open, None));
    network.order(0, Order::Start).unwrap();
    assert!(
        summary(&network.started(1).unwrap().0.setup.lineup).starts_with("red knight, blue knight")
    );
}

#[test]
fn a_resumed_match_keeps_its_lineup() {
    let setup = Setup::new::<Squads>("teams", 2, 5).unwrap();
    let setup = setup.with_lineup::<Squads>(&[wish("blue medic")]).unwrap();
    let replay = Replay::from_bytes(recorded::<Squads>(&setup, 9, &[])).unwrap();
    let prefix = InputPrefix::of::<Squads>(&replay, Frame(9)).unwrap();
    let (me, options, mut network) = (local_member(0), Options::default(), Network::of(1, 1));
    *network.at(0) =
        Lobby::host_resumed::<Squads>(me, setup.clone(), prefix, options, false, Duration::ZERO)
            .unwrap();
    assert_eq!(
        pick(&mut network, 0, "knight"),
        Err("a resumed match keeps its teams and picks".into())
    );
    network.start();
    assert_eq!(network.started(0).unwrap().0.setup.lineup, setup.lineup);
}

#[test]
fn bots_pick_what_their_team_lacks() {
    use gemlock_core::{PickSlot, Team};
    let setup = Setup::new::<Squads>("teams", 6, 0).unwrap();
    let bots: Vec<_> = Seat::all(6).skip(1).collect();
    for seed in 0..20 {
        let mut wishes = vec![Wish::default(); 6];
        let seeded = Setup { seed, ..setup.clone() };
        vary_picks(&seeded, &[PickSlot::of::<Hero>("hero")], &bots, &mut wishes);
        let lineup = setup.clone().with_lineup::<Squads>(&wishes).unwrap().lineup;
        for team in [Team(0), Team(1)] {
            let heroes = lineup.members(team).map(|seat| lineup.entrant(seat).option("hero"));
            assert_eq!(heroes.collect::<BTreeSet<_>>().len(), 3, "seed {seed}");
        }
    }
}
