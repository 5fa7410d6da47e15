use gemlock_core::{Frame, Seat};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Essence, Gold};
use gemlock_renderer::vec2;
use gemlock_viewer::Focus;

use crate::{SMALL, Stage, brightness, setup};

#[test]
fn any_name_stays_in_its_own_header() {
    let named = |name: &str| {
        let mut setup = setup("versus", 8, SMALL);
        setup.players[0].name = name.to_owned();
        Stage::new(&setup).shoot_with(Focus::All, [1280, 720])
    };
    let nameless = named("");
    let board = nameless.camera.viewport();
    let accents = format!("a{}", "\u{301}".repeat(30));
    for name in [&"W".repeat(64), "a\nb\r\n\tc\0", "\u{202e}x\x1b[2J", "宝石🙂", &accents, "{0}%s"]
    {
        let changes = nameless.changes(&named(name));
        assert!(!changes.is_empty(), "{name:?} is not drawn");
        let left = board.min.x..board.min.x + board.size().x * 0.75;
        let upper_line = board.min.y - 46.0..board.min.y - 22.0;
        assert!(
            changes.iter().all(|at| left.contains(&at.x) && upper_line.contains(&at.y)),
            "{name:?}"
        );
    }
}

#[test]
fn each_figure_shows_beside_the_board() {
    type Change = fn(&mut Board);
    let in_header: [Change; 5] = [
        |board| board.player.lives -= 1,
        |board| board.player.gold = Gold(u32::MAX),
        |board| board.player.essence = Essence(777),
        |board| board.player.phase = Phase::Ready.into(),
        |board| board.draft.deadline = board.draft.deadline + 300,
    ];
    let in_panels: [Change; 5] = [
        |board| board.totals.score = u64::MAX,
        |board| board.hero.level = 2,
        |board| board.player.round = 2,
        |board| board.versus.incoming[0] = 1,
        |board| board.versus.hexed_until[0] = Frame(90),
    ];
    for (focus, changes) in [(Focus::All, in_header), (Focus::Seat(Seat(0)), in_panels)] {
        let before = Stage::duel().shoot_with(focus, [800, 450]);
        let board = before.camera.viewport();
        for (index, change) in changes.into_iter().enumerate() {
            let mut stage = Stage::duel();
            change(stage.board());
            let changed = before.changes(&stage.shoot_with(focus, [800, 450]));
            let is_shown = changed.iter().any(|at| match focus {
                Focus::All | Focus::Pair(..) => at.y < board.min.y,
                Focus::Seat(_) => at.y > board.min.y && !board.contains(*at),
            });
            assert!(is_shown, "change {index} in {focus:?}");
        }
    }
}

#[test]
fn a_fallen_board_is_dimmed_and_marked_and_the_others_are_not() {
    let mut stage = Stage::duel();
    let living = stage.shoot_with(Focus::All, [800, 450]);
    stage.board().player.phase = Phase::Fallen.into();
    stage.board().player.lives = 0;
    let fallen = stage.shoot_with(Focus::All, [800, 450]);
    let road = vec2(3.5, 1.0);
    assert!(brightness(fallen.at(road)) < brightness(living.at(road)) * 2 / 3);
    let foot = fallen.patch(gemlock_gemtd::map::Cell::new(4, 8), 0.9);
    assert!(foot.iter().any(|&pixel| brightness(pixel) > 650));

    let rival = stage.view.camera(Seat(1)).unwrap().viewport();
    assert!(living.changes(&fallen).iter().all(|&pixel| !rival.contains(pixel)));
}
