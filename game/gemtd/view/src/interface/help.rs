//! The text of the help panel, and the one-line descriptions of modes and rulesets.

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
            "Click free cells to place {} random gems. {which_stay} Then spend gold on upgrades, and \
         press Ready. You cannot close the route.",
            rules.lumber(1)
        ),
    );
    section(
        ui,
        "Combining",
        "Gems of this round that are alike in type and quality make one better gem. \
        Recipes make special towers, which are the strongest. The other parts stay as stones, so the maze stands.",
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
    if game.mode().is_versus() {
        section(
            ui,
            "Versus",
            "Essence comes each round, and with a fast clear. Sends join the next wave of the \
            rival marked with an arrow, and cheap ones raise your gold income. Hexes strike the running wave of \
            the rival marked with a star: the one whose board you looked at last.",
        );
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
