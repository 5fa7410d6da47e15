//! The open draft, resonance and the limit on bought quality.

use super::*;

/// Jade is an emerald, an opal and a sapphire in a line.
pub(super) const JADE_AND_A_PAIR: &str = "
    draft.open_in_versus = true
    draft.opening = [['chipped emerald', 'chipped opal', 'chipped ruby', 'chipped sapphire', 'chipped ruby']]
";

const RESONANCE: &str = "resonance = { damage_percent = 25, radius_cells = 1.5 }";

#[test]
fn an_open_draft_shows_the_gems_in_order_and_what_they_allow() {
    let mut player = TestPlayer::new("versus", 2, JADE_AND_A_PAIR);
    let order = ["Next: Chipped Emerald", "No. 2: Chipped Opal", "No. 5: Chipped Ruby"];
    assert!(order.map(|label| player.0.get_by_label(label).rect().left()).is_sorted());
    assert!(player.has_label("Allows Jade") && player.has_exact_text("line"));
    assert!(player.has_label("Allows Flawed Ruby") && !player.has_label("Allows Garnet"));
    player.click_cell((10, 10));
    assert!(player.has_label("Next: Chipped Opal"));
    player.click("Recipes");
    assert!(player.has_label("Jade: Needs 2 more") && player.has_label("Kunzite: Not this round"));
}

#[test]
fn a_blind_draft_gives_nothing_away() {
    let mut player = TestPlayer::new("party", 2, JADE_AND_A_PAIR);
    player.click_cell((10, 10));
    player.hover((11, 10));
    assert!(!player.has_label("Next:") && !player.has_label("Allows") && !player.has_text("Jade"));
}

#[test]
fn the_board_marks_where_a_shape_goes_on_and_warns_where_it_breaks() {
    let mut player = TestPlayer::new("versus", 2, JADE_AND_A_PAIR);
    let guide = |player: &TestPlayer| {
        let cells = player.interface().state.combinations().plan().guide().iter();
        cells.map(|cell| (cell.x, cell.y)).collect::<Vec<_>>()
    };
    player.click_cell((10, 10));
    assert_eq!(guide(&player).len(), 16);
    player.hover((12, 11));
    assert!(player.has_text("Gives up Jade"));
    player.click_cell((11, 10));
    // The ruby is no part, and may go anywhere that leaves one end of the line free.
    assert_eq!(guide(&player), []);
    player.click_cell((9, 10));
    assert_eq!(guide(&player), [(12, 10)]);
    player.hover((12, 10));
    assert!(player.has_text("Part of Jade") && !player.has_text("Gives up"));
    player.click_cell((12, 10));
    player.click_cell((20, 20));
    // The rubies would make a stronger tower, but Jade is what was laid.
    assert!(player.has_label("Make Flawed Ruby"));
    player.press(Modifiers::NONE, Key::C);
    assert!(player.has_label("Chipped Jade") && !player.has_label("Make Chipped Jade"));
}

#[test]
fn an_open_draft_veils_nothing_on_a_rivals_board() {
    let (mut player, rival) = (TestPlayer::new("versus", 2, JADE_AND_A_PAIR), Seat(1));
    player.command_as(rival, Command::Build(Cell::new(10, 10)));
    player.run_frames(1);
    assert_eq!(player.interface().scene.board(&player.0.state().world, rival).towers.len(), 1);
}

#[test]
fn resonance_shows_while_placing_and_on_the_towers_card() {
    let mut player = TestPlayer::new("versus", 2, &format!("{JADE_AND_A_PAIR}{RESONANCE}"));
    player.click_cell((10, 10));
    player.click_cell((11, 10));
    player.hover((10, 11));
    assert!(player.has_text("Resonance +50%, and for 2 neighbours"));
    player.hover((10, 12));
    assert!(!player.has_text("Resonance"));
    player.click_cell((10, 10));
    assert!(player.has_label("Resonance +25%"));
}

#[test]
fn an_upgrade_is_previewed_with_resonance_and_quality_is_bought_only_so_often() {
    let mut player = TestPlayer::new("solo", 1, &format!("quality.bought_steps = 1\n{RESONANCE}"));
    player.give_gems([(10, 10, Gem::Ruby), (11, 10, Gem::Opal)], 0, 500);
    player.click_cell((10, 10));
    // A flawed ruby outgrows the chipped opal, and so has three times 32, and no more.
    assert!(["40 » 47", "40 » 96", "Quality 0/1"].iter().all(|text| player.has_text(text)));
    player.click("Upgrade quality");
    assert!(player.has_text("Quality 1/1") && player.has_text("gold can add no more"));
    player.press(Modifiers::NONE, Key::A);
    assert!(player.has_label("Gold cannot raise this tower's quality again."));
}

#[test]
fn a_pair_that_needs_one_bought_quality_is_pointed_out() {
    let gems = "draft.open_in_versus = true
        draft.opening = [['chipped opal', 'flawed opal', 'chipped ruby', 'normal ruby', 'perfect ruby']]";
    let player = TestPlayer::new("versus", 2, gems);
    assert!(
        player.has_label("Raise the lesser Opal's quality")
            && !player.has_label("Nothing combines")
    );
}
