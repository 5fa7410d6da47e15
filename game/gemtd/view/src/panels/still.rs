//! The window's panels, arranged for a still. It has no controls, and states as text a few facts that
//! the window keeps in tabs, tooltips and graphs.

use egui::{Align, Align2, Label, Layout, Panel, RichText, Ui, vec2};
use gemlock_core::{Choice, Game, Seat, Standing};
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Gem, Hex, Outlook, Talent, board};
use gemlock_viewer::{Focus, theme};

use super::{
    BoardLabels, Card, DamageMeter, LEFT_WIDTH, RIGHT_WIDTH, column_width, draft, forecast, hero,
    player_card, players, scoreboard, section, side_panel, subject_name, top_bar, top_panel,
};
use crate::context::SeatContext;
use crate::format::{abbreviated, ordinal, title};
use crate::icons;
use crate::scene::CameraRig;
use crate::state::Selection;

const DAMAGE_ROWS: usize = 7;
const DAMAGE_ROW_HEIGHT: f32 = 32.0;

/// In a still with at least this ratio of height to width, the panels go below a single board.
const TALL_RATIO: f32 = 1.3;

pub(crate) fn show(ui: &mut Ui, cx: &SeatContext<'_>, focus: Focus) {
    let is_single = matches!(focus, Focus::Seat(_));
    top_panel(ui, |ui| {
        if is_single {
            top_bar::show(ui, cx)
        } else {
            top_bar::show_wave(ui, cx)
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.weak(format!("{} · frame {}", title(cx.game.mode().name()), cx.now));
        });
    });
    if is_single && ui.max_rect().aspect_ratio() * TALL_RATIO <= 1.0 {
        side_panel(Panel::bottom("bottom"), theme::LEAST_SIZE.y).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 20.0;
            ui.columns_const(|[left, right]| {
                show_match(left, cx, focus);
                show_subject(right, cx);
            });
        });
        return;
    }
    side_panel(Panel::left("left"), LEFT_WIDTH).show(ui, |ui| show_match(ui, cx, focus));
    if is_single {
        side_panel(Panel::right("right"), RIGHT_WIDTH).show(ui, |ui| show_subject(ui, cx));
    }
}

/// The players and the coming waves, or the placings of a match that is over.
fn show_match(ui: &mut Ui, cx: &SeatContext<'_>, focus: Focus) {
    ui.spacing_mut().item_spacing = vec2(8.0, 2.0);
    let bottom = ui.max_rect().bottom();
    if cx.world.is_over() && cx.world.players() > 1 {
        return scoreboard::show_placings(ui, cx);
    }
    players::show_team_score(ui, cx);
    if matches!(focus, Focus::Seat(_)) {
        if cx.world.players() > 1 {
            players::show_by_team(ui, cx, |ui, seat| {
                player_card::show(ui, cx, seat, focus, player_card::HEIGHT, &[]);
            });
        }
        let outlook = cx.is_before_wave().then(|| Outlook::of(cx.game, cx.board, cx.cache));
        forecast::show(ui, cx, outlook, bottom);
    } else {
        players::show_by_team(ui, cx, |ui, seat| {
            let card = player_card::show(ui, cx, seat, focus, player_card::HEIGHT + 16.0, &[]);
            let (text, width) = (resources_and_attacks(cx, seat), card.rect().width() - 16.0);
            card.clipped_text([8.0, 13.0], &text, 11.5, theme::MUTED, width);
        });
        forecast::show_waves(ui, cx, 3);
    }
}

fn resources_and_attacks(cx: &SeatContext<'_>, seat: Seat) -> String {
    let board = board(cx.world, seat);
    let mut parts = vec![format!("{} gold", abbreviated(board.player.gold.0))];
    if cx.is_versus() {
        parts.push(format!("{} essence", abbreviated(board.player.essence.0)));
    }
    if !matches!(board.phase(), Phase::Cleared | Phase::Fallen) {
        let sends: u32 = board.versus.incoming.iter().copied().map(u32::from).sum();
        parts.extend((sends > 0).then(|| format!("+{sends} sent")));
        let hexes = Hex::ALL.iter().filter(|&&hex| board.is_hexed(hex, cx.now));
        parts.extend(hexes.map(|hex| title(hex.name())));
    }
    parts.join(" · ")
}

