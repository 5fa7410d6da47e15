//! The drop-down list of rulesets.

use std::path::{Path, PathBuf};

use egui::{ComboBox, Ui};
use gemlock_text::escape;
use gemlock_text::name::look_alike;
use gemlock_viewer::theme;

use crate::context::AppContext;

/// A list of the built-in rulesets but the tutorial's, and those in the game's folder. Returns one that
/// was picked.
pub(crate) fn choose_rules(ui: &mut Ui, context: &AppContext, current: &str) -> Option<PathBuf> {
    let (folder, mut picked) = (context.game_folder().join("rulesets"), None);
    let list = ComboBox::from_id_salt("rules").width(150.0).truncate().height(320.0);
    let shown = list.selected_text(theme::title(&escape(current))).show_ui(ui, |ui| {
        let is_toml =
            |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        let files = context.storage.files_in(&folder).into_iter().filter(is_toml);
        let built_in = context.game.rulesets.iter().map(|(name, _)| *name);
        let offered = built_in.filter(|name| !context.game.front.is_tutorial(name));
        for path in offered.map(PathBuf::from).chain(files) {
            let name = rules_name(context, &path);
            if ui.selectable_label(name == current, theme::title(&escape(&name))).clicked() {
                picked = Some(path.clone());
            }
        }
        ui.weak("Your own…").on_hover_text(format!("Put TOML files in {}", folder.display()));
    });
    shown.response.accessible_name("Rules");
    picked
}

/// A built-in ruleset's name, or a file's. A file keeps its extension if it could pass for a built-in one.
pub(crate) fn rules_name(context: &AppContext, rules: &Path) -> String {
    let stem = rules.file_stem().unwrap_or_default().to_string_lossy();
    let is_taken = context.game.built_in.all().any(|(name, _)| look_alike(name, &stem));
    if is_taken { rules.file_name().unwrap_or_default().to_string_lossy() } else { stem }
        .into_owned()
}
