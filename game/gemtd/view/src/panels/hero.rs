//! The Hero tab: class, level, talents and favoured gem.

use egui::{Align2, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::{Command, Gem, Talent};
use gemlock_viewer::theme;

use super::{Card, PanelIo, column_width, section, tooltip_title};
use crate::context::SeatContext;
use crate::format::title;
use crate::state::{Intent, Tool};
use crate::{actions, descriptions, icons};

pub(super) fn show(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, keys, .. } = *io;
    let card = level_card(ui, cx, state.tool() == Tool::MoveHero);
    let hint = keys.titled("Move", &actions::MOVE_HERO);
    card.text(Align2::RIGHT_CENTER, [-10.0, -2.0], hint, 13.0, theme::ACCENT);
    let tooltip = "Kills give experience. Click here and then on the board to move the hero and its \
        auras, or right-click the board.";
    io.on_click(card.into_response().on_hover_text(tooltip), Intent::ToggleTool(Tool::MoveHero));

    let perks = descriptions::perks(cx.board.hero.perks(cx.rules));
    if !perks.is_empty() {
        ui.label(egui::RichText::new(perks).size(12.0));
    }

    let points = gemlock_text::count(cx.board.hero.points, "point");
    section(ui, &format!("Talents: {points} to spend"));
    for pair in Talent::ALL.chunks(2) {
        let width = column_width(ui, 2);
        ui.horizontal(|ui| {
            for &talent in pair {
                show_talent(ui, io, talent, width);
            }
        });
    }

    section(ui, "Favoured gem")
        .on_hover_text("Affinity and Mastery work on it. It is chosen once.");
    let (favourite, size) = (cx.board.hero.favourite(), vec2(column_width(ui, Gem::COUNT), 34.0));
    ui.horizontal(|ui| {
        for &gem in Gem::ALL {
            let (name, is_favoured) =
                (format!("Favour {}", title(gem.name())), favourite == Some(gem));
            let card = Card::new(ui, &name, size, is_favoured || favourite.is_none(), is_favoured);
            card.image(Align2::CENTER_CENTER, [0.0, 0.0], &icons::gem(ui, gem, 26.0));
            let response = card.into_response().on_hover_text(format!("{name}, once and for all"));
            io.on_click(response, Command::Favour(gem));
        }
    });
}

/// The hero's portrait, level and experience.
pub(super) fn level_card(ui: &mut Ui, cx: &SeatContext<'_>, is_selected: bool) -> Card {
    let (hero, thresholds) = (&cx.board.hero, &cx.rules.hero.level_experience);
    let needed_for = |level: u16| Some(thresholds.get(usize::from(level).checked_sub(2)?)?.get());
    let (text, progress) = match needed_for(hero.level.saturating_add(1)) {
        Some(next) => {
            let from = needed_for(hero.level).unwrap_or(0) as f32;
            let progress = (hero.experience as f32 - from) / (next as f32 - from).max(1.0);
            (format!("{} of {next} experience", hero.experience), progress)
        }
        None => ("The highest level".into(), 1.0),
    };
    let card = Card::new(ui, "Move the hero", vec2(ui.available_width(), 54.0), true, is_selected);
    card.image(Align2::LEFT_TOP, [4.0, 2.0], &icons::hero(ui, cx, cx.seat, 44.0));
    let name = match cx.hero_class(cx.seat) {
        Some(class) => format!("{}, level {}", title(class.name()), hero.level),
        None => format!("Level {}", hero.level),
    };
    card.clipped_text([56.0, -11.0], &name, 17.0, theme::TEXT, 180.0);
    card.clipped_text([56.0, 9.0], &text, 12.0, theme::MUTED, 160.0);
    card.progress_bar(progress, cx.color(cx.seat));
    card
}

fn show_talent(ui: &mut Ui, io: &mut PanelIo<'_>, talent: Talent, width: f32) {
    let (rules, hero, action) = (io.cx.rules, &io.cx.board.hero, &actions::TALENTS[talent.index()]);
    let (terms, refusal) = (&rules.hero.talents[talent], hero.check_talent(rules, talent).err());
    let (rank, ranks) = (hero.rank(talent), terms.ranks.get());
    let (name, effect) = (title(talent.name()), descriptions::talent(rules, talent));
    let can_learn = refusal.is_none();
    let card = Card::new(ui, action.label, vec2(width, 58.0), can_learn || rank > 0, can_learn);
    card.text(Align2::LEFT_TOP, [7.0, 4.0], &name, 14.0, theme::TEXT);
    card.text(Align2::RIGHT_TOP, [-7.0, 5.0], format!("{rank}/{ranks}"), 13.0, theme::ACCENT);
    card.paragraph([7.0, 23.0], effect.clone(), 11.5, theme::MUTED);
    card.progress_bar(rank as f32 / ranks.max(1) as f32, theme::ACCENT);
    let response = card.tooltip_with_refusal(refusal, |ui| {
        tooltip_title(ui, io.keys.titled(&name, action));
        ui.label(format!("{effect}, for each rank."));
        if let Some(parent) = terms.requires {
            ui.weak(format!("It needs every rank of {}.", title(parent.name())));
        }
    });
    io.on_click(response, Command::Learn(talent));
}
