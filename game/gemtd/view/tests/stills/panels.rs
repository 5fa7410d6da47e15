use gemlock_core::{Frame, Seat};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Essence, Gold};
use gemlock_gemtd_view::GemTdView;
use gemlock_renderer::{Color, Rect, vec2};
use gemlock_viewer::{Focus, View};

use crate::{Capture, Fixture, assert_distinct, brightness, capture, setup};

/// The height of the top bar in an 800×450 still.
const TOP_BAR_PX: f32 = 25.0;

fn capture_named(name: &str, focus: Focus) -> Capture {
    let mut setup = setup("versus", 8, "");
    setup.players[0].name = name.to_owned();
    Fixture::new(&setup).capture_with(focus, [1280, 720])
}

#[test]
fn any_name_stays_on_its_own_card_and_label() {
    let nameless = capture_named("", Focus::All);
    let board = nameless.camera.viewport();
    let card = Rect::new(36.0, 44.0, 170.0, 28.0);
    let label = Rect::new(board.min.x - 8.0, board.min.y - 26.0, board.size().x + 16.0, 28.0);
    let accents = format!("a{}", "\u{301}".repeat(30));
    for name in [&"W".repeat(64), "a\nb\r\n\tc\0", "\u{202e}x\x1b[2J", "宝石🙂", &accents, "{0}%s"]
    {
        let changes = nameless.changes(&capture_named(name, Focus::All));
        for place in [card, label] {
            assert!(changes.iter().any(|&at| place.contains(at)), "{name:?} is not in {place:?}");
        }
        let stray = changes.iter().find(|&&at| !card.contains(at) && !label.contains(at));
        assert_eq!(stray, None, "{name:?}");
    }
}

/// Without a font for them, these names would all be the same two boxes.
#[test]
fn a_chinese_name_is_drawn_with_its_own_glyphs() {
    for focus in [Focus::All, Focus::Seat(Seat(0))] {
        let sample =
            |name: &str| (name.to_owned(), capture_named(name, focus).image.pixels().to_vec());
        assert_distinct(&["宝石", "石宝", "玩家"].map(sample), 100);
    }
}

#[test]
fn a_desync_is_marked_on_its_board_and_nowhere_else() {
    let (mut fixture, path) = (Fixture::duel(), "/boards/0/hero/level");
    assert_eq!(GemTdView::focus_on(path), Focus::Seat(Seat(0)));
    for focus in [Focus::All, Focus::Seat(Seat(0))] {
        let plain = fixture.capture_with(focus, [1280, 720]);
        let mut still = fixture.still(focus, [1280, 720]);
        fixture.view.mark(&fixture.world, &[(path, "7".into())], &mut still.scene);
        let marked = Capture { image: capture(still), ..plain };
        assert_eq!(marked.at(vec2(5.2, 4.0)), Color::hex(0xff3df0));
        let board = plain.camera.viewport().inset(-1.0);
        assert!(plain.changes(&marked).iter().all(|&at| board.contains(at)));
    }
}

#[test]
fn each_value_shows_beside_the_board() {
    type Change = fn(&mut Board);
    let in_overview: [Change; 5] = [
        |board| board.player.lives -= 1,
        |board| board.player.gold = Gold(u32::MAX),
        |board| board.player.essence = Essence(777),
        |board| board.player.phase = Phase::Ready.into(),
        |board| board.draft.deadline = board.draft.deadline + 300,
    ];
    let in_detail: [Change; 5] = [
        |board| board.totals.score = u64::MAX,
        |board| board.hero.level = 2,
        |board| board.player.round = 2,
        |board| board.versus.incoming[0] = 1,
        |board| board.versus.hexed_until[0] = Frame(90),
    ];
    for (focus, changes) in [(Focus::All, in_overview), (Focus::Seat(Seat(0)), in_detail)] {
        let before = Fixture::duel().capture_with(focus, [800, 450]);
        let board = before.camera.viewport();
        for (index, change) in changes.into_iter().enumerate() {
            let mut fixture = Fixture::duel();
            change(fixture.board());
            let changed = before.changes(&fixture.capture_with(focus, [800, 450]));
            let is_shown = changed.iter().any(|at| at.y > TOP_BAR_PX && !board.contains(*at));
            assert!(is_shown, "change {index} in {focus:?}");
        }
    }
}

#[test]
fn a_fallen_board_is_dimmed_and_marked_and_the_others_are_not() {
    let mut fixture = Fixture::duel();
    let living = fixture.capture_with(Focus::All, [800, 450]);
    fixture.board().player.phase = Phase::Fallen.into();
    fixture.board().player.lives = 0;
    let fallen = fixture.capture_with(Focus::All, [800, 450]);
    let road = vec2(3.5, 1.0);
    assert!(brightness(fallen.at(road)) < brightness(living.at(road)) * 2 / 3);
    let foot = fallen.patch(gemlock_gemtd::map::Cell::new(4, 8), 0.9);
    assert!(foot.iter().any(|&pixel| brightness(pixel) > 650));

    let rival = fixture.view.camera(Seat(1)).unwrap().viewport();
    assert!(living.changes(&fallen).iter().all(|&pixel| !rival.contains(pixel)));
}
