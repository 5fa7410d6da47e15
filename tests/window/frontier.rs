//! Kingdom Frontier in the real window.

use gemlock_core::{Seat, World};
use gemlock_frontier::state::{Lord, Phase};
use gemlock_frontier::{Cell, Frontier, Piece, Place, lord};

use super::{Display, recorded, repeat_until};
use crate::program::Program;

/// A cell's centre in the window. A board of `side` by `side` cells fills 640 pixels, with a rim of
/// 0.15 cells.
fn pixel(cell: Cell, side: f32) -> [f32; 2] {
    [(320.0, cell.x), (64.0, cell.y)]
        .map(|(start, index)| start + (f32::from(index) + 0.65) * 640.0 / (side + 0.3))
}

/// Two workshop cells whose pieces can be merged.
fn pair(lord: &Lord) -> Option<[Cell; 2]> {
    lord.slots().find_map(|(from, held)| {
        Some([from, lord.slots().find(|&(to, met)| to != from && held.merges_with(met))?.0])
    })
}

fn own(world: &World<Frontier>) -> &Lord {
    lord(world, Seat(0))
}

#[test]
fn a_level_is_won_and_two_pieces_are_merged_and_a_kill_loses_only_the_next_level() {
    let gemlock = Program::new();
    let display = Display::start(&gemlock);
    let mut window = display.open(&gemlock, "play --game frontier --seed 1", "Campaign");
    let replay = gemlock.path("window/replays/frontier-campaign-seed-1.replay");
    let now = || recorded(&replay, |world| own(world).clone()).unwrap();
    let enter = || {
        // The first node of the map, and then its Start button.
        for at in [[239.0, 343.0], [640.0, 557.0]] {
            display.click_at(at);
            display.xdotool("sleep 0.4");
        }
    };
    repeat_until(&mut window, &replay, "level", enter, |world| {
        own(world).level.phase == Phase::Waiting
    });
    while let before = now()
        && before.level.is_running()
    {
        let swords = |&swap: &[Cell; 2]| {
            before.board.after(swap).groups().filter(|&(_, piece, _)| piece == Piece::Sword).count()
        };
        let [from, to] =
            before.board.moves().max_by_key(swords).unwrap().map(|cell| pixel(cell, 7.0));
        repeat_until(
            &mut window,
            &replay,
            "swap",
            || display.drag(from, to),
            |world| own(world).board != before.board,
        );
        repeat_until(
            &mut window,
            &replay,
            "rest",
            || (),
            |world| {
                matches!(own(world).level.phase.get(), Phase::Waiting | Phase::Won | Phase::Lost)
            },
        );
    }
    assert_eq!(now().level.phase, Phase::Won);
    repeat_until(
        &mut window,
        &replay,
        "map",
        || display.click_at([640.0, 462.0]),
        |world| own(world).level.phase == Phase::None,
    );
    repeat_until(
        &mut window,
        &replay,
        "workshop",
        || display.click_at([172.0, 26.0]),
        |world| own(world).realm.place == Place::Workshop,
    );
    repeat_until(
        &mut window,
        &replay,
        "pieces",
        || display.click_at(pixel(Cell::new(1, 3), 8.0)),
        |world| pair(own(world)).is_some(),
    );
    let [from, to] = pair(&now()).unwrap();
    repeat_until(
        &mut window,
        &replay,
        "merge",
        || display.drag(pixel(from, 8.0), pixel(to, 8.0)),
        |world| own(world).slot(to).level == 2,
    );
    repeat_until(
        &mut window,
        &replay,
        "map",
        || drop(display.xdotool("key 1")),
        |world| own(world).realm.place == Place::Map,
    );
    let kept = now();
    repeat_until(&mut window, &replay, "second level", enter, |world| {
        own(world).level.is_running()
    });
    drop(window);
    gemlock.run("replay verify window/replays").exits(3);

    let mut window = display.open(&gemlock, "play --game frontier --seed 2", "Campaign");
    let is_back = |world: &World<Frontier>| {
        (own(world).realm, own(world).workshop, own(world).level.phase.get())
            == (kept.realm, kept.workshop, Phase::None)
    };
    repeat_until(
        &mut window,
        &gemlock.path("window/replays/frontier-campaign-seed-2.replay"),
        "campaign",
        || (),
        is_back,
    );
}
