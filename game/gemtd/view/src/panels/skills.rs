//! The hero's skills: the buttons of the meteor, the stones and the recut, and the choice of a recut.

use egui::{Align2, Response, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{Gem, Refusal, Stats, TICK_RATE};
use gemlock_viewer::{Action, theme};

use super::{Card, PanelIo, section, tooltip_title, tower_heading};
use crate::context::SeatContext;
use crate::format::title;
use crate::state::{Intent, PlayerAction, Tool};
use crate::{actions, descriptions, icons};

/// A skill's button, which picks its tool.
struct Skill {
    name: &'static str,
    action: &'static Action,
    tool: Tool,
    caption: String,
    refusal: Option<Refusal>,
    explanation: String,
}

/// The buttons that serve in this phase. Those of the build phase take the meteor's place.
pub(super) fn show_buttons(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let cx = io.cx;
    let has_meteor = cx.board.hero.has_meteor(cx.rules);
    let mut skills: Vec<_> = [stones(cx), recut(io)].into_iter().flatten().collect();
    if has_meteor && (skills.is_empty() || !cx.is_before_wave()) {
        skills = vec![meteor(io)];
    }
    for skill in skills {
        let (tool, response) = (skill.tool, show_button(ui, io, skill));
        if tool == Tool::Meteor && response.secondary_clicked() {
            io.emit(PlayerAction::ToggleAutoMeteor);
        }
        io.on_click(response, Intent::ToggleTool(tool));
    }
}

fn show_button(ui: &mut Ui, io: &PanelIo<'_>, skill: Skill) -> Response {
    let Skill { name, action, tool, caption, refusal, explanation } = skill;
    let card =
        Card::new(ui, action.label, vec2(66.0, 38.0), refusal.is_none(), io.state.tool() == tool);
    card.text(Align2::CENTER_TOP, [0.0, 3.0], name, 13.0, theme::WARNING);
    card.text(Align2::CENTER_BOTTOM, [0.0, -4.0], caption, 11.5, theme::MUTED);
    if refusal.is_none() && tool != Tool::Meteor {
        card.badge();
    }
    card.tooltip_with_refusal(refusal, |ui| {
        tooltip_title(ui, io.keys.titled(action.label, action));
        ui.label(explanation);
    })
}

fn meteor(io: &PanelIo<'_>) -> Skill {
    let PanelIo { cx, state, keys, .. } = *io;
    let cooldown_s = (cx.board.hero.meteor_at - cx.now).div_ceil(TICK_RATE);
    let damage = cx.board.meteor_damage(cx.game, cx.cache);
    let radius = cx.rules.hero.meteor_radius_cells.fx().to_f32();
    Skill {
        name: "Meteor",
        action: &actions::METEOR,
        tool: Tool::Meteor,
        caption: match cooldown_s {
            0 if state.automation().autocasts_meteor() => "auto".into(),
            0 => keys.label(&actions::METEOR),
            _ => format!("{cooldown_s} s"),
        },
        refusal: match cooldown_s {
            0 => (cx.board.phase() != Phase::Wave).then_some(Refusal::NotWavePhase),
            _ => Some(Refusal::CoolingDown),
        },
        explanation: format!(
            "Creeps within {radius:.1} cells take {damage} mixed damage. Click \
             here, and then the board. A right click here turns autocast on or off."
        ),
    }
}

fn stones(cx: &SeatContext<'_>) -> Option<Skill> {
    let hero = &cx.board.hero;
    (hero.perks(cx.rules).stones_per_round() > 0).then(|| Skill {
        name: "Stone",
        action: &actions::LAY_STONE,
        tool: Tool::Stone,
        caption: format!("{} left", hero.stones),
        refusal: cx.check_stone().err(),
        explanation:
            "A free wall that does not fight. Click here, and then free cells. Stones that \
            are not laid before the wave are lost."
                .into(),
    })
}

fn recut(io: &PanelIo<'_>) -> Option<Skill> {
    let PanelIo { cx, keys, .. } = *io;
    let perk = cx.board.hero.perks(cx.rules).recut.as_ref()?;
    let from = cx.board.hero.recuts_from;
    Some(Skill {
        name: "Recut",
        action: &actions::RECUT,
        tool: Tool::Recut,
        caption: match from > cx.board.player.round {
            true => format!("wave {from}"),
            false => keys.label(&actions::RECUT),
        },
        refusal: cx.check_recut().err(),
        explanation: format!("{}, once all are placed.", descriptions::recut(perk)),
    })
}

/// The types that the selected gem can be recut to, each with what it would let the player make.
/// Returns whether one of this round's gems is selected.
pub(super) fn show_recut_choice(ui: &mut Ui, io: &mut PanelIo<'_>) -> bool {
    let SeatContext { rules, board, .. } = *io.cx;
    let Some(at) = io.state.selection().fresh_gem(board) else {
        ui.colored_label(theme::ACCENT, "Select the gem to recut.");
        return false;
    };
    let old = board.towers[at];
    section(ui, &format!("Recut the {} to", descriptions::tower_name(rules, &old)));
    let mut after = board.clone();
    for &gem in Gem::ALL.iter().filter(|&&gem| old.gem != gem) {
        after.towers[at].gem = gem.into();
        let offers = after.offers(rules).filter(|offer| offer.result.cell == old.cell);
        let made: Vec<_> = offers.map(|it| descriptions::tower_name(rules, &it.result)).collect();
        let (name, size) = (title(gem.name()), vec2(ui.available_width(), 32.0));
        let card = Card::new(ui, &format!("Recut to {name}"), size, true, !made.is_empty());
        let new = after.towers[at];
        card.image(Align2::LEFT_CENTER, [4.0, 0.0], &icons::tower(ui, rules, &new, 26.0));
        card.clipped_text([36.0, 0.0], &name, 14.0, theme::TEXT, 84.0);
        let (gain, color) = match new.resonance_percent(rules, &after.towers) {
            _ if !made.is_empty() => (format!("makes {}", made.join(", ")), theme::ACCENT),
            0 => (String::new(), theme::MUTED),
            percent => (format!("resonance +{percent}%"), theme::MUTED),
        };
        card.clipped_text([122.0, 0.0], &gain, 12.0, color, size.x - 126.0);
        let response = card.tooltip(|ui| {
            let stats = Stats::of(rules, &new, &board.hero);
            tower_heading(ui, rules, &new, &stats);
            ui.weak(descriptions::summary(&stats));
            ui.colored_label(color, gain);
        });
        io.on_click(response, PlayerAction::Recut(gem));
    }
    true
}
