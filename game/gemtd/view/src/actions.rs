//! The game's hotkeys. Each array has one action for each variant of its enum, in order.

use gemlock_gemtd::{Hex, SendKind, Talent, Track};
use gemlock_viewer::Action;

macro_rules! actions {
    (
        $($name:ident: $id:literal, $label:literal, $key:literal;)*
        $([$list:ident; $count:expr] $(($list_id:literal, $list_label:literal, $list_key:literal))*;)*
    ) => {
        $(pub(crate) const $name: Action = Action::new($id, $label, $key);)*
        $(pub(crate) const $list: [Action; $count] =
            [$(Action::new($list_id, $list_label, $list_key)),*];)*
        pub(crate) const ALL: &[Action] =
            &[$($name,)* $($(Action::new($list_id, $list_label, $list_key),)*)*];
    };
}

actions! {
    READY: "ready", "Ready for the wave", "Space";
    COMBINE: "combine", "Combine", "C";
    KEEP: "keep", "Keep this gem", "V";
    PRIORITY: "priority", "Next target priority", "Z";
    REMOVE: "remove", "Remove stones", "X";
    ACTIVATE: "activate", "Use the active ability", "F";
    AUTOCAST: "autocast", "Autocast", "Shift+F";
    METEOR: "meteor", "Meteor", "D";
    AUTO_METEOR: "auto_meteor", "Autocast the meteor", "Shift+D";
    FAVOUR: "favour", "Favour the selected gem", "Ctrl+F";
    MOVE_HERO: "move_hero", "Move the hero", "H";
    LAY_STONE: "lay_stone", "Lay a stone", "Shift+B";
    RECUT: "recut", "Recut a gem", "Shift+C";
    DISPEL: "dispel", "Dispel", "Y";
    WAVE_CARD: "wave_card", "The card of the last wave", "I";
    INVEST: "invest", "Invest in essence", "7";
    NEXT_GEM: "next_gem", "Select the next new gem", "N";
    SELECT_ALIKE: "select_alike", "Select all of this type", "G";
    SELECT_ALL: "select_all", "Select all towers", "Ctrl+A";
    PLACE_NEXT: "place_next", "Build on the template", "B";
    EDIT_MAZE: "edit_maze", "Edit the template", "M";
    OVERVIEW: "overview", "All boards, or yours", "Tab";
    NEXT_RIVAL: "next_rival", "Next board", "Backtick";
    ZOOM_IN: "zoom_in", "Zoom in", "PageUp";
    ZOOM_OUT: "zoom_out", "Zoom out", "PageDown";
    [UPGRADES; Track::COUNT]
        ("damage", "Upgrade damage", "Q") ("speed", "Upgrade speed", "W") ("range", "Upgrade range", "E")
        ("strength", "Upgrade strength", "R") ("duration", "Upgrade duration", "T")
        ("quality", "Upgrade quality", "A") ("ability", "Unlock the ability", "S");
    [SENDS; SendKind::COUNT]
        ("swarm", "Send a swarm", "1") ("runner", "Send runners", "2") ("tank", "Send a tank", "3")
        ("flyer", "Send flyers", "4") ("thief", "Send thieves", "5") ("siege", "Send siege", "6");
    [HEXES; Hex::COUNT]
        ("haste", "Hex: haste", "Shift+1") ("slow", "Hex: slow", "Shift+2") ("harden", "Hex: harden", "Shift+3")
        ("jam", "Hex: jam", "Shift+4") ("mend", "Hex: mend", "Shift+5") ("famine", "Hex: famine", "Shift+6");
    [TALENTS; Talent::COUNT]
        ("banner", "Learn Banner", "Ctrl+1") ("drums", "Learn Drums", "Ctrl+2")
        ("learn_meteor", "Learn Meteor", "Ctrl+3") ("quake", "Learn Quake", "Ctrl+4")
        ("affinity", "Learn Affinity", "Ctrl+5") ("mastery", "Learn Mastery", "Ctrl+6")
        ("prospector", "Learn Prospector", "Ctrl+7") ("haggler", "Learn Haggler", "Ctrl+8");
    [TABS; 5]
        ("tab_towers", "Towers", "F2") ("tab_recipes", "Recipe book", "F3") ("tab_hero", "Hero", "F4")
        ("tab_damage", "Damage meter", "F5") ("tab_maze", "Maze template", "F6");
    [PANS; 4]
        ("pan_left", "Pan left", "Left") ("pan_right", "Pan right", "Right")
        ("pan_up", "Pan up", "Up") ("pan_down", "Pan down", "Down");
}
