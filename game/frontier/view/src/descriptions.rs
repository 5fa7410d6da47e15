//! The text of tooltips, menu blurbs and the help panel.

use egui::Ui;
use gemlock_frontier::Item;
use gemlock_frontier::ruleset::{LevelRules, Rules};
use gemlock_frontier::state::{Loss, Slot, TOP_LEVEL, TOP_PIECE};
use gemlock_viewer::theme::{section, title};

pub(crate) fn name(term: impl ToString) -> String {
    title(&term.to_string())
}

pub(crate) fn item(item: Item) -> String {
    let effect = match item {
        Item::Bomb => "clear three by three cells around its new place",
        Item::Rainbow => "clear every piece of the kind that it is swapped with",
        Item::Halberd => "clear the row and the column of its new place",
    };
    format!("{}\nSwap it with a neighbour to {effect}.", name(item))
}

pub(crate) fn slot(rules: &Rules, slot: Slot) -> String {
    let level = slot.level;
    let Some(generator) = slot.as_generator() else {
        let advice = if level < TOP_PIECE {
            "Drag it onto its like to merge the two."
        } else {
            "There is none higher."
        };
        return format!("{}, level {level}\n{advice}", name(slot.resource.get()));
    };
    let makes: Vec<_> =
        rules.workshop.generators[generator].iter().map(ToString::to_string).collect();
    let odds = rules
        .workshop
        .odds
        .get(usize::from(level) - 1)
        .into_iter()
        .flat_map(|odds| (1..).zip(odds.iter()));
    let odds: Vec<_> =
        odds.map(|(level, percent)| format!("{}% level {level}", percent.get())).collect();
    let merging = if level < TOP_LEVEL { " Merge two alike for better odds." } else { "" };
    format!(
        "{}, level {level}\nClick to turn two raw {} into one piece: {}.{merging}",
        name(generator),
        makes.join(" or "),
        odds.join(", ")
    )
}

pub(crate) fn task(level: &LevelRules) -> String {
    match (level.foe, level.seconds) {
        (Some(foe), _) => format!("Beat a {foe} of {} health with swords.", level.goal.get()),
        (_, seconds) => format!(
            "Dig {} with pickaxes in {} seconds.",
            level.goal.get(),
            seconds.map_or(0, |seconds| seconds.get())
        ),
    }
}

pub(crate) fn loss(loss: Loss) -> &'static str {
    match loss {
        Loss::Retreat => "Retreated",
        Loss::Beaten => "Beaten",
        Loss::Collapse => "The mine has collapsed",
        Loss::Stuck => "No move is left",
    }
}

pub(crate) fn blurb(name: &str) -> &'static str {
    match name {
        "campaign" => "Win land by match-3, merge the spoils for the merchant, and build.",
        "duel" => "Race to dig out a mine. Everyone has the same board and the same refills.",
        "standard" => "The rules of the campaign, and a mine of three minutes.",
        _ => "",
    }
}

pub(crate) fn help(ui: &mut Ui, rules: &Rules) {
    let (matching, combat) = (&rules.matching, &rules.combat);
    section(
        ui,
        "Matching",
        &format!(
            "Drag a piece onto a neighbour, or click the two, to line up three or more. Longer rows and cascades are worth more. \
         A move that ends with {} points makes a bomb, and one that gets to {} a rainbow. With no move left, the level is lost.",
            matching.bomb_points.get(),
            matching.rainbow_points.get()
        ),
    );
    section(
        ui,
        "Fights and mines",
        &format!(
            "Swords wound the foe. It strikes after every {} moves, unless you have matched shields worth {} since its last blow. \
         In a mine, match pickaxes before the time is up. A win keeps all the resources that you matched, and a loss half.",
            combat.moves_per_attack.get(),
            combat.full_shield()
        ),
    );
    section(
        ui,
        "The workshop",
        "Click a generator to turn two raw resources into a piece. Drag two alike together to raise their level. \
         The merchant pays gold for pieces of just the level that he asks for.",
    );
    section(
        ui,
        "Houses",
        "They cost gold and raw resources, and make items while you play. Collect those, and carry them into a level.",
    );
    section(
        ui,
        "Saving",
        "The campaign is saved as you play. Only a level in progress is lost if you leave.",
    );
}
