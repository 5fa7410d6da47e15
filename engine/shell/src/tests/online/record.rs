//! The record of wins and losses against people.

use super::*;

/// Whether another window on Beryl's folder shows this record.
fn has_record(folder: &tempfile::TempDir, wins: u32, losses: u32) -> bool {
    let mut menu = open(&folder.path().join("Beryl"));
    menu.sees("Knockout against people");
    menu.shows_record(wins, losses)
}

#[test]
fn leaving_is_a_loss_until_the_player_comes_back_and_wins_and_a_rematch_counts_by_itself() {
    let mut duel = Duel::start();
    [Key::Escape, Key::Q, Key::L].into_iter().for_each(|key| duel.window.presses(key));
    duel.window.sees("Rejoin your match");
    assert!(duel.window.shows_record(0, 1));

    let invite = duel.rival.lobby().players_invite.unwrap();
    let rejoin = Route::GoOnline(on_loopback("Beryl", OnlineTarget::Join(invite)));
    duel.window = open_at(&duel._folder.path().join("Beryl"), rejoin);
    duel.window.sees("Seated");
    duel.rival_gives_up();
    assert!(has_record(&duel._folder, 1, 0));

    duel.window.clicks("Rematch");
    duel.window.awaits("end", |_| duel.rival.lobby().stage == Stage::Over);
    duel.rival.order(Order::Rematch);
    duel.begins();
    [Key::Escape, Key::G, Key::Y].into_iter().for_each(|key| duel.window.presses(key));
    duel.window.sees("Place 2 of 2");
    assert!(has_record(&duel._folder, 1, 1));
}
