//! Descent in the real window.

use gemlock_descent::{Descent, Distances, Kind, Screen, Slot, Spot, Tile, camp};

use super::{Display, recorded, repeat_until};
use crate::program::Program;

/// A floor of three rooms and no creatures, because the test reads the squad's position from the
/// replay file, which is up to a second behind.
const RULES: &str = "extends = 'standard'\ndepth.rooms.first = 3\ndepth.creatures.first = 0\nsquad.tiles_per_second = 6";
const PROFILE: &str =
    "maxdepth 13\r\nAGENT 0 cleaver jacket charm bandage - - - - -\r\nstash saber vest\r\n";

#[test]
fn a_squad_is_equipped_steered_to_the_exit_and_brought_home() {
    let gemlock = Program::new();
    gemlock.write("small.toml", RULES);
    gemlock.write("mine.txt", PROFILE);
    let (display, profile) =
        (Display::start(&gemlock), || String::from_utf8(gemlock.read("mine.txt")).unwrap());
    let mut window = display.open(
        &gemlock,
        "play --game descent --seed 1 --rules small.toml --profile mine.txt",
        "Raid",
    );
    let replay = gemlock.path("window/replays/descent-raid-seed-1.replay");
    let (key, now) = (
        |name: &str| drop(display.xdotool(&format!("key {name}"))),
        || recorded(&replay, |world| camp(world).clone()).unwrap(),
    );
    repeat_until(
        &mut window,
        &replay,
        "squad",
        || display.click_at([200.0, 28.0]),
        |world| camp(world).raid.screen == Screen::Squad,
    );
    assert_eq!(profile(), PROFILE);
    let holds_saber =
        |world: &_| camp(world).item_at(Spot::Worn(0, Slot::Hands)).unwrap().kind == Kind::Saber;
    repeat_until(
        &mut window,
        &replay,
        "saber",
        || display.drag([70.0, 586.0], [268.0, 101.0]),
        holds_saber,
    );
    let equipped = profile();
    assert!(
        equipped.contains("agent 0 saber jacket charm\n")
            && equipped.contains("stash cleaver vest\n"),
        "{equipped}"
    );

    repeat_until(
        &mut window,
        &replay,
        "depths",
        || display.click_at([70.0, 28.0]),
        |world| camp(world).raid.screen == Screen::Depths,
    );
    repeat_until(
        &mut window,
        &replay,
        "raid",
        || display.click_at([150.0, 234.0]),
        |world| camp(world).raid.is_below.get(),
    );
    let mut distances = Distances::default();
    for leg in 0.. {
        let camp = now();
        if camp.is_at(camp.raid.up) {
            break;
        }
        assert!(leg < 80, "the exit is not reached");
        distances.refresh(&camp.floor, Tile::holding(camp.raid.up));
        let path =
            std::iter::successors(Some(camp.raid.lead), |&at| Some(distances.next(at))).take(14);
        let way = path.take_while(|&at| camp.floor.joins(camp.raid.lead, at)).last().unwrap()
            - camp.raid.lead;
        let [across, down] = [(way.x, "a", "d"), (way.y, "w", "s")].map(|(along, less, more)| {
            (along.abs().to_f32() / 6.0, if along.to_f32() < 0.0 { less } else { more })
        });
        for (seconds, key) in if leg % 2 == 0 { [across, down] } else { [down, across] } {
            display.xdotool(&format!("keydown {key} sleep {seconds:.2} keyup {key}"));
        }
        let released = recorded(&replay, gemlock_core::World::<Descent>::frame).unwrap();
        repeat_until::<Descent>(
            &mut window,
            &replay,
            "rest",
            || (),
            |world| world.frame() >= released + 60,
        );
    }
    assert!(now().raid.light.round() < 410 && profile() == equipped);
    repeat_until(
        &mut window,
        &replay,
        "summary",
        || key("e"),
        |world| camp(world).raid.screen == Screen::Summary,
    );
    assert!(profile().contains("maxdepth 13\nruns 1\nextractions 1\n"));
    drop(window);

    // The replay holds its own copy of the starting profile.
    gemlock.write("mine.txt", "changed");
    let state =
        gemlock.run("replay state window/replays/descent-raid-seed-1.replay --frame 0").json();
    assert_eq!(state["home"]["kits"][0]["worn"][0]["kind"], "cleaver");
}