/// The subject's hero, record, gems and best towers.
fn show_subject(ui: &mut Ui, cx: &SeatContext<'_>) {
    let SeatContext { board, rules, .. } = *cx;
    ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
    subject_name(ui, cx);
    draft::show_queue(ui, cx);
    hero::level_card(ui, cx, false);
    let talents = Talent::ALL.iter().map(|&talent| (title(talent.name()), board.hero.rank(talent)));
    let talents =
        talents.filter(|(_, rank)| *rank > 0).map(|(name, rank)| format!("{name} {rank}"));
    let talents = talents.collect::<Vec<_>>().join(" · ");
    ui.weak(if talents.is_empty() { "No talents yet" } else { &talents });

    section(ui, "Record");
    let totals = &board.totals;
    let mut record = vec![
        ("Score", theme::grouped(board.score(rules))),
        ("Path", format!("{:.1} cells", cx.cache.route(false).length().to_f32())),
        ("Kills", totals.kills.to_string()),
        ("Leaks", totals.leaks.to_string()),
        ("Perfect waves", format!("{} of {}", totals.perfect_waves, totals.waves)),
    ];
    if cx.is_versus() {
        record.extend([
            ("Gold income", abbreviated(board.versus.income.0).to_string()),
            ("Essence income", abbreviated(board.essence_income(rules).0).to_string()),
        ]);
    }
    in_two_columns(ui, &record, |_, card, (name, value)| {
        card.text(Align2::LEFT_CENTER, [0.0, 0.0], name, 13.0, theme::MUTED);
        card.text(Align2::RIGHT_CENTER, [-8.0, 0.0], value, 13.0, theme::TEXT);
    });

    if cx.is_versus() {
        let target = RichText::new(format!("Sends go to {}", cx.name(board.versus.target)));
        ui.add(Label::new(target.size(13.0).weak()).truncate());
    }

    // This is also the key to the gems' shapes.
    section(ui, "Gems");
    in_two_columns(ui, Gem::ALL, |ui, card, &gem| {
        let owned =
            board.towers.iter().filter(|tower| tower.recipe().is_none() && tower.gem == gem);
        let color = if board.hero.favourite() == Some(gem) { theme::ACCENT } else { theme::MUTED };
        card.image(Align2::LEFT_CENTER, [0.0, 0.0], &icons::gem(ui, gem, 18.0));
        card.text(Align2::LEFT_CENTER, [23.0, 0.0], title(gem.name()), 13.0, color);
        card.text(Align2::RIGHT_CENTER, [-8.0, 0.0], owned.count(), 13.0, theme::TEXT);
    });

    section(ui, "Most damage");
    let rows = ((ui.available_height() / DAMAGE_ROW_HEIGHT) as usize).saturating_sub(1);
    DamageMeter::default().show_rows(ui, cx, &Selection::default(), rows.min(DAMAGE_ROWS));
}

fn in_two_columns<T>(ui: &mut Ui, items: &[T], paint: impl Fn(&Ui, &Card, &T)) {
    let size = vec2(column_width(ui, 2), 18.0);
    for row in items.chunks(2) {
        ui.horizontal(|ui| {
            for item in row {
                let card = Card::plain(ui, "", size);
                paint(ui, &card, item);
            }
        });
    }
}

/// Names the boards if there are several, and writes the result on each that has one.
pub(crate) fn show_labels(ui: &Ui, cx: &SeatContext<'_>, camera: &CameraRig) {
    let labels = BoardLabels::new(ui, ui.available_rect_before_wrap());
    let standings = cx.game.standings(cx.world.parts());
    for seat in camera.seats() {
        let pixels = camera.board_rect(seat);
        let width_px = pixels.size().x;
        if !matches!(camera.focus(), Focus::Seat(_)) {
            labels.show_name(cx, seat, pixels, width_px);
        }
        let standing = standings.iter().find(|standing| standing.seat == seat);
        if let Some(standing) = standing.filter(|_| cx.world.is_out(seat) || cx.world.is_over()) {
            let foot = gemlock_renderer::vec2(pixels.center().x, pixels.max.y - width_px / 25.0);
            let color = if standing.won { theme::ACCENT } else { theme::TEXT };
            labels.show(foot, describe_result(cx, standing), color, width_px);
        }
    }
}

fn describe_result(cx: &SeatContext<'_>, standing: &Standing) -> String {
    let result = match (standing.won, cx.is_versus()) {
        (true, _) => "Victory".to_owned(),
        (false, true) => format!("{} place", ordinal(standing.rank)),
        (false, false) => "Fallen".to_owned(),
    };
    format!("{result} · {}", scoreboard::describe_finish(cx, standing))
}
