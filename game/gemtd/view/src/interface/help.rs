//! The text of the help panel, and the one-line descriptions of modes, rulesets and heroes.

use egui::{Grid, Ui};
use gemlock_core::Choice;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::ruleset::Keep;
use gemlock_gemtd::state::{Hero, Tower};
use gemlock_gemtd::{Gem, GemTd, Mode, Quality, Stats, TICK_RATE};
use gemlock_viewer::theme::{self, section};

use crate::{descriptions, icons};

pub(super) fn blurb(name: &str) -> &'static str {
    match name {
        "solo" => "Hold out for fifty waves, with no timer, for the best score.",
        "party" => "Up to four boards, and one score for the team.",
        "versus" => "Send creeps at your rivals, hex their waves, and be the last one standing.",
        "teams" => {
            "Versus for two teams, from 2 against 2 to 4 against 4. A team shares its lives."
        }
        "warlord" => "A large aura of damage, which it can move during a wave.",
        "jeweller" => "Recuts a gem to another type, to complete a pair or a recipe.",
        "mason" => "Lays free stones in every round, so its maze grows sooner.",
        "stormcaller" => "Has the meteor from the first wave, and drops it often.",
        "tutorial" => "A short duel with no timer, which teaches mazing, combining and sending.",
        "standard" => "All five gems of a round stay. Recipes need their parts in a shape.",
        "classic" => "Keep one gem of five. Recipes gather gems from the whole board.",
        "blitz" => "Short timers and a steep climb: about ten minutes.",
        "shuffled" => "The standard rules, with new checkpoints and rocks in each match.",
        _ => "",
    }
}

pub(super) fn show(ui: &mut Ui, game: &GemTd) {
    let rules = game.rules();
    section(
        ui,
        "The aim",
        &format!(
            "Creeps walk from S through each number to E, by the shortest way. One that arrives costs lives. \
         Make their way long, and kill them on it, for {} waves. Flyers ignore your maze.",
            rules.last_wave()
        ),
    );
    let which_stay = match rules.combine.keep {
        Keep::All => "All of them stay, and some may combine.",
        Keep::One => "Combine some, or select one and keep it. The others turn to stone.",
    };
    section(
        ui,
        "A round",
        &format!(
            "Click free cells to place {} gems. {which_stay} Then spend gold on upgrades, and \
         press Ready. You cannot close the route.",
            rules.lumber(1)
        ),
    );
    if game.has_open_draft() {
        section(
            ui,
            "The open draft",
            "Everyone sees the round's gems in order before placing them. The Towers tab lists what they \
            allow. Click a recipe there, and gold marks show where the next gem continues its shape.",
        );
    }
    section(
        ui,
        "Combining",
        "Gems of this round that are alike in type and quality make one better gem. \
        Recipes make special towers, which are the strongest. The other parts stay as stones, so the maze stands.",
    );
    if let Some(resonance) = &rules.resonance {
        section(ui, "Resonance", &descriptions::resonance(resonance));
    }
    if let Some(strain) = &rules.strain {
        section(ui, "Strain", &descriptions::strain(strain));
    }
    if let Some(limit) = descriptions::quality_limit(rules) {
        section(ui, "Buying quality", &limit);
    }
    section(
        ui,
        "The gauge and the wave card",
        "Before a wave, the gauge on the left compares your damage with the creeps' health, on the ground \
        and in the air. Below its mark, expect leaks. After a wave, a card says what got through, and why.",
    );
    section(ui, "Gems", "The outline tells the type. The size and the rim tell the quality.");
    Grid::new("gems").spacing([8.0, 2.0]).show(ui, |ui| {
        for &gem in Gem::ALL {
            let tower = Tower::gem(Cell::default(), gem, Quality::Chipped, 0);
            let stats = Stats::of(rules, &tower, &Hero::default());
            ui.horizontal(|ui| {
                ui.add(icons::gem(ui, gem, 20.0));
                ui.label(theme::title(gem.name()));
            });
            ui.weak(descriptions::summary(&stats));
            ui.end_row();
        }
    });
    section(
        ui,
        "The hero",
        "Kills give it levels. Each gives a talent point, and every few improve the odds of good gems.",
    );
    for (class, perks) in rules.heroes.iter().flat_map(|heroes| heroes.iter()) {
        ui.horizontal(|ui| {
            ui.add(icons::emblem(ui, class, theme::MUTED, 22.0));
            let text = format!("{}: {}", theme::title(class.name()), descriptions::perks(perks));
            ui.add(egui::Label::new(text).wrap());
        });
    }
    if game.mode().is_versus() {
        section(
            ui,
            "Versus",
            "Essence comes each round, and with a fast clear. Sends join the next wave of the \
            rival marked with an arrow, and cheap ones raise your gold income. Hexes strike the running wave of \
            the rival marked with a star: the one whose board you looked at last.",
        );
        if let Some(dispel) = &rules.versus.dispel {
            section(ui, "Dispel", &descriptions::dispel(dispel));
        }
    }
    if game.mode() == Mode::Teams {
        section(
            ui,
            "Teams",
            "A team shares its lives, and falls as one. Sends and hexes go only to rivals. A team gives \
            up when all of its players have, and until then their boards play on.",
        );
    } else if game.mode() == Mode::Versus {
        section(
            ui,
            "Places",
            "The further wave ranks higher, then more lives, then the score. Within a wave, giving up \
            ranks below falling, and the earlier the lower. The last one standing cannot give up.",
        );
    }
    let grace_s = game.absence_grace_frames() / TICK_RATE;
    if game.mode() != Mode::Solo && grace_s > 0 {
        section(
            ui,
            "A lost connection",
            &format!(
                "You keep your build timer for {grace_s} seconds. After that your gems are placed for \
                you, until you are back."
            ),
        );
    }
    section(
        ui,
        "The mouse",
        "Click to build or select, with Shift to add. Drag a box around many towers (with Shift \
        while you have gems to place), or \
        double-click for all of a type. A right click moves the hero. The wheel zooms, and the right or \
        middle button drags the view. Point at any number to learn what it means.",
    );
}
